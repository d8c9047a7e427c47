#include "analysis/forecast/skipped_entries.h"

#include <ranges>

#include "analysis/forecast/numbers.h"
#include "engine/host/keys.h"

namespace soroprof {
namespace {

bool creates(const MadeCall& call, const Bytes& key) {
  const EntryChange* change = call.change_of(key);
  return call.invocation.entry_at(key).empty() && change != nullptr && !change->entry.empty();
}

// How many steps lead from `first` to `key`, if any do.
std::optional<Wide> steps_to(const PassingKey& first, const Bytes& key) {
  const std::vector<Wide> numbers = numbers_in_key(key);
  const auto gaps = differences(numbers_in_key(first.key), numbers);
  if (!gaps || !first.step) return std::nullopt;
  std::optional<Wide> steps;
  for (std::size_t i = 0; i < gaps->size(); ++i) {
    const Wide step = first.step->at(i);
    const Wide gap = (*gaps)[i];
    if (step == 0 && gap == 0) continue;
    if (step == 0 || gap % step != 0 || steps.value_or(gap / step) != gap / step)
      return std::nullopt;
    steps = gap / step;
  }
  const bool is_alike = with_numbers(xdr::decode<Value>(xdr::value_in(first.key)), numbers) ==
                        xdr::decode<Value>(xdr::value_in(key));
  return is_alike ? steps : std::nullopt;
}

}  // namespace

void SkippedEntries::add(const Run& run, const CallShape& shape) {
  for (PassingKey& key : shape.passing_keys(*run.model)) {
    if (!creates(*run.model, key.key)) continue;
    // No other call knows a new user's address.
    if (!key.step && !run.stream.has_new_users) doubts_[key.pattern].insert({run.stream_index});
    if (key.step) series_[key.pattern].push_back(std::make_shared<Series>(Series{run, key}));
  }
}

void SkippedEntries::check(const Run& run, const CallShape& shape, const MadeCall& next) {
  const std::vector<PassingKey> before = shape.passing_keys(*run.model);
  const std::vector<PassingKey> after = shape.passing_keys(next);
  for (std::size_t i = 0; i < std::min(before.size(), after.size()); ++i) {
    if (before[i].step && creates(*run.model, before[i].key) &&
        steps_to(before[i], after[i].key) != Wide{run.earlier + run.count + 1})
      doubts_[before[i].pattern].insert({run.stream_index, true});
  }
}

bool SkippedEntries::bring_back(const Bytes& key, LocalLedger& ledger) {
  if (series_.empty() || xdr::value_in(key).empty() || brought_back_.find(key) != nullptr)
    return false;
  const auto alike = series_.find(key_pattern(storage_key_of(key)));
  if (alike == series_.end()) return false;
  // A call is most likely to want a recent one.
  for (const auto& series : std::views::reverse(alike->second)) {
    const auto& [run, first] = *series;
    const auto steps = steps_to(first, key);
    if (!steps || *steps <= run.earlier || *steps > run.earlier + run.count) continue;
    const MadeCall& model = *run.model;
    const EntryChange& created = *model.change_of(first.key);
    auto data = xdr::decode<xdr::DataEntry>(created.entry);
    data.key = xdr::decode<Value>(xdr::value_in(key));
    const std::uint64_t number =
        model.number + (static_cast<std::uint64_t>(*steps) * run.stream.cycle);
    const std::uint64_t later =
        run.stream.rate.time_of(number) - run.stream.rate.time_of(model.number);
    ledger.put_entry(xdr::encode(data), created.new_live_until + static_cast<std::uint32_t>(later));
    brought_back_.set(key, true);
    return true;
  }
  return false;
}

std::optional<std::size_t> SkippedEntries::missed_by(const MadeCall& call,
                                                     std::size_t its_stream) const {
  for (const LedgerEntry& entry : call.invocation.footprint) {
    if (doubts_.empty() || entry.exists() || xdr::is_nonce(entry.key)) continue;
    const auto doubts = doubts_.find(key_pattern(storage_key_of(entry.key)));
    if (doubts == doubts_.end()) continue;
    for (const Doubt& doubt : doubts->second) {
      if (doubt.stream_index != its_stream && !(doubt.counts_up && creates(call, entry.key)))
        return doubt.stream_index;
    }
  }
  return std::nullopt;
}

bool has_turned_back(const CallShape& shape, const MadeCall& earlier, const MadeCall& later) {
  const std::vector<PassingKey> before = shape.passing_keys(earlier);
  const std::vector<PassingKey> after = shape.passing_keys(later);
  for (std::size_t i = 0; i < std::min(before.size(), after.size()); ++i) {
    const auto gaps = differences(numbers_in_key(before[i].key), numbers_in_key(after[i].key));
    const std::optional<std::vector<Wide>>& steps = before[i].step;
    for (std::size_t j = 0; gaps && steps && j < std::min(gaps->size(), steps->size()); ++j) {
      if (((*steps)[j] > 0 && (*gaps)[j] < 0) || ((*steps)[j] < 0 && (*gaps)[j] > 0)) return true;
    }
  }
  return false;
}

}  // namespace soroprof
