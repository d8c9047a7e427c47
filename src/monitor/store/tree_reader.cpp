#include "monitor/store/tree_reader.h"

#include <algorithm>
#include <set>

#include "base/compression.h"
#include "engine/host/host_info.h"
#include "engine/symbols/symbolize.h"
#include "model/cost_type.h"
#include "monitor/store/packing.h"
#include "query/functions.h"

namespace soroprof {
namespace {

constexpr std::size_t most_layouts_kept = 20'000;
constexpr std::size_t most_trees_kept = 300'000;
constexpr auto wasm_insn_exec = static_cast<std::uint16_t>(CostType::wasm_insn_exec);

template <typename Item>
const Item& stored(const std::unordered_map<StoredId, Item>& items, StoredId id) {
  const auto found = items.find(id);
  if (found == items.end()) throw Malformed("a part of a stored tree is missing");
  return found->second;
}

SqlValues values_of(const std::set<StoredId>& ids) { return {ids.begin(), ids.end()}; }

// Adds `part` to a sum of calls that ran at different prices of fuel. Their fuel cannot be added
// up, so it is recorded as the CPU that it cost.
void add_without_fuel(CallTree& sum, const CallTree& part) {
  const std::vector<NodeId> places =
      sum.graft(part, mapped(part.frames(), [&](const Frame& frame) { return sum.intern(frame); }));
  for (const NodeId id : part.ids()) {
    const Node& node = part[id];
    Node& into = sum[places[index_of(id)]];
    into.add_costs(node);
    std::uint64_t guest_cpu = node.self.cpu;
    for (const TypeCost& type : node.types) guest_cpu -= type.cost.cpu;
    if (node.fuel.billed > 0)
      add_type_cost(into.types, {wasm_insn_exec, node.fuel.billed, {guest_cpu}});
  }
}

// The node whose function is given this node's cost. A Wasm function with no name counts as its
// caller, since its number changes from build to build. So does a library's function, since the
// user can change only the caller. A phase's steps count as the phase.
NodeId tracked_node(const CallTree& tree, NodeId id) {
  for (; id != NodeId::root; id = tree[id].parent) {
    const Frame& frame = tree.frame_of(id);
    const NodeId parent = tree[id].parent;
    const bool is_step = frame.kind == FrameKind::phase && parent != NodeId::root &&
                         tree.frame_of(parent).kind == FrameKind::phase;
    if (!is_step && !frame.library && !frame.is_nameless()) break;
  }
  return id;
}

}  // namespace

// Stored stacks, as one tree with code offsets.
struct TreeReader::MergedTree {
  RawProfile profile;
  std::unordered_map<StoredId, NodeId> nodes;
  std::unordered_map<StoredId, FrameId> frames;
};

void TreeReader::forget_if_large() {
  const bool is_large =
      layouts_.size() > most_layouts_kept || table_.by_tree.size() > most_trees_kept;
  if (is_large) {
    frames_.clear();
    stacks_.clear();
    layouts_.clear();
  }
  if (is_large || symbols_revision_ != catalog_.symbols_revision()) {
    symbols_revision_ = catalog_.symbols_revision();
    table_ = {};
    function_ids_.clear();
    terms_.clear();
  }
}

std::vector<StoredId> TreeReader::load_layouts_of(const SqlValues& trees) {
  std::set<StoredId> needed;
  std::size_t found = 0;
  database_.run_for_all("SELECT layout FROM trees WHERE id IN (?)", trees, [&](const SqlRow& row) {
    needed.insert(row.id(0));
    ++found;
  });
  if (found != trees.size()) throw Malformed("a stored tree is missing");
  SqlValues unknown;
  for (const StoredId id : needed) {
    if (!layouts_.contains(id)) unknown.emplace_back(id);
  }
  database_.run_for_all(
      "SELECT id, data FROM layouts WHERE id IN (?)", unknown,
      [&](const SqlRow& row) { layouts_[row.id(0)] = unpack<TreeLayout>(unzstd(row.bytes(1))); });
  std::vector<StoredId> layouts(needed.begin(), needed.end());
  load_stacks(layouts);
  return layouts;
}

// A layout has a row for every stack's parent too, so one pass loads them all.
void TreeReader::load_stacks(const std::vector<StoredId>& layouts) {
  std::set<StoredId> stacks;
  for (const StoredId layout : layouts) {
    for (const TreeLayout::Row& row : stored(layouts_, layout).rows) {
      if (!stacks_.contains(row.stack)) stacks.insert(row.stack);
    }
  }
  std::unordered_map<StoredId, StoredStack> loaded;
  std::set<StoredId> frames;
  database_.run_for_all(
      "SELECT id, parent, frame, site FROM stacks WHERE id IN (?)", values_of(stacks),
      [&](const SqlRow& row) {
        loaded[row.id(0)] = {row.id(1), row.id(2), static_cast<std::uint32_t>(row.id(3))};
        if (!frames_.contains(row.id(2))) frames.insert(row.id(2));
      });
  database_.run_for_all(
      "SELECT id, data FROM frames WHERE id IN (?)", values_of(frames),
      [&](const SqlRow& row) { frames_[row.id(0)] = unpack_frame(row.bytes(1)); });
  stacks_.merge(loaded);  // Last, so that a failed query leaves none without its frame.
}

void TreeReader::for_each_tree(const SqlValues& trees, const VisitTree& visit) {
  database_.run_for_all("SELECT id, layout, data FROM trees WHERE id IN (?)", trees,
                        [&](const SqlRow& row) {
                          const auto values = unpack<TreeValues>(unzstd(row.bytes(2)));
                          if (values.size() != stored(layouts_, row.id(1)).value_count())
                            throw Malformed("a stored tree does not fit its layout");
                          visit(row.id(0), row.id(1), values);
                        });
}

NodeId TreeReader::node_for(StoredId stack, MergedTree& merged) {
  std::vector<StoredId> path;
  NodeId node = NodeId::root;
  for (StoredId at = stack; stored(stacks_, at).parent != 0; at = stacks_[at].parent) {
    if (const auto known = merged.nodes.find(at); known != merged.nodes.end()) {
      node = known->second;
      break;
    }
    if (path.size() > stacks_.size()) throw Malformed("a stored stack leads back to itself");
    path.push_back(at);
  }
  CallTree& tree = merged.profile.tree;
  for (; !path.empty(); path.pop_back()) {
    const StoredStack& step = stacks_[path.back()];
    if (!merged.frames.contains(step.frame)) {
      const Frame& frame = stored(frames_, step.frame);
      catalog_.load_symbols(frame.wasm);
      merged.frames[step.frame] = tree.intern(frame);
    }
    node = merged.nodes[path.back()] = tree.enter({node, merged.frames[step.frame], step.site});
  }
  return node;
}

void TreeReader::add_layout(StoredId layout, const TreeValues& values, MergedTree& merged) {
  const std::uint64_t* next = values.data();
  for (const TreeLayout::Row& row : layouts_.at(layout).rows) {
    const NodeId node = node_for(row.stack, merged);
    next = add_row(row, next, merged.profile.tree[node]);
  }
}

Profile TreeReader::sum(const TreeCounts& counts) {
  forget_if_large();
  SqlValues trees;
  std::uint64_t calls = 0;
  for (const auto& [tree, count] : counts) {
    trees.emplace_back(tree);
    calls += count;
  }
  load_layouts_of(trees);
  std::map<StoredId, TreeValues> by_layout;
  for_each_tree(trees, [&](StoredId tree, StoredId layout, const TreeValues& values) {
    TreeValues& sums = by_layout[layout];
    sums.resize(values.size());
    const std::uint64_t count = counts.at(tree);
    for (std::size_t i = 0; i < values.size(); ++i) sums[i] += count * values[i];
  });

  std::map<std::uint64_t, MergedTree> by_price_of_fuel;
  std::uint32_t protocol = 0;
  for (const auto& [id, values] : by_layout) {
    const TreeLayout& layout = layouts_.at(id);
    add_layout(id, values, by_price_of_fuel[layout.cpu_per_fuel]);
    protocol = std::max(protocol, layout.protocol);
  }
  Profile whole;
  for (auto& [price, merged] : by_price_of_fuel) {
    merged.profile.cpu_per_fuel = price;
    Profile named = symbolize(merged.profile, catalog_.symbols());
    if (by_price_of_fuel.size() == 1) {
      whole = std::move(named);
    } else {
      add_without_fuel(whole.tree, named.tree);
      whole.labels.files.merge(named.labels.files);
    }
  }
  whole.tree[NodeId::root].calls = calls;
  // A contract goes by the best name that is known now, whenever its calls were stored.
  for (const Frame& frame : whole.tree.frames())
    whole.labels.contracts[frame.contract] = catalog_.labels().contract_label(frame.contract);
  std::map<std::string, std::string> builds;
  for (const Frame& frame : whole.tree.frames()) {
    if (frame.kind == FrameKind::contract && !frame.stands_in &&
        builds.emplace(frame.contract, frame.wasm).first->second != frame.wasm)
      whole.labels.upgraded.insert(frame.contract);
  }
  if (protocol != 0) whole.cost_types = host_info(protocol).cost_types;
  whole.run.folded = std::ranges::any_of(
      whole.tree.frames(), [](const Frame& frame) { return frame.phase == Phase::folded_paths; });
  whole.run.cost = whole.tree.total().figures();
  return whole;
}

std::size_t TreeReader::track(TrackedFunction function) {
  const auto [place, added] = function_ids_.try_emplace(
      {function.contract, function.kind, function.name}, table_.functions.size());
  if (!added) return place->second;
  const std::size_t index = function.whole = place->second;
  table_.functions.push_back(function);
  if (function.kind == FrameKind::wasm) {
    const std::size_t whole = track({"all its Wasm", FrameKind::wasm, function.contract});
    table_.functions[index].whole = whole;
  }
  return index;
}

std::size_t TreeReader::function_for(const Frame& frame) {
  const Labels& labels = catalog_.labels();
  return track({frame.kind == FrameKind::contract ? frame.name : labels.name(frame),
                frame.is_guest_code() ? FrameKind::wasm : frame.kind, frame.contract,
                labels.definition(frame)});
}

std::vector<std::uint32_t> TreeReader::functions_by_node(const CallTree& tree) {
  const std::vector<FunctionId> ids = functions_by_frame(tree);
  const auto tracked = [&](NodeId id) {
    return std::optional(ids[index_of(tree[tracked_node(tree, id)].frame)]);
  };
  std::vector<std::uint32_t> function_of(tree.nodes().size());
  for (const auto& [function, group] : group_by(tree, tracked)) {
    const std::size_t index = function_for(tree.frames()[index_of(function)]);
    for (const NodeId id : group.nodes)
      function_of[index_of(id)] = static_cast<std::uint32_t>(index);
  }
  return function_of;
}

// Finds the function that each stored number belongs to. The symbolizer maps the points of a
// timeline to named nodes, so we make a timeline with a point for each node and each instruction,
// and read off where they land.
void TreeReader::find_terms(const std::vector<StoredId>& layouts) {
  MergedTree merged;
  for (const StoredId id : layouts)
    add_layout(id, TreeValues(layouts_.at(id).value_count()), merged);
  const CallTree& tree = merged.profile.tree;
  std::vector<TimelinePoint>& points = merged.profile.timeline.points;
  std::vector<std::size_t> first_point;
  for (const NodeId id : tree.ids()) {
    first_point.push_back(points.size());
    if (tree[id].code.empty()) points.push_back({.position = {id}});
    for (const InstructionCost& it : tree[id].code) points.push_back({.position = {id, it.offset}});
  }
  const Profile named = symbolize(merged.profile, catalog_.symbols());
  const std::vector<std::uint32_t> function_of = functions_by_node(named.tree);
  const auto function_at = [&](std::size_t point) {
    return function_of[index_of(named.timeline.points[point].position.node)];
  };

  for (const StoredId layout : layouts) {
    std::vector<Term> terms;
    std::uint32_t value = 0;
    for (const TreeLayout::Row& row : layouts_.at(layout).rows) {
      std::size_t point = first_point[index_of(node_for(row.stack, merged))];
      if (row.offset_steps.empty()) terms.push_back({value + 1, 0, function_at(point)});
      value += static_cast<std::uint32_t>(values_of_node + values_of_type * row.types.size());
      const std::size_t first_term = terms.size();
      std::uint32_t offset = 0;
      for (const std::uint32_t step : row.offset_steps) {
        for (offset += step; points[point].position.offset != offset;) ++point;
        if (terms.size() == first_term || terms.back().function != function_at(point))
          terms.push_back({value, 0, function_at(point)});
        ++terms.back().count;
        value += values_of_instruction;
      }
    }
    std::ranges::stable_sort(terms, {}, &Term::function);
    terms_[layout] = std::move(terms);
  }
}

const FunctionTable& TreeReader::functions(const TreeCounts& counts) {
  forget_if_large();
  table_.naming = catalog_.naming();
  SqlValues trees;
  for (const auto& [tree, count] : counts) {
    if (!table_.by_tree.contains(tree)) trees.emplace_back(tree);
  }
  if (trees.empty()) return table_;
  std::vector<StoredId> layouts = load_layouts_of(trees);
  std::erase_if(layouts, [&](StoredId id) { return terms_.contains(id); });
  find_terms(layouts);
  for_each_tree(trees, [&](StoredId tree, StoredId layout, const TreeValues& values) {
    const std::uint64_t cpu_per_fuel = layouts_.at(layout).cpu_per_fuel;
    std::vector<FunctionShare>& shares = table_.by_tree[tree];
    for (const Term& term : terms_.at(layout)) {
      std::uint64_t cpu = term.count == 0 ? values[term.first] : 0;
      for (std::size_t i = 0; i < term.count; ++i)
        cpu += values[term.first + values_of_instruction * i] * cpu_per_fuel;
      if (cpu == 0) continue;
      if (shares.empty() || shares.back().function != term.function)
        shares.push_back({term.function});
      shares.back().cpu += cpu;
    }
  });
  return table_;
}

}  // namespace soroprof
