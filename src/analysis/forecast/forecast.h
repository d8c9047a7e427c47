// What a workload costs to deploy, and to run for a year.
#pragma once

#include "analysis/advice/summed_advice.h"
#include "analysis/forecast/breakdown.h"
#include "analysis/forecast/limit_days.h"
#include "analysis/forecast/rates.h"

namespace soroprof {

struct ForecastOptions {
  static constexpr std::uint64_t most_days = 3650;

  std::uint64_t days = days_per_year;
  // Otherwise nobody extends what the calls do not, and the next call that needs it restores it.
  bool has_upkeep = true;
  bool makes_every_call = false;
  // Without it there is no breakdown, no advice, no price of a single call and no search for
  // limits.
  bool explains = true;
  Builds builds;
};

// All the text in a forecast is printable, and its days count from 1.
struct RecurringCall : RatedCall {
  struct Stop {
    std::uint64_t day = 0;
    std::string cause;
  };

  std::uint64_t succeeded = 0;
  std::uint64_t failed = 0;  // Nobody would send these, so they pay nothing.
  std::uint64_t fees = 0;    // Without rent.
  std::uint64_t rent = 0;
  std::optional<Stop> stop;  // Its first failure.
};

// What a call costs in its workload.
struct CallPrice {
  std::string name;
  std::uint64_t fee = 0;  // Without rent.
  std::uint64_t rent = 0;
};

struct WorstCall {
  std::string name;
  std::uint64_t fee = 0;
  std::uint64_t day = 0;
  std::string payer;
};

struct Expiry {
  std::uint64_t day = 0;
  std::string key;         // The costliest to keep of the entries that expire that day.
  std::size_t others = 0;  // How many more do.
};

// The price of rent follows the size of the network's state.
struct RentOutlook {
  std::uint64_t rate = 0;
  std::optional<std::uint64_t> floor_ends_at;  // In bytes of state, if the rate is at its floor.
  std::uint64_t target_bytes = 0;
  std::uint64_t rate_at_target = 0;
  std::uint64_t total_at_target = 0;
};

struct Forecast : Charges {
  std::string workload;
  std::uint64_t days = 0;
  std::uint32_t protocol = 0;
  std::string default_settings;
  std::vector<RecurringCall> recurring;
  std::vector<CallPrice> prices;  // Only if no call recurs.
  std::vector<Charges> by_day;    // From day 0, which has the deployment.
  std::optional<WorstCall> worst_call;
  std::optional<Expiry> first_expiry;  // If nobody acts.
  std::vector<LimitDay> limits;        // The soonest first.
  RentOutlook outlook;
  Breakdown breakdown;
  std::vector<SummedAdvice> advice;
  std::uint64_t calls_made = 0;  // On the host. The others were counted.
  std::vector<std::string> assumptions;
  Unknowns unknowns;  // Why the total may be too low.
};

// The workload must be loaded, with its constructors measured.
Forecast forecast(Workload& workload, const RatedCalls& rated, const ForecastOptions& options);

}  // namespace soroprof
