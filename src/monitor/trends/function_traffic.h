// What functions cost over many calls. Every figure is a function's own CPU in one call, so the
// functions of a call add up to it.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "model/frame.h"
#include "monitor/trends/statistics.h"
#include "monitor/trends/traffic.h"

namespace soroprof {

// How much is known of a module's functions: only its exports, their names, or their lines too.
enum class Naming : std::uint8_t { exports, names, lines };

// A function, identified so that it stays the same when its contract is upgraded.
struct TrackedFunction {
  std::string name;
  FrameKind kind = FrameKind::phase;  // `wasm` whether it was inlined or not.
  std::string contract;
  std::string definition;
  std::size_t whole = 0;  // For guest code, the entry that sums its contract's Wasm. Else itself.
};

struct FunctionShare {
  std::size_t function = 0;
  std::uint64_t cpu = 0;
};

struct FunctionTable {
  std::vector<TrackedFunction> functions;
  std::unordered_map<StoredId, std::vector<FunctionShare>> by_tree;
  std::map<std::string, Naming> naming;  // By Wasm hash.
};

struct FunctionCaller {
  EntryPoint entry;
  std::uint64_t calls = 0;
  std::uint64_t cpu = 0;
};

struct SlowFunction {
  std::size_t function = 0;
  Percentiles cpu;                      // Over the calls in which it ran.
  std::vector<FunctionCaller> callers;  // The costliest first.
  StoredId example = 0;
};

// The `most` functions with the highest total CPU. `table` must cover every tree of the slices.
std::vector<SlowFunction> slowest_functions(const Slices& slices, const FunctionTable& table,
                                            std::size_t most);

struct FunctionChange {
  std::size_t function = 0;
  Moments before;  // Over all replayed calls, whether it ran in them or not.
  Moments after;
  bool significant = false;

  [[nodiscard]] double difference() const { return after.mean() - before.mean(); }
};

// The largest difference first. Empty unless both sides have replayed calls.
std::vector<FunctionChange> function_changes(const Slices& before, const Slices& after,
                                             const FunctionTable& table);

// By the start of each bucket that has replayed calls: the function's mean cost in them.
std::map<std::uint64_t, std::uint64_t> function_means(const Slices& slices,
                                                      const FunctionTable& table,
                                                      std::size_t function, std::uint64_t width);

// A call in which the function cost about `cpu`, and if possible one whose trace was kept.
StoredId example_call(const Slices& slices, const FunctionTable& table, std::size_t function,
                      double cpu);

}  // namespace soroprof
