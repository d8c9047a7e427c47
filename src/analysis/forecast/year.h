// The yearly bill as the gate and `compare` use it: its totals, and a limit on them.
#pragma once

#include "analysis/forecast/charges.h"
#include "analysis/forecast/rates.h"

namespace soroprof {

struct YearlyBill : Charges {
  bool has_calls = false;
  Unknowns unknowns;
};

YearlyBill yearly_bill(Workload& workload, const RatedCalls& rated, const Builds& builds = {});

// A sentence if the bill is past the limit, and otherwise nothing.
std::string past_yearly_limit(const Charges& bill, std::uint64_t limit);

}  // namespace soroprof
