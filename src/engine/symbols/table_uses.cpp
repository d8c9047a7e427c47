#include "engine/symbols/table_uses.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <ranges>
#include <set>

#include "base/lists.h"
#include "engine/wasm/dead_code.h"
#include "engine/wasm/instruction.h"

namespace soroprof {
namespace {

class TableUseFinder {
 public:
  TableUseFinder(const wasm::Module& module, const SymbolTable& symbols)
      : module_(module), symbols_(symbols) {}

  std::vector<TableUse> find(const std::vector<bool>& is_live) && {
    std::vector<std::pair<Site, std::uint32_t>> references;
    for (const std::uint32_t function : module_.own_functions()) {
      if (!is_live[function]) continue;
      const std::vector<wasm::Instruction> code = wasm::read_body(module_, function).instructions;
      for (std::size_t i = 0; i + 1 < code.size(); ++i) {
        const Site site{function, code[i].offset};
        if (code[i].opcode == wasm::Opcode::call) callers_.emplace(code[i].immediate, site);
        // The linker leaves each address that it fills in five bytes long, unlike a small number.
        constexpr std::uint32_t relocated_length = 6;
        if (code[i].opcode != wasm::Opcode::i32_const ||
            code[i + 1].offset - code[i].offset != relocated_length)
          continue;
        if (const auto held = function_behind(static_cast<std::uint32_t>(code[i].immediate)))
          references.emplace_back(site, *held);
      }
    }
    for (const auto& [site, held] : references) add_lines(site, held);
    return std::move(found_);
  }

 private:
  struct Site {
    std::uint32_t function = 0;
    std::uint32_t offset = 0;
  };

  [[nodiscard]] std::optional<std::uint32_t> in_slot(std::uint32_t slot) const {
    for (const auto& [position, functions] : module_.elements) {
      if (position && slot >= *position && slot - *position < functions.size())
        return functions[slot - *position];
    }
    return std::nullopt;
  }

  [[nodiscard]] std::uint32_t word_at(std::uint64_t address) const {
    for (const auto& [position, bytes] : module_.data) {
      if (!position || address < *position || address - *position + 4 > bytes.size()) continue;
      std::uint32_t word = 0;
      for (const char byte : std::views::reverse(bytes.substr(address - *position, 4)))
        word = (word << 8) | static_cast<unsigned char>(byte);
      return word;
    }
    return 0;
  }

  // An address is a slot of the table, or that of a vtable. Rust's vtables have a destructor, a
  // size, an alignment and then the methods.
  [[nodiscard]] std::optional<std::uint32_t> function_behind(std::uint64_t address) const {
    if (address < module_.table_size) return in_slot(static_cast<std::uint32_t>(address));
    constexpr std::uint32_t widest = 16;
    const std::uint32_t alignment = word_at(address + 8);
    if (word_at(address) >= module_.table_size || !std::has_single_bit(alignment) ||
        alignment > widest || word_at(address + 4) % alignment != 0)
      return std::nullopt;
    return in_slot(word_at(address + 12));
  }

  [[nodiscard]] std::optional<SourceFrame> authors_frame(std::uint32_t offset) const {
    for (const SourceFrame& frame : std::views::reverse(symbols_.stack_at(offset))) {
      if (frame.line != 0 && !symbols_.functions[frame.function].library) return frame;
    }
    return std::nullopt;
  }

  // Library code is in the Wasm for the sake of each line that leads to it.
  void add_lines(Site reference, std::uint32_t held) {
    const auto name = symbols_.names.find(held);
    std::set<std::uint32_t> climbed;
    for (std::vector<Site> open{reference}; !open.empty();) {
      const Site site = open.back();
      open.pop_back();
      if (const auto frame = authors_frame(site.offset)) {
        add_once(found_, TableUse{*frame, name == symbols_.names.end() ? "" : name->second});
      } else if (climbed.insert(site.function).second) {
        const auto [first, last] = callers_.equal_range(site.function);
        for (auto caller = first; caller != last; ++caller) open.push_back(caller->second);
      }
    }
  }

  const wasm::Module& module_;
  const SymbolTable& symbols_;
  std::multimap<std::uint64_t, Site> callers_;  // By the function that they call.
  std::vector<TableUse> found_;
};

}  // namespace

std::vector<TableUse> find_table_uses(const wasm::Module& debug_build, const SymbolTable& symbols) {
  if (debug_build.elements.empty()) return {};
  const wasm::Liveness liveness(debug_build);
  if (liveness.dead.empty()) return {};
  return TableUseFinder(debug_build, symbols).find(liveness.is_live);
}

}  // namespace soroprof
