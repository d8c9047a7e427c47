#include "report/trial_report.h"

#include <fmt/format.h>

#include "base/json.h"
#include "base/text.h"
#include "report/table.h"

namespace soroprof {
namespace {

constexpr std::size_t most_keys = 6;

std::string in_words(const Verdict& verdict) {
  return verdict.passes() ? "passes" : "fails: " + verdict.failure;
}

Json verdict_json(const Verdict& verdict) {
  return {{"passes", verdict.passes()},
          {"failure", verdict.passes() ? Json() : Json(verdict.failure)}};
}

}  // namespace

std::vector<std::string> trial_sentences(const RunInfo& run) {
  if (!run.trial) return {};
  const Trial& trial = *run.trial;
  std::vector<std::string> lines;
  if (!trial.change.empty()) lines.push_back(fmt::format("It was replayed {}.", trial.change));
  if (!trial.changed_entries.empty()) {
    lines.push_back(fmt::format("These had changed by the time that it was applied: {}.",
                                listed(trial.changed_entries, most_keys)));
  }
  if (trial.as_declared) {
    lines.push_back(fmt::format("As declared, the call {}.", in_words(*trial.as_declared)));
  }
  if (trial.needs_signatures) {
    lines.emplace_back(trial.change.empty()
                           ? "It needs authorisations that it does not carry, or that are unsigned."
                           : "Its signatures do not cover the calls that it now makes.");
  }
  const bool fails_alike =
      trial.as_declared == trial.within_limits && !trial.within_limits.passes();
  lines.push_back(
      fmt::format("Within the network's limits{}, the call {}.",
                  trial.needs_signatures ? ", and once it is authorised" : "",
                  fails_alike ? "fails in the same way" : in_words(trial.within_limits)));
  if (!run.guessed.empty()) lines.back() += " That holds only if the guesses are right.";
  if (!trial.new_keys.empty()) {
    lines.push_back(fmt::format("Its footprint needs{}: {}.", trial.as_declared ? " these too" : "",
                                listed(trial.new_keys, most_keys)));
  }
  if (!trial.profiled_as_declared && !run.transaction.empty()) {
    lines.push_back(fmt::format(
        "The profile is of the call when it declares {}.",
        trial.resources.empty() ? "all that the network allows" : "the suggested resources"));
  }
  return lines;
}

std::string trial_table(const RunInfo& run) {
  if (!run.trial || run.trial->resources.empty()) return "";
  Table table("lrrrl");
  table.add({"", "measured", "declared", "suggested"});
  for (const Resource& resource : run.trial->resources) {
    std::vector<std::string> row{replaced(resource.name, "_", " "), grouped(resource.measured),
                                 resource.declared ? grouped(*resource.declared) : "-",
                                 grouped(resource.suggested)};
    if (resource.declared && *resource.declared < resource.measured) row.emplace_back("too low");
    table.add(std::move(row));
  }
  return "\nResources to declare, with the fee in stroops:\n" + table.text("  ");
}

Json trial_json(const Trial& trial) {
  Json resources = Json::object();
  for (const Resource& resource : trial.resources) {
    resources[resource.name] = {{"measured", resource.measured},
                                {"declared", resource.declared ? Json(*resource.declared) : Json()},
                                {"suggested", resource.suggested}};
  }
  return {{"change", trial.change.empty() ? Json() : Json(trial.change)},
          {"as_declared", trial.as_declared ? verdict_json(*trial.as_declared) : Json()},
          {"within_limits", verdict_json(trial.within_limits)},
          {"profiled_as_declared", trial.profiled_as_declared},
          {"needs_signatures", trial.needs_signatures},
          {"new_keys", trial.new_keys},
          {"changed_entries", trial.changed_entries},
          {"resources", std::move(resources)}};
}

}  // namespace soroprof
