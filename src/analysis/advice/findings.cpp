#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/advice/rules.h"
#include "model/cost_type.h"
#include "query/group_by.h"
#include "query/lines.h"
#include "query/storage.h"

namespace soroprof {

Findings::Findings(const Profile& of)
    : profile(of),
      tree(of.tree),
      labels(of.labels),
      charged(charged_lines(of.tree)),
      key_uses(storage_uses(of)),
      children_(children_of(of.tree)),
      totals_(inclusive_values(of, cpu_metric())),
      effects_(totals_.size()),
      contracts_(totals_.size()),
      left_(totals_.size(), 1) {
  const std::vector<NodeId> ids = tree.ids();
  for (const NodeId id : ids)
    contracts_[index_of(id)] =
        tree.frame_of(id).kind == FrameKind::contract ? id : contract_of(tree[id].parent);
  for (std::size_t i = ids.size(); i-- > 1;) {
    if (is_effect(ids[i])) effects_[i] = tree[ids[i]].calls;
    effects_[index_of(tree[ids[i]].parent)] += effects_[i];
  }
  if (profile.run.protocol >= first_protocol_with_peak_memory) peak_.emplace(profile, contracts_);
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

SourceLine Findings::line_of(std::vector<NodeId> nodes) const {
  std::ranges::stable_sort(nodes, std::greater(), [&](NodeId id) { return totals_[index_of(id)]; });
  const std::vector<SourceLine> lines = source_lines_of(tree, charged, nodes);
  return lines.empty() ? SourceLine() : lines.front();
}

std::vector<NodeId> Findings::accesses_to(const std::vector<StorageKey>& keys,
                                          std::initializer_list<StorageAccess> kinds) const {
  std::vector<NodeId> nodes;
  for (const KeyUse& use : key_uses) {
    if (std::ranges::count(keys, profile.bill.keys[use.index].key) == 0) continue;
    for (const NodeId id : use.nodes) {
      if (std::ranges::count(kinds, tree.frame_of(id).access()) > 0) add_once(nodes, id);
    }
  }
  return nodes;
}

std::string Findings::keys_phrase(const std::vector<StorageKey>& keys) const {
  return listed(mapped(keys, [&](const StorageKey& key) { return labels.title(key); }), 3);
}

bool Findings::is_effect(NodeId id) const {
  const Frame& frame = tree.frame_of(id);
  return frame.kind == FrameKind::host && frame.category != Category::objects;
}

void Findings::remove_whole(Removal& removal, NodeId id, double share) const {
  for (std::vector<NodeId> open{id}; !open.empty();) {
    const NodeId next = open.back();
    open.pop_back();
    removal[next] += share;
    append(open, children(next));
  }
}

// The outermost of the library functions that wrap a host call. Without source lines we cannot tell
// which code is a library's, so a function counts if it runs once for each such host call and makes
// hardly any other.
NodeId Findings::top_of_wrapper(NodeId host_call) const {
  const std::uint64_t calls = tree[host_call].calls;
  const auto wraps = [&](NodeId id) {
    const Frame& frame = tree.frame_of(id);
    if (!frame.is_guest_code() || !tree.caller_of(id).is_guest_code()) return false;
    const std::uint64_t most_effects =
        is_effect(host_call) ? (tree.frame_of(host_call).key.empty() ? 1 : 2) : 0;
    return frame.library || (frame.file.path.empty() && tree[id].calls == calls &&
                             effects_[index_of(id)] <= most_effects * calls);
  };
  NodeId top = host_call;
  while (wraps(tree[top].parent)) top = tree[top].parent;
  return top;
}

void Findings::remove_wrapper(Removal& removal, NodeId host_call, double share) const {
  const NodeId top = top_of_wrapper(host_call);
  if (top == host_call) return;
  // A function has a node for each of its lines.
  std::vector<NodeId> open = children(tree[top].parent);
  std::erase_if(open, [&](NodeId id) { return tree[id].frame != tree[top].frame; });
  const Frame& wrapped = tree.frame_of(host_call);
  std::vector<NodeId> parts;
  std::uint64_t sharers = 0;
  while (!open.empty()) {
    const NodeId id = open.back();
    open.pop_back();
    const Frame& frame = tree.frame_of(id);
    // A function with other effects is more than a wrapper, so none of it is removed.
    if (is_effect(id) && frame.category != wrapped.category) return;
    if (is_effect(id) || frame == wrapped) {
      sharers += tree[id].calls;
    } else if (frame.library || frame.file.path.empty()) {
      parts.push_back(id);
      append(open, children(id));
    }
  }
  for (const NodeId id : parts) removal[id] += share * ratio(tree[host_call].calls, sharers);
}

Removal Findings::without_host_calls(const std::vector<NodeId>& calls, double share) const {
  Removal removal;
  for (const NodeId id : calls) {
    remove_whole(removal, id, share);
    remove_wrapper(removal, id, share);
  }
  return removal;
}

double Findings::memory_in(const Removal& removal) const {
  double memory = 0;
  for (const auto& [id, share] : removal)
    memory += std::clamp(share, 0.0, 1.0) * left(id) *
              static_cast<double>(without_decoding(tree[id]).memory);
  return memory;
}

double Findings::take_off_peak(const Removal& removal, Removed what) {
  if (removal.empty()) return 0;
  MemoryCut cut;
  for (const auto& [id, wanted] : removal) {
    if (left(id) == 0) continue;
    const double share = std::clamp(wanted, 0.0, 1.0);
    if (tree.frame_of(id).category != Category::linear_memory) {
      peak_->add_to(cut, id, share * left(id));
    } else if (what == Removed::pages || share == 1) {
      peak_->add_to(cut, id, share);
    }
  }
  // The saving has to hold both for this change alone, and after those before it.
  const double earlier = peak_->saving_of(memory_cut_);
  memory_cut_ += cut;
  return std::min(peak_->saving_of(cut), peak_->saving_of(memory_cut_) - earlier);
}

void Findings::add(Advice advice, const Removal& removal, Removed what) {
  const double memory = peak_ ? std::round(take_off_peak(removal, what)) : memory_in(removal);
  double cpu = 0;
  double alone = 0;
  for (const auto& [id, wanted] : removal) {
    const double share = std::clamp(wanted, 0.0, 1.0);
    const double own = share * static_cast<double>(without_decoding(tree[id]).cpu);
    alone += own;
    cpu += own * left(id);
    left_[index_of(id)] *= 1 - share;
  }
  advice.resources[Resource::cpu] += static_cast<std::uint64_t>(cpu);
  advice.resources[Resource::memory] += static_cast<std::uint64_t>(memory);
  advice.shared_cpu += static_cast<std::uint64_t>(alone - cpu);
  if (advice.contract.empty() && !advice.nodes.empty()) {
    if (const std::string& address = tree.frame_of(advice.nodes[0]).contract; !address.empty())
      advice.contract = labels.contract_label(address).name;
  }
  found.push_back(std::move(advice));
}

void Findings::add_with_cpu(Advice advice, std::uint64_t cpu) {
  double share = advice.nodes.empty() ? 1 : 0;
  for (const NodeId id : advice.nodes) share += left(id) / static_cast<double>(advice.nodes.size());
  constexpr double rounding = 1e-9;
  advice.resources[Resource::cpu] = scaled(cpu, share + rounding);
  advice.shared_cpu += cpu - advice.saved(Resource::cpu);
  add(std::move(advice));
}

}  // namespace soroprof
