#include "engine/wasm/dead_code.h"

#include <algorithm>

#include "base/lists.h"
#include "engine/wasm/call_graph.h"

namespace soroprof::wasm {

Liveness::Liveness(const Module& module) {
  std::vector<std::uint32_t> exported = mapped(module.exports, &Export::function);
  std::erase(exported, no_function);
  std::vector<std::uint32_t> in_table;
  for (const auto& segment : module.elements) append(in_table, segment.contents);
  std::erase(in_table, no_function);
  const CallGraph graph(module);
  is_live = graph.reached_from(exported);
  if (std::ranges::any_of(graph.indirect_callers,
                          [&](std::uint32_t caller) { return is_live[caller]; }))
    return;
  const std::vector<bool> is_held = graph.reached_from(in_table);
  for (std::uint32_t function = 0; function < is_held.size(); ++function) {
    if (is_held[function] && !is_live[function]) dead.push_back(function);
  }
}

}  // namespace soroprof::wasm
