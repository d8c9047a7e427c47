#include "query/cost_summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "query/lines.h"

namespace soroprof {
namespace {

// A function has its whole path while it is one of the Wasm's, and only this once it is inlined.
std::string last_segment(const std::string& name) {
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i + 2 < name.size(); ++i) {
    if (name[i] == '<') ++depth;
    if (name[i] == '>') --depth;
    if (depth == 0 && name.compare(i, 2, "::") == 0 && name[i + 2] != '<') start = i + 2;
  }
  return name.substr(start);
}

class Namer {
 public:
  Namer(const Profile& profile, ContractLabels labels) : labels_(std::move(labels)) {
    labels_.merge(contract_labels(profile));
    for (const KeyRecord& key : profile.bill.keys) {
      if (key.wasm.empty()) continue;
      const auto& frames = profile.tree.frames();
      const auto user = std::ranges::find(frames, key.wasm, &Frame::wasm);
      code_users_[key.key] = user == frames.end() ? "" : contract(user->contract);
    }
  }

  [[nodiscard]] CostRow function(const Frame& frame) const {
    CostRow row{.contract = contract(frame.contract), .name = frame.name};
    if (frame.kind == FrameKind::contract) {
      row.name = row.contract + "::" + last_segment(frame.name);
    } else if (frame.kind == FrameKind::phase && !frame.key.empty()) {
      // Which entry it was is for the rows of keys to say.
      return {.name = frame.is_fee ? split(frame.name, ' ')[0] + " fee" : "decode entry"};
    } else if (frame.is_guest_code() && !frame.library && !frame.file.empty()) {
      row.name = last_segment(frame.name);
      row.file = frame.file;
      row.line = frame.line;
    } else if (row.is_nameless()) {
      row.offset = frame.function;
    }
    return row;
  }

  [[nodiscard]] CostRow key(const Frame& frame) const {
    if (const auto user = code_users_.find(frame.key); user != code_users_.end())
      return {.contract = user->second, .name = "code"};
    const std::string nonce = "temporary nonce";
    return {.contract = contract(frame.contract),
            .name = frame.key.starts_with(nonce + " ") ? nonce : frame.key};
  }

  [[nodiscard]] std::string contract(const std::string& address) const {
    const auto found = labels_.find(address);
    return found == labels_.end() ? abbreviated(address) : found->second;
  }

 private:
  ContractLabels labels_;
  std::map<std::string, std::string> code_users_;  // By the text of the code's key.
};

// Sums nodes into rows, which come out sorted.
class Tally {
 public:
  void add(const CostRow& row, const Spend& spend, std::uint32_t line = 0) {
    rows_.try_emplace({row.identity(), line}, row).first->second.spend += spend;
  }
  void add_callee(const CostRow& caller, std::uint32_t line, const CostRow& callee) {
    callees_[{caller.identity(), line}].insert(callee.is_nameless() ? "wasm_func"
                                                                    : last_segment(callee.name));
  }

  CostRows rows() {
    constexpr std::size_t longest = 60;
    CostRows all;
    for (auto& [place, row] : rows_) {
      const std::set<std::string>& names = callees_[place];
      row.callees = clipped(joined({names.begin(), names.end()}, " "), longest);
      all.push_back(row);
    }
    return all;
  }

 private:
  using Place = std::pair<decltype(CostRow().identity()), std::uint32_t>;
  std::map<Place, CostRow> rows_;
  std::map<Place, std::set<std::string>> callees_;
};

CostRows phases_of(const CallTree& tree) {
  enum Phase : std::uint8_t { load, instantiate, execute, encode };
  CostRows rows{{.name = "load"}, {.name = "instantiate"}, {.name = "execute"}, {.name = "encode"}};
  std::vector<Phase> phases(tree.nodes().size(), execute);
  for (const NodeId id : tree.ids()) {
    const Frame& frame = tree.frame_of(id);
    Phase& phase = phases[index_of(id)] = phases[index_of(tree[id].parent)];
    if (frame.kind == FrameKind::phase) {
      if (frame.name == "load inputs") phase = load;
      if (frame.name == instantiate_frame_name) phase = instantiate;
      if (frame.name == "encode results") phase = encode;
    }
    rows[phase].spend += spend_of(tree, id);
  }
  return rows;
}

void add_functions(CostSummary& summary, const CallTree& tree, const CostRows& rows) {
  Tally guest;
  Tally host;
  for (const NodeId id : tree.ids()) {
    const Frame& frame = tree.frame_of(id);
    const CostRow& row = rows[index_of(tree[id].frame)];
    (frame.is_guest_code() ? guest : host).add(row, spend_of(tree, id));
    const CostRow& caller = rows[index_of(tree[tree[id].parent].frame)];
    if (caller.is_nameless() && !frame.is_fee) guest.add_callee(caller, 0, row);
  }
  summary.functions = guest.rows();
  summary.host = host.rows();
}

CostRows lines_in(const CallTree& tree, const CostRows& rows) {
  const std::vector<NodeId> charged = charged_lines(tree);
  Tally lines;
  const auto row_of = [&](NodeId id) {
    const Frame& frame = tree.frame_of(id);
    const SourceLine at = tree[id].at;
    return CostRow{.contract = rows[index_of(tree[id].frame)].contract,
                   .file = tree[at.file],
                   .name = last_segment(frame.name),
                   .offset = std::int64_t{at.line} - (tree[at.file] == frame.file ? frame.line : 0),
                   .line = at.line};
  };
  for (const NodeId id : tree.ids()) {
    if (const NodeId line = charged[index_of(id)]; line != NodeId::root)
      lines.add(row_of(line), spend_of(tree, id), tree[line].at.line);
    const NodeId parent = tree[id].parent;
    if (parent != NodeId::root && charged[index_of(parent)] == parent && !tree.frame_of(id).is_fee)
      lines.add_callee(row_of(parent), tree[parent].at.line, rows[index_of(tree[id].frame)]);
  }
  CostRows all = lines.rows();
  std::erase_if(all, [](const CostRow& row) { return row.spend == Spend{}; });
  return all;
}

CostRows keys_in(const CallTree& tree, const Namer& namer) {
  Tally keys;
  std::vector<const Frame*> about(tree.nodes().size());
  for (const NodeId id : tree.ids()) {
    const Frame& frame = tree.frame_of(id);
    const Frame* keyed = frame.key.empty() ? about[index_of(tree[id].parent)] : &frame;
    about[index_of(id)] = keyed;
    if (keyed != nullptr) keys.add(namer.key(*keyed), spend_of(tree, id));
  }
  return keys.rows();
}

std::vector<std::string> doubts_of(const RunInfo& run) {
  std::vector<std::string> doubts;
  if (run.cut_short) {
    doubts.emplace_back(
        "was cut short by --max-instructions, so its totals are right but its functions and "
        "lines are not whole");
  }
  if (!run.divergence.empty()) doubts.push_back("was not replayed to its end: " + run.divergence);
  if (run.fidelity == Fidelity::differs && !run.simulation && run.divergence.empty())
    doubts.push_back("does not reproduce the chain: " + run.cause);
  return doubts;
}

}  // namespace

const Measure& measure_named(std::string_view name) {
  for (const Measure& measure : measures) {
    if (measure.name == name) return measure;
  }
  throw Error(fmt::format("runs cannot be compared by '{}'", name), "Use cpu, memory or fee.");
}

Spend CostSummary::total() const {
  Spend sum;
  for (const CostRow& phase : phases) sum += phase.spend;
  return sum;
}

ContractLabels contract_labels(const Profile& profile) {
  ContractLabels labels;
  for (const Frame& frame : profile.tree.frames()) {
    if (frame.kind == FrameKind::contract)
      labels.emplace(frame.contract, frame.name.substr(0, frame.name.rfind("::")));
  }
  return labels;
}

Spend spend_of(const CallTree& tree, NodeId id) {
  const Node& node = tree[id];
  const bool is_padding =
      tree.frame_of(node.parent).name == over_declared_frame_name && tree[node.frame].key.empty();
  return {node.self.cpu, node.self.memory, is_padding ? 0 : node.fee};
}

CostRows frame_rows(const Profile& profile, const ContractLabels& labels) {
  const Namer namer(profile, labels);
  CostRows rows;
  for (const Frame& frame : profile.tree.frames()) rows.push_back(namer.function(frame));
  return rows;
}

CostSummary summarize_costs(const Profile& profile, const ContractLabels& labels) {
  const RunInfo& run = profile.run;
  const CallTree& tree = profile.tree;
  const CostRows rows = frame_rows(profile, labels);
  CostSummary summary{.call = run.call,
                      .protocol = run.protocol,
                      .status = run.status,
                      .result = run.result,
                      .doubts = doubts_of(run),
                      .phases = phases_of(tree),
                      .lines = lines_in(tree, rows),
                      .keys = keys_in(tree, Namer(profile, labels))};
  const auto entered = std::ranges::find(tree.frames(), run.call, &Frame::name);
  if (entered != tree.frames().end() && entered->kind == FrameKind::contract)
    summary.call = Namer(profile, labels).function(*entered).name;
  add_functions(summary, tree, rows);
  for (const Limit& limit : profile.bill.limits) {
    if (limit.allowed) summary.resources[limit.name] = limit.used;
  }
  for (const Measure& measure : measures)
    summary.resources[measure.name] = summary.total().*measure.of;
  if (!profile.bill.fee) summary.resources.erase("fee");
  return summary;
}

}  // namespace soroprof
