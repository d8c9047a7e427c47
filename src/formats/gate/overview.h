// What matters in a run of a suite, in a few lines: what failed and why, and then what moved.
#pragma once

#include "formats/gate/bench_report.h"
#include "formats/text/document.h"

namespace soroprof {

// One call. In a suite of many, it is all the calls to one function that have the same trend.
struct CallGroup {
  const GateResult* worst = nullptr;
  std::size_t calls = 0;
};

// "regressed", "improved", "new".
std::string trend_of(const GateResult& call, const BenchReport& report);
std::string verdict_on(const BenchReport& report);

// The calls that changed or failed, the worst first. A call that moved only because some Wasm
// changed its size is not among them.
std::vector<CallGroup> notable_calls(const BenchReport& report);

// The few worst calls and contracts that failed, each with its cause.
Lines main_failures(const BenchReport& report);
// At most `most` of the notable calls have a row; 0 means all.
Table overview_table(const BenchReport& report, std::size_t most);
Table code_table(const BenchReport& report, bool only_changes);

}  // namespace soroprof
