#include "analysis/forecast/year.h"

#include <fmt/format.h>

#include "analysis/forecast/forecast.h"
#include "base/text.h"

namespace soroprof {

YearlyBill yearly_bill(Workload& workload, const RatedCalls& rated, const Builds& builds) {
  const Forecast bill = forecast(workload, rated, {.explains = false, .builds = builds});
  return {bill, !bill.recurring.empty(), bill.unknowns};
}

std::string past_yearly_limit(const Charges& bill, std::uint64_t limit) {
  if (bill.total() <= limit) return "";
  return fmt::format("a year costs {}, past its limit of {}", stroops_text(bill.total()),
                     grouped(limit));
}

}  // namespace soroprof
