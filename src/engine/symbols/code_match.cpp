#include "engine/symbols/code_match.h"

#include <algorithm>
#include <tuple>

namespace soroprof {
namespace {

class CodeMatcher {
 public:
  CodeMatcher(const ModuleCode& original, const InlinedCode& inlined, const ModuleCode& optimized,
              std::uint32_t function)
      : original_(original),
        inlined_(inlined),
        optimized_(optimized),
        code_(optimized[function].instructions),
        sources_(code_.size()),
        taken_(inlined.size()) {
    for (std::size_t i = 1; i < inlined.size(); ++i)
      copies_[inlined[i].instruction->offset].push_back(i);
  }

  CodeMatch match(const Origins& origins) && {
    const bool by_origins = fits(origins);
    if (by_origins) follow(origins);
    match_calls();
    if (!by_origins) match_operations();
    return {std::move(sources_), by_origins};
  }

 private:
  // The last `end` is no evidence: it keeps its origin even when all the code has moved elsewhere.
  [[nodiscard]] bool is_last(const wasm::Instruction& instruction) const {
    return &instruction == &code_.back();
  }

  [[nodiscard]] bool fits(const Origins& origins) const {
    int balance = 0;
    for (const wasm::Instruction& instruction : code_) {
      if (is_last(instruction)) break;
      if (const auto origin = origins.find(instruction.offset); origin != origins.end())
        balance += copies_.contains(origin->second) ? 1 : -1;
    }
    return balance > 0;
  }

  // Records a match. A call that survived was not inlined, so its callee's code is ruled out too.
  void take(std::size_t index, std::size_t source) {
    sources_[index] = source;
    const bool is_call = code_[index].opcode == wasm::Opcode::call;
    for (std::size_t i = source; i < (is_call ? inlined_[source].end : source + 1); ++i)
      taken_[i] = true;
  }

  void follow(const Origins& origins) {
    std::size_t previous = 0;
    for (std::size_t i = 0; i < code_.size(); ++i) {
      const auto origin = origins.find(code_[i].offset);
      if (origin == origins.end() || !copies_.contains(origin->second)) continue;
      const std::size_t source = nearest_copy(copies_[origin->second], previous);
      // A call that the optimiser made can have the origin of whatever it replaced.
      if (code_[i].opcode == wasm::Opcode::call && !inlined_[source].callee) continue;
      take(i, source);
      previous = source;
    }
  }

  // Of the inlined copies of an instruction, prefers one that is not yet matched, and then the copy
  // that the previous instruction matched, or else the next one.
  [[nodiscard]] std::size_t nearest_copy(const std::vector<std::size_t>& copies,
                                         std::size_t previous) const {
    return std::ranges::min(copies, {}, [&](std::size_t copy) {
      const std::size_t call = inlined_[copy].call;
      const bool is_behind = inlined_[call].end <= previous;
      return std::tuple(taken_[copy], is_behind, is_behind ? previous - copy : copy);
    });
  }

  // Matches the calls that have no origin. The optimiser keeps calls in order, so each search
  // starts at the previous match.
  void match_calls() {
    const std::size_t first = is_thunk() ? 0 : 1;
    std::size_t previous = first;
    for (std::size_t i = 0; i < code_.size(); ++i) {
      if (!sources_[i] && code_[i].opcode == wasm::Opcode::call) {
        const FunctionCode& callee = optimized_[code_[i].immediate];
        auto source = first_call(callee, previous, inlined_.size());
        if (!source) source = first_call(callee, first, previous);
        if (source) take(i, likest_call(callee, *source));
      }
      previous = sources_[i].value_or(previous);
    }
  }

  [[nodiscard]] std::optional<std::size_t> first_call(const FunctionCode& callee, std::size_t from,
                                                      std::size_t to) const {
    for (std::size_t i = from; i < to; ++i) {
      const std::optional<std::uint32_t> candidate = inlined_[i].callee;
      if (candidate && is_like(original_[*candidate], callee) && is_free(i)) return i;
    }
    return std::nullopt;
  }

  static bool is_like(const FunctionCode& one, const FunctionCode& other) {
    const auto [less, more] = std::minmax(one.reach.operations, other.reach.operations);
    return one.is_import == other.is_import && one.reach.imports == other.reach.imports &&
           (!one.reach.imports.empty() || more <= 2 * less);
  }

  [[nodiscard]] bool is_free(std::size_t call) const {
    for (std::size_t i = call; i < inlined_[call].end; ++i) {
      if (taken_[i]) return false;
    }
    return true;
  }

  // A function can reach the same imports as one that it calls, so both look like `callee`. The
  // outer one is chosen, unless it is much larger, as when it calls two similar functions.
  [[nodiscard]] std::size_t likest_call(const FunctionCode& callee, std::size_t outer) const {
    const auto size = [](const Reach& it) {
      return it.imports.empty() ? it.operations : it.host_calls;
    };
    if (outer == 0 ||
        size(original_[inlined_[outer].callee.value_or(0)].reach) < 1.5 * size(callee.reach))
      return outer;
    const auto inner = first_call(callee, outer + 1, inlined_[outer].end);
    return inner ? likest_call(callee, *inner) : outer;
  }

  // Whether this is what merging leaves of a function: one call, which passes the constants in
  // which it differed from the others.
  [[nodiscard]] bool is_thunk() const {
    return 1 == std::ranges::count_if(code_, [](const wasm::Instruction& it) {
             return is_operation(it) && it.opcode != wasm::Opcode::i32_const &&
                    it.opcode != wasm::Opcode::i64_const;
           });
  }

  // Matches the code between two calls, by the longest common subsequence of its opcodes.
  void match_operations() {
    std::vector<std::size_t> operations;
    std::size_t from = 1;
    for (std::size_t i = 0; i <= code_.size(); ++i) {
      const std::optional<std::size_t> call = i < code_.size() ? sources_[i] : inlined_.size();
      if (!call) {
        if (is_operation(code_[i]) && code_[i].opcode != wasm::Opcode::call)
          operations.push_back(i);
        continue;
      }
      align(operations, from, *call);
      operations.clear();
      if (i < code_.size()) from = inlined_[*call].end;
    }
  }

  void align(const std::vector<std::size_t>& operations, std::size_t from, std::size_t to) {
    constexpr std::size_t largest_table = 4'000'000;
    if (to <= from || operations.size() * (to - from) > largest_table) return;
    const auto same = [&](std::size_t i, std::size_t j) {
      return !taken_[from + j] &&
             code_[operations[i]].opcode == inlined_[from + j].instruction->opcode;
    };
    std::vector common(operations.size() + 1, std::vector<std::uint16_t>(to - from + 1));
    for (std::size_t i = operations.size(); i-- > 0;) {
      for (std::size_t j = to - from; j-- > 0;)
        common[i][j] =
            same(i, j) ? common[i + 1][j + 1] + 1 : std::max(common[i + 1][j], common[i][j + 1]);
    }
    for (std::size_t i = 0, j = 0; common[i][j] > 0;) {
      if (same(i, j))
        take(operations[i++], from + j++);
      else
        ++(common[i + 1][j] == common[i][j] ? i : j);
    }
  }

  const ModuleCode& original_;
  const InlinedCode& inlined_;
  const ModuleCode& optimized_;
  const std::vector<wasm::Instruction>& code_;
  std::vector<std::optional<std::size_t>> sources_;
  std::vector<bool> taken_;                                   // By index into the inlined code.
  std::map<std::uint32_t, std::vector<std::size_t>> copies_;  // Such indices, by original offset.
};

}  // namespace

CodeMatch match_code(const ModuleCode& original, const InlinedCode& inlined,
                     const ModuleCode& optimized, std::uint32_t function, const Origins& origins) {
  return CodeMatcher(original, inlined, optimized, function).match(origins);
}

}  // namespace soroprof
