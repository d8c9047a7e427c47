#include "analysis/advice/advice.h"

#include <algorithm>
#include <tuple>

#include "analysis/advice/rules.h"
#include "model/rate.h"

namespace soroprof {
namespace {

bool is_near(const Limit& limit) { return limit.tightness() > 0.5; }

// The nearest of the limits that it helps with.
std::optional<Resource> limit_helped(const Advice& advice, const Bill& bill) {
  const Limit* nearest = nullptr;
  for (const Limit& limit : bill.limits) {
    if (is_near(limit) && is_notable(advice.saved(limit.resource), limit.used) &&
        (nearest == nullptr || limit.share() > nearest->share()))
      nearest = &limit;
  }
  return nearest == nullptr ? std::nullopt : std::optional(nearest->resource);
}

// The call's tightest limit, if that is near.
std::optional<Resource> near_limit(const Profile& profile) {
  const Limit* tightest = profile.bill.tightest_limit();
  if (tightest == nullptr || !is_near(*tightest)) return std::nullopt;
  return tightest->resource;
}

}  // namespace

bool is_notable(std::uint64_t part, std::uint64_t whole) { return part > 0 && part * 100 >= whole; }

std::vector<Advice> notable_advice(const Profile& profile, double calls_per_day) {
  if (!profile.bill.fee || profile.run.fidelity == Fidelity::incomplete) return {};
  Findings findings(profile);
  for (const auto rule : {advise_on_calls, advise_on_fees, advise_on_storage, advise_on_code,
                          advise_on_routines, advise_on_modules, advise_on_declaration})
    rule(findings);
  advise_on_top_ups(findings, calls_per_day);

  std::vector<Advice> notable;
  for (Advice& advice : findings.found) {
    // A year has the rent of code once, whichever call pays it, and so other advice counts that.
    if (advice.kind == "code_rent" && calls_per_day > 0) continue;
    std::erase_if(advice.resources, [](const auto& item) { return item.second == 0; });
    advice.stroops += profile.bill.stroops_for(advice.saved(Resource::cpu));
    advice.limit = limit_helped(advice, profile.bill);
    if (!advice.limit && advice.worst_fee == 0 &&
        !is_notable(advice.stroops, profile.bill.fee->total()))
      continue;
    advice.rent_per_year +=
        advice.code_growth * static_cast<std::int64_t>(profile.evidence.rent_per_instruction);
    if (advice.at.line == 0 && advice.has_line) advice.at = findings.line_of(advice.nodes);
    advice.line = profile.label(advice.at);
    if (advice.changes_layout && advice.gives_up.empty())
      advice.gives_up = "The layout of storage, so a deployed contract must migrate its data.";
    notable.push_back(std::move(advice));
  }
  return notable;
}

bool weigh_year(Advice& advice, double saved, double fees) {
  advice.per_year = saved - static_cast<double>(advice.rent_per_year);
  return advice.limit || advice.worst_fee > 0 || (saved > 0 && *advice.per_year * 100 >= fees);
}

std::vector<Advice> advice_for(const Profile& profile) {
  std::vector<Advice> ranked;
  for (Advice& advice : notable_advice(profile, profile.calls_per_day)) {
    const double calls = profile.calls_per_day * days_per_year;
    if (calls == 0 ||
        weigh_year(advice, advice.defers ? 0 : calls * static_cast<double>(advice.stroops),
                   calls * static_cast<double>(profile.bill.fee.value().total())))
      ranked.push_back(std::move(advice));
  }
  const std::optional<Resource> near = near_limit(profile);
  std::ranges::stable_sort(ranked, std::greater(), [&](const Advice& advice) {
    return std::tuple(near && advice.limit == near ? advice.saved(*near) : 0,
                      advice.limit.has_value(), advice.per_year, advice.stroops,
                      advice.saved(Resource::cpu));
  });
  return ranked;
}

}  // namespace soroprof
