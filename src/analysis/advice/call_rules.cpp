// Advice on how contracts call each other and the host.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/advice/rules.h"
#include "base/text.h"
#include "model/standards.h"

namespace soroprof {
namespace {

constexpr std::size_t least_chain_depth = 4;

void identical_calls(Findings& findings) {
  const CallTree& tree = findings.tree;
  for (const Repeat& repeat : findings.profile.evidence.repeats) {
    const bool of_contract = !repeat.contract.empty();
    const auto nodes = findings.nodes_where([&](NodeId id, const Frame& frame) {
      if (frame.name != repeat.function) return false;
      return of_contract ? frame.kind == FrameKind::contract && frame.contract == repeat.contract &&
                               tree[id].parent != NodeId::root
                         : frame.kind == FrameKind::host && tree.caller_of(id).is_guest_code();
    });
    if (nodes.empty()) continue;
    const std::vector<NodeId> calls =
        mapped(nodes, [&](NodeId id) { return of_contract ? tree[id].parent : id; });
    findings.add(
        {.kind = "identical_calls",
         .title = "The same call is made again",
         .finding = fmt::format("{} to {} had the arguments and the result of an earlier one.",
                                counted(repeat.calls, "call", "calls"),
                                findings.labels.name(tree.frame_of(nodes[0]))),
         .change = "Make the call once and keep its result. If it has an effect, make one call for "
                   "the whole amount.",
         .nodes = nodes,
         .contract = findings.labels.contract_label(tree.frame_of(calls[0]).contract).name},
        findings.without_host_calls(calls, ratio(repeat.calls, findings.calls_of(nodes))));
  }
}

// Calls from one contract to another that runs Wasm.
std::vector<NodeId> inner_calls(const Findings& findings) {
  return findings.nodes_where([&](NodeId id, const Frame& frame) {
    return frame.kind == FrameKind::contract && !frame.wasm.empty() &&
           findings.contract_of(findings.tree[id].parent) != NodeId::root;
  });
}

// What it costs to call a contract, apart from the code that then runs.
void remove_entry(const Findings& findings, Removal& removal, NodeId contract, double share) {
  const CallTree& tree = findings.tree;
  const NodeId host_call = tree[contract].parent;
  removal[contract] += share;
  removal[host_call] += share;
  findings.remove_wrapper(removal, host_call, share);
  for (const NodeId id : findings.children(contract)) {
    if (!tree.frame_of(id).is_guest_code()) findings.remove_whole(removal, id, share);
  }
}

void repeated_instantiation(Findings& findings) {
  const CallTree& tree = findings.tree;
  std::map<std::pair<NodeId, std::string>, std::vector<NodeId>> by_caller;
  for (const NodeId id : inner_calls(findings)) {
    // A token's interface is fixed, and has no batches.
    if (!is_standard_name(tree.frame_of(id).name))
      by_caller[{findings.contract_of(tree[id].parent), tree.frame_of(id).contract}].push_back(id);
  }
  for (const auto& [place, calls] : by_caller) {
    const auto remaining = [&](NodeId id) {
      return findings.left(id) * static_cast<double>(tree[id].calls);
    };
    double vms = 0;
    for (const NodeId id : calls) vms += remaining(id);
    const double spare = vms - remaining(place.first);
    if (std::lround(spare) < 1) continue;
    Removal removal;
    std::vector<NodeId> nodes;
    for (const NodeId id : calls) {
      remove_entry(findings, removal, id, spare / vms);
      std::ranges::copy_if(findings.children(id), std::back_inserter(nodes), [&](NodeId child) {
        return tree.frame_of(child).phase == Phase::instantiate_vm;
      });
    }
    findings.add(
        {.kind = "repeated_instantiation",
         .title = "A contract is instantiated repeatedly",
         .finding = fmt::format(
             "{} is called {} times, and each call builds a new VM. A batch would need {} fewer.",
             findings.labels.contract(place.second), grouped(findings.calls_of(calls)),
             std::lround(spare)),
         .change = "Give it one function that takes the whole batch, or that returns all that the "
                   "caller needs.",
         .nodes = nodes,
         .at = findings.line_of(calls)},
        removal);
  }
}

void deep_chain(Findings& findings) {
  const CallTree& tree = findings.tree;
  std::vector<NodeId> deepest;
  for (const NodeId id : inner_calls(findings)) {
    std::vector<NodeId> chain = tree.stack(id);
    std::erase_if(chain, [&](NodeId node) {
      return tree.frame_of(node).kind != FrameKind::contract || tree.frame_of(node).wasm.empty();
    });
    if (chain.size() > deepest.size()) deepest = std::move(chain);
  }
  if (deepest.size() < least_chain_depth) return;
  const std::vector<std::string> names =
      mapped(deepest, [&](const NodeId id) { return findings.labels.name(tree.frame_of(id)); });
  const std::vector<NodeId> between(deepest.begin() + 1, deepest.end() - 1);
  Removal removal;
  for (const NodeId id : between) remove_entry(findings, removal, id, 1);
  findings.add({.kind = "deep_call_chain",
                .title = "A chain of calls is deep",
                .finding = fmt::format(
                    "{} contracts run inside each other, and each holds a VM and its memory: {}.",
                    deepest.size(), listed(names, 8)),
                .change = "Call the innermost contract directly, or make those that only pass the "
                          "call on into a library crate.",
                .nodes = between,
                .at = findings.line_of({deepest[1]})},
               removal);
}

}  // namespace

void advise_on_calls(Findings& findings) {
  identical_calls(findings);
  repeated_instantiation(findings);
  deep_chain(findings);
}

}  // namespace soroprof
