#include "workload/scenario/saved_call.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/crypto.h"
#include "base/text.h"
#include "engine/host/call_summary.h"
#include "formats/trace/trace.h"
#include "stellar/typed_value.h"
#include "stellar/xdr.h"
#include "workload/builds.h"
#include "workload/scenario/expectation.h"
#include "workload/what_if/what_if.h"

namespace soroprof {
namespace {

const ScenarioContract* build_for(const ContractNames& names, const std::string& address,
                                  const Bytes& wasm, const Scenario& scenario) {
  const auto is_named = [&](const ScenarioContract& contract, const std::string& known_by) {
    const auto name = names.find(known_by);
    return name != names.end() && same_name(name->second, contract.name);
  };
  std::multimap<std::size_t, const ScenarioContract*, std::greater<>> ranked;
  for (const ScenarioContract& contract : scenario.contracts) {
    if (contract.code.empty() || (!contract.id.empty() && contract.id != address)) continue;
    if (contract.id == address) return &contract;
    const bool named = is_named(contract, address) || is_named(contract, to_hex(sha256(wasm)));
    ranked.emplace(named ? 200 : (wasm.empty() ? 0 : likeness(wasm, contract.code)), &contract);
  }
  if (ranked.empty() || ranked.begin()->first < least_likeness) return nullptr;
  const auto [best, rest] = ranked.equal_range(ranked.begin()->first);
  const auto rival = std::find_if(best, rest, [first = best->second](const auto& item) {
    return item.second->code != first->code;
  });
  if (rival == rest) return best->second;
  throw Error(fmt::format("both {} and {} could replace {}", best->second->name,
                          rival->second->name, address),
              fmt::format("Give the right one id = \"{}\" under [contracts].", address));
}

}  // namespace

ProfiledCall replay_saved_call(const Profiler& profiler, const Scenario& scenario,
                               const ScenarioCall& call) {
  PastTransaction past{read_trace(call.trace.value())};
  WhatIf changes;
  std::vector<std::string> kept;
  const CallInput input = past.call.input.value_or(CallInput());
  const Invocation& saved = input.invocation;
  for (const LedgerEntry& entry : saved.footprint) {
    if (!xdr::is_instance(entry.key) || executable_of(saved, entry.key).wasm_hash.empty()) continue;
    const std::string address = xdr::owner_of(entry.key);
    if (const ScenarioContract* build =
            build_for(input.names, address, wasm_at(saved, address), scenario)) {
      changes.code.push_back({address, build->code, build->name});
    } else {
      kept.push_back(address);
    }
  }
  const bool has_builds = std::ranges::any_of(
      scenario.contracts, [](const ScenarioContract& contract) { return !contract.code.empty(); });
  if (has_builds && changes.code.empty() && past.call.input) {
    throw Error(
        fmt::format("none of the builds here is a contract that {} runs", call.trace->string()),
        "Under [contracts], give the build the id of the one that it replaces: " + listed(kept) +
            ".");
  }
  if (past.call.input) past.call.input->name = past.call.profile.run.name = printable(call.name);
  std::optional<ProfiledCall> changed = what_if(profiler, past, changes);
  ProfiledCall profiled =
      changed ? std::move(*changed) : profiler.profile_again(std::move(past.call));
  return kept.empty() ? profiled
                      : with_note(std::move(profiled), diagnostic(note::kept_code, listed(kept)));
}

Scenario scenario_of_traces(const std::vector<Path>& paths) {
  Scenario scenario;
  for (const Path& given : paths) {
    const auto is_trace = [](std::string_view name) {
      return name.ends_with(".json") || name.ends_with(".json.gz");
    };
    if (!is_present(given))
      throw Error("there is no file or folder " + given.string(),
                  "Give a scenario, or traces that --generate-trace saved.");
    for (const Path& file : is_folder(given) ? files_under(given, is_trace) : std::vector{given}) {
      if (std::ranges::count(scenario.calls, file.string(), &ScenarioCall::name) == 0)
        scenario.calls.push_back({.name = file.string(), .trace = file});
    }
  }
  if (scenario.calls.empty())
    throw Error("there is no trace in " + paths[0].string(),
                "Give a scenario's file or saved traces. For a workspace's tests, give --tests and "
                "--manifest-path.");
  return scenario;
}

std::string failed_expectation_in(const ProfiledCall& profiled, const ScenarioCall& call) {
  if (!call.expect && !call.expect_error) return "";
  const Invocation& invocation = profiled.input.value().invocation;
  const CallSummary summary = summarize_call(invocation.function);
  const ContractSpec spec(summary.contract.empty() ? "" : wasm_at(invocation, summary.contract));
  const RunInfo& run = profiled.profile.run;
  const Ending ending{run_on_host(invocation), run.status == Status::success ? "" : run.result};
  if (call.expect_error) return unexpected_error(*call.expect_error, spec, ending);
  const SpecFunction* function = spec.find(summary.function);
  const Names as_written{[](const std::string& address) { return address; }};
  return unexpected_result(
      typed_value(spec, function != nullptr ? function->result : ContractType{ValueKind::val},
                  *call.expect, as_written, "the result"),
      ending);
}

}  // namespace soroprof
