#include "engine/wasm/dead_code.h"

#include <algorithm>

#include "base/lists.h"
#include "engine/wasm/call_graph.h"
#include "engine/wasm/instruction.h"

namespace soroprof::wasm {

Liveness::Liveness(const Module& module) {
  std::vector<std::uint32_t> exported = mapped(module.exports, &Export::function);
  std::erase(exported, no_function);
  std::vector<std::uint32_t> in_table;
  for (const auto& segment : module.elements) append(in_table, segment.contents);
  std::erase(in_table, no_function);
  const CallGraph graph(module);
  is_live = graph.reached_from(exported);
  if (in_table.empty()) return;
  // The graph has no edge for an indirect call whose type no function of the table has.
  for (const std::uint32_t function : module.own_functions()) {
    if (is_live[function] && std::ranges::count(read_body(module, function).instructions,
                                                Opcode::call_indirect, &Instruction::opcode) > 0)
      return;
  }
  const std::vector<bool> is_held = graph.reached_from(in_table);
  for (std::uint32_t function = 0; function < is_held.size(); ++function) {
    if (is_held[function] && !is_live[function]) dead.push_back(function);
  }
}

}  // namespace soroprof::wasm
