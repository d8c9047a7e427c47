// Failures, limits, regressions and advice, each on the line that it is about.
#include <fmt/format.h>

#include "formats/text/advice_text.h"
#include "lsp/costs/source_costs_builder.h"
#include "query/cause.h"

namespace soroprof {

void SourceCostsBuilder::keep(const std::optional<Place>& place, Finding finding, double weight) {
  if (!place) return;
  finding.line = place->second;
  const auto [kept, is_new] = findings_.try_emplace({*place, finding.kind}, weight, finding);
  if (weight > kept->second.first) kept->second = {weight, std::move(finding)};
}

void SourceCostsBuilder::add_finding(const Path& file, Finding finding) {
  FileCosts& costs = costs_.files[std::filesystem::canonical(file)];
  costs.text = read_text(file);
  costs.findings.push_back(std::move(finding));
}

std::optional<SourceCostsBuilder::Place> SourceCostsBuilder::entry_of(
    const std::string& call) const {
  const auto found = entries_.find(call);
  return found == entries_.end() ? std::nullopt : std::optional(found->second);
}

void SourceCostsBuilder::add_failure(const ShownCall& call) {
  const Profile& profile = call.profile;
  const std::optional<Place> entry = entry_of(call.name);
  std::vector<std::string> passed;
  for (const Limit& limit : profile.bill.limits) {
    if (limit.over_allowed())
      passed.push_back(fmt::format("{} uses {} {}, and the network allows {}.", call.name,
                                   grouped(limit.used), label_of(limit.resource),
                                   grouped(limit.allowed.value())));
  }
  if (!passed.empty()) keep(entry, {.kind = "limit", .message = joined(passed, "\n")}, 1);

  const std::optional<Cause> cause = call.may_fail ? std::nullopt : cause_of(profile);

  if (!cause) return;
  const std::optional<Place> site = profile.site ? place_of(call, profile.site->at) : std::nullopt;
  std::vector<std::string> lines{fmt::format(
      "{} fails{}. {}", call.name,
      !site ? "" : (profile.site->certain ? " here" : ", probably here"), cause->message)};
  append(lines, cause->details);
  if (!cause->remedy.empty()) lines.push_back(cause->remedy);
  keep(site ? site : entry, {.kind = name_of(cause->kind), .message = joined(lines, "\n")});
}

void SourceCostsBuilder::add_advice(const ShownCall& call) {
  const CallTree& tree = call.profile.tree;
  for (const Advice& advice : advice_for(call.profile)) {
    std::optional<Place> place = place_of(call, advice.at);
    if (advice.at.line == 0) {
      // Advice on a whole contract goes on one of its functions, once.
      for (const NodeId above : tree.stack(advice.nodes.empty() ? NodeId::root : advice.nodes[0])) {
        if (tree.frame_of(above).kind == FrameKind::contract)
          place = function_place(tree.frame_of(above));
      }
      if (advice.contract.empty()) place = entry_of(call.name);
      if (place && !advised_.emplace(advice.kind, place->first).second) continue;
    }
    keep(place,
         {.severity = Severity::advice,
          .kind = advice.kind,
          .message = fmt::format("{}, in {}. {}\n{}", advice.title, call.name,
                                 saving_sentence(advice), joined(advice_details(advice), "\n"))},
         static_cast<double>(advice.stroops));
  }
}

std::optional<SourceCostsBuilder::Place> SourceCostsBuilder::cause_of_rise(
    const GateResult& result) const {
  for (const RowChange& change :
       ranked_changes(result.comparison.value().lines, *result.at_issue)) {
    const auto workspace = result.workspaces.find(change.row().contract.name);
    if (change.delta(*result.at_issue) <= 0 || workspace == result.workspaces.end()) continue;
    const auto file = canonical_.find(Path(workspace->second) / change.row().file);
    if (file != canonical_.end() && !file->second.empty())
      return Place(file->second, change.row().line);
  }
  return entry_of(result.name);
}

void SourceCostsBuilder::add_changes(const std::vector<GateResult>& results,
                                     const std::string& against, Severity of_regression) {
  costs_.against = against;
  for (const GateResult& result : results) {
    const std::optional<Place> entry = entry_of(result.name);
    if (!result.past_limits.empty())
      keep(entry,
           {.kind = "limit", .message = result.name + ": " + joined(result.past_limits, " ")});
    if (!result.comparison || !result.comparison->conflicts.empty()) continue;
    if (result.rise > 0)
      keep(cause_of_rise(result),
           {.severity = of_regression,
            .kind = "regression",
            .message = fmt::format("{} has regressed since {}. {}", result.name, against,
                                   joined(result.failures, " "))},
           result.rise);
    if (!entry) continue;
    FunctionFigures& function = costs_.files[entry->first].functions[entry->second];
    if (function.call != result.name) continue;
    function.is_compared = true;
    // The first of its resources are the metrics.
    for (std::size_t i = 0; i < function.change.size(); ++i)
      function.change.at(i) = delta_of(result.comparison->resources.at(i).before,
                                       result.comparison->resources.at(i).after);
  }
}

}  // namespace soroprof
