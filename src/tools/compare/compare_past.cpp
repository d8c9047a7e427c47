#include "tools/compare/compare_past.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/profiler/naming.h"
#include "project/cargo/stale_wasm.h"
#include "stellar/address.h"
#include "stellar/xdr.h"
#include "tools/compare/upgrade_replayer.h"

namespace soroprof {
namespace {

void finish_unknowns(Unknowns& unknowns, const CompareRequest& request) {
  for (const NewBuild& build : request.builds) unknowns.add(unknowns_of_file(build.file));
  unknowns.accept(request.accepted);
}

// A debug build is refused if it fits none of the code seen so far. It may be that of a new build,
// so the finder is shown those first.
std::vector<Replacement> known_builds(const CompareRequest& request, SymbolFinder& symbols) {
  std::vector<Replacement> builds = load_builds(request, symbols);
  for (const Replacement& build : builds) symbols_of(build.wasm, default_protocol, symbols);
  return builds;
}

std::vector<Replacement> builds_for(const std::string& contract, const CompareRequest& request,
                                    SymbolFinder& symbols) {
  std::vector<Replacement> builds = known_builds(request, symbols);
  for (Replacement& build : builds) {
    if (build.contract.empty()) build.contract = contract;
    require_contract_address(build.contract);
  }
  if (builds.empty()) throw Error("no new build was given", "Name it with --wasm.");
  if (std::ranges::count(builds, contract, &Replacement::contract) == 0)
    throw Error("no build is for " + contract, "Give one as --wasm FILE, with no address.");
  return builds;
}

// A debug build may fit either run, so both are found before either is given its symbols.
std::vector<PastTransaction> find_runs(const Profiler& profiler, const CompareRequest& request,
                                       SymbolFinder& symbols) {
  const bool names_later = !request.sources.debug_builds.empty();
  std::vector<PastTransaction> runs;
  for (const GivenCall& call : request.calls) {
    const ProfiledCall& run =
        runs.emplace_back(find_past(names_later ? Profiler() : profiler, request, call)).call;
    require_tree(run.profile.run);
    if (!names_later || !run.input) continue;
    for (const LedgerEntry& entry : run.input->invocation.footprint) {
      if (xdr::is_code(entry.key) && entry.exists())
        symbols_of(xdr::wasm_of(entry.entry), run.profile.run.protocol, symbols);
    }
  }
  for (PastTransaction& run : runs) {
    if (names_later) run.call = profiler.profile_again(std::move(run.call));
  }
  return runs;
}

}  // namespace

CallComparison compare_runs(const CompareRequest& request) {
  if (request.calls.size() == 2 &&
      (request.sources.ledger.protocol || !request.builds.empty() || request.state_at))
    throw Error("--wasm, --state-at and --protocol-version make the second run from the first",
                "Give either two runs, or one and what to change in it.");
  SymbolFinder symbols = request.sources.symbols();
  const Profiler profiler(request.sources.quick_replay(), &symbols);
  std::vector<Replacement> builds = known_builds(request, symbols);
  const std::vector<PastTransaction> runs = find_runs(profiler, request, symbols);
  if (std::ranges::none_of(runs, [](const PastTransaction& run) { return run.view != nullptr; }))
    request.on_traces_alone();
  const auto compare = [&](const ProfiledCall& one, const ProfiledCall& other) {
    CallComparison compared = compare_calls(one, other, request.library_frames);
    finish_unknowns(compared.behaviour.unknowns, request);
    return compared;
  };
  const PastTransaction& before = runs.at(0);
  if (runs.size() == 2) return compare(before.call, runs[1].call);

  const auto after = what_if(profiler, before, changes_to(before, request, std::move(builds)));
  if (!after)
    throw Error("there is nothing to compare it with",
                "Give a second trace or hash, or a new build with --wasm.");
  require_tree(after->profile.run);
  const auto redeclared =
      request.builds.empty() ? std::nullopt : on_equal_terms(profiler, before, *after);
  return compare(redeclared ? *redeclared : before.call, *after);
}

UpgradeReplay replay_upgrade(const CompareRequest& request, const std::string& contract) {
  SymbolFinder symbols = request.sources.symbols();
  const Profiler profiler(request.sources.quick_replay(), &symbols);
  std::vector<Replacement> builds = builds_for(contract, request, symbols);
  UpgradeReplay replay =
      replay_calls_to(contract, std::move(builds), *open_history(request.sources), profiler);
  finish_unknowns(replay.unknowns, request);
  if (replay.replayed > 0) return replay;
  if (replay.left_out.empty())
    throw Error("these ledgers hold no call to " + contract,
                "Check the address, or give other ledgers.");
  throw Error(fmt::format("no call to {} can be replayed. Of the first, {}", contract,
                          replay.left_out[0].remark),
              "Check the new build. Missing entries can be given with --state or with earlier "
              "ledgers, and the deployed code with --wasm-dir.");
}

}  // namespace soroprof
