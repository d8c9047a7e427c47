#include "workload/scenario/scenario_workload.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/crypto.h"
#include "base/text.h"
#include "engine/wasm/module.h"
#include "project/cargo/cargo_workspace.h"
#include "workload/scenario/call_arguments.h"
#include "workload/scenario/starting_ledger.h"

namespace soroprof {
namespace {

// Code that does not decode is refused when it is uploaded, with the host's reason.
bool has_constructor(const ScenarioContract& contract) try {
  return wasm::decode(contract.code).contract_functions().contains(constructor_name);
} catch (const Malformed&) {
  return false;
}

}  // namespace

ScenarioWorkload::ScenarioWorkload(Scenario scenario, const Path& file,
                                   const WorkloadOptions& given, bool is_live)
    : Workload(given, given.sources.symbols()),
      scenario_(std::move(scenario)),
      file_(file),
      is_live_(is_live) {
  for (ScenarioContract& contract : scenario_.contracts) {
    if (contract.crate) contract.crate = options.build.applied_to(*contract.crate);
  }
  LedgerOptions& ledger = options.sources.ledger;
  if (ledger.timestamp) scenario_.timestamp = ledger.timestamp;
  if (ledger.assumed_ttl) scenario_.assumed_ttl = ledger.assumed_ttl;
  ledger = options_for(scenario_, ledger);
  append(options.accepted, scenario_.accepted);
  title = file.empty() ? (only_replays() ? "the traces" : "the call") : file.string();
  path = file.empty() ? "traces" : Path(file).replace_extension();
  is_partial = !options.filter.empty();
  builds_code = scenario_.contracts.empty() ||
                std::ranges::any_of(scenario_.contracts, [](const ScenarioContract& each) {
                  return each.crate.has_value();
                });

  for (const ScenarioCall& call : scenario_.calls) {
    const bool is_set_up = call.name.empty();
    calls.push_back(
        {.name = printable(is_set_up ? call.function + " at " + call.origin.table : call.name),
         .index = calls.size(),
         .function = printable(call.function),
         .entry_point = printable(call.contract.substr(call.contract.starts_with('$') ? 1 : 0) +
                                  "::" + call.function),
         .is_set_up = is_set_up,
         .is_chosen = !is_set_up && options.filter.passes(printable(call.name)),
         .has_expectation = call.expect || call.expect_error,
         .rounds = call.repeat,
         .limit = call.limit});
    if (!call.rates.empty()) rates[calls.back().index] = call.rates;
  }
  list_deployments();
  // A command line with no function may yet ask for the contract's help.
  const auto is_named = [](const ScenarioCall& call) { return !call.name.empty(); };
  if (!file.empty() && std::ranges::none_of(scenario_.calls, is_named) && options.names.empty() &&
      options.needs_calls)
    throw Error("no call in the scenario has a name, so there is nothing to profile",
                "Add name = \"…\" to each call to profile.");
  choose_named_calls();
}

void ScenarioWorkload::list_deployments() {
  for (const ScenarioContract& contract : scenario_.contracts) {
    if (!contract.is_deployed() || only_replays()) continue;
    const std::string name = printable(contract.name) + "::" + constructor_name;
    calls.push_back({.name = file_.empty() ? constructor_name : name,
                     .index = calls.size(),
                     .function = constructor_name,
                     .entry_point = name,
                     .is_deployment = true,
                     .is_chosen = contract.words.has_value(),
                     .limit = contract.limit});
    for (const std::string& of_code : code_limit_names())
      calls.back().limit.erase(resource_named(of_code));
  }
}

const ScenarioContract& ScenarioWorkload::deployed_by(const WorkloadCall& deployment) const {
  std::size_t index = scenario_.calls.size();
  return *std::ranges::find_if(scenario_.contracts, [&](const ScenarioContract& contract) {
    return contract.is_deployed() && index++ == deployment.index;
  });
}

Scenario ScenarioWorkload::with_builds(const Builds& builds) const {
  Scenario rebuilt = scenario_;
  for (ScenarioContract& contract : rebuilt.contracts) {
    if (const auto build = builds.find(sha256(contract.code)); build != builds.end())
      contract.code = build->second;
  }
  return rebuilt;
}

bool ScenarioWorkload::only_replays() const {
  return !scenario_.calls.empty() &&
         std::ranges::all_of(scenario_.calls,
                             [](const ScenarioCall& call) { return call.trace.has_value(); });
}

// Traces name no source, so any contract of the workspace may be theirs.
std::optional<Path> ScenarioWorkload::workspace_for_traces() const {
  if (!only_replays() || !scenario_.contracts.empty()) return std::nullopt;
  return options.workspace ? options.workspace : find_manifest(scenario_.folder / ".");
}

SourceFiles ScenarioWorkload::files() const {
  SourceFiles found;
  const auto add = [&](const std::optional<Path>& file) {
    if (file && !file->empty()) found.roots.insert(*file);
  };
  add(file_);
  add(scenario_.folder / "baselines");
  add(options.sources.ledger.state);
  add(options.sources.ledger.settings);
  for (const ScenarioCall& call : scenario_.calls) add(call.trace);
  for (const ScenarioContract& contract : scenario_.contracts) {
    add(contract.wasm);
    if (contract.crate) found.add_workspace(contract.crate->path);
  }
  if (const auto workspace = workspace_for_traces()) found.add_workspace(*workspace);
  return found;
}

bool ScenarioWorkload::would_choose(const std::string& name) const {
  return options.names.empty() && options.filter.passes(name);
}

void ScenarioWorkload::load() {
  view = starting_ledger(scenario_, options.sources, is_live_);
  if (const auto workspace = workspace_for_traces()) {
    CrateOptions crate = options.build.for_crate(*workspace);
    CrateOptions all = crate;
    all.whole_workspace = crate.package.empty();
    for (BuiltContract& built : build_crates(all)) {
      crate.package = built.package;
      contracts.push_back({built.package, built.wasm, built.package, crate});
      scenario_.contracts.push_back(
          {.name = built.package, .crate = crate, .code = std::move(built.wasm)});
    }
    return;
  }
  for (ScenarioContract& contract : scenario_.contracts) {
    std::string package;
    located(contract.origin.of(contract.wasm ? "wasm" : "crate"), [&] {
      if (contract.wasm) contract.code = symbols.load_contract(*contract.wasm);
      if (!contract.crate || !contract.code.empty()) return;
      BuiltContract built = build_crate(*contract.crate);
      std::tie(contract.code, package) = std::tie(built.wasm, built.package);
    });
    if (!contract.code.empty())
      contracts.push_back({printable(contract.name), contract.code, package, contract.crate,
                           contract.wasm, contract.limit});
  }
  for (WorkloadCall& call : calls) {
    if (call.is_deployment && options.measures_constructors && would_choose(call.name))
      call.is_chosen = call.is_chosen || !call.limit.empty() || has_constructor(deployed_by(call));
  }
}

Story ScenarioWorkload::story() {
  Story made{printable(title), scenario_, view};
  Scenario& scenario = made.scenario;
  const LedgerOptions& ledger = options.sources.ledger;
  std::tie(scenario.state, scenario.settings, scenario.protocol) =
      std::tie(ledger.state, ledger.settings, ledger.protocol);
  for (ScenarioContract& contract : scenario.contracts) {
    if (!contract.words) continue;
    contract.constructor.update(
        arguments_in(ContractSpec(contract.code).constructor(), *contract.words));
    contract.words.reset();
  }
  for (std::size_t index = 0; index < scenario.calls.size(); ++index) {
    ScenarioCall& call = scenario.calls[index];
    if (call.words && !call.function.empty()) call.args = signature_of(calls[index]).arguments;
    call.words.reset();
  }
  std::erase_if(scenario.calls, [](const ScenarioCall& call) {
    return call.trace || (call.function.empty() && call.advance.empty());
  });
  return made;
}

std::string ScenarioWorkload::help() const {
  if (scenario_.calls.empty() || !scenario_.calls[0].words) return "";
  const auto is_help = [](const std::string& word) { return word == "--help" || word == "-h"; };
  const ScenarioCall& call = scenario_.calls[0];
  const bool of_function = std::ranges::any_of(*call.words, is_help);
  if (!call.function.empty() && !is_help(call.function) && !of_function) return "";
  ScenarioState state(scenario_, view);
  std::string text = contract_help(state.spec_of(call.contract), of_function ? call.function : "");
  if (call.function.empty())
    throw Error("no function was given", "Name one after `--`.\n" + std::string(trimmed(text)));
  return text;
}

Signature ScenarioWorkload::signature_of(const WorkloadCall& call) {
  if (call.is_deployment) {
    const ScenarioContract& contract = deployed_by(call);
    const SpecFunction function = ContractSpec(contract.code).constructor();
    Json arguments = contract.constructor;
    if (contract.words) arguments.update(arguments_in(function, *contract.words));
    return {function, arguments};
  }
  const ScenarioCall& written = scenario_.calls.at(call.index);
  if (written.trace)
    throw Error(call.name + " replays a trace, whose arguments cannot be changed",
                "Write the call in a scenario, on the state that it needs.");
  // A contract that an earlier call deploys is only there to be asked once that call is made.
  const bool is_declared =
      std::ranges::count(scenario_.contracts, written.contract, &ScenarioContract::name) > 0;
  ScenarioState state = is_declared ? ScenarioState(scenario_, view) : state_before(call.index, {});
  const SpecFunction& function = state.spec_of(written.contract).function(written.function);
  return {function, written.words ? arguments_in(function, *written.words) : written.args};
}

}  // namespace soroprof
