// Many calls, counted by kind. Costs are deterministic, so kinds repeat, and nothing is sampled or
// rounded: every percentile and sum that comes from here is exact.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "model/resource.h"
#include "model/run_info.h"

namespace soroprof {

using StoredId = std::int64_t;  // 0 is none.

inline constexpr std::uint64_t seconds_in_hour = 3600;
inline constexpr std::uint64_t seconds_in_day = 24 * seconds_in_hour;

// The network's limits that a call can grow into. Stored figures are in this order.
inline constexpr std::array watched_limits = {Resource::cpu,
                                              Resource::memory,
                                              Resource::footprint_entries,
                                              Resource::disk_read_entries,
                                              Resource::disk_read_bytes,
                                              Resource::write_entries,
                                              Resource::write_bytes,
                                              Resource::event_bytes,
                                              Resource::entry_bytes,
                                              Resource::transaction_bytes};
using LimitFigures = std::array<std::uint64_t, watched_limits.size()>;

// The contract and function that a transaction calls. The web app names this a "transaction".
struct EntryPoint {
  std::string network;
  std::string contract;  // Empty for an upload or a deployment.
  std::string function;

  // "CDLZ…::transfer" with the whole address, or "upload Wasm".
  [[nodiscard]] std::string key() const {
    return contract.empty() ? function : contract + "::" + function;
  }
  auto operator<=>(const EntryPoint&) const = default;
};

// Calls are in one series if they agree in everything that a filter can choose, and in the
// protocol, prices and code that set their cost.
struct CallSeries {
  EntryPoint entry;
  std::string release;
  Status status = Status::success;
  bool out_of_resources = false;  // It failed for its budget, a declared size or its fee.
  bool measured = false;          // Its CPU and memory are known.
  bool replayed = false;          // It has a tree.
  std::uint32_t protocol = 0;
  StoredId prices = 0;  // A hash of the CPU prices.
  // The contracts that it reached, each with its Wasm's hash if it has one that is known.
  std::map<std::string, std::string> code;
  LimitFigures allowed{};
};

// Calls that did the same work on inputs of the same size.
struct CallKind {
  StoredId tree = 0;
  std::uint64_t cpu = 0;
  std::uint64_t state_bytes = 0;  // Of the footprint's entries, but for code. Needs a tree.
  std::uint64_t argument_bytes = 0;

  std::uint64_t count = 0;
  StoredId example = 0;
  bool example_has_trace = false;
};

struct CallTally {
  std::uint64_t calls = 0;
  std::uint64_t first = 0;  // Close times.
  std::uint64_t last = 0;
  std::uint64_t fee = 0;
  std::uint64_t calls_with_fee = 0;
  LimitFigures peaks{};
  std::vector<CallKind> kinds;
};

// Some calls of one series, all in one bucket of time.
struct TrafficSlice {
  StoredId series_id = 0;
  std::shared_ptr<const CallSeries> series;
  CallTally tally;
};
using Slices = std::vector<const TrafficSlice*>;

struct Traffic {
  // Buckets start at multiples of `width`, and the two at the ends may be cut by `from` and `to`.
  std::uint64_t from = 0;
  std::uint64_t to = 0;
  std::uint64_t width = 1;
  std::vector<TrafficSlice> slices;

  [[nodiscard]] Slices all() const;
  [[nodiscard]] std::uint64_t calls() const;
};

std::map<EntryPoint, Slices> by_entry_point(const Slices& slices);
// By the start of the bucket.
std::map<std::uint64_t, Slices> by_bucket(const Slices& slices, std::uint64_t width);
// The calls that succeeded and whose cost is known. A call that fails stops early, and so it would
// look cheap.
Slices successes(const Slices& slices);
// How many calls had each tree.
std::map<StoredId, std::uint64_t> tree_counts(const Slices& slices);

struct CountedValue {
  std::uint64_t value = 0;
  std::uint64_t count = 0;
};

// Percentiles are taken by nearest rank, so each is the cost of some real call.
struct Percentiles {
  std::uint64_t count = 0;
  std::uint64_t total = 0;
  std::uint64_t p50 = 0;
  std::uint64_t p75 = 0;
  std::uint64_t p95 = 0;
  std::uint64_t p99 = 0;
  std::uint64_t max = 0;
};

Percentiles percentiles_of(std::vector<CountedValue> values);

struct TrafficSummary {
  std::uint64_t calls = 0;
  std::uint64_t failed = 0;
  std::uint64_t replayed = 0;
  std::uint64_t fee = 0;
  std::uint64_t calls_with_fee = 0;
  Percentiles cpu;  // Of the calls that were measured.
};

TrafficSummary summarize_traffic(const Slices& slices);

}  // namespace soroprof
