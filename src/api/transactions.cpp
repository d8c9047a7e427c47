#include "api/transactions.h"

#include "base/json.h"
#include "engine/profiler/naming.h"
#include "formats/trace/trace.h"
#include "ledger/past/past_transaction.h"
#include "ledger/rpc/lookup.h"
#include "ledger/rpc/present.h"
#include "ledger/rpc/present_entries.h"
#include "ledger/sandbox/local_ledger.h"
#include "ledger/simulation/simulation.h"
#include "project/cargo/stale_wasm.h"
#include "workload/what_if/code_swap.h"

namespace soroprof {
namespace {

// A lake has no index, so only the user or a server can say which ledger to look in.
std::uint32_t ledger_holding(ByteView hash, const PastCallRequest& request) {
  if (request.ledger) return *request.ledger;
  const NetworkRequest& network = request.sources.network;
  if (const auto found =
          network.flags.urls ? network.connect()->transaction(hash).ledger : std::nullopt)
    return *found;
  throw Error("a lake cannot find a transaction by its hash alone",
              "Give its ledger with --ledger N. A block explorer shows that.");
}

// A trace comes as it was saved, and is not run.
PastTransaction find_past(const Profiler& profiler, const PastCallRequest& request,
                          const SavedOrPastCall& call) {
  const Sources& sources = request.sources;
  if (call.hash.empty()) {
    const Json file = read_saved_json(call.trace);
    if (!is_saved_transaction(file)) return {trace_in(file, call.trace)};
    const auto server = sources.network.has_server() && !sources.has_ledgers()
                            ? sources.network.connect()
                            : nullptr;
    SavedTransaction saved = read_saved_transaction(
        file, call.trace, server ? std::vector{server->passphrase()} : sources.passphrases());
    if (sources.has_ledgers())
      return find_past(profiler, request, {.hash = saved.ledger.transactions[0].hash});
    return past_as_saved(profiler, std::move(saved), sources.files(), sources.ledger.protocol,
                         server);
  }
  if (sources.lake) {
    const std::uint32_t home = ledger_holding(call.hash, request);
    return past_in_lake(profiler, sources.open_lake(), call.hash,
                        {std::min(home, request.state_at.value_or(home)), home});
  }
  if (sources.ledger_files.empty()) {
    const FoundTransaction found = find_transaction(
        sources.network.networks(), sources.network.fetching(), call.hash, request.ledger);
    tell(fmt::format("Found in ledger {} of {}", found.ledger->header.sequence,
                     found.network->label()),
         MessageKind::detail);
    return past_on_network(profiler, found, sources.files());
  }
  const FoundCall found = find_call(sources.files(), call.hash);
  tell("Found in " + found.file.string(), MessageKind::detail);
  if (found.other_chains > 0) {
    warn(fmt::format("{} a transaction with this hash too. This is the one in {}.",
                     counted(found.other_chains, "other chain holds", "other chains hold"),
                     found.file.string()));
  }
  return past_in_files(profiler, sources.files(), found.call);
}

std::vector<Replacement> load_builds(const PastCallRequest& request, SymbolFinder& symbols) {
  return mapped(request.builds, [&](const NewBuild& build) {
    return Replacement{build.contract, symbols.load_contract(build.file), build.file};
  });
}

WhatIf changes_to(const PastTransaction& past, const PastCallRequest& request,
                  std::vector<Replacement> builds) {
  const Sources& sources = request.sources;
  for (Replacement& build : builds) {
    if (build.contract.empty() || !past.call.input) continue;
    const Bytes& network_id = past.call.input->invocation.ledger.network_id;
    build.contract =
        sources.network.config().contract(build.contract, network_id).value_or(build.contract);
  }
  // With files, the settings only fill in what those do not show.
  return {std::move(builds), request.state_at, sources.ledger.protocol,
          past.has_used_settings || sources.has_ledgers() ? std::nullopt : sources.ledger.settings,
          sources.ledger.state};
}

void finish_unknowns(Unknowns& unknowns, const PastCallRequest& request) {
  for (const NewBuild& build : request.builds) unknowns.add(unknowns_of_file(build.file));
  unknowns.accept(request.accepted);
}

// A debug build that fits none of the code seen so far is refused, and it may be of the other side.
std::vector<Replacement> known_builds(const PastCallRequest& request, SymbolFinder& symbols) {
  std::vector<Replacement> builds = load_builds(request, symbols);
  for (const Replacement& build : builds) symbols_of(build.wasm, default_protocol, symbols);
  return builds;
}

std::vector<Replacement> builds_for(const std::string& contract, const PastCallRequest& request,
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

// For the same reason, with debug builds both runs are found before either is given its symbols.
std::vector<PastTransaction> find_runs(const Profiler& profiler, const PastCallRequest& request,
                                       SymbolFinder& symbols) {
  const bool names_later = !request.sources.debug_builds.empty();
  std::vector<PastTransaction> runs;
  for (const SavedOrPastCall& call : request.calls) {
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

ProfiledCall debug_call(const PastCallRequest& request, const Task& task) {
  const TaskScope scope(task);
  SymbolFinder symbols = request.sources.symbols();
  std::vector<Replacement> builds = load_builds(request, symbols);
  const Profiler profiler(request.sources.replay, &symbols);
  // With new builds, the debug builds and their warnings are about those, and not about the old
  // code.
  SymbolFinder old_symbols;
  PastTransaction past = find_past(builds.empty() ? profiler : Profiler({}, &old_symbols), request,
                                   request.calls.at(0));
  if (!past.view) request.on_traces_alone();
  if (auto changed = what_if(profiler, past, changes_to(past, request, std::move(builds))))
    return std::move(*changed);
  return past.view ? std::move(past.call) : profiler.profile_again(std::move(past.call));
}

CallComparison compare_runs(const PastCallRequest& request, const Task& task) {
  const TaskScope scope(task);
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

UpgradeReplay replay_upgrade(const PastCallRequest& request, const std::string& contract,
                             const Task& task) {
  const TaskScope scope(task);
  const Sources& sources = request.sources;
  SymbolFinder symbols = sources.symbols();
  const Profiler profiler(sources.quick_replay(), &symbols);
  UpgradeReplayer replayer(profiler, contract, builds_for(contract, request, symbols));
  if (sources.has_ledgers()) {
    sources.for_each_ledger_set([&](const FileSources& files) { replayer.add_files(files); });
  } else if (sources.ledger_range) {
    replayer.add_range([&] { return sources.network.connect(); }, *sources.ledger_range,
                       sources.files());
  } else {
    throw Error("no ledgers were given",
                "Give files with --ledgers, or a server's or a lake's ledgers as --ledger-range "
                "FIRST..LAST.");
  }
  UpgradeReplay replay = replayer.result();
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

ProfiledCall simulate_transaction(const Sources& sources, ByteView envelope, const Task& task) {
  const TaskScope scope(task);
  SymbolFinder symbols = sources.symbols();
  ProfiledCall call;
  on_one_ledger([&] {
    const LedgerView view =
        sources.ledger.state ? snapshot_view(sources.ledger, SnapshotUse::transaction)
                             : overridden(present_view(sources.network.connect()), sources.ledger);
    call = simulate(Profiler(sources.replay, &symbols), envelope, view);
  });
  return call;
}

}  // namespace soroprof
