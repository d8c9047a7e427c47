// What matters in a run of a suite, in a few lines: what failed and why, and then what moved.
#pragma once

#include "formats/text/report_writer.h"
#include "tools/gate/bench_report.h"

namespace soroprof {

// One call, or in a suite of many those of one function that fared alike.
struct CallGroup {
  const GateResult* worst = nullptr;
  std::size_t calls = 0;
};

// "regressed", "improved", "new".
std::string trend_of(const GateResult& call, const BenchReport& report);
std::string verdict_on(const BenchReport& report);

// Those that there is something to say of, the worst first. A call that moved only because some
// Wasm changed its size is not among them.
std::vector<CallGroup> notable_calls(const BenchReport& report);

// Each figure that failed, with its cause.
void add_lead(ReportWriter& writer, const BenchReport& report);
// At most `most` of the notable calls have a row; 0 means all.
void add_overview(ReportWriter& writer, const BenchReport& report, std::size_t most);
void add_code_table(ReportWriter& writer, const BenchReport& report, bool only_changes);

}  // namespace soroprof
