#include "query/advice/advice.h"

#include <algorithm>
#include <set>

#include "query/advice/rules.h"
#include "query/lines.h"
#include "query/storage.h"

namespace soroprof {

Findings::Findings(const Profile& of)
    : profile(of),
      tree(of.tree),
      labels(of.labels),
      charged(charged_lines(of.tree)),
      totals_(inclusive_values(of, cpu_metric())),
      contracts_(totals_.size()) {
  for (const NodeId id : tree.ids())
    contracts_[index_of(id)] =
        tree.frame_of(id).kind == FrameKind::contract ? id : contract_of(tree[id].parent);
}

std::vector<NodeId> Findings::nodes_where(
    const std::function<bool(NodeId, const Frame&)>& test) const {
  std::vector<NodeId> nodes = tree.ids();
  std::erase_if(nodes, [&](NodeId id) { return !test(id, tree.frame_of(id)); });
  return nodes;
}

std::uint64_t Findings::cpu_of(const std::vector<NodeId>& nodes) const {
  const std::set<NodeId> all(nodes.begin(), nodes.end());
  std::uint64_t cpu = 0;
  for (const NodeId id : all) {
    NodeId above = tree[id].parent;
    while (above != NodeId::root && !all.contains(above)) above = tree[above].parent;
    if (above == NodeId::root) cpu += totals_[index_of(id)];
  }
  return cpu;
}

std::uint64_t Findings::calls_of(const std::vector<NodeId>& nodes) const {
  std::uint64_t calls = 0;
  for (const NodeId id : nodes) calls += tree[id].calls;
  return calls;
}

std::string Findings::line_of(std::vector<NodeId> nodes) const {
  std::ranges::stable_sort(nodes, std::greater(), [&](NodeId id) { return totals_[index_of(id)]; });
  const std::vector<std::string> lines = lines_of(profile, charged, nodes);
  return lines.empty() ? "" : lines.front();
}

void Findings::add_for_host_calls(Advice advice) {
  std::vector<NodeId> lines = advice.nodes;
  for (NodeId& id : lines) id = charged[index_of(id)];
  advice.at_most = std::ranges::count(lines, NodeId::root) == 0;
  advice.cpu = cpu_of(advice.at_most ? lines : advice.nodes);
  found.push_back(std::move(advice));
}

std::vector<Advice> advice_for(const Profile& profile) {
  if (!profile.bill.fee || profile.run.fidelity == Fidelity::incomplete) return {};
  Findings findings(profile);
  for (const auto rule : {advise_on_code, advise_on_calls, advise_on_storage, advise_on_modules,
                          advise_on_declaration})
    rule(findings);

  std::vector<Advice> ranked;
  for (Advice& advice : findings.found) {
    advice.stroops += profile.bill.stroops_for(advice.cpu);
    const bool matters = (advice.cpu > 0 && advice.cpu * 100 >= profile.run.cost.cpu) ||
                         (advice.stroops > 0 && advice.stroops * 100 >= profile.bill.fee->total());
    if (!matters) continue;
    if (advice.line.empty() && advice.has_line) advice.line = findings.line_of(advice.nodes);
    ranked.push_back(std::move(advice));
  }
  std::ranges::stable_sort(ranked, std::greater(), [](const Advice& advice) {
    return std::pair(advice.stroops, advice.cpu);
  });
  return ranked;
}

}  // namespace soroprof
