// On which day the growth that recurring calls cause will fail a call.
#pragma once

#include "analysis/forecast/rates.h"
#include "analysis/growth/findings.h"

namespace soroprof {

struct LimitDay {
  std::uint64_t day = 0;  // It may be after the period.
  GrowthFinding finding;
};

struct LimitDays {
  std::vector<LimitDay> days;  // The soonest first.
  bool is_whole = true;        // Otherwise the search ran out of time, and there may be more.
};

// It searches for growth from the calls that have rates. Growth that needs a new user in each call
// goes at the rate of new users.
LimitDays limit_days(Workload& workload, const RatedCalls& rated);

}  // namespace soroprof
