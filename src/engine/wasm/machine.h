// The interpreter. It stops whenever it needs something from outside, and can then go on. It must
// trap wherever the host's VM does: the `.rs` files named here are in src/engine of soroban-wasmi.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "engine/wasm/call_paths.h"
#include "engine/wasm/instance.h"

namespace soroprof::wasm {

// The VM traps at a call from this depth (`DEFAULT_MAX_RECURSION_DEPTH` in stack/mod.rs).
inline constexpr std::size_t max_callers = 1024;

enum class Stop : std::uint8_t {
  returned,     // See result().
  host_call,    // See import() and arguments(); go on with answer().
  needs_fuel,   // The next charge, wanted(), is more than is left. It is made whole or not at all.
  needs_pages,  // memory.grow asks for wanted() pages; go on with grant_pages().
  trapped,      // See trap().
  entered,      // It is at the start of a function that it called. See stop_at_calls().
  left,         // It is back in the caller of a function.
};

struct OpenCall {
  CallPath* path = nullptr;
  const Op* op = nullptr;  // The op being run; in a caller, its call.
  std::uint64_t* slots = nullptr;
  const Op* branch = nullptr;  // The last one that had a condition, whether or not it was taken.
  // Two bits for each i32.or, the latest lowest: whether its left and its right side were true.
  std::uint64_t disjuncts = 0;

  [[nodiscard]] std::uint32_t offset() const {
    if (op == nullptr) return no_site;
    return path->code->offsets[static_cast<std::size_t>(op - path->code->ops.data())];
  }
};

class Machine {
 public:
  // Instantiates the program of `paths`, whose counters it adds to. Throws Malformed.
  explicit Machine(CallPaths& paths);

  void start(std::uint32_t function, std::span<const std::uint64_t> arguments);
  // Throws Malformed when a function that it reaches does not compile.
  Stop run();
  void answer(std::uint64_t result) {
    *operands_ = result;
    import_ = no_function;
    is_answered_ = true;
  }
  void grant_pages();
  // Ends a run that will never return, so that code it did not reach is not counted as run.
  void abandon();

  [[nodiscard]] std::uint64_t fuel() const { return fuel_; }
  void set_fuel(std::uint64_t fuel) { fuel_ = fuel; }

  [[nodiscard]] std::uint64_t result() const { return stack_[0]; }
  [[nodiscard]] std::uint32_t import() const { return import_; }
  [[nodiscard]] std::span<const std::uint64_t> arguments() const {
    return {operands_, module_.type_of(import_).parameters.size()};
  }
  [[nodiscard]] std::uint64_t wanted() const { return wanted_; }
  [[nodiscard]] std::string_view trap() const { return trap_; }

  // Where it stopped.
  [[nodiscard]] const CallPath& path() const { return *frame_.path; }
  [[nodiscard]] std::uint32_t offset() const { return frame_.offset(); }
  // The offset, in the caller, of the call to the current function.
  [[nodiscard]] std::uint32_t call_site() const {
    return callers_.empty() ? no_site : callers_.back().offset();
  }
  // Makes `open_calls` give each call's last branch, which slows the run.
  void note_branches() { notes_branches_ = true; }
  void stop_at_calls() { stops_at_calls_ = true; }
  // The calls that are open there, outermost first.
  [[nodiscard]] std::vector<OpenCall> open_calls() const;
  Instance& instance() { return instance_; }
  // The least that global 0 has been set to. See stack.h.
  [[nodiscard]] std::uint64_t lowest_stack_pointer() const { return lowest_stack_pointer_; }

 private:
  template <bool IsWatched>
  class Run;

  bool enter(CallPath& path, std::uint64_t* slots);

  CallPaths& paths_;
  const Module& module_;
  Instance instance_;
  std::unique_ptr<std::uint64_t[]> stack_;
  // The operands of the op that is waiting for an answer. The answer overwrites the first.
  std::uint64_t* operands_ = nullptr;
  OpenCall frame_;
  std::vector<OpenCall> callers_;
  std::uint64_t fuel_ = 0;
  std::uint64_t wanted_ = 0;
  std::uint64_t lowest_stack_pointer_ = UINT64_MAX;
  std::uint32_t import_ = no_function;
  std::string_view trap_;
  bool is_answered_ = false;  // The op that it stopped at is done.
  bool notes_branches_ = false;
  bool stops_at_calls_ = false;
};

}  // namespace soroprof::wasm
