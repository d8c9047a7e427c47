// The optimiser inlines functions, merges those that are alike, and renumbers the rest. Starting
// from the exports and the table, each call shows which original function its callee stands for.
#include "engine/symbols/optimized_symbols.h"

#include <algorithm>
#include <tuple>

#include "base/lists.h"
#include "base/text.h"
#include "engine/symbols/code_match.h"
#include "engine/symbols/table_layout.h"

namespace soroprof {
namespace {

class Mover {
 public:
  Mover(const SymbolTable& symbols, const wasm::Module& original, const wasm::Module& optimized,
        const Origins& origins)
      : old_(symbols),
        original_(original),
        optimized_(optimized),
        original_code_(code_of(original)),
        optimized_code_(code_of(optimized)),
        origins_(origins),
        table_(symbols),
        space_{optimized} {
    table_.names.clear();
    table_.sources.clear();
    table_.variants.clear();
    table_.entries.clear();
    find_called();
  }

  SymbolTable move() && {
    for (const wasm::Export& entry : optimized_.exports) move_export(entry);
    move_table();
    // The remaining functions are reached only by calls that could not be matched. Each is taken to
    // be the function that its first origin is in.
    for (const std::uint32_t function : optimized_.own_functions()) {
      if (const auto first = first_source(function)) move_entry(function, *first);
      stacks_.try_emplace(optimized_.body_of(function).start);
    }
    set_stacks(table_, stacks_);
    return std::move(table_);
  }

 private:
  // An optimised function, and the original function that it stands for. The compiler may have
  // merged several functions into that original, and `meant` then says which of them it is.
  struct Pairing {
    std::uint32_t function = 0;
    std::uint32_t source = 0;
    Variant meant{source, 0};

    bool operator<(const Pairing& other) const {
      return std::tie(function, meant.function) < std::tie(other.function, other.meant.function);
    }
  };

  // The stack of an instruction of inlined code, and which variant it calls if it is a call.
  struct Place {
    SourceStack stack;
    std::optional<Variant> callee;
  };

  struct Call {
    std::uint32_t offset = 0;
    Pairing callee;
  };

  [[nodiscard]] std::optional<std::uint32_t> source_of(const wasm::Instruction& instruction) const {
    const auto origin = origins_.find(instruction.offset);
    if (origin == origins_.end()) return std::nullopt;
    const auto body =
        std::ranges::upper_bound(original_.bodies, origin->second, {}, &wasm::Body::end);
    if (body == original_.bodies.end()) return std::nullopt;
    return original_.imports.size() + static_cast<std::size_t>(body - original_.bodies.begin());
  }

  [[nodiscard]] std::optional<std::uint32_t> first_source(std::uint32_t function) const {
    for (const wasm::Instruction& instruction : optimized_code_[function].instructions) {
      if (const auto source = source_of(instruction)) return source;
    }
    return std::nullopt;
  }

  void find_called() {
    std::set<std::uint32_t> kept_calls;
    for (const FunctionCode& function : optimized_code_) {
      for (const wasm::Instruction& instruction : function.instructions) {
        if (instruction.opcode == wasm::Opcode::call && origins_.contains(instruction.offset))
          kept_calls.insert(origins_.at(instruction.offset));
      }
    }
    for (const FunctionCode& function : original_code_) {
      for (const wasm::Instruction& instruction : function.instructions) {
        if (instruction.opcode == wasm::Opcode::call && kept_calls.contains(instruction.offset))
          still_called_.insert(static_cast<std::uint32_t>(instruction.immediate));
      }
    }
  }

  void move_table() {
    for (std::size_t i = 0; i < std::min(optimized_.elements.size(), original_.elements.size());
         ++i) {
      const std::vector<std::uint32_t>& functions = optimized_.elements[i].contents;
      const std::vector<std::uint32_t>& sources = original_.elements[i].contents;
      if (functions.size() != sources.size()) continue;
      for (std::size_t j = 0; j < functions.size(); ++j) move_entry(functions[j], sources[j]);
    }
  }

  [[nodiscard]] bool has_code(const Pairing& pairing) const {
    return pairing.function < optimized_code_.size() && !optimized_.is_import(pairing.function) &&
           pairing.source < original_code_.size() && !original_.is_import(pairing.source);
  }

  [[nodiscard]] bool has_stacks(std::uint32_t function) const {
    return stacks_.contains(optimized_.body_of(function).start);
  }

  // Several exports can be one function, of which each but the first becomes a variant.
  void move_export(const wasm::Export& entry) {
    Pairing pairing{entry.function, original_.exported(entry.name).value_or(wasm::no_function)};
    if (!has_code(pairing)) return;
    const std::string name = printable(entry.name);
    if (old_.entries.contains(name)) pairing.meant = old_.entries.at(name);
    if (!variants_.contains(pairing)) move_with_callees(pairing);
    if (variants_[pairing].shift != 0) table_.entries[name] = variants_[pairing];
  }

  // For a function that no matched call leads to. It is left alone if it has lines already.
  void move_entry(std::uint32_t function, std::uint32_t source) {
    if (has_code({function, source}) && !has_stacks(function))
      move_with_callees({function, source});
  }

  void move_with_callees(const Pairing& entry) {
    move_function(entry, true);
    while (!calls_.empty()) {
      const Call call = calls_.back();
      calls_.pop_back();
      if (!variants_.contains(call.callee)) move_function(call.callee, false);
      if (variants_[call.callee].shift != 0) table_.variants[call.offset] = variants_[call.callee];
    }
  }

  void move_function(const Pairing& pairing, bool is_entry) {
    const auto [function, source, meant] = pairing;
    const std::vector<wasm::Instruction>& code = optimized_code_[function].instructions;
    const InlinedCode inlined = inlined_into(pairing);
    const CodeMatch match =
        match_code(original_code_, inlined, optimized_code_, function, origins_);
    const bool in_place = (is_entry || match.by_origins) && !has_stacks(function);
    const Variant variant = variants_[pairing] =
        in_place ? Variant{function, 0} : space_.take(function);
    if (old_.names.contains(meant.function))
      table_.names[variant.function] = old_.names.at(meant.function);
    if (old_.sources.contains(meant.function))
      table_.sources[variant.function] = old_.sources.at(meant.function);

    const SourceStack& entry = old_.stack_at(original_.body_of(source).start + meant.shift);
    stacks_[optimized_.body_of(function).start + variant.shift] = entry;
    for (std::size_t i = 0; i < code.size(); ++i) {
      const std::uint32_t offset = code[i].offset + variant.shift;
      const bool is_call = code[i].opcode == wasm::Opcode::call;
      const std::optional<std::size_t> found = match.sources[i];
      const Place place = found ? place_of(inlined, *found, meant) : Place();
      // An instruction with no origin keeps the line of the one before it. A call costs too much
      // for such a guess, and so gets no line.
      if (found || is_call) stacks_[offset] = place.stack;
      if (!found || !is_call) continue;
      Pairing callee{static_cast<std::uint32_t>(code[i].immediate),
                     inlined[*found].callee.value_or(wasm::no_function)};
      callee.meant = place.callee.value_or(callee.meant);
      if (has_code(callee)) calls_.push_back({offset, callee});
    }
  }

  [[nodiscard]] InlinedCode inlined_into(const Pairing& pairing) const {
    std::set<std::optional<std::uint32_t>> present;
    for (const wasm::Instruction& instruction : optimized_code_[pairing.function].instructions)
      present.insert(source_of(instruction));
    return inline_callees(original_code_, pairing.source, [&](std::uint32_t callee) {
      return present.contains(callee) || !still_called_.contains(callee);
    });
  }

  // Joins the stacks of the inlined calls that lead to an instruction. If any of them is unknown,
  // the result has no stack.
  [[nodiscard]] Place place_of(const InlinedCode& inlined, std::size_t index, Variant meant) const {
    std::vector<std::size_t> steps;
    for (std::size_t step = index; step != 0; step = inlined[step].call) steps.push_back(step);
    Place place{.callee = meant};
    bool is_known = true;
    std::ranges::reverse(steps);
    for (const std::size_t step : steps) {
      const std::uint32_t offset =
          inlined[step].instruction->offset + place.callee.value_or(Variant()).shift;
      const SourceStack& inner = old_.stack_at(offset);
      is_known = is_known && (!inner.empty() || step == index);
      append(place.stack, inner);
      const auto variant = old_.variants.find(offset);
      place.callee = variant == old_.variants.end() ? std::nullopt : std::optional(variant->second);
    }
    if (!is_known) place.stack.clear();
    return place;
  }

  const SymbolTable& old_;
  const wasm::Module& original_;
  const wasm::Module& optimized_;
  const ModuleCode original_code_;
  const ModuleCode optimized_code_;
  const Origins& origins_;
  SymbolTable table_;
  VariantSpace space_;
  std::set<std::uint32_t> still_called_;  // The original functions of which a call survived.
  std::map<Pairing, Variant> variants_;
  std::vector<Call> calls_;  // The calls whose callees are yet to be moved.
  std::map<std::uint32_t, SourceStack> stacks_;
};

}  // namespace

SymbolTable optimized_symbols(const SymbolTable& symbols, const wasm::Module& original,
                              const wasm::Module& optimized, const Origins& origins) {
  return Mover(symbols, original, optimized, origins).move();
}

}  // namespace soroprof
