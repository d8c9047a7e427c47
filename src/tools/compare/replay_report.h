// The parts that the reports on two calls, on past calls and on a workload share.
#pragma once

#include "tools/compare/reports.h"

namespace soroprof {

Lines sentences_of(const std::vector<BehaviourChange>& changes);
Json behaviour_changes_json(const std::vector<BehaviourChange>& changes);
// With `most` 0, all of them.
Lines call_lines(const std::string& title, const std::vector<ReplayedCall>& calls,
                 std::size_t most);
Lines warnings_and_notes(const Comparison& costs, const Lines& notes);
std::string coverage_sentence(const Coverage& build);
// The `most` that changed most, or with 0 all of them by name.
Table entry_point_table(const UpgradeReplay& replay, const Metric& metric, std::size_t most);
// Adds all but the format, the subject and the verdicts.
void add_replay_json(Json& json, const UpgradeReplay& replay, const Metric& metric);

}  // namespace soroprof
