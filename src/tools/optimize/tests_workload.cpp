#include <algorithm>

#include "base/crypto.h"
#include "base/task.h"
#include "stellar/xdr.h"
#include "tools/cost_table/cost_table.h"
#include "tools/optimize/workload.h"

namespace soroprof {
namespace {

// A test that imports a build has it in its ledger, and may have stored its hash anywhere.
void replace_imported(Invocation& call, const Bytes& old_hash, const Bytes& wasm) {
  const Bytes new_hash = sha256(wasm);
  const auto code = std::ranges::find(call.footprint, xdr::code_key(old_hash), &LedgerEntry::key);
  if (new_hash == old_hash || code == call.footprint.end() || !code->exists()) return;
  code->entry = make_code_entry(call.ledger.protocol, wasm);
  if (call.find(xdr::code_key(new_hash)) != nullptr) call.footprint.erase(code);
  const auto rename = [&](Bytes& bytes) { bytes = replaced(bytes, old_hash, new_hash); };
  rename(call.function);
  std::ranges::for_each(call.auth, rename);
  for (LedgerEntry& entry : call.footprint) {
    rename(entry.key);
    if (!xdr::is_code(entry.key)) rename(entry.entry);
  }
}

Unknowns replay_tests(TestRun& run, const TestReplayOptions& options, const ReplayOptions& replay,
                      const Builds& builds, const VisitCall& visit) {
  for (BuiltContract& built : run.contracts) {
    if (const auto build = builds.find(sha256(built.wasm)); build != builds.end())
      built.wasm = build->second;
  }
  const CallReplayer replayer(run, options);
  std::vector<std::pair<NamedCall, std::uint64_t>> distinct;
  Interner<Bytes> fingerprints;
  for (const NamedCall& call : named_calls(run, replayer)) {
    if (call.callee.kind == ContractKind::mock || call.callee.kind == ContractKind::absent ||
        call.callee.kind == ContractKind::not_built)
      continue;
    const std::size_t index = fingerprints(call.call->fingerprint);
    if (index == distinct.size()) distinct.emplace_back(call, 0);
    ++distinct[index].second;
  }
  Unknowns left_out;
  OrderedWork work(core_count());
  for (const auto& item : distinct) {
    stop_if_cancelled();
    work.add([&]() -> OrderedWork::Sequel {
      const NamedCall& call = item.first;
      CallInput input;
      if (const auto refusal =
              refusal_of([&] { input = replayer.replay(*call.call, call.name).input; })) {
        // An asset reaches a contract only to check its auth.
        if (call.callee.kind == ContractKind::asset && call.call->natives.empty()) return [] {};
        return [&left_out, own = unknowns_of_refusal(call, refusal->what())] { left_out.add(own); };
      }
      for (const auto& [hash, wasm] : builds) replace_imported(input.invocation, hash, wasm);
      return visit({printable(call.name), item.second, Profiler(replay).profile(std::move(input))});
    });
  }
  work.finish();
  return left_out;
}

}  // namespace

Workload tests_workload(const CrateOptions& crate, const std::string& filter,
                        const TestReplayOptions& options, const ReplayOptions& replay) {
  const CargoWorkspace workspace = read_workspace(crate.path);
  const auto run = std::make_shared<TestRun>(run_sdk_tests(workspace, crate, filter));
  if (!run->passed)
    throw Error("the tests did not pass", "They must pass before builds are compared on them.");
  Workload workload{.title = "the tests",
                    .view = CallReplayer(*run, options).view(),
                    .unknowns = run->unknowns,
                    .accepted = run->accepted};
  for (const BuiltContract& built : run->contracts) {
    if (std::ranges::count(workspace.packages, built.package, &CargoPackage::name) > 0)
      workload.contracts.push_back(
          {built.package, options_for_tested(crate, built.package), built.wasm});
  }
  workload.run = [=, own = run->contracts](const Builds& builds, const VisitCall& visit) {
    run->contracts = own;
    return replay_tests(*run, options, replay, builds, visit);
  };
  return workload;
}

}  // namespace soroprof
