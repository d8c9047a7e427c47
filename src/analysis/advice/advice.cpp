#include "analysis/advice/advice.h"

#include <algorithm>
#include <tuple>

#include "analysis/advice/rules.h"

namespace soroprof {
namespace {

bool is_notable(std::uint64_t part, std::uint64_t whole) { return part > 0 && part * 100 >= whole; }

}  // namespace

std::optional<Resource> near_limit(const Profile& profile) {
  const Limit* tightest = profile.bill.tightest_limit();
  if (tightest == nullptr || tightest->share() <= 0.5) return std::nullopt;
  return tightest->resource;
}

std::vector<Advice> advice_for(const Profile& profile) {
  if (!profile.bill.fee || profile.run.fidelity == Fidelity::incomplete) return {};
  Findings findings(profile);
  for (const auto rule : {advise_on_calls, advise_on_fees, advise_on_storage, advise_on_code,
                          advise_on_routines, advise_on_modules, advise_on_declaration})
    rule(findings);

  const std::optional<Resource> near = near_limit(profile);
  std::vector<Advice> ranked;
  for (Advice& advice : findings.found) {
    std::erase_if(advice.resources, [](const auto& item) { return item.second == 0; });
    advice.stroops += profile.bill.stroops_for(advice.saved(Resource::cpu));
    if (near && is_notable(advice.saved(*near), profile.bill.limit(*near)->used)) {
      advice.limit = near;
    } else if (!is_notable(advice.stroops, profile.bill.fee->total())) {
      if (!is_notable(advice.saved(Resource::cpu), profile.run.cost.cpu)) continue;
      advice.limit = Resource::cpu;
    }
    if (advice.at.line == 0 && advice.has_line) advice.at = findings.line_of(advice.nodes);
    advice.line = profile.label(advice.at);
    ranked.push_back(std::move(advice));
  }
  std::ranges::stable_sort(ranked, std::greater(), [&](const Advice& advice) {
    return std::tuple(near && advice.limit == near ? advice.saved(*near) : 0, advice.stroops,
                      advice.saved(Resource::cpu));
  });
  return ranked;
}

}  // namespace soroprof
