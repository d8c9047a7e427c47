// A workload, made on two sets of builds. Each side keeps its own state.
#pragma once

#include "analysis/gate/bench_result.h"
#include "analysis/unrun_lines.h"
#include "tools/compare/upgrade_replay.h"

namespace soroprof {

// All its text is printable.
struct BuildComparison {
  std::string workload;  // Its title.
  bool has_many_calls = false;
  std::optional<Revision> revision;  // Of the builds before, unless they are today's.
  bool has_same_wasm = false;        // The calls were then made only once.

  UpgradeReplay calls;
  // The calls that end alike on both sides, each side added up as if it were one call.
  CallComparison sums;
  std::vector<CodeResult> code;
  std::optional<std::pair<YearlyBill, YearlyBill>> year;  // Before and after, if there are rates.

  // Such as "pool::swap". A contract that only one side has is listed by its name alone.
  std::vector<std::string> new_functions;
  std::vector<std::string> removed_functions;
  std::vector<UnrunLine> unrun_lines;
  std::vector<std::string> notes;

  bool checks_behaviour = false;
  std::optional<BenchReport> cost_gate;

  // In the order of BehaviourKind.
  [[nodiscard]] std::set<BehaviourKind> kinds_of_change() const;
  [[nodiscard]] std::optional<bool> is_same() const;
  [[nodiscard]] Verdict behaviour_verdict() const;
  // Of the gates that were asked for. With none, it is that of behaviour.
  [[nodiscard]] Verdict verdict() const;
};

}  // namespace soroprof
