// Which of a workload's calls recur, and how often.
#pragma once

#include "workload/workload.h"

namespace soroprof {

struct NamedRate {
  std::string option;   // That gave it, for messages.
  std::string name;     // A call's, its function or "contract::function". Empty for the only call.
  std::string per_day;  // It is read once the calls are known, so that an error can name them.
  bool is_of_new_users = false;
};

// What the user has said, besides what the workload says itself.
struct GivenRates {
  std::vector<NamedRate> named;
  std::vector<ObservedRate> observed;
  std::string observation;  // A sentence that says where those are from.

  [[nodiscard]] bool empty() const { return named.empty() && observed.empty(); }
};

struct RatedCall {
  std::string name;  // As the user knows it.
  std::size_t index = 0;
  Rate rate;
  Rate new_users;  // They make that many of the calls.
};

struct RatedCalls {
  std::vector<RatedCall> calls;  // In the workload's order. None has a rate of 0.
  std::vector<std::string> assumptions;
  Unknowns unknowns;
};

// Named rates override the observed ones, and those the workload's own. Of the many calls that
// tests make to a function, it takes one that has a middling fee and can be made again. Throws an
// Error for a name that no call has.
RatedCalls rated_calls(Workload& workload, const GivenRates& given);

}  // namespace soroprof
