// Fills a SymbolTable's ranges, keeping each distinct stack once.
#pragma once

#include <map>

#include "model/symbol_table.h"

namespace soroprof {

class StackInterner {
 public:
  explicit StackInterner(SymbolTable& table) : table_(table) {
    table.stacks = {{}};
    table.ranges.clear();
  }

  // Offsets must come in rising order.
  void set(std::uint32_t offset, const SourceStack& stack) {
    const auto [place, added] =
        ids_.try_emplace(stack, static_cast<std::uint32_t>(table_.stacks.size()));
    if (added) table_.stacks.push_back(stack);
    const std::uint32_t last = table_.ranges.empty() ? 0 : table_.ranges.rbegin()->second;
    if (place->second != last) table_.ranges[offset] = place->second;
  }

 private:
  SymbolTable& table_;
  std::map<SourceStack, std::uint32_t> ids_{{{}, 0}};
};

}  // namespace soroprof
