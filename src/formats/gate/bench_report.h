// What `bench` prints: in a terminal, or as a comment on a pull request.
#pragma once

#include "analysis/gate/bench_result.h"
#include "base/files.h"
#include "base/json_fwd.h"
#include "formats/text/document.h"

namespace soroprof {

// Both have at most `rows` of each table, or with 0 all. A terminal's report ends with its verdict.
// A comment starts with it, and folds the details away.
Document bench_report(const BenchReport& report, std::size_t rows);
Document bench_comment(const BenchReport& report, std::size_t rows);

// GitHub's commands that annotate the lines which rose. Their paths are relative to `repository`.
std::string bench_annotations(const BenchReport& report, const Path& repository);

Json failures_json(const GateFindings& findings);
Json code_cost_json(const CodeCost& cost);
Json bench_json(const BenchReport& report);

}  // namespace soroprof
