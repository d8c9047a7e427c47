#include "engine/wasm/call_graph.h"

#include <set>

#include "base/error.h"
#include "engine/wasm/instruction.h"

namespace soroprof::wasm {
namespace {

std::vector<CallGraph::Call> indirect_calls(const Module& module,
                                            const std::set<std::uint32_t>& in_tables,
                                            const std::set<std::uint64_t>& types) {
  std::vector<CallGraph::Call> calls;
  for (const std::uint64_t type : types) {
    if (type >= module.types.size()) throw Malformed("a call has no type");
    for (const std::uint32_t callee : in_tables) {
      if (module.type_of(callee) == module.types[type]) calls.push_back({callee, true});
    }
  }
  return calls;
}

}  // namespace

CallGraph::CallGraph(const Module& module) : calls(module.function_types.size()) {
  std::set<std::uint32_t> in_tables;
  for (const auto& segment : module.elements)
    in_tables.insert(segment.contents.begin(), segment.contents.end());
  in_tables.erase(no_function);
  for (const std::uint32_t function : module.own_functions()) {
    std::set<Call> found;
    std::set<std::uint64_t> types;
    for (const Instruction& instruction : read_body(module, function).instructions) {
      if (instruction.opcode == Opcode::call_indirect) types.insert(instruction.immediate);
      if (instruction.opcode != Opcode::call) continue;
      if (instruction.immediate >= calls.size()) throw Malformed("a call has no function");
      found.insert({static_cast<std::uint32_t>(instruction.immediate)});
    }
    if (!types.empty()) indirect_callers.push_back(function);
    for (const Call& call : indirect_calls(module, in_tables, types)) found.insert(call);
    calls[function].assign(found.begin(), found.end());
  }
}

std::vector<bool> CallGraph::reached_from(std::vector<std::uint32_t> roots) const {
  std::vector<bool> reached(calls.size());
  while (!roots.empty()) {
    const std::uint32_t function = roots.back();
    roots.pop_back();
    if (reached[function]) continue;
    reached[function] = true;
    for (const Call& call : calls[function]) roots.push_back(call.callee);
  }
  return reached;
}

}  // namespace soroprof::wasm
