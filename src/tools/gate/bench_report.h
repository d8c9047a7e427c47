// What `bench` prints: in a terminal, or as a comment on a pull request.
#pragma once

#include "base/files.h"
#include "base/json_fwd.h"
#include "formats/text/document.h"
#include "model/verdict.h"
#include "tools/gate/judgement.h"

namespace soroprof {

struct BenchReport {
  std::string suite;
  std::string against;  // "the baseline main", "the previous run", or empty.
  bool is_check = false;
  bool enforces_limits = false;  // A limit that is passed fails the run, even without --check.
  bool has_many_calls = false;
  std::vector<GateResult> calls;
  std::vector<CodeResult> code;
  std::vector<std::string> failures;  // Of the run itself, such as expectations that were not met.
  std::vector<std::string> notes;
  Unknowns unknowns;
  // Whether the run was to show something: a check, a limit, an expectation or a new baseline.
  bool must_be_known = false;
  std::optional<Path> saved;  // The baseline that the run was saved as.

  [[nodiscard]] Verdict verdict() const;
  [[nodiscard]] bool passes() const { return verdict() == Verdict::passes; }
  // Whether the command may exit with 0.
  [[nodiscard]] bool is_acceptable() const {
    return passes() || (verdict() == Verdict::unknown && !must_be_known);
  }
};

// Both have at most `rows` of each table, or with 0 all. A terminal's report ends with its verdict.
// A comment starts with it, and folds the details away.
Document bench_report(const BenchReport& report, std::size_t rows);
Document bench_comment(const BenchReport& report, std::size_t rows);

// GitHub's commands that annotate the lines which rose. Their paths are relative to `repository`.
std::string bench_annotations(const BenchReport& report, const Path& repository);

Json bench_json(const BenchReport& report);

}  // namespace soroprof
