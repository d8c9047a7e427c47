#include "monitor/trends/shift_cause.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.h"

namespace soroprof {
namespace {

constexpr double least_input_share = 0.02;

using InputSize = std::uint64_t CallKind::*;

// Visits each kind of call whose `size` is known. Only a replayed call has a size for its state.
void for_each_kind(const Slices& slices, InputSize size, const auto& visit) {
  for (const TrafficSlice* slice : slices) {
    if (size == &CallKind::state_bytes && !slice->series->replayed) continue;
    for (const CallKind& kind : slice->tally.kinds) visit(kind);
  }
}

// One side's input sizes, and how its cost goes with them.
struct InputFit {
  Moments size;
  Moments cpu;
  double products = 0;
  std::uint64_t largest = 0;

  InputFit(const Slices& slices, InputSize of) {
    for_each_kind(slices, of, [&](const CallKind& kind) {
      size.add(kind.*of, kind.count);
      cpu.add(kind.cpu, kind.count);
      products += static_cast<double>(kind.*of) * static_cast<double>(kind.cpu * kind.count);
      largest = std::max(largest, kind.*of);
    });
  }
  [[nodiscard]] double covariation() const { return products - size.sum * cpu.mean(); }
};

double change_in_cpu(const CostShift& shift) {
  return shift.cpu_after.mean() - shift.cpu_before.mean();
}

bool moved_with_cost(const CostShift& shift, InputSize size) {
  const Moments before = InputFit(shift.before, size).size;
  const Moments after = InputFit(shift.after, size).size;
  return moved_by(before, after, least_input_share) && stand_apart(before, after, 3) &&
         (after.mean() - before.mean()) * change_in_cpu(shift) > 0;
}

// Fits cost to size within each side, and says whether that slope predicts most of the change
// between the sides.
bool explains(const CostShift& shift, InputSize size) {
  const InputFit before(shift.before, size);
  const InputFit after(shift.after, size);
  const double covariation = before.covariation() + after.covariation();
  const double size_spread = before.size.spread() + after.size.spread();
  const double cpu_spread = before.cpu.spread() + after.cpu.spread();
  if (size_spread < 1 || covariation * covariation < 0.5 * size_spread * cpu_spread) return false;
  const double expected = covariation / size_spread * (after.size.mean() - before.size.mean());
  return moved_with_cost(shift, size) && expected / change_in_cpu(shift) >= 0.5;
}

double share_of(const Slices& slices, InputSize size, const auto& holds) {
  Moments share;
  for_each_kind(slices, size, [&](const CallKind& kind) { share.add(holds(kind), kind.count); });
  return share.mean();
}

ShiftCause cause_in_inputs(const CostShift& shift) {
  if (moved_with_cost(shift, &CallKind::argument_bytes)) return ShiftCause::mix;
  const bool rose = change_in_cpu(shift) > 0;
  const Slices& cheap = rose ? shift.before : shift.after;
  const Slices& dear = rose ? shift.after : shift.before;
  // If calls merely go more often to state that was already large, the mix has changed. State
  // counts as growing only when it reaches sizes that were not seen before.
  const std::uint64_t record = InputFit(cheap, &CallKind::state_bytes).largest;
  const auto beats_record = [&](const CallKind& kind) { return kind.state_bytes > record; };
  if (moved_with_cost(shift, &CallKind::state_bytes) &&
      share_of(dear, &CallKind::state_bytes, beats_record) >= 0.1) {
    return ShiftCause::state;
  }
  std::set<std::uint64_t> costs;
  for_each_kind(cheap, &CallKind::cpu, [&](const CallKind& kind) { costs.insert(kind.cpu); });
  const auto was_seen = [&](const CallKind& kind) {
    const auto near = costs.lower_bound(kind.cpu - kind.cpu / 100);
    return near != costs.end() && *near <= kind.cpu + kind.cpu / 100;
  };
  return share_of(dear, &CallKind::cpu, was_seen) >= 0.8 ? ShiftCause::mix : ShiftCause::unknown;
}

std::string from_to(const CostShift& shift, InputSize size) {
  return fmt::format("from {} to {} bytes a call",
                     grouped(InputFit(shift.before, size).size.rounded_mean()),
                     grouped(InputFit(shift.after, size).size.rounded_mean()));
}

}  // namespace

bool CostSetting::admits(const CallSeries& series) const {
  if (protocol != 0 && (protocol != series.protocol || prices != series.prices)) return false;
  return std::ranges::all_of(series.code, [&](const auto& reached) {
    const auto known = code.find(reached.first);
    return reached.second.empty() || known == code.end() || known->second == reached.second;
  });
}

void CostSetting::take_in(const CallSeries& series) {
  protocol = series.protocol;
  prices = series.prices;
  for (const auto& [contract, wasm] : series.code) {
    if (!wasm.empty()) code[contract] = wasm;
  }
}

void describe_inputs(CostShift& shift) {
  if (shift.cause == ShiftCause::state) {
    shift.evidence =
        "The entries that it loads went " + from_to(shift, &CallKind::state_bytes) + ".";
  } else if (shift.cause == ShiftCause::unknown) {
    shift.evidence =
        "The code and the prices are the same, and no size explains it. Compare the values in the "
        "two examples.";
  } else if (moved_with_cost(shift, &CallKind::argument_bytes)) {
    shift.evidence = "Its arguments went " + from_to(shift, &CallKind::argument_bytes) + ".";
  } else {
    shift.evidence = fmt::format("The same kinds of call are made, the costly ones {} often.",
                                 change_in_cpu(shift) > 0 ? "more" : "less");
  }
}

void name_cause(CostShift& shift, const CostSetting& before, const CostSetting& after) {
  std::vector<std::string> events;
  if (before.protocol != after.protocol) {
    shift.cause = ShiftCause::protocol;
    events.push_back(
        fmt::format("The network went from protocol {} to {}.", before.protocol, after.protocol));
  } else if (before.prices != after.prices) {
    shift.cause = ShiftCause::prices;
    events.emplace_back("The network changed its CPU prices.");
  }
  for (const auto& [contract, wasm] : before.code) {
    const std::string& later = after.code.at(contract);
    if (later == wasm) continue;
    shift.cause = ShiftCause::upgrade;
    shift.contract = contract;
    events.push_back(fmt::format("{} went from Wasm {} to {}.", abbreviated(contract),
                                 wasm.substr(0, 8), later.substr(0, 8)));
  }
  shift.evidence = joined(events, " ");
  // If the size of the inputs explains the change, an upgrade at the same time did not cause it.
  const bool by_arguments = shift.significant && explains(shift, &CallKind::argument_bytes);
  const bool by_state = shift.significant && explains(shift, &CallKind::state_bytes);
  if (!events.empty() && !by_arguments && !by_state) return;
  shift.cause = cause_in_inputs(shift);
  shift.contract.clear();
  describe_inputs(shift);
}

}  // namespace soroprof
