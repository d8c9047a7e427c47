#include "analysis/forecast/steps.h"

#include <cmath>

#include "analysis/forecast/numbers.h"

namespace soroprof {

std::vector<Steps::Step> Steps::of(const MadeCall& call, const Bytes& key) {
  const EntryChange* change = call.change_of(key);
  const ByteView before = call.invocation.entry_at(key);
  if (change == nullptr || change->entry.empty() || before.empty() || call.refilled.contains(key) ||
      xdr::key_type(key) != xdr::EntryType::contract_data)
    return {};
  const std::vector<Wide> after = numbers_in(xdr::decode<xdr::DataEntry>(change->entry).value);
  const auto added = differences(numbers_in(xdr::decode<xdr::DataEntry>(before).value), after);
  std::vector<Step> steps;
  const LedgerInfo& now = call.invocation.ledger;
  for (std::size_t i = 0; added && i < after.size(); ++i) {
    Step& step = steps.emplace_back(Step{Kind::added, (*added)[i]});
    if (step.amount != 0 && after[i] == now.close_time) step = {Kind::timestamp};
    if (step.amount != 0 && after[i] == now.sequence) step = {Kind::sequence};
  }
  return steps;
}

bool Steps::are_near(const Step& one, const Step& other) {
  constexpr double share = 0.05;
  const auto amount = static_cast<double>(one.amount);
  const double gap = std::abs(amount - static_cast<double>(other.amount));
  // An amount that was rounded may differ by 1, but a flag that goes up and down has no step.
  return one.kind == other.kind &&
         (gap <= share * std::abs(amount) || (gap <= 1 && one.amount != 0 && other.amount != 0));
}

Steps::Steps(const MadeCall& first, const MadeCall& second, const std::set<Bytes>& keys) {
  for (const Bytes& key : keys) {
    const std::vector<Step> earlier = of(first, key);
    std::vector<Step> steps = of(second, key);
    if (steps.size() != earlier.size()) continue;
    bool moves = false;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      if (!are_near(earlier[i], steps[i])) steps[i] = {};
      moves = moves || steps[i].kind != Kind::added || steps[i].amount != 0;
    }
    if (moves) by_key_[key] = std::move(steps);
  }
}

std::optional<Steps> Steps::renewed_by(const MadeCall& call) const {
  Steps renewed = *this;
  for (auto& [key, steps] : renewed.by_key_) {
    const std::vector<Step> now = of(call, key);
    if (now.size() != steps.size()) return std::nullopt;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      if (steps[i].amount == 0) continue;
      if (!are_near(steps[i], now[i])) return std::nullopt;
      steps[i] = now[i];
    }
  }
  return renewed;
}

Steps Steps::short_of(const Steps& later) const {
  Steps gap = later;
  for (auto& [key, steps] : gap.by_key_) {
    for (std::size_t i = 0; i < steps.size(); ++i)
      steps[i] = {Kind::added, steps[i].amount - by_key_.at(key).at(i).amount};
  }
  return gap;
}

bool Steps::apply(LocalLedger& ledger, std::uint64_t calls, const LedgerInfo& last) const {
  return edit(ledger, [&](Wide number, const Step& step) -> std::optional<Wide> {
    if (step.kind == Kind::added) return stepped(number, step.amount, calls);
    return std::max<Wide>(number, step.kind == Kind::timestamp ? last.close_time : last.sequence);
  });
}

bool Steps::set_counters(LocalLedger& ledger, Wide count) const {
  bool has_counter = false;
  const bool fits = edit(ledger, [&](Wide number, const Step& step) {
    has_counter = has_counter || step.amount == 1;
    return step.amount == 1 ? count : number;
  });
  return fits && has_counter;
}

bool Steps::edit(LocalLedger& ledger,
                 const std::function<std::optional<Wide>(Wide, const Step&)>& change) const {
  for (const auto& [key, steps] : by_key_) {
    LedgerEntry stored = ledger.find(key);
    if (!stored.exists()) return false;
    auto data = xdr::decode<xdr::DataEntry>(stored.entry);
    std::vector<Wide> numbers = numbers_in(data.value);
    if (numbers.size() != steps.size()) return false;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const std::optional<Wide> changed = change(numbers[i], steps[i]);
      if (!changed) return false;
      numbers[i] = *changed;
    }
    auto value = with_numbers(std::move(data.value), numbers);
    if (!value) return false;
    data.value = std::move(*value);
    stored.entry = xdr::encode(data);
    ledger.put(std::move(stored));
  }
  return true;
}

}  // namespace soroprof
