// Names the cause of a change in cost.
#pragma once

#include <map>
#include <string>

#include "monitor/trends/trends.h"

namespace soroprof {

// What sets a call's cost, apart from its arguments and its state.
struct CostSetting {
  std::uint32_t protocol = 0;  // 0 until it has taken in a series.
  StoredId prices = 0;
  std::map<std::string, std::string> code;

  // Whether the series ran with this protocol, these prices and this code. A contract that has not
  // been seen before is allowed, but other code at a known address is not.
  [[nodiscard]] bool admits(const CallSeries& series) const;
  void take_in(const CallSeries& series);
};

// Fills in the shift's cause, contract and evidence.
void name_cause(CostShift& shift, const CostSetting& before, const CostSetting& after);
// Writes the evidence for a cause that lies in the calls' inputs.
void describe_inputs(CostShift& shift);

}  // namespace soroprof
