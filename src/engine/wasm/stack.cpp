#include "engine/wasm/stack.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <set>
#include <span>

#include "base/lists.h"
#include "engine/wasm/call_graph.h"
#include "engine/wasm/instruction.h"
#include "engine/wasm/machine.h"

namespace soroprof::wasm {
namespace {

// Finds how much stack a function takes, from the code that LLVM writes and Binaryen leaves. A
// prologue reads global 0, subtracts a constant, may align the result, and stores it back. An
// epilogue stores a copy of that pointer with the constant added again.
class FrameReader {
 public:
  explicit FrameReader(std::span<const Instruction> code) : code_(code) {}

  // A function has several frames once others are inlined. They are counted as if all were nested.
  // Nothing if the stack pointer moves in any other way.
  std::optional<std::uint64_t> size() {
    for (at_ = 0; at_ < code_.size(); ++at_) {
      const Opcode opcode = code_[at_].opcode;
      if (opcode == Opcode::block || opcode == Opcode::loop || opcode == Opcode::if_)
        blocks_.push_back(opcode);
      if (opcode == Opcode::end && !blocks_.empty()) blocks_.pop_back();

      if (code_[at_].immediate != 0) continue;
      if (code_[at_].opcode == Opcode::global_get && !read_prologue()) return std::nullopt;
      if (code_[at_].opcode == Opcode::global_set && !restores()) return std::nullopt;
    }
    return size_;
  }

 private:
  [[nodiscard]] bool is(std::size_t index, Opcode opcode) const {
    return index < code_.size() && code_[index].opcode == opcode;
  }
  [[nodiscard]] bool gets_pointer(std::size_t index) const {
    return is(index, Opcode::local_get) && pointers_.contains(code_[index].immediate);
  }
  [[nodiscard]] std::int64_t constant_at(std::size_t index) const {
    return static_cast<std::int32_t>(code_[index].immediate);
  }
  // What a constant and the operation after it add to a value.
  [[nodiscard]] std::optional<std::int64_t> step_at(std::size_t index) const {
    if (!is(index, Opcode::i32_const)) return std::nullopt;
    if (is(index + 1, Opcode::i32_add)) return constant_at(index);
    if (is(index + 1, Opcode::i32_sub)) return -constant_at(index);
    return std::nullopt;
  }

  // Moves past the instructions that copy the pointer into locals and leave it on the operand
  // stack.
  void pass_copies() {
    while (true) {
      if (is(at_ + 1, Opcode::local_tee)) {
        pointers_.insert(code_[++at_].immediate);
      } else if (is(at_ + 1, Opcode::local_set) && is(at_ + 2, Opcode::local_get) &&
                 (code_[at_ + 2].immediate == code_[at_ + 1].immediate ||
                  pointers_.contains(code_[at_ + 2].immediate))) {
        pointers_.insert(code_[at_ + 1].immediate);
        at_ += 2;
      } else {
        return;
      }
    }
  }

  bool read_prologue() {
    pass_copies();
    const auto step = step_at(at_ + 1);
    if (!step || *step > 0) return false;
    size_ += static_cast<std::uint64_t>(-*step);
    frames_.insert(-*step);
    at_ += 2;
    pass_copies();
    if (is(at_ + 1, Opcode::i32_const) && is(at_ + 2, Opcode::i32_and)) {
      size_ += ~static_cast<std::uint32_t>(code_[at_ + 1].immediate);  // It aligns the frame.
      at_ += 2;
      pass_copies();
    }
    if (is(at_ + 1, Opcode::local_set)) pointers_.insert(code_[at_ + 1].immediate);
    lowers_at_ = at_ + 1;
    // With no copy of the pointer the frame is never freed, and a loop would add it again.
    const bool has_copy =
        is(at_, Opcode::local_tee) || is(at_, Opcode::local_get) || is(at_ + 1, Opcode::local_set);
    return has_copy || std::ranges::count(blocks_, Opcode::loop) == 0;
  }

  // Whether the global.set here is harmless: it ends a prologue, or it moves the pointer no lower
  // than a prologue did.
  [[nodiscard]] bool restores() const {
    // An epilogue may take the pointer from another local, such as the result of a memcpy to it.
    return at_ == lowers_at_ || gets_pointer(at_ - 1) ||
           frames_.contains(step_at(at_ - 2).value_or(-1)) ||
           (gets_pointer(at_ - 3) && step_at(at_ - 2).value_or(-1) >= 0);
  }

  std::span<const Instruction> code_;
  std::size_t at_ = 0;
  std::size_t lowers_at_ = SIZE_MAX;
  std::set<std::uint64_t> pointers_;  // The locals that a prologue has set.
  std::set<std::int64_t> frames_;     // The size of each prologue's frame.
  std::vector<Opcode> blocks_;        // The open blocks, loops and ifs.
  std::uint64_t size_ = 0;
};

// Finds the cycle that `function` leads to, and says whether it goes through a table. `deepest` has
// each function's deepest call, and following it once for every function must end inside the cycle.
StackBound cycle_below(std::uint32_t function, const std::vector<CallGraph::Call>& deepest) {
  for (std::size_t left = deepest.size(); left > 0; --left) function = deepest[function].callee;
  std::uint32_t member = function;
  for (std::size_t left = deepest.size(); left > 0; --left, member = deepest[member].callee) {
    if (deepest[member].is_indirect) return {0, StackObstacle::indirect_call, member};
  }
  return {0, StackObstacle::recursion, function};
}

// The deepest path, ignoring any call back into a function that is already on it. The search does
// not recurse, since an untrusted module may have a path of any length.
std::uint64_t deepest_without_cycles(const CallGraph& graph,
                                     const std::vector<std::uint32_t>& functions,
                                     const std::vector<std::uint64_t>& frames) {
  std::vector<std::uint64_t> depths(frames.size());
  std::vector<bool> entered(frames.size());
  std::uint64_t deepest = 0;
  std::vector<std::pair<std::uint32_t, bool>> pending;  // With whether its callees are done.
  pending.reserve(functions.size());
  for (const std::uint32_t function : functions) pending.emplace_back(function, false);
  while (!pending.empty()) {
    const auto [function, is_done] = pending.back();
    pending.pop_back();
    if (is_done) {
      std::uint64_t below = 0;
      for (const CallGraph::Call& call : graph.calls[function])
        below = std::max(below, depths[call.callee]);
      depths[function] = frames[function] + below;
      deepest = std::max(deepest, depths[function]);
    } else if (!entered[function]) {
      entered[function] = true;
      pending.emplace_back(function, true);
      for (const CallGraph::Call& call : graph.calls[function])
        pending.emplace_back(call.callee, false);
    }
  }
  return deepest;
}

// The linker puts the end of the static data, zeroed data included, in a global.
std::uint64_t static_bytes(const Module& module) {
  std::uint64_t end = module.globals.size() > 1 ? std::ranges::max(module.globals)
                                                : module.initial_pages * page_size;
  for (const auto& segment : module.data)
    end = std::max<std::uint64_t>(end, segment.position.value_or(0) + segment.contents.size());
  return end - stack_size_of(module);
}

}  // namespace

std::uint32_t stack_size_of(const Module& module) {
  if (module.globals.empty() || module.custom("contractmetav0").find("rssdkver") == Bytes::npos)
    return 0;
  // Binaryen drops a stack pointer that nothing uses, and the first global is then past the data.
  std::uint64_t size = std::min(module.globals[0], module.initial_pages * page_size);
  for (const auto& segment : module.data)
    size = std::min<std::uint64_t>(size, segment.position.value_or(UINT32_MAX));
  return static_cast<std::uint32_t>(size);
}

std::optional<std::uint64_t> frame_size(const Module& module, std::uint32_t function) {
  return FrameReader(read_body(module, function).instructions).size();
}

StackBound bound_stack(const Module& module) {
  const CallGraph graph(module);
  std::vector<std::uint32_t> exported = mapped(module.exports, &Export::function);
  std::erase(exported, no_function);
  const std::vector<bool> reached = graph.reached_from(exported);
  std::vector<std::uint32_t> functions = module.own_functions();
  std::erase_if(functions, [&](std::uint32_t function) { return !reached[function]; });
  std::vector<std::uint64_t> frames(graph.calls.size());
  std::optional<std::uint32_t> dynamic;
  for (const std::uint32_t function : functions) {
    const auto size = frame_size(module, function);
    if (!size && !dynamic) dynamic = function;
    frames[function] = size.value_or(0);
  }
  const std::uint64_t certain = deepest_without_cycles(graph, functions, frames);
  if (dynamic) return {0, StackObstacle::dynamic_frame, *dynamic, false, certain};
  // Each round allows one more nested call. A cycle that has no frame does no harm.
  std::vector<std::uint64_t> depths = frames;
  std::vector<CallGraph::Call> deepest(frames.size());
  bool is_growing = false;
  std::uint32_t deepened = 0;
  for (std::size_t round = 0; round < max_callers; ++round) {
    const std::vector<std::uint64_t> below = depths;
    is_growing = false;
    for (const std::uint32_t function : functions) {
      for (const CallGraph::Call& call : graph.calls[function]) {
        if (frames[function] + below[call.callee] <= depths[function]) continue;
        depths[function] = frames[function] + below[call.callee];
        deepest[function] = call;
        deepened = function;
        is_growing = true;
      }
    }
    if (!is_growing) break;
  }
  StackBound bound = is_growing ? cycle_below(deepened, deepest) : StackBound();
  bound.bytes = depths.empty() ? 0 : std::ranges::max(depths);
  bound.is_known = !is_growing || bound.bytes <= std::max<std::uint64_t>(stack_size_of(module),
                                                                         default_stack_size);
  bound.without_obstacles = is_growing ? std::min(certain, bound.bytes) : bound.bytes;
  return bound;
}

std::uint64_t stack_size_for(const Module& module, std::uint64_t use) {
  constexpr std::uint64_t unit = 1024;
  const std::uint64_t least = (use / unit + 1) * unit;
  const std::uint64_t room = pages_with_stack(module, least) * page_size - static_bytes(module);
  // Data that grows a little must not take another page.
  return std::max(least, std::bit_floor(room - unit));
}

std::uint64_t pages_with_stack(const Module& module, std::uint64_t size) {
  return (size + static_bytes(module) + page_size - 1) / page_size;
}

}  // namespace soroprof::wasm
