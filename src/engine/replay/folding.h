// Chooses the paths that a profile keeps when a call has too many. One replay keeps none, and only
// weighs them. The next keeps the heaviest, and each of the others is folded into its caller.
#pragma once

#include <cstdint>
#include <unordered_set>
#include <vector>

#include "engine/wasm/call_paths.h"

namespace soroprof {

// Identifies a call among those that its caller makes, or a whole path of calls, by a hash.
enum class CallKey : std::uint64_t {};

CallKey combined(CallKey key, std::uint64_t more);
CallKey combined(CallKey key, ByteView more);

class Folding {
 public:
  // Whether a call from the innermost open one has a path of its own.
  [[nodiscard]] bool keeps(CallKey call) const { return kept_.contains(path_to(call)); }
  // `cpu` is what has been spent so far, and `instructions` is the size of a Wasm function.
  void open(CallKey call, std::uint64_t cpu, std::uint32_t instructions);
  void close(std::uint64_t cpu);
  // Marks the open calls as the path to a failure, which is kept however little it cost.
  void note_failure();
  // Ends the weighing.
  void choose(wasm::PathLimits limits);

 private:
  struct Weight {
    CallKey path{};
    // The path's CPU. While the call is open, the running total at its start.
    std::uint64_t cpu = 0;
    std::uint32_t instructions = 0;
    bool leads_to_failure = false;
  };

  [[nodiscard]] CallKey path_to(CallKey call) const;

  std::vector<Weight> open_;
  std::vector<Weight> closed_;
  CallKey last_closed_{};
  std::unordered_set<CallKey> failure_;
  std::unordered_set<CallKey> kept_;
  bool has_chosen_ = false;
};

}  // namespace soroprof
