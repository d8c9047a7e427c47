#include "engine/symbols/reordering.h"

#include <algorithm>
#include <set>

#include "engine/wasm/instruction.h"

namespace soroprof {
namespace {

// Starts from the functions that both modules name alike, and follows their calls in step.
class FunctionPairer {
 public:
  FunctionPairer(const wasm::Module& original, const wasm::Module& reordered)
      : original_(original), reordered_(reordered) {}

  std::optional<Origins> origins() && {
    if (!pair_exports() || !pair_tables()) return std::nullopt;
    while (!pending_.empty()) {
      const std::uint32_t function = pending_.back();
      pending_.pop_back();
      if (!compare(sources_.at(function), function)) return std::nullopt;
    }
    return std::move(origins_);
  }

 private:
  bool pair(std::uint64_t source, std::uint64_t function) {
    if (source >= original_.function_types.size() || function >= reordered_.function_types.size())
      return false;
    const auto [place, added] = sources_.emplace(function, source);
    if (!added) return place->second == source;
    pending_.push_back(place->first);
    return taken_.insert(place->second).second;
  }

  bool pair_exports() {
    return std::ranges::all_of(reordered_.exports, [&](const wasm::Export& entry) {
      return entry.function == wasm::no_function ||
             pair(original_.exported(entry.name).value_or(wasm::no_function), entry.function);
    });
  }

  bool pair_tables() {
    const auto pair_segment = [&](const auto& source, const auto& segment) {
      return source.position == segment.position &&
             std::ranges::equal(
                 source.contents, segment.contents,
                 [&](std::uint32_t one, std::uint32_t other) { return pair(one, other); });
    };
    return std::ranges::equal(original_.elements, reordered_.elements, pair_segment);
  }

  bool compare(std::uint32_t source, std::uint32_t function) {
    if (original_.type_of(source) != reordered_.type_of(function) ||
        original_.is_import(source) != reordered_.is_import(function))
      return false;
    if (original_.is_import(source)) {
      const wasm::Import& one = original_.imports[source];
      const wasm::Import& other = reordered_.imports[function];
      return one.module == other.module && one.name == other.name;
    }
    const wasm::DecodedBody one = wasm::read_body(original_, source);
    const wasm::DecodedBody other = wasm::read_body(reordered_, function);
    return one.locals == other.locals &&
           std::ranges::equal(one.instructions, other.instructions,
                              [&](const wasm::Instruction& first, const wasm::Instruction& second) {
                                origins_[second.offset] = first.offset;
                                return is_same(first, second);
                              });
  }

  bool is_same(const wasm::Instruction& one, const wasm::Instruction& other) {
    if (one.opcode != other.opcode) return false;
    if (one.opcode == wasm::Opcode::call || one.opcode == wasm::Opcode::ref_func)
      return pair(one.immediate, other.immediate);
    if (one.opcode != wasm::Opcode::call_indirect)
      return one.immediate == other.immediate && one.targets == other.targets;
    return one.immediate < original_.types.size() && other.immediate < reordered_.types.size() &&
           original_.types[one.immediate] == reordered_.types[other.immediate];
  }

  const wasm::Module& original_;
  const wasm::Module& reordered_;
  std::map<std::uint32_t, std::uint32_t> sources_;  // By reordered function.
  std::set<std::uint32_t> taken_;                   // Original functions.
  std::vector<std::uint32_t> pending_;              // Paired, and yet to be compared.
  Origins origins_;
};

}  // namespace

std::optional<Origins> origins_if_reordered(const wasm::Module& original,
                                            const wasm::Module& reordered) {
  if (original.bodies.size() != reordered.bodies.size() ||
      original.exports.size() != reordered.exports.size())
    return std::nullopt;
  return FunctionPairer(original, reordered).origins();
}

}  // namespace soroprof
