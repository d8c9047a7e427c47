#include "tools/cost_table/daily_rent.h"

#include <algorithm>

#include "analysis/ttl_rules.h"

namespace soroprof {

Visit DailyRent::visit() {
  return [this](const std::shared_ptr<CallResult>& result) -> Take {
    const RawProfile& profile = result->call.profile;
    const Invocation& call = result->call.input.value().invocation;
    const auto pass_over = [](const WorkloadCall&) {};
    if (profile.run.status != Status::success) return pass_over;
    const auto entries = std::ranges::count_if(call.footprint, [](const LedgerEntry& entry) {
      return entry.exists() && xdr::has_ttl(entry.key);
    });
    Rank rank(static_cast<std::size_t>(entries), profile.run.cost.cpu, call.function);
    const CallTarget& target = profile.target.value();
    const auto name = profile.names.find(target.contract);
    {
      const std::scoped_lock lock(mutex_);
      Rank& best =
          best_so_far_[target.text(name != profile.names.end() ? name->second : target.contract)];
      if (rank <= best) return pass_over;
      best = rank;
    }
    return [this, chosen = std::pair(std::move(rank), call)](const WorkloadCall& made) {
      auto& known = calls_[made.entry_point];
      if (known.first < chosen.first) known = chosen;
    };
  };
}

std::optional<std::uint64_t> DailyRent::of(const std::string& entry_point) const {
  const auto call = calls_.find(entry_point);
  return call == calls_.end() ? std::nullopt : rent_per_day(call->second.second);
}

}  // namespace soroprof
