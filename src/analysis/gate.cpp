#include "analysis/gate.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace soroprof {
namespace {

// Rounded down, and in whole numbers, so that a rise of just the tolerance passes everywhere.
std::uint64_t allowance(std::uint64_t before, std::uint64_t tolerance_ppm) {
  return (before / parts_per_million * tolerance_ppm) +
         (before % parts_per_million * tolerance_ppm / parts_per_million);
}

void hold_against(CallStanding& standing, const Digest& before, std::uint64_t tolerance_ppm) {
  const Digest& now = standing.now.value();
  standing.comparison = compare_digests(before, now);
  standing.objections = standing.comparison->conflicts;
  if (before.result != now.result) standing.old_result = before.result;
  if (!standing.objections.empty()) return;
  for (const Measure& measure : measures) {
    const std::uint64_t was = before.total().*measure.of;
    const std::uint64_t is = now.total().*measure.of;
    if (is <= was || is - was <= allowance(was, tolerance_ppm)) continue;
    if (standing.objections.empty()) standing.at_issue = &measure;
    standing.objections.push_back(fmt::format("It costs {} more {} ({}).", grouped(is - was),
                                              measure.label, percent(is - was, was)));
  }
}

void hold_against_limits(CallStanding& standing, const MeasuredCall& call) {
  for (const Measure& measure : measures) {
    const auto most = call.limit.find(measure.name);
    const std::uint64_t used = call.digest.total().*measure.of;
    if (most == call.limit.end() || used <= most->second) continue;
    if (standing.passes()) standing.at_issue = &measure;
    standing.past_limits.push_back(fmt::format("It costs {} {}, past its limit of {}.",
                                               grouped(used), measure.label,
                                               grouped(most->second)));
  }
}

}  // namespace

std::vector<CallStanding> judge_calls(const std::vector<MeasuredCall>& calls,
                                      const std::optional<Baseline>& baseline,
                                      std::uint64_t tolerance_ppm) {
  std::vector<CallStanding> standings;
  for (const MeasuredCall& call : calls) {
    CallStanding& standing = standings.emplace_back(CallStanding{call.name, call.digest});
    if (baseline && baseline->contains(call.name)) {
      hold_against(standing, baseline->at(call.name), tolerance_ppm);
    } else if (baseline) {
      standing.objections.emplace_back("It is missing from the baseline.");
    }
    standing.diverged = call.diverged;
    if (call.diverged)
      standing.objections.emplace_back("Its replay diverged, so its parts cannot be checked.");
    hold_against_limits(standing, call);
  }
  if (!baseline) return standings;
  for (const auto& [name, digest] : *baseline) {
    if (std::ranges::count(calls, name, &MeasuredCall::name) == 0)
      standings.push_back(
          {.name = name, .objections = {"It is in the baseline, and missing from this run."}});
  }
  return standings;
}

}  // namespace soroprof
