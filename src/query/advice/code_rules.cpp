// Advice on what a contract's own code does.
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "base/text.h"
#include "query/advice/rules.h"

namespace soroprof {
namespace {

constexpr std::uint64_t least_copies = 8;
// A call is billed as 67 instructions, so moving less than this out of line gains nothing.
constexpr std::size_t least_skipped_instructions = 68;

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
                tree.frame_of(tree[node].parent).is_guest_code();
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
    findings.add_for_host_calls(
        {"copy_in_loop", fmt::format("A {} is copied in a loop", object),
         fmt::format("{} calls {} {} times, and each call copies the whole {}.",
                     findings.labels.name(tree.frame_of(contract)), function,
                     grouped(findings.calls_of(nodes)), object),
         instead_of(function), nodes});
  }
}

// The VM bills a whole body on entry. Only a loop, an `if` or another function is billed apart.
void skipped_branches(Findings& findings) {
  struct Waste {
    Fuel fuel;
    bool is_authors = false;               // Some of the function's code is, so they can change it.
    std::set<std::uint32_t> instructions;  // That are mostly skipped.
    std::vector<NodeId> nodes;
    std::map<SourceLine, std::uint64_t> by_line;
  };
  const CallTree& tree = findings.tree;
  std::vector<FrameId> functions(tree.nodes().size());
  std::map<FrameId, Waste> by_function;
  for (const NodeId id : tree.ids()) {
    const Node& node = tree[id];
    const FrameId function = functions[index_of(id)] =
        tree[node.frame].kind == FrameKind::inlined ? functions[index_of(node.parent)] : node.frame;
    if (node.fuel.billed == 0) continue;
    Waste& waste = by_function[function];
    waste.fuel += node.fuel;
    waste.is_authors = waste.is_authors || !tree[node.frame].library;
    for (const InstructionCost& instruction : node.code) {
      if (2 * instruction.fuel.executed < instruction.fuel.billed)
        waste.instructions.insert(instruction.offset);
    }
    if (node.fuel.billed == node.fuel.executed) continue;
    waste.nodes.push_back(id);
    const SourceLine line = tree[findings.charged[index_of(id)]].at;
    if (line.line != 0) waste.by_line[line] += node.fuel.billed - node.fuel.executed;
  }
  for (const auto& [function, waste] : by_function) {
    const std::uint64_t skipped = waste.fuel.billed - waste.fuel.executed;
    if (!waste.is_authors || 2 * skipped < waste.fuel.billed ||
        waste.instructions.size() < least_skipped_instructions)
      continue;
    const auto worst =
        std::ranges::max_element(waste.by_line, {}, [](const auto& item) { return item.second; });
    findings.found.push_back(
        {.kind = "skipped_branch",
         .title = "A large branch is billed and skipped",
         .finding =
             fmt::format("{} of what {} is billed for never runs: the VM bills a function's "
                         "or a loop's whole body on entry.",
                         percent(skipped, waste.fuel.billed), findings.labels.name(tree[function])),
         .change = "Move the branch that is seldom taken into a function of its own, marked "
                   "#[inline(never)].",
         .nodes = waste.nodes,
         .cpu = skipped * findings.profile.cpu_per_fuel,
         .line = worst == waste.by_line.end() ? "" : findings.profile.label(worst->first)});
  }
}

}  // namespace

void advise_on_code(Findings& findings) {
  copying_in_a_loop(findings);
  skipped_branches(findings);
}

}  // namespace soroprof
