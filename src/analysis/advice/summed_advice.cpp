#include "analysis/advice/summed_advice.h"

#include <algorithm>
#include <set>

namespace soroprof {

void AdviceSum::add(const Profile& profile) {
  std::set<const Item*> counted_already;
  for (Advice& advice : advice_for(profile)) {
    // This advice holds for one call only: the other calls use the exports that it leaves unused.
    if (advice.kind == "unused_imports") continue;
    // These are about a whole contract, and their line is only the costliest in that call.
    const bool spans_lines = advice.kind == "enum_keys" || advice.kind == "wide_arithmetic" ||
                             advice.kind == "repeated_key_conversion";
    Item& item = items_[{advice.kind, advice.contract, spans_lines ? "" : advice.line}];
    const Advice before = item.advice;
    if (item.calls == 0 || advice.stroops > item.most_stroops) {
      item.most_stroops = advice.stroops;
      item.advice = advice;
    }
    if (counted_already.insert(&item).second) item.calls += 1;
    item.eases_near_limit =
        item.eases_near_limit || (advice.limit && advice.limit == near_limit(profile));
    item.advice.nodes.clear();
    item.advice.stroops = before.stroops + advice.stroops;
    item.advice.shared_cpu = before.shared_cpu + advice.shared_cpu;
    item.advice.resources = before.resources;
    for (const auto& [resource, amount] : advice.resources)
      item.advice.resources[resource] += amount;
  }
}

std::vector<SummedAdvice> AdviceSum::ranked() const {
  std::vector<Item> items = mapped(items_, [](const auto& item) { return item.second; });
  std::ranges::stable_sort(items, std::greater(), [](const Item& item) {
    return std::pair(item.eases_near_limit, item.advice.stroops);
  });
  return {items.begin(), items.end()};
}

}  // namespace soroprof
