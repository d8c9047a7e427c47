#include "engine/symbols/table_fields.h"

#include "base/error.h"

namespace soroprof {

void check_symbols(const SymbolTable& table) {
  const auto require = [](bool condition) {
    if (!condition) throw Malformed("its symbols refer to something that they do not hold");
  };
  require(!table.files.empty() && !table.stacks.empty() && table.stacks[0].empty());
  for (const SourceFunction& function : table.functions)
    require(function.file < table.files.size());
  for (const auto& [function, source] : table.sources) require(source < table.functions.size());
  for (const auto& [offset, stack] : table.ranges) require(stack < table.stacks.size());
  const auto check = [&](const SourceFrame& frame) {
    require(frame.function < table.functions.size() && frame.file < table.files.size());
  };
  for (const SourceStack& stack : table.stacks) {
    for (const SourceFrame& frame : stack) check(frame);
  }
  for (const TableUse& use : table.table_uses) check(use.at);
}

}  // namespace soroprof
