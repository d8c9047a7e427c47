#include "analysis/forecast/limit_days.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "analysis/growth/search.h"

namespace soroprof {
namespace {

// A scenario may know a contract by the name of a result, and a search knows it by that of its
// Wasm.
bool is_call_to(const WorkloadCall& call, const std::string& function, const Workload& workload) {
  return call.entry_point == function ||
         (!workload.has_many_calls && function.ends_with("::" + call.function));
}

// Zero if the rates never bring it about. A round goes only as fast as its rarest call.
double rounds_per_day(const Driver& driver, const Workload& workload, const RatedCalls& rated) {
  double rounds = std::numeric_limits<double>::infinity();
  if (!driver.clock.empty()) rounds = Rate{1, driver.clock.ledgers}.per_day();
  for (const std::string& function : driver.repeat) {
    double calls = 0;
    for (const RatedCall& call : rated.calls) {
      if (is_call_to(workload.calls.at(call.index), function, workload))
        calls += (driver.has_new_users ? call.new_users : call.rate).per_day();
    }
    rounds = std::min(rounds, calls);
  }
  return rounds;
}

}  // namespace

LimitDays limit_days(Workload& workload, const RatedCalls& rated) {
  GrowthOptions options{.seconds = 30};
  for (const RatedCall& call : rated.calls)
    options.only.insert(workload.calls.at(call.index).function);
  LimitDays found;
  GrowthReport report;
  // Traces cannot be searched.
  if (options.only.empty() || refusal_of([&] { report = search_for_growth(workload, options); }))
    return found;
  found.is_whole = !report.unknowns.has(UnknownKind::not_run, "search");
  for (GrowthFinding& finding : report.findings) {
    const double rate = rounds_per_day(finding.driver, workload, rated);
    if (rate <= 0) continue;
    // A call that fails by itself is the next one of its kind.
    const bool is_next = std::ranges::count(finding.driver.repeat, finding.fails) > 0;
    const double days = static_cast<double>(finding.after + (is_next ? 1 : 0)) / rate;
    found.days.push_back(
        {static_cast<std::uint64_t>(std::ceil(days)) + (finding.wait.ledgers / ledgers_per_day),
         std::move(finding)});
  }
  std::ranges::stable_sort(found.days, {}, &LimitDay::day);
  return found;
}

}  // namespace soroprof
