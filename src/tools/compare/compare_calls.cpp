#include "tools/compare/compare_calls.h"

#include "analysis/aggregate.h"
#include "base/json.h"
#include "base/text.h"
#include "engine/host/call_summary.h"
#include "formats/text/phrases.h"
#include "stellar/describe.h"
#include "stellar/xdr.h"
#include "workload/what_if/guesses.h"
#include "workload/what_if/what_if.h"

namespace soroprof {
namespace {

struct Overlay {
  void add(const Profile& profile, std::optional<CostRow> RowChange::*row_side,
           std::optional<Cost> PathChange::*side) {
    std::map<decltype(CostRow().identity()), std::size_t> functions;
    for (std::size_t i = 0; i < costs.functions.size(); ++i) {
      if (const auto& row = costs.functions[i].*row_side) functions.emplace(row->identity(), i);
    }
    const CallTree& tree = profile.tree;
    const CostRows rows = frame_rows(profile);
    std::vector<std::size_t> path_of(tree.nodes().size());
    for (const NodeId id : tree.ids()) {
      CostRow row = rows[index_of(tree[id].frame)];
      if (costs.merged_namesakes.contains(row.contract.name)) row.contract.qualifier.clear();
      const bool is_merged =
          tree.frame_of(id).is_guest_code() && costs.merged_contracts.contains(row.contract);
      if (is_merged) row = {.contract = row.contract, .name = whole_guest_name};
      const std::size_t function = functions.at(row.identity());
      const std::size_t parent = path_of[index_of(tree[id].parent)];
      if (paths.empty()) paths.push_back({0, function});
      const bool stays = id == NodeId::root || (is_merged && paths[parent].function == function);
      const std::size_t path = path_of[index_of(id)] = stays ? parent : enter(parent, function);
      std::optional<Cost>& cost = paths[path].*side;
      cost = cost.value_or(Cost()) += own_cost(tree, id);
    }
  }

  std::size_t enter(std::size_t parent, std::size_t function) {
    const auto [place, added] = known.try_emplace({parent, function}, paths.size());
    if (added) paths.push_back({parent, function});
    return place->second;
  }

  const Comparison& costs;
  std::vector<PathChange> paths;
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> known;
};

// Lays the two named trees over each other, by the functions that `costs` has matched.
std::vector<PathChange> changed_paths(const Profile& before, const Profile& after,
                                      const Comparison& costs) {
  Overlay overlay{costs};
  overlay.add(before, &RowChange::before, &PathChange::before);
  overlay.add(after, &RowChange::after, &PathChange::after);
  return std::move(overlay.paths);
}

bool has_other_code(const ProfiledCall& call, const ProfiledCall& other) {
  return std::ranges::any_of(
      call.input.value().invocation.footprint, [&](const LedgerEntry& entry) {
        return xdr::is_code(entry.key) && other.input.value().invocation.find(entry.key) == nullptr;
      });
}

bool has_padding(const Profile& profile) {
  return profile.bill.fee && profile.bill.fee->total() != summarize_costs(profile).total().fee;
}

// In brackets. Empty for an upload, a deployment, or a trace that lacks its call.
std::string arguments_of(const ProfiledCall& call) {
  if (!call.input) return "";
  const Bytes& function = call.input->invocation.function;
  if (summarize_call(function).kind != HostFunctionKind::invoke_contract) return "";
  return "(" + clipped(describe_values(xdr::decode<xdr::Function>(function).arguments), 200) + ")";
}

RunName run_name(const ProfiledCall& call, const Profile& profile) {
  const RunInfo& run = profile.run;
  RunName name{run.call + arguments_of(call), {}};
  if (!run.transaction.empty()) name.details.push_back("transaction " + run.transaction);
  if (run.simulation && !run.simulation->change.empty())
    name.details.push_back(run.simulation->change);
  std::vector<std::string> builds;
  for (const Frame& frame : profile.tree.frames()) {
    if (frame.kind == FrameKind::contract && !frame.wasm.empty())
      add_once(builds, frame.wasm.substr(0, 8));
  }
  if (!builds.empty()) name.details.push_back("Wasm " + joined(builds, ", "));
  if (const std::string where = where_it_ran(run); !where.empty()) name.details.push_back(where);
  return name;
}

void add_warnings(CallComparison& made, const ProfiledCall& before, const ProfiledCall& after) {
  std::vector<std::string>& warnings = made.costs.warnings;
  if (!before.input || !after.input) return;
  const bool invokes =
      summarize_call(after.input->invocation.function).kind == HostFunctionKind::invoke_contract;
  if (invokes && made.before.call == made.after.call &&
      before.input->invocation.function != after.input->invocation.function)
    warnings.emplace_back(
        "The calls differ in their arguments or their contract, and a change may come from that.");
}

}  // namespace

std::optional<ProfiledCall> on_equal_terms(const Profiler& profiler, const PastTransaction& past,
                                           const ProfiledCall& after) {
  if (past.call.profile.run.status == Status::success || !past.call.input.value().chain ||
      after.profile.run.simulation.value().profiled_as_declared)
    return std::nullopt;
  const std::vector<LedgerEntry>& footprint = past.call.input->invocation.footprint;
  for (const LedgerEntry& instance : footprint) {
    if (!xdr::is_instance(instance.key) || instance.entry.empty()) continue;
    const Bytes hash = executable_of(past.call.input->invocation, instance.key).wasm_hash;
    if (hash.empty()) continue;
    // The key that it lacked may be that of the code itself.
    Bytes code(past.call.input->invocation.entry_at(xdr::code_key(hash)));
    if (code.empty() && past.view) code = past.view(std::nullopt).find(xdr::code_key(hash)).entry;
    if (code.empty()) continue;
    auto own = what_if(profiler, past, {{{to_hex(hash), xdr::wasm_of(code), "its own code"}}});
    // It now goes further than it did on the chain, perhaps to a guess that the new code ignores.
    if (own && has_other_code(after, *own)) weigh_guesses(own->input.value());
    return own;
  }
  return std::nullopt;
}

CallComparison compare_sums(const Profile& before, const Profile& after) {
  CallComparison made{summarize_costs(before), summarize_costs(after)};
  made.costs = compare_costs(made.before, made.after);
  made.paths = changed_paths(before, after, made.costs);
  return made;
}

CallComparison compare_calls(const ProfiledCall& before, const ProfiledCall& after,
                             LibraryFrames library_frames) {
  Profile old_profile = profile_of(before, library_frames);
  const Profile new_profile = profile_of(after, library_frames);
  // One address can have two names: only one build may have symbols, or a file gave the name.
  for (auto& [address, label] : old_profile.labels.contracts) {
    if (new_profile.labels.contracts.contains(address))
      label = new_profile.labels.contracts.at(address);
  }
  CallComparison made{summarize_run(before, old_profile), summarize_run(after, new_profile)};
  made.costs = compare_costs(made.before, made.after);
  made.behaviour = compare_behaviour(before, after);
  made.paths = changed_paths(old_profile, new_profile, made.costs);
  add_warnings(made, before, after);
  made.name = after.profile.run.name;
  made.before_name = run_name(before, old_profile);
  made.after_name = run_name(after, new_profile);
  if (has_padding(old_profile) || has_padding(new_profile))
    made.notes.emplace_back("The fees leave out what was declared and not used.");
  for (const std::string& sentence : simulation_sentences(before.profile.run))
    made.notes.push_back("Before: " + sentence);
  append(made.notes, simulation_sentences(after.profile.run));
  return made;
}

}  // namespace soroprof
