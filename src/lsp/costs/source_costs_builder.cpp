#include "lsp/costs/source_costs_builder.h"

#include "engine/symbols/source_text.h"
#include "lsp/costs/contract_functions.h"
#include "query/group_by.h"
#include "query/lines.h"

namespace soroprof {
namespace {

constexpr std::size_t calls_kept_for_a_line = 4;

std::uint64_t calls_in(const Profile& profile) {
  return profile.is_sum ? profile.tree[NodeId::root].calls : 1;
}

Cost whole_cost(const Profile& profile) {
  return {.cpu = profile.run.cost.cpu,
          .memory = profile.run.cost.memory,
          .fee = profile.bill.fee ? profile.bill.fee->total() : 0};
}

std::vector<Cost> costs_with_callees(const CallTree& tree) {
  return inclusive(tree, [](const Node& node) { return node.self; });
}

std::map<SourceLine, LineInCall> lines_in(const ShownCall& call) {
  const Profile& profile = call.profile;
  const CallTree& tree = profile.tree;
  std::map<SourceLine, LineInCall> lines;
  for (const Metric& metric : cost_metrics) {
    for (const LineCost& cost : line_costs(profile, metric)) {
      LineInCall& line = lines
                             .try_emplace(cost.at, LineInCall{.call = call.name,
                                                              .calls = calls_in(profile),
                                                              .whole = whole_cost(profile)})
                             .first->second;
      line.guest.*metric.of = cost.guest;
      line.host.*metric.of = cost.host;
      line.total.*metric.of = cost.total;
    }
  }
  const std::vector<NodeId> charged = charged_lines(tree);
  const std::vector<Cost> totals = costs_with_callees(tree);
  for (const NodeId id : tree.ids()) {
    const Frame& frame = tree.frame_of(id);
    const auto line = lines.find(tree[charged[index_of(id)]].at);
    if (frame.kind != FrameKind::host || line == lines.end()) continue;
    if (!frame.key.empty()) add_once(line->second.keys, profile.labels.title(frame.key));
    // Those of an asset contract are a part of the call to it.
    if (!tree.frame_of(tree[id].parent).is_guest_code()) continue;
    std::vector<HostCalls>& made = line->second.host_calls;
    auto same = std::ranges::find(made, frame.name, &HostCalls::function);
    if (same == made.end()) same = made.insert(made.end(), {frame.name});
    same->calls += tree[id].calls;
    same->cost += totals[index_of(id)];
  }
  return lines;
}

void keep_costliest(LineFigures& line) {
  std::set<const LineInCall*> kept;
  for (const Metric& metric : cost_metrics) {
    const auto ranked = line.ranked(metric);
    kept.insert(ranked.begin(), ranked.begin() + calls_kept_for_a_line);
  }
  line.costliest = mapped(kept, [](const LineInCall* each) { return *each; });
}

// A call that fails has done only part of its work.
auto rank_of(const FunctionFigures& function) {
  return std::tuple(!function.call.empty(), !function.is_nested, !function.failed,
                    function.cost.cpu / function.calls);
}

bool is_nested(const CallTree& tree, NodeId id) {
  return std::ranges::count_if(tree.stack(id), [&](NodeId above) {
           return tree.frame_of(above).kind == FrameKind::contract;
         }) > 1;
}

}  // namespace

Path SourceCostsBuilder::file_of(const SymbolTable& table, const std::string& name) {
  if (table.workspace.empty()) return {};
  const auto [known, is_new] = canonical_.try_emplace(Path(table.workspace) / name);
  if (const auto text = is_new ? author_source(table, name) : std::nullopt) {
    known->second = std::filesystem::canonical(known->first);
    costs_.files[known->second].text = *text;
  }
  return known->second;
}

void SourceCostsBuilder::add_code(const std::string& wasm, const SymbolTable& table) {
  if (!known_code_.insert(wasm).second) return;
  for (const std::string& name : table.files) {
    const Path path = file_of(table, name);
    if (path.empty()) continue;
    FileCosts& file = costs_.files[path];
    for (const auto& [line, function] : contract_functions(file.text)) {
      file.functions.try_emplace(line);
      functions_.try_emplace({wasm, function}, path, line);
    }
  }
}

std::optional<SourceCostsBuilder::Place> SourceCostsBuilder::place_of(const ShownCall& call,
                                                                      SourceLine at) {
  const SourceFile& source = call.profile.tree[at.file];
  const auto table = call.symbols.find(source.wasm);
  const Path path =
      at.line == 0 || table == call.symbols.end() ? "" : file_of(table->second, source.path);
  if (path.empty()) return std::nullopt;
  if (!current_.contains(source.wasm)) costs_.files[path].is_of_other_build = true;
  return Place(path, at.line);
}

std::optional<SourceCostsBuilder::Place> SourceCostsBuilder::function_place(
    const Frame& contract_call) const {
  const auto found = functions_.find({contract_call.wasm, contract_call.name});
  if (contract_call.kind != FrameKind::contract || contract_call.stands_in ||
      found == functions_.end())
    return std::nullopt;
  return found->second;
}

bool SourceCostsBuilder::add(const ShownCall& call) {
  for (const auto& [wasm, table] : call.symbols) add_code(wasm, table);
  add_lines(call);
  const bool is_shown = add_functions(call);
  if (!call.profile.is_sum) {
    add_failure(call);
    add_advice(call);
  }
  if (!is_shown) return false;
  const CallTree& tree = call.profile.tree;
  for (std::uint32_t file = 0; file < tree.files().size(); ++file) {
    if (const auto place = place_of(call, {FileId{file}, 1}))
      costs_.pages[call.name].sources[call.profile.labels.place(tree.files()[file])] = place->first;
  }
  return true;
}

void SourceCostsBuilder::add_lines(const ShownCall& call) {
  // A crate that two contracts share has its lines in both of their Wasms.
  std::map<Place, std::vector<LineInCall>> by_place;
  for (auto& [at, cost] : lines_in(call)) {
    if (const auto place = place_of(call, at)) by_place[*place].push_back(std::move(cost));
  }
  for (auto& [place, costs] : by_place) {
    LineFigures& line = costs_.files[place.first].lines[place.second];
    line.calls += calls_in(call.profile);
    for (LineInCall& cost : costs) {
      (line.sum += cost.guest) += cost.host;
      line.costliest.push_back(std::move(cost));
    }
    if (line.costliest.size() > calls_kept_for_a_line * cost_metrics.size()) keep_costliest(line);
  }
}

bool SourceCostsBuilder::add_functions(const ShownCall& call) {
  const Profile& profile = call.profile;
  const CallTree& tree = profile.tree;
  const std::vector<Cost> totals = costs_with_callees(tree);
  bool is_shown = false;
  for (const auto& [place, group] :
       group_by(tree, [&](NodeId id) { return function_place(tree.frame_of(id)); })) {
    FunctionFigures function{.call = call.name,
                             .calls = calls_in(profile),
                             .is_nested = is_nested(tree, group.outermost.front()),
                             .failed = profile.run.status != Status::success};
    function.cost = function.is_nested ? sum_over(group.outermost, totals) : whole_cost(profile);
    if (!function.is_nested) entries_[call.name] = place;
    if (const Limit* limit = profile.bill.tightest_limit(); limit != nullptr && !function.is_nested)
      std::tie(function.tightest, function.used, function.allowed) =
          std::tuple(limit->resource, limit->used, limit->allowed.value());
    FileCosts& file = costs_.files[place.first];
    if (!current_.contains(tree.frame_of(group.nodes[0]).wasm)) file.is_of_other_build = true;
    if (rank_of(function) <= rank_of(file.functions[place.second])) continue;
    file.functions[place.second] = function;
    is_shown = true;
  }
  return is_shown;
}

SourceCosts SourceCostsBuilder::finish() && {
  for (auto& [key, weighed] : findings_)
    costs_.files[key.first.first].findings.push_back(std::move(weighed.second));
  std::map<std::string, CallPage> shown;
  for (const auto& [path, file] : costs_.files) {
    for (const auto& [line, function] : file.functions) {
      if (!function.call.empty()) shown[function.call] = costs_.pages[function.call];
    }
  }
  costs_.pages = std::move(shown);
  return std::move(costs_);
}

}  // namespace soroprof
