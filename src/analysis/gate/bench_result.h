// What the gate found in a run of a workload, and its verdict on that.
#pragma once

#include "analysis/forecast/year.h"
#include "analysis/gate/judgement.h"
#include "base/files.h"
#include "model/verdict.h"

namespace soroprof {

struct BenchReport {
  std::string suite;
  std::string against;  // "the baseline main", "the previous run", a revision, or empty.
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
  std::optional<Path> saved;       // The baseline that the run was saved as.
  std::optional<YearlyBill> year;  // If it has a limit.

  void hold_to_yearly_limit(YearlyBill bill, std::uint64_t limit) {
    if (std::string excess = past_yearly_limit(bill, limit); !excess.empty())
      failures.push_back(std::move(excess));
    unknowns.add_missing(bill.unknowns);
    year = std::move(bill);
  }

  [[nodiscard]] Verdict verdict() const {
    const auto holds = [&](const GateFindings& findings) {
      return is_check ? findings.passes() : !enforces_limits || findings.past_limits.empty();
    };
    return unknowns.verdict(!failures.empty() || !std::ranges::all_of(calls, holds) ||
                            !std::ranges::all_of(code, holds));
  }
  [[nodiscard]] bool passes() const { return verdict() == Verdict::passes; }
  // Whether the command may exit with 0.
  [[nodiscard]] bool is_acceptable() const {
    return passes() || (verdict() == Verdict::unknown && !must_be_known);
  }
};

}  // namespace soroprof
