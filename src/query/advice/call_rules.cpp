// Advice on how contracts call each other and the host.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "query/advice/rules.h"

namespace soroprof {
namespace {

constexpr std::size_t least_chain_depth = 4;

void identical_calls(Findings& findings) {
  for (const Repeat& repeat : findings.profile.evidence.repeats) {
    const auto nodes = findings.nodes_where([&](NodeId, const Frame& frame) {
      if (repeat.contract.empty())
        return frame.kind == FrameKind::host && frame.name == repeat.function;
      return frame.kind == FrameKind::contract && frame.contract == repeat.contract &&
             frame.name == repeat.function;
    });
    if (nodes.empty()) continue;
    findings.found.push_back(
        {"identical_calls", "The same call is made again",
         fmt::format("{} to {} had the arguments and the result of an earlier one.",
                     counted(repeat.calls, "call", "calls"),
                     findings.labels.name(findings.tree.frame_of(nodes[0]))),
         "Make the call once and keep its result. If it has an effect, make one call for the whole "
         "amount.",
         nodes, repeat.cpu, 0, false});
  }
}

std::vector<NodeId> instantiations(const Findings& findings) {
  const CallTree& tree = findings.tree;
  return findings.nodes_where([&](NodeId id, const Frame& frame) {
    return frame.phase == Phase::instantiate_vm &&
           tree.frame_of(tree[id].parent).kind == FrameKind::contract;
  });
}

void repeated_instantiation(Findings& findings) {
  const CallTree& tree = findings.tree;
  std::map<std::string, std::vector<NodeId>> by_contract;
  for (const NodeId id : instantiations(findings))
    by_contract[tree.frame_of(id).contract].push_back(id);
  for (const auto& [contract, nodes] : by_contract) {
    const std::vector<NodeId> calls =
        mapped(nodes, [&](const NodeId id) { return tree[id].parent; });
    if (findings.calls_of(calls) < 2) continue;
    findings.found.push_back(
        {.kind = "repeated_instantiation",
         .title = "A contract is instantiated repeatedly",
         .finding =
             fmt::format("{} is called {} times, and each call builds a new VM.",
                         findings.labels.contract(contract), grouped(findings.calls_of(calls))),
         .change = "Give it one function that takes the whole batch, or that returns all that the "
                   "caller needs.",
         .nodes = nodes,
         .cpu = findings.cpu_of(nodes),
         .at_most = false,
         .line = findings.line_of(calls)});
  }
}

void deep_chain(Findings& findings) {
  const CallTree& tree = findings.tree;
  const std::vector<NodeId> all = instantiations(findings);
  std::vector<NodeId> deepest;
  for (const NodeId id : all) {
    std::vector<NodeId> chain = tree.stack(id);
    std::erase_if(chain, [&](NodeId node) {
      return tree.frame_of(node).kind != FrameKind::contract || tree.frame_of(node).wasm.empty();
    });
    if (chain.size() > deepest.size()) deepest = std::move(chain);
  }
  if (deepest.size() < least_chain_depth) return;
  const std::vector<std::string> names =
      mapped(deepest, [&](const NodeId id) { return findings.labels.name(tree.frame_of(id)); });
  std::vector<NodeId> between = all;
  std::erase_if(between, [&](NodeId id) {
    return std::count(deepest.begin() + 1, deepest.end() - 1, tree[id].parent) == 0;
  });
  findings.found.push_back(
      {.kind = "deep_call_chain",
       .title = "A chain of calls is deep",
       .finding = fmt::format(
           "{} contracts run inside each other, and each holds a VM and its memory: {}.",
           deepest.size(), listed(names, 8)),
       .change = "Call the innermost contract directly, or make those that only pass the call on "
                 "into a library crate.",
       .nodes = between,
       .cpu = findings.cpu_of(between),
       .at_most = false,
       .line = findings.line_of({deepest[1]})});
}

}  // namespace

void advise_on_calls(Findings& findings) {
  identical_calls(findings);
  repeated_instantiation(findings);
  deep_chain(findings);
}

}  // namespace soroprof
