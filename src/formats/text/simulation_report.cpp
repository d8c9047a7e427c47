#include <fmt/format.h>

#include "base/json.h"
#include "base/text.h"
#include "formats/text/phrases.h"

namespace soroprof {
namespace {

constexpr std::size_t most_keys = 6;

std::string in_words(const TrialResult& verdict) {
  return verdict.passes() ? "passes" : "fails: " + verdict.failure;
}

Json verdict_json(const TrialResult& verdict) {
  return {{"passes", verdict.passes()}, {"failure", or_null(verdict.failure)}};
}

}  // namespace

std::vector<std::string> simulation_sentences(const RunInfo& run) {
  if (!run.simulation) return {};
  const Simulation& simulation = *run.simulation;
  std::vector<std::string> lines;
  if (!simulation.change.empty())
    lines.push_back(fmt::format("It was replayed {}.", simulation.change));
  if (!simulation.changed_entries.empty()) {
    lines.push_back(fmt::format("These had changed by the time that it was applied: {}.",
                                listed(simulation.changed_entries, most_keys)));
  }
  if (!simulation.guesses_read.empty()) {
    lines.push_back(
        fmt::format("Its outcome is unknown, because it reads what no source shows: {}. What "
                    "follows is its outcome if that guess is right.",
                    listed(simulation.guesses_read, most_keys)));
  }
  if (simulation.as_declared) {
    lines.push_back(fmt::format("As declared, the call {}.", in_words(*simulation.as_declared)));
  }
  if (simulation.needs_signatures) {
    lines.emplace_back(simulation.change.empty()
                           ? "It needs authorisations that it does not carry, or that are unsigned."
                           : "Its signatures do not cover the calls that it now makes.");
  }
  const bool fails_alike =
      simulation.as_declared == simulation.within_limits && !simulation.within_limits.passes();
  lines.push_back(
      fmt::format("Within the network's limits{}, the call {}.",
                  simulation.needs_signatures ? ", and once it is authorised" : "",
                  fails_alike ? "fails in the same way" : in_words(simulation.within_limits)));
  if (!simulation.new_keys.empty()) {
    lines.push_back(fmt::format("Its footprint needs{}: {}.",
                                simulation.as_declared ? " these too" : "",
                                listed(simulation.new_keys, most_keys)));
  }
  if (!simulation.profiled_as_declared && !run.transaction.empty()) {
    lines.push_back(fmt::format(
        "The profile is of the call when it declares {}.",
        simulation.resources.empty() ? "all that the network allows" : "the suggested resources"));
  }
  return lines;
}

Json simulation_json(const Simulation& simulation) {
  Json resources = Json::object();
  for (const DeclaredResource& resource : simulation.resources) {
    resources[resource.name] = {{"measured", resource.measured},
                                {"declared", or_null(resource.declared)},
                                {"suggested", resource.suggested}};
  }
  return {{"change", or_null(simulation.change)},
          {"as_declared", simulation.as_declared ? verdict_json(*simulation.as_declared) : Json()},
          {"within_limits", verdict_json(simulation.within_limits)},
          {"profiled_as_declared", simulation.profiled_as_declared},
          {"needs_signatures", simulation.needs_signatures},
          {"new_keys", simulation.new_keys},
          {"changed_entries", simulation.changed_entries},
          {"guesses_read", simulation.guesses_read},
          {"resources", std::move(resources)}};
}

}  // namespace soroprof
