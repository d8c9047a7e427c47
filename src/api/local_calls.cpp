#include "api/local_calls.h"

#include "ledger/rpc/present_entries.h"
#include "project/cargo/stale_wasm.h"
#include "workload/scenario/call_arguments.h"
#include "workload/scenario/runner.h"
#include "workload/scenario/scenario_state.h"
#include "workload/what_if/guesses.h"

namespace soroprof {
namespace {

// The address comes from the name. With one name for all, two builds differ only in their code.
constexpr const char* only_contract = "contract";

// One call is a scenario of one contract, and is named after its function.
Scenario scenario_of_call(const ScenarioRequest& request) {
  if (!request.contract && request.id.empty())
    throw Error(
        "no contract was given",
        "Give a Wasm file or a crate's folder, --id with --network or --state, or --scenario.");
  if (!request.id.empty() && !request.constructor.empty())
    throw Error("the contract at --id is already deployed, so no constructor runs",
                "Leave out --constructor, or --id.");
  ScenarioContract contract{.name = only_contract,
                            .id = request.id,
                            .constructor = request.constructor,
                            .signer = request.signer};
  if (request.contract && is_crate(*request.contract)) {
    contract.crate = CrateOptions{*request.contract, request.build.package, request.build.features};
  } else {
    contract.wasm = request.contract;
  }
  const std::vector<std::string> words = request.call.value_or(std::vector<std::string>());
  const std::string function = words.empty() ? "" : words[0];
  return {.contracts = {std::move(contract)},
          .calls = {{.name = function,
                     .contract = only_contract,
                     .function = function,
                     .words = std::vector(words.begin() + (words.empty() ? 0 : 1), words.end()),
                     .source = request.source_account.value_or(default_source)}}};
}

// Empty unless the call asks for it.
std::string help_for(const Scenario& scenario, const LedgerView& view) {
  if (scenario.calls.empty() || !scenario.calls[0].words) return "";
  const auto is_help = [](const std::string& word) { return word == "--help" || word == "-h"; };
  const ScenarioCall& call = scenario.calls[0];
  const bool of_function = std::ranges::any_of(*call.words, is_help);
  if (!call.function.empty() && !is_help(call.function) && !of_function) return "";
  ScenarioState state(scenario, view);
  std::string help = contract_help(state.spec_of(call.contract), of_function ? call.function : "");
  if (call.function.empty())
    throw Error("no function was given", "Name one after `--`.\n" + std::string(trimmed(help)));
  return help;
}

std::vector<std::string> names_in(const Scenario& scenario) {
  std::vector<std::string> names;
  for (const ScenarioCall& call : scenario.calls) {
    if (!call.name.empty()) names.push_back(call.name);
  }
  return names;
}

// Leaves the call to measure as the scenario's last, and returns its name.
std::string end_at_call(Scenario& scenario, const std::optional<std::string>& wanted) {
  const std::vector<std::string> names = names_in(scenario);
  if (names.empty())
    throw Error("there is no call to measure",
                "Name a function after `--`, or give a call of the scenario a name.");
  if (!wanted && names.size() > 1)
    throw Error("the scenario has several named calls",
                "Pick one with --call: " + listed(names, 30) + ".");
  std::string name = names_to_profile(scenario, {wanted.value_or(names[0])})[0];
  scenario.calls.erase(std::ranges::find(scenario.calls, name, &ScenarioCall::name) + 1,
                       scenario.calls.end());
  return name;
}

bool has_expectation(const ScenarioCall& call) { return call.expect || call.expect_error; }

// Code from a newer SDK than the ledger's protocol can still replay a trace of its own protocol.
SizeRow size_in(const LedgerView& view, const ScenarioContract& contract) {
  SizeRow size;
  if (!refusal_of([&] { size = measure_total(contract.code, contract.name, view); })) return size;
  return measure_total(contract.code, contract.name,
                       overridden(view, {.protocol = host_pins().back().protocol}));
}

RunResult run_once(Scenario& scenario, const RunRequest& request, SymbolFinder& symbols,
                   const TakeCall& take) {
  const LedgerView start = starting_ledger(scenario, request.sources, request.is_live());
  std::set<Bytes> fetched;
  LedgerView view = start;
  view.find = [&](const Bytes& key) { return start.find(*fetched.insert(key).first); };
  load_code(scenario, symbols);
  if (std::string help = help_for(scenario, view); !help.empty()) return {std::move(help)};

  const std::vector<std::string> names = names_to_profile(scenario, request.names);
  request.begin(names.size());
  RunResult result;
  result.failed_expectations = run_scenario(
      scenario, view, request.sources.replay, symbols,
      {[&](const ScenarioCall& call) { return std::ranges::count(names, call.name) > 0; },
       [&](const ScenarioCall& call, const ProfiledCall& profiled) {
         if (has_expectation(call)) result.unknowns.add(unknowns_of(profiled));
         take(profiled);
       }});
  start.require_one_ledger();
  result.unknowns.accept(scenario.accepted);
  result.unknowns.accept(request.accepted);
  if (request.save_state) {
    save_state(*request.save_state, start, fetched);
    tell("Saved the state: " + request.save_state->string());
  }
  return result;
}

}  // namespace

bool builds_code(const Scenario& scenario) {
  return scenario.contracts.empty() ||
         std::ranges::any_of(scenario.contracts,
                             [](const ScenarioContract& each) { return each.crate.has_value(); });
}

Scenario scenario_of(const ScenarioRequest& request) {
  if (request.file && (request.call || request.contract || !request.id.empty() ||
                       !request.constructor.empty() || request.source_account || request.signer))
    throw Error("a scenario names its own contracts and calls",
                "Give either a scenario, or a contract and a call after `--`.");
  Scenario scenario = request.file ? read_scenario(*request.file) : scenario_of_call(request);
  for (ScenarioContract& contract : scenario.contracts) {
    if (contract.crate) contract.crate = request.build.applied_to(*contract.crate);
  }
  scenario.workspace_build = request.build.applied_to({});
  const LedgerOptions& ledger = request.sources.ledger;
  if (ledger.timestamp) scenario.timestamp = ledger.timestamp;
  if (ledger.assumed_ttl) scenario.assumed_ttl = ledger.assumed_ttl;
  return scenario;
}

std::vector<std::string> names_to_profile(const Scenario& scenario,
                                          const std::vector<std::string>& wanted) {
  const std::vector<std::string> names = names_in(scenario);
  if (names.empty())
    throw Error("no call in the scenario has a name, so there is nothing to profile",
                "Add name = \"…\" to each call to profile.");
  for (const std::string& name : wanted) {
    if (std::ranges::count(names, name) == 0)
      throw Error(fmt::format("no call is named '{}'", name),
                  "There are " + listed(names, 30) + ".");
  }
  return wanted.empty() ? names : wanted;
}

RunResult run_calls(const RunRequest& request, const Task& task) {
  const TaskScope scope(task);
  SymbolFinder symbols = request.sources.symbols();
  Scenario scenario = scenario_of(request);
  // A mistake is found before anything is compiled. A command line may yet ask for help.
  if (request.file) names_to_profile(scenario, request.names);
  const bool asks_server =
      request.is_live() && !options_for(scenario, request.sources.ledger).state;
  if (request.save_state && !asks_server)
    throw Error("--save-state saves what is fetched from a network, and this run uses none",
                "Give --network or --rpc-url, and no --state.");
  if (!asks_server) return run_once(scenario, request, symbols, request.take);
  // A run that has to start again must have reported nothing yet.
  RunResult result;
  std::vector<ProfiledCall> calls;
  on_one_ledger([&] {
    calls.clear();
    result = run_once(scenario, request, symbols,
                      [&](const ProfiledCall& call) { calls.push_back(call); });
  });
  std::ranges::for_each(calls, request.take);
  return result;
}

void run_demo(const Sources& sources, const TakeCall& take, const Task& task) {
  const TaskScope scope(task);
  SymbolFinder symbols = sources.symbols();
  const Scenario scenario = demo_scenario(symbols);
  run_scenario(scenario, view_for(scenario, sources.ledger), sources.replay, symbols,
               {.profiled = [&](const ScenarioCall&, const ProfiledCall& call) { take(call); }});
}

Sweep sweep_call(const SweepRequest& request, const Task& task) {
  const TaskScope scope(task);
  SymbolFinder symbols = request.sources.symbols();
  Scenario scenario = scenario_of(request);
  const std::string name = end_at_call(scenario, request.name);
  const LedgerView view = view_for(scenario, request.sources.ledger);
  load_code(scenario, symbols);
  Sweep swept = sweep(Variation(std::move(scenario), view, request.varied), request.range, view,
                      request.sources.replay, symbols);
  swept.name = name;
  return swept;
}

BenchReport bench_scenario(const BenchRequest& request, const Task& task) {
  const TaskScope scope(task);
  Suite suite{Path(request.file.value()).replace_extension(), request.filter};
  Scenario scenario = scenario_of(request);
  GateOptions gate = request.gate;
  append(gate.accepted, scenario.accepted);
  check_gate_options(gate, suite.path);
  SymbolFinder symbols = request.sources.symbols();
  const auto is_wanted = [&](const ScenarioCall& call) {
    return !call.name.empty() && call.name.find(request.filter) != std::string::npos;
  };
  if (std::ranges::none_of(scenario.calls, is_wanted)) return conclude_suite(gate, suite);
  const LedgerView view = snapshot_view(
      options_of_baseline(gate, suite, options_for(scenario, request.sources.ledger)));
  load_code(scenario, symbols);
  suite.failures = run_scenario(
      scenario, view, request.sources.quick_replay(), symbols,
      {is_wanted, [&](const ScenarioCall& call, const ProfiledCall& profiled) {
         suite.calls.push_back(measure_call(call.name, profiled, profile_of(profiled)));
         suite.calls.back().limit = call.limit;
         suite.calls.back().fails_unasked =
             profiled.profile.run.status != Status::success && !call.expect_error;
         Unknowns unknowns = unknowns_of(profiled);
         unknowns.accept(gate.accepted);
         if (has_expectation(call) && unknowns.are_open()) suite.has_open_expectation = true;
         suite.unknowns.add(unknowns);
       }});
  add_code_to(suite, scenario, view);
  for (const ScenarioContract& contract : scenario.contracts) {
    if (contract.wasm) {
      suite.unknowns.add(unknowns_of_file(*contract.wasm));
    } else if (!contract.code.empty()) {
      const CrateOptions crate =
          contract.crate.value_or(CrateOptions{scenario.folder / ".", contract.name});
      if (const auto failure = stack_failure(contract.code, crate.path, crate.package))
        suite.failures.push_back(*failure);
    }
  }
  return conclude_suite(gate, std::move(suite));
}

void add_code_to(Suite& suite, const Scenario& scenario, const LedgerView& view) {
  for (const ScenarioContract& contract : scenario.contracts) {
    if (contract.code.empty()) continue;
    const auto refusal = refusal_of([&] {
      const SizeRow size = size_in(view, contract);
      suite.code.push_back({printable(contract.name), {size.bytes, size.rent}, contract.limit});
    });
    if (refusal) suite.failures.push_back(fmt::format("{}. {}", refusal->what(), refusal->remedy));
  }
}

}  // namespace soroprof
