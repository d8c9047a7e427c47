#include "query/cost_summary.h"

#include "query/group_by.h"
#include "query/lines.h"
#include "query/metric.h"

namespace soroprof {
namespace {

// These phases have a frame for each entry, and one row for them all. The rows of keys say which
// entry it was.
constexpr std::pair<Phase, const char*> rows_of_entries[] = {{Phase::load_entry, "decode entry"},
                                                             {Phase::read_fee, "read fee"},
                                                             {Phase::write_fee, "write fee"},
                                                             {Phase::rent, "rent fee"}};

CostRow function_row(const Labels& labels, const Frame& frame) {
  for (const auto& [phase, name] : rows_of_entries) {
    if (frame.phase == phase) return {.name = name, .phase = phase};
  }
  CostRow row{.contract = labels.contract_label(frame.contract),
              .name = labels.name(frame),
              .is_nameless = frame.is_nameless(),
              .phase = frame.phase};
  if (frame.kind == FrameKind::contract) {
    row.name = Labels{{{frame.contract, {row.contract.name}}}}.name(frame);
  } else if (frame.is_nameless()) {
    row.offset = frame.function;
  } else if (frame.is_guest_code() && !frame.library && !frame.file.path.empty()) {
    // Another build may inline it, and then its path is lost.
    row.name = frame.bare_name();
    row.file = frame.file.path;
    row.line = frame.line;
    row.file_label = labels.place(frame.file);
  }
  return row;
}

using RowOf = std::function<std::optional<CostRow>(NodeId)>;

// Sums the nodes into their rows. A row also lists what its nodes call, for each node that
// `names_callees` accepts.
CostRows sum_rows(const Profile& profile, const RowOf& row_of,
                  const std::function<bool(NodeId)>& names_callees = {}, bool by_line = false) {
  constexpr std::size_t longest_callees = 60;
  const CallTree& tree = profile.tree;
  const auto key_of = [&](NodeId id) {
    const std::optional<CostRow> row = row_of(id);
    return row ? std::optional(std::pair(row->identity(), by_line ? row->line : 0)) : std::nullopt;
  };
  auto callees = group_by(tree, [&](NodeId id) {
    const bool is_named = names_callees && id != NodeId::root && !tree.frame_of(id).is_fee() &&
                          names_callees(tree[id].parent);
    return is_named ? key_of(tree[id].parent) : std::nullopt;
  });
  CostRows rows;
  for (const auto& [key, group] : group_by(tree, key_of)) {
    CostRow& row = rows.emplace_back(*row_of(std::ranges::min(group.nodes)));
    for (const NodeId id : group.nodes) row.cost += own_cost(tree, id);
    std::set<std::string> names;
    for (const NodeId id : callees[key].nodes) {
      const Frame& callee = tree.frame_of(id);
      names.insert(callee.is_nameless()
                       ? "wasm_func"
                       : (callee.kind == FrameKind::phase ? profile.labels.name(callee)
                                                          : callee.bare_name()));
    }
    row.callees = clipped(joined({names.begin(), names.end()}, " "), longest_callees);
  }
  return rows;
}

CostRows phase_rows(const CallTree& tree) {
  CostRows rows{{.name = "load"}, {.name = "instantiate"}, {.name = "execute"}, {.name = "encode"}};
  constexpr std::array openers = {Phase::load_inputs, Phase::instantiate_vm, Phase::root,
                                  Phase::encode_results};
  std::vector<std::size_t> row_of(tree.nodes().size());
  const auto phase_of = [&](NodeId id) {
    const auto opened = static_cast<std::size_t>(
        std::ranges::find(openers, tree.frame_of(id).phase) - openers.begin());
    return std::optional(row_of[index_of(id)] =
                             opened < openers.size() ? opened : row_of[index_of(tree[id].parent)]);
  };
  for (const auto& [row, group] : group_by(tree, phase_of)) {
    for (const NodeId id : group.nodes) rows[row].cost += own_cost(tree, id);
  }
  return rows;
}

CostRows line_rows(const Profile& profile) {
  const CallTree& tree = profile.tree;
  const std::vector<NodeId> charged = charged_lines(tree);
  const auto row_of = [&](NodeId id) -> std::optional<CostRow> {
    const NodeId line = charged[index_of(id)];
    if (line == NodeId::root) return std::nullopt;
    const Frame& frame = tree.frame_of(line);
    const SourceLine at = tree[line].at;
    return CostRow{.contract = profile.labels.contract_label(frame.contract),
                   .file = tree[at.file].path,
                   .name = frame.is_nameless() ? profile.labels.name(frame) : frame.bare_name(),
                   .offset = std::int64_t{at.line} - (tree[at.file] == frame.file ? frame.line : 0),
                   .line = at.line,
                   .file_label = profile.labels.place(tree[at.file])};
  };
  CostRows rows = sum_rows(
      profile, row_of, [&](NodeId id) { return charged[index_of(id)] == id; }, true);
  std::erase_if(rows, [](const CostRow& row) { return row.cost == Cost{}; });
  return rows;
}

// Code is named for the contract that runs it, and a nonce for its owner, because another run has
// another hash and another nonce.
CostRows key_rows(const Profile& profile) {
  const CallTree& tree = profile.tree;
  const Labels& labels = profile.labels;
  std::vector<const Frame*> about(tree.nodes().size());
  for (const NodeId id : tree.ids())
    about[index_of(id)] =
        tree.frame_of(id).key.empty() ? about[index_of(tree[id].parent)] : &tree.frame_of(id);
  return sum_rows(profile, [&](NodeId id) -> std::optional<CostRow> {
    const Frame* frame = about[index_of(id)];
    if (frame == nullptr) return std::nullopt;
    if (frame->key.kind == KeyKind::code) {
      const auto user = std::ranges::find(tree.frames(), frame->key.id, &Frame::wasm);
      return CostRow{
          .contract = labels.contract_label(user == tree.frames().end() ? "" : user->contract),
          .name = code_row_name,
          .is_code = true};
    }
    return CostRow{
        .contract = labels.contract_label(frame->contract),
        .name = frame->key.kind == KeyKind::nonce ? "temporary nonce" : labels.key(*frame)};
  });
}

std::vector<std::string> doubts_of(const RunInfo& run) {
  std::vector<std::string> doubts;
  if (run.cut_short) {
    doubts.emplace_back(
        "was cut short by --max-instructions, so its totals are right but its functions and "
        "lines are not whole");
  }
  if (run.folded) {
    doubts.emplace_back(
        "has too many call paths, so its totals are right but its functions and lines are not "
        "whole");
  }
  if (!run.divergence.empty()) doubts.push_back("was not replayed to its end: " + run.divergence);
  if (run.fidelity == Fidelity::differs && !run.simulation && run.divergence.empty())
    doubts.push_back("does not reproduce the chain: " + run.cause);
  return doubts;
}

}  // namespace

Cost CostSummary::total() const {
  Cost sum;
  for (const CostRow& phase : phases) sum += phase.cost;
  if (has_rows()) return sum;
  for (const Metric& metric : cost_metrics) {
    if (const auto used = resources.find(metric.resource); used != resources.end())
      sum.*metric.of = used->second;
  }
  return sum;
}

CostSummary CostSummary::without_rows() const {
  return {call,   entry_point, protocol, settings, auth, status, result, fee_per_10k_instructions,
          doubts, resources};
}

Cost own_cost(const CallTree& tree, NodeId id) {
  const Cost& self = tree[id].self;
  return {.cpu = self.cpu,
          .memory = self.memory,
          .fee = tree.frame_of(id).phase == Phase::unused_resource ? 0 : self.fee};
}

bool follows_code_size(Resource resource) {
  using enum Resource;
  return std::ranges::count(std::array{cpu, memory, fee, rent, code_bytes}, resource) > 0;
}

bool follows_code_size(const CostRow& row) {
  using enum Phase;
  constexpr std::array phases = {vm_step,     instantiate_vm, linear_memory, load_entry,
                                 decode_code, set_up_call,    rounding};
  return row.is_code || std::ranges::count(phases, row.phase) > 0;
}

std::string row_name(Phase phase) { return function_row({}, Frame::of_phase(phase)).name; }

CostRows frame_rows(const Profile& profile) {
  return mapped(profile.tree.frames(),
                [&](const Frame& frame) { return function_row(profile.labels, frame); });
}

CostSummary summarize_costs(const Profile& profile) {
  const CallTree& tree = profile.tree;
  const CostRows rows = frame_rows(profile);
  const auto function_if = [&](NodeId id, bool is_wanted) {
    return is_wanted ? std::optional(rows[index_of(tree[id].frame)]) : std::nullopt;
  };
  CostSummary summary = summarize_totals(profile);
  summary.phases = phase_rows(tree);
  summary.functions = sum_rows(
      profile, [&](NodeId id) { return function_if(id, tree.frame_of(id).is_guest_code()); },
      [&](NodeId id) { return tree.frame_of(id).is_nameless(); });
  summary.host = sum_rows(
      profile, [&](NodeId id) { return function_if(id, !tree.frame_of(id).is_guest_code()); });
  summary.lines = line_rows(profile);
  summary.keys = key_rows(profile);
  return summary;
}

CostSummary summarize_totals(const Profile& profile) {
  const RunInfo& run = profile.run;
  CostSummary summary{.call = run.call,
                      .entry_point = run.call,
                      .protocol = run.protocol,
                      .status = run.status,
                      .result = run.result,
                      .fee_per_10k_instructions = profile.bill.fee_per_10k_instructions,
                      .doubts = doubts_of(run)};
  if (const auto& target = profile.target) {
    const ContractLabel contract = profile.labels.contract_label(target->contract);
    summary.entry_point = target->text(contract.name);
    if (!target->contract.empty()) summary.call = target->text(contract.text());
  }
  for (const Limit& limit : profile.bill.limits) {
    if (limit.allowed) summary.resources[limit.resource] = limit.used;
  }
  Cost total;
  for (const NodeId id : profile.tree.ids()) total += own_cost(profile.tree, id);
  for (const Metric& metric : cost_metrics) summary.resources[metric.resource] = total.*metric.of;
  if (profile.bill.fee) {
    summary.resources[Resource::rent] = profile.bill.fee->rent;
  } else if (!profile.is_sum) {
    summary.resources.erase(Resource::fee);
  }
  return summary;
}

}  // namespace soroprof
