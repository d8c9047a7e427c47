#include "monitor/trends/traffic.h"

#include <algorithm>
#include <unordered_map>

namespace soroprof {

Slices Traffic::all() const {
  return mapped(slices, [&](const TrafficSlice& slice) { return &slice; });
}

std::uint64_t Traffic::calls() const {
  std::uint64_t count = 0;
  for (const TrafficSlice& slice : slices) count += slice.tally.calls;
  return count;
}

std::map<EntryPoint, Slices> by_entry_point(const Slices& slices) {
  std::map<EntryPoint, Slices> groups;
  for (const TrafficSlice* slice : slices) groups[slice->series->entry].push_back(slice);
  return groups;
}

std::map<std::uint64_t, Slices> by_bucket(const Slices& slices, std::uint64_t width) {
  std::map<std::uint64_t, Slices> groups;
  for (const TrafficSlice* slice : slices)
    groups[slice->tally.first / width * width].push_back(slice);
  return groups;
}

Slices successes(const Slices& slices) {
  Slices kept = slices;
  std::erase_if(kept, [](const TrafficSlice* slice) {
    return slice->series->status != Status::success || !slice->series->measured;
  });
  return kept;
}

std::map<StoredId, std::uint64_t> tree_counts(const Slices& slices) {
  std::unordered_map<StoredId, std::uint64_t> counts;
  for (const TrafficSlice* slice : slices) {
    if (!slice->series->replayed) continue;
    for (const CallKind& kind : slice->tally.kinds) counts[kind.tree] += kind.count;
  }
  return {counts.begin(), counts.end()};
}

Percentiles percentiles_of(std::vector<CountedValue> values) {
  std::ranges::sort(values, {}, &CountedValue::value);
  Percentiles found;
  for (const auto& [value, count] : values) {
    found.count += count;
    found.total += value * count;
  }
  const auto at = [&](std::uint64_t percent) {
    std::uint64_t seen = 0;
    for (const auto& [value, count] : values) {
      seen += count;
      if (100 * seen >= percent * found.count) return value;
    }
    return std::uint64_t{0};
  };
  return {found.count, found.total, at(50), at(75), at(95), at(99), at(100)};
}

TrafficSummary summarize_traffic(const Slices& slices) {
  TrafficSummary summary;
  std::unordered_map<std::uint64_t, std::uint64_t> by_cpu;
  for (const TrafficSlice* slice : slices) {
    const CallTally& tally = slice->tally;
    summary.calls += tally.calls;
    summary.failed += slice->series->status == Status::success ? 0 : tally.calls;
    summary.replayed += slice->series->replayed ? tally.calls : 0;
    summary.fee += tally.fee;
    summary.calls_with_fee += tally.calls_with_fee;
    if (!slice->series->measured) continue;
    for (const CallKind& kind : tally.kinds) by_cpu[kind.cpu] += kind.count;
  }
  auto values = mapped(by_cpu, [](const auto& it) { return CountedValue{it.first, it.second}; });
  summary.cpu = percentiles_of(std::move(values));
  return summary;
}

}  // namespace soroprof
