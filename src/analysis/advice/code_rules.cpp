// Advice on what a contract's own code does.
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "analysis/advice/rules.h"
#include "base/text.h"

namespace soroprof {
namespace {

constexpr std::uint64_t least_copies = 8;
// A call is billed as 67 instructions, even where it is skipped, and a few more pass its arguments.
constexpr std::uint64_t call_fuel = 72;
// What it costs to put an item in an array and pass it to the host, in the pair of
// tests/contracts/habits.
constexpr std::uint64_t cpu_per_item = 500;

// The host's objects never change, so each of these makes a whole new one.
bool copies_its_object(const std::string& function) {
  constexpr std::string_view edits[] = {"_push", "_put", "_insert", "_append", "_del", "_pop"};
  const bool is_container = function.starts_with("vec_") || function.starts_with("map_") ||
                            function.starts_with("bytes_");
  return is_container && std::ranges::any_of(edits, [&](std::string_view edit) {
           return function.find(edit) != std::string::npos;
         });
}

const char* instead_of(const std::string& function) {
  if (function.starts_with("bytes_"))
    return "Gather the bytes in an array, and make them once with Bytes::from_slice.";
  if (function.starts_with("map_"))
    return "Make the map once with Map::from_array, keep a struct if its keys are fixed, or give "
           "each item its own storage key.";
  return "Gather the items in an array, and make the vector once with Vec::from_array. If there is "
         "no bound, append them in chunks.";
}

void copying_in_a_loop(Findings& findings) {
  const CallTree& tree = findings.tree;
  std::map<std::tuple<NodeId, SourceLine, FrameId>, std::vector<NodeId>> by_place;
  for (const NodeId id : findings.nodes_where([&](NodeId node, const Frame&frame) {
         return frame.kind == FrameKind::host && copies_its_object(frame.name) &&
                tree.caller_of(node).is_guest_code();
       })) {
    by_place[{findings.contract_of(id), tree[findings.charged[index_of(id)]].at, tree[id].frame}]
        .push_back(id);
  }
  for (const auto& [place, nodes] : by_place) {
    const auto& [contract, line, frame] = place;
    // Calls from several places, each made once, are no loop.
    const std::uint64_t most =
        tree[*std::ranges::max_element(nodes, {}, [&](NodeId id) { return tree[id].calls; })].calls;
    if (most < least_copies * tree[contract].calls) continue;
    const std::string& function = tree[frame].name;
    const char* object =
        function.starts_with("vec_") ? "Vec" : (function.starts_with("map_") ? "Map" : "Bytes");
    findings.add(
        {.kind = "copy_in_loop",
         .title = fmt::format("A {} is copied in a loop", object),
         .finding = fmt::format("{} calls {} {} times, and each call copies the whole {}.",
                                findings.labels.name(tree.frame_of(contract)), function,
                                grouped(findings.calls_of(nodes)), object),
         .change = instead_of(function),
         .nodes = nodes,
         .code_growth = 790},
        findings.without_host_calls(
            nodes, 1 - ratio(tree[contract].calls, findings.calls_of(nodes)) -
                       ratio(cpu_per_item * findings.calls_of(nodes), findings.cpu_of(nodes))));
  }
}

struct BilledInstruction {
  Fuel fuel;
  SourceLine line;  // The author's.
  std::set<NodeId> nodes;

  [[nodiscard]] bool is_rare() const { return 2 * fuel.executed < fuel.billed; }
};
using BilledCode = std::map<std::uint32_t, BilledInstruction>;  // By offset.

// If any part of a line often runs, the line is not a branch that the author skips, even if library
// code that is inlined there is skipped.
void add_skipped_branches(Findings& findings, const BilledCode& code) {
  std::set<SourceLine> often_run{SourceLine()};
  for (const auto& [offset, instruction] : code) {
    if (!instruction.is_rare()) often_run.insert(instruction.line);
  }
  for (auto next = code.begin(); next != code.end();) {
    std::uint64_t entries = UINT64_MAX;
    Fuel fuel;
    std::map<NodeId, std::uint64_t> by_node;
    for (; next != code.end() && next->second.is_rare(); ++next) {
      const BilledInstruction& instruction = next->second;
      if (often_run.contains(instruction.line)) continue;
      entries = std::min(entries, instruction.fuel.billed);
      fuel += instruction.fuel;
      for (const NodeId id : instruction.nodes) by_node[id] += instruction.fuel.billed;
    }
    if (next != code.end()) ++next;
    const std::uint64_t skipped = fuel.billed - fuel.executed;
    if (by_node.empty() || skipped <= 2 * entries * call_fuel) continue;
    const std::vector<NodeId> nodes = mapped(by_node, [](const auto& item) { return item.first; });
    findings.add_with_cpu(
        {.kind = "skipped_branch",
         .title = "A large branch is billed and skipped",
         .finding = fmt::format("This branch is billed {} and seldom runs: the VM bills a "
                                "function's or a loop's whole body on entry.",
                                counted(entries, "time", "times")),
         .change = "Move it into a function of its own, marked #[inline(never)].",
         .nodes = nodes,
         .code_growth = 10},
        (skipped - entries * call_fuel) * findings.profile.cpu_per_fuel);
  }
}

// The VM bills a whole body on entry. Only a loop, an `if` or another function is billed apart.
void skipped_branches(Findings& findings) {
  const CallTree& tree = findings.tree;
  std::vector<NodeId> functions(tree.nodes().size());
  std::map<FrameId, BilledCode> by_function;
  for (const NodeId id : tree.ids()) {
    const Node& node = tree[id];
    const NodeId function = functions[index_of(id)] =
        tree[node.frame].kind == FrameKind::inlined ? functions[index_of(node.parent)] : id;
    // A function that lies below the author's line is a library's own.
    const NodeId line = findings.charged[index_of(id)];
    if (line == NodeId::root || tree.frame_of(line).library ||
        functions[index_of(line)] != function)
      continue;
    for (const InstructionCost& instruction : node.code) {
      BilledInstruction& billed = by_function[tree[function].frame][instruction.offset];
      billed.fuel += instruction.fuel;
      billed.line = tree[line].at;
      billed.nodes.insert(id);
    }
  }
  for (const auto& [function, code] : by_function) add_skipped_branches(findings, code);
}

}  // namespace

void advise_on_code(Findings& findings) {
  copying_in_a_loop(findings);
  skipped_branches(findings);
}

}  // namespace soroprof
