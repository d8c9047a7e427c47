// The optimiser inlines functions and renumbers the rest. A function that it inlined becomes an
// inlined frame, under the call in the original code that it replaced.
#include "symbols/optimized_symbols.h"

#include <algorithm>
#include <deque>

#include "symbols/stack_interner.h"
#include "wasm/instruction.h"

namespace soroprof {
namespace {

class Mover {
 public:
  Mover(const SymbolTable& symbols, const wasm::Module& original, const wasm::Module& optimized,
        const Origins& origins)
      : old_(symbols),
        original_(original),
        optimized_(optimized),
        origins_(origins),
        table_(symbols),
        ranges_(table_) {
    table_.names.clear();
    table_.sources.clear();
    for (const std::uint32_t function : original.own_functions()) {
      for (const wasm::Instruction& instruction :
           wasm::read_body(original, function).instructions) {
        if (instruction.opcode != wasm::Opcode::call) continue;
        calls_[function][static_cast<std::uint32_t>(instruction.immediate)].push_back(
            instruction.offset);
      }
    }
  }

  SymbolTable move() && {
    for (const std::uint32_t function : optimized_.own_functions()) move_function(function);
    return std::move(table_);
  }

 private:
  // From each function that a root reaches to a caller on the shortest way there.
  using Callers = std::map<std::uint32_t, std::uint32_t>;

  [[nodiscard]] std::optional<std::uint32_t> function_at(std::uint32_t offset) const {
    const auto body = std::ranges::upper_bound(original_.bodies, offset, {}, &wasm::Body::end);
    if (body == original_.bodies.end()) return std::nullopt;
    return original_.imports.size() + static_cast<std::size_t>(body - original_.bodies.begin());
  }

  Callers reached_from(std::uint32_t root) {
    Callers callers{{root, root}};
    for (std::deque<std::uint32_t> open{root}; !open.empty(); open.pop_front()) {
      for (const auto& [callee, sites] : calls_[open.front()]) {
        if (callers.emplace(callee, open.front()).second) open.push_back(callee);
      }
    }
    return callers;
  }

  // The original function that this one is: the export of its name, else the one that reaches most
  // of its code.
  std::optional<std::uint32_t> root_of(std::uint32_t function) {
    const auto exported = std::ranges::find(optimized_.exports, function, &wasm::Export::function);
    if (exported != optimized_.exports.end()) return original_.exported(exported->name);
    const wasm::Body& body = optimized_.body_of(function);
    std::map<std::uint32_t, std::size_t> sizes;
    for (auto at = origins_.lower_bound(body.start); at != origins_.lower_bound(body.end); ++at) {
      if (const auto source = function_at(at->second)) ++sizes[*source];
    }
    std::optional<std::uint32_t> best;
    std::size_t most = 0;
    for (const auto& [candidate, own] : sizes) {
      const Callers reached = reached_from(candidate);
      std::size_t covered = 0;
      for (const auto& [other, size] : sizes) covered += reached.contains(other) ? size : 0;
      if (covered > most) best = candidate;
      most = std::max(most, covered);
    }
    return best;
  }

  void move_function(std::uint32_t function) {
    const std::uint32_t start = optimized_.body_of(function).start;
    const auto root = root_of(function);
    if (!root || original_.is_import(*root)) return ranges_.set(start, {});
    if (old_.names.contains(*root)) table_.names[function] = old_.names.at(*root);
    if (old_.sources.contains(*root)) table_.sources[function] = old_.sources.at(*root);
    const Callers callers = reached_from(*root);
    const SourceStack& entry = old_.stack_at(original_.body_of(*root).start);
    // What the optimiser made is put with the code before it, unless nothing here could be traced.
    const bool traced =
        origins_.lower_bound(start) != origins_.lower_bound(optimized_.body_of(function).end);
    ranges_.set(start, traced ? entry : SourceStack());
    last_seen_.clear();
    open_ = {*root};
    for (auto at = origins_.lower_bound(start);
         at != origins_.lower_bound(optimized_.body_of(function).end); ++at) {
      if (const auto source = function_at(at->second))
        ranges_.set(at->first, stack_for(at->second, *source, *root, callers));
    }
  }

  // Empty unless every step from the root is known.
  SourceStack stack_for(std::uint32_t offset, std::uint32_t source, std::uint32_t root,
                        const Callers& callers) {
    last_seen_[source] = offset;
    SourceStack stack = old_.stack_at(offset);
    if (!callers.contains(source)) return {};
    std::vector<std::uint32_t> path{source};
    for (std::uint32_t callee = source; callee != root;) {
      const std::uint32_t caller = caller_of(callee, callers, path);
      if (std::ranges::count(path, caller) > 0) return {};
      path.push_back(caller);
      const SourceStack& outer = old_.stack_at(site_of(caller, callee));
      if (outer.empty()) return {};
      stack.insert(stack.begin(), outer.begin(), outer.end());
      callee = caller;
    }
    open_ = std::move(path);
    return stack;
  }

  // A small function is inlined into several callers. This copy is in the innermost of those that
  // the instruction before was in.
  std::uint32_t caller_of(std::uint32_t callee, const Callers& callers,
                          const std::vector<std::uint32_t>& below) {
    for (const std::uint32_t function : open_) {
      if (calls_[function].contains(callee) && std::ranges::count(below, function) == 0)
        return function;
    }
    return callers.at(callee);
  }

  // A call's arguments come just before it, so it is the first one after the code last seen.
  std::uint32_t site_of(std::uint32_t caller, std::uint32_t callee) {
    const std::vector<std::uint32_t>& sites = calls_[caller][callee];
    const auto next = std::ranges::lower_bound(sites, last_seen_[caller]);
    return next == sites.end() ? sites.back() : *next;
  }

  const SymbolTable& old_;
  const wasm::Module& original_;
  const wasm::Module& optimized_;
  const Origins& origins_;
  SymbolTable table_;
  StackInterner ranges_;
  std::map<std::uint32_t, std::map<std::uint32_t, std::vector<std::uint32_t>>>
      calls_;                                         // Sites, by caller and callee.
  std::map<std::uint32_t, std::uint32_t> last_seen_;  // An offset, by function.
  std::vector<std::uint32_t>
      open_;  // The functions that the last instruction was in, innermost first.
};

}  // namespace

SymbolTable optimized_symbols(const SymbolTable& symbols, const wasm::Module& original,
                              const wasm::Module& optimized, const Origins& origins) {
  return Mover(symbols, original, optimized, origins).move();
}

}  // namespace soroprof
