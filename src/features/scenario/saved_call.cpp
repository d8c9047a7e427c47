#include "features/scenario/saved_call.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/crypto.h"
#include "base/text.h"
#include "engine/host/call_summary.h"
#include "engine/host/describe.h"
#include "engine/host/executable.h"
#include "engine/host/xdr.h"
#include "features/scenario/expectation.h"
#include "features/scenario/typed_value.h"
#include "features/what_if/what_if.h"

namespace soroprof {
namespace {

// Empty for an asset contract, and for code that the trace lacks.
Bytes wasm_at(const Invocation& call, const std::string& contract) {
  const Bytes hash = executable_at(call, contract).wasm_hash;
  const ByteView code = hash.empty() ? ByteView() : call.entry_at(xdr::code_key(hash));
  return code.empty() ? "" : xdr::wasm_of(code);
}

// Of the functions that either has, the percentage that both have.
std::size_t likeness(const Bytes& first, const Bytes& second) {
  std::map<std::string, int> counts;
  for (const Bytes* wasm : {&first, &second}) {
    const wasm::Module module = wasm::decode(*wasm);
    for (const wasm::Export& entry : module.exports) {
      if (entry.function != wasm::no_function && !entry.name.starts_with('_')) ++counts[entry.name];
    }
  }
  const auto shared =
      std::ranges::count_if(counts, [](const auto& item) { return item.second == 2; });
  return counts.empty() ? 0 : 100 * static_cast<std::size_t>(shared) / counts.size();
}

const ScenarioContract* build_for(const Trace& trace, const std::string& address, const Bytes& wasm,
                                  const Scenario& scenario) {
  constexpr std::size_t least_likeness = 75;
  const auto is_named = [&](const ScenarioContract& contract, const std::string& known_by) {
    const auto name = trace.contract_names.find(known_by);
    return name != trace.contract_names.end() && same_name(name->second, contract.name);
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

Trace replay_saved_call(const Profiler& profiler, const Scenario& scenario,
                        const ScenarioCall& call) {
  PastTransaction past{read_trace(call.trace.value())};
  WhatIf changes;
  std::vector<std::string> kept;
  const Invocation saved = past.trace.invocation.value_or(Invocation());
  for (const FootprintEntry& entry : saved.footprint) {
    if (!xdr::is_instance(entry.key) || executable_of(saved, entry.key).wasm_hash.empty()) continue;
    const std::string address = describe_key(entry.key).contract;
    if (const ScenarioContract* build =
            build_for(past.trace, address, wasm_at(saved, address), scenario)) {
      changes.code.push_back({address, build->code, build->name});
    } else {
      kept.push_back(address);
    }
  }
  const bool has_builds = std::ranges::any_of(
      scenario.contracts, [](const ScenarioContract& contract) { return !contract.code.empty(); });
  if (has_builds && changes.code.empty() && past.trace.invocation) {
    throw Error(
        fmt::format("none of the builds here is a contract that {} runs", call.trace->string()),
        "Under [contracts], give the build the id of the one that it replaces: " + listed(kept) +
            ".");
  }
  std::optional<Trace> changed = what_if(profiler, past, changes);
  Trace trace = changed ? std::move(*changed) : profiler.run(std::move(past.trace));
  trace.profile.run.name = printable(call.name);
  if (!kept.empty())
    trace.profile.run.notes.push_back(
        "These run the code that the trace holds, since no build here is theirs: " + listed(kept) +
        ".");
  return trace;
}

std::string failed_expectation_in(const Trace& trace, const ScenarioCall& call) {
  if (!call.expect && !call.expect_error) return "";
  const Invocation& invocation = trace.invocation.value();
  const CallSummary summary = summarize_call(invocation.function);
  const ContractSpec spec(summary.contract.empty() ? "" : wasm_at(invocation, summary.contract));
  Outcome outcome = run_on_host(invocation);
  // stellar-core can fail a call that the host passes.
  if (outcome.succeeded() && trace.profile.run.status != Status::success)
    outcome.error = trace.profile.run.result;
  if (call.expect_error) return unexpected_error(*call.expect_error, spec, outcome);
  const SpecFunction* function = spec.find(summary.function);
  const Names as_written{[](const std::string& address) { return address; }};
  return unexpected_result(typed_value(spec, function != nullptr ? function->result : Json("val"),
                                       *call.expect, as_written, "the result"),
                           outcome);
}

}  // namespace soroprof
