#include "analysis/forecast/lane.h"

#include "model/call_tree.h"
#include "model/cost_type.h"

namespace soroprof {

Habit with_steps(Habit habit, const Lane& lane, const MadeCall& earlier, const AgingLedger& ledger,
                 const TryCall& try_call) {
  if (!lane.last->passes()) return habit;
  const std::set<Bytes>& keys = lane.shape->fixed_keys();
  AgingLedger trial = ledger;
  const MadeCall first = try_call(trial, 1);
  if (lane.shape->fits(first)) {
    const MadeCall second = try_call(trial, 2);
    habit.stops_time = lane.shape->fits(second);
    if (habit.stops_time) habit.steps = Steps(first, second, keys);
  }
  if (!habit.stops_time) habit.steps = Steps(earlier, *lane.last, keys);
  return habit;
}

std::optional<Steps> renewed_steps(const Lane& lane, const AgingLedger& ledger,
                                   const TryCall& try_call) {
  const Steps& steps = lane.habit->steps;
  if (!lane.habit->stops_time || steps.empty()) return steps.renewed_by(*lane.last);
  AgingLedger trial = ledger;
  return steps.renewed_by(try_call(trial, 1));
}

bool has_rare_work(const std::vector<Lane>& lanes, const Steps& steps, const AgingLedger& ledger,
                   const TryCall& try_call) {
  // It is a multiple of 10,000, 4,096, 1,440 and 7, and fits an i32.
  constexpr Wide round_count = 161'280'000;
  const auto is_known = [&](const MadeCall& call) {
    return std::ranges::any_of(lanes, [&](const Lane& lane) { return lane.shape->fits(call); });
  };
  // A contract may test its counter before it adds to it, or after.
  const auto fits_from = [&](Wide count) {
    AgingLedger trial = ledger;
    return steps.set_counters(trial.sandbox().ledger(), count) && is_known(try_call(trial, 1)) &&
           is_known(try_call(trial, 2));
  };
  // The other count shows that it is not the jump itself that the call minds.
  return !steps.empty() && !fits_from(round_count - 1) && fits_from(round_count + 10);
}

bool draws_at_random(const MadeCall& call) {
  Invocation with_free_draws = call.invocation;
  with_free_draws.settings.cpu_prices.edit().at(index_of(CostType::chacha20_draw_bytes)) = {};
  return call.passes() && run_on_host(with_free_draws).cpu != call.outcome.cpu;
}

}  // namespace soroprof
