#include "analysis/advice/summed_advice.h"

#include <algorithm>

#include "model/rate.h"

namespace soroprof {

void AdviceSum::add(const Profile& profile, const std::string& function, double calls_per_day,
                    double share) {
  has_rates_ = has_rates_ || calls_per_day > 0;
  std::map<Cause, Advice> by_cause;
  for (Advice& advice : notable_advice(profile, calls_per_day)) {
    // This advice holds for one call only: the other calls use the exports that it leaves unused.
    if (advice.kind == "unused_imports") continue;
    advice.nodes.clear();
    const auto [place, is_first] = by_cause.try_emplace(
        {advice.kind, advice.contract, advice.spans_lines ? "" : advice.line}, advice);
    if (is_first) continue;
    Advice& sum = place->second;
    sum.stroops += advice.stroops;
    sum.shared_cpu += advice.shared_cpu;
    for (const auto& [resource, amount] : advice.resources) sum.resources[resource] += amount;
  }
  const double calls_in_year = calls_per_day * share * days_per_year;
  if (profile.bill.fee)
    fees_in_year_[function] += calls_in_year * static_cast<double>(profile.bill.fee->total());
  for (const auto& [cause, advice] : by_cause) {
    Calls& calls = items_[cause][function];
    calls.count += 1;
    if (!advice.defers) calls.saved_in_year += calls_in_year * static_cast<double>(advice.stroops);
    calls.distinct.try_emplace(
        {advice.limit.has_value(), advice.stroops, advice.saved(Resource::cpu)}, advice);
  }
}

std::optional<SummedAdvice> AdviceSum::summary_of(const Item& item) const {
  // By whether it helps with a limit, and then by what it saves in a year and in a call.
  std::multimap<std::tuple<bool, double, std::uint64_t>, std::pair<FunctionSaving, const Advice*>,
                std::greater<>>
      ranked;
  double saved_in_year = 0;
  double fees_in_year = 0;
  for (const auto& [function, calls] : item) {
    // A call that is near a limit matters more than the usual one.
    const Advice& most = calls.distinct.rbegin()->second;
    const Advice& shown =
        most.limit
            ? most
            : std::next(calls.distinct.begin(), (std::ssize(calls.distinct) - 1) / 2)->second;
    ranked.insert({{shown.limit.has_value(), calls.saved_in_year, shown.stroops},
                   {{function, calls.count, shown.stroops, shown.saved(Resource::cpu)}, &shown}});
    saved_in_year += calls.saved_in_year;
    fees_in_year += fees_in_year_.at(function);
  }
  SummedAdvice summary{*ranked.begin()->second.second,
                       mapped(ranked, [](const auto& each) { return each.second.first; })};
  if (fees_in_year > 0 && !weigh_year(summary.advice, saved_in_year, fees_in_year))
    return std::nullopt;
  return summary;
}

std::vector<SummedAdvice> AdviceSum::ranked() const {
  std::vector<SummedAdvice> all =
      mapped(for_code_, [](const Advice& advice) { return SummedAdvice{advice}; });
  for (const auto& [cause, item] : items_) {
    if (auto summary = summary_of(item)) all.push_back(std::move(*summary));
  }
  std::ranges::stable_sort(all, std::greater(), [](const SummedAdvice& item) {
    const Advice& advice = item.advice;
    return std::tuple(advice.limit.has_value(), advice.worst_fee == 0, advice.per_year,
                      advice.stroops, advice.worst_fee);
  });
  return all;
}

}  // namespace soroprof
