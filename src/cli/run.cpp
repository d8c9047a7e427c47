#include "cli/command.h"
#include "cli/gate_options.h"
#include "cli/local_options.h"
#include "cli/output.h"
#include "cli/workload_options.h"
#include "formats/text/constructors.h"
#include "ledger/rpc/present.h"
#include "workload/what_if/guesses.h"

namespace soroprof {
namespace {

// A call that makes, restores or tops up a lasting entry pays rent that the next may not. So only a
// forecast can give it a year, unless the scenario says how many new users come.
double rate_of_such_calls(const Workload& scenario, const WorkloadCall& call,
                          const CallResult& result) {
  const auto rates = scenario.rates.find(call.index);
  if (rates == scenario.rates.end()) return 0;
  const bool pays_ahead =
      std::ranges::any_of(result.call.profile.bill.keys, [](const KeyRecord& key) {
        return key.key.kind != KeyKind::temporary && key.key.kind != KeyKind::nonce &&
               key.live_until_after.value_or(0) >
                   key.live_until_before.value_or(0) + ledgers_per_day;
      });
  return (pays_ahead ? rates->second.by_new_users : rates->second.all).value_or(Rate()).per_day();
}

struct RunCommand : Command {
  WorkloadChoice choice;
  std::optional<Path> state_file;
  Output output;
  bool watches = false;

  RunCommand()
      : Command("run", "Profile a local call, or the calls of a scenario",
                "soroprof run token.wasm --profile --constructor admin=alice -- mint --to bob "
                "--amount 5\n"
                "soroprof run token.wasm -- --help\n"
                "soroprof run --id token --network testnet -- balance --id alice\n"
                "soroprof run --scenario soroprof.toml --profile") {
    add_call_options(*this, choice);
    add_scenario_option(options, choice);
    options.list("--call", "NAME", "Profile only this call of the scenario", choice.names);
    add_local_ledger_options(options, choice.sources, Timelines::drawn);
    add_risk_option(options, choice.sources);
    add_network_name_options(options, choice.sources.network);
    add_server_options(options, choice.sources.network);
    options.group(OptionGroup::ledger, [&] {
      options.output("--save-state", "Save the entries that were fetched, for --state", state_file);
      add_accept_option(options, choice.accepted);
    });
    add_build_options(options, choice.build);
    output.add_options(options);
    add_watch_option(options, watches);
    options.put_first(
        {"--constructor", "--scenario", "--network", "--profile", "--json", "--explain"});
  }

  ExitCode run() override {
    choice.is_live = choice.sources.network.is_named() || !choice.call.id.empty();
    choice.sources.replay.spans = output.prepare();
    // JSON and files keep to the calls that were asked for, since programs read them.
    choice.measures_constructors = !output.as_json && output.file != "-" && !watches;
    const std::unique_ptr<ScenarioWorkload> scenario = open_scenario(choice);
    check_scenario_options(options, choice, *scenario);
    asks_server_ = choice.is_live && !scenario->options.sources.ledger.state;
    if (state_file && !asks_server_)
      throw Error("--save-state saves what is fetched from a network, and this run uses none",
                  "Give --network or --rpc-url, and no --state.");
    if (watches) watch_workload(choice, [&] { run_and_compare(); });
    return run_once(*scenario, [&](const WorkloadCall& call, const CallResult& result) {
      output.write(result.call, Json::object(), rate_of_such_calls(*scenario, call, result));
    });
  }

 private:
  using Show = std::function<void(const WorkloadCall&, CallResult&)>;

  // Only the unknowns of calls that have an expectation count, since nothing else is checked here.
  RunReport make_calls(ScenarioWorkload& scenario, const Show& show) {
    scenario.load();
    if (const std::string help = scenario.help(); !help.empty()) {
      write_file("-", help);
      return {};
    }
    const LedgerView start = scenario.view;
    std::set<Bytes> fetched;
    scenario.view.find = [&](const Bytes& key) { return start.find(*fetched.insert(key).first); };
    const auto is_profiled = [&](const WorkloadCall& call) {
      return call.is_chosen && !call.is_deployment;
    };
    // The constructors get only a row each, unless they are what was asked for.
    const bool has_rows = choice.names.empty() && std::ranges::any_of(scenario.calls, is_profiled);
    if ((has_rows ? std::ranges::count_if(scenario.calls, is_profiled)
                  : std::ranges::count(scenario.calls, true, &WorkloadCall::is_chosen)) > 1)
      output.expect_several_calls();
    constructors_.clear();
    Unknowns unknowns;
    RunReport report =
        scenario.run({Depth::evidence}, in_order([&](const WorkloadCall& call, CallResult& result) {
                       if (call.has_expectation) unknowns.add(unknowns_of(result.call));
                       if (!has_rows || !call.is_deployment) return show(call, result);
                       constructors_.push_back(
                           {call.name, result.call.profile.run.cost, result.call.profile.bill});
                     }));
    start.require_one_ledger();
    report.unknowns.add(unknowns);
    report.unknowns.accept(scenario.options.accepted);
    if (state_file) {
      save_state(*state_file, start, fetched);
      tell("Saved the state: " + state_file->string());
    }
    return report;
  }

  // If a ledger closes meanwhile the run starts again, so nothing is shown until it has ended.
  RunReport make_live_calls(const Show& show) {
    RunReport report;
    std::vector<std::pair<WorkloadCall, CallResult>> made;
    on_one_ledger([&] {
      made.clear();
      report = make_calls(
          *open_scenario(choice),
          [&](const WorkloadCall& call, CallResult& result) { made.emplace_back(call, result); });
    });
    for (auto& [call, result] : made) show(call, result);
    return report;
  }

  ExitCode run_once(ScenarioWorkload& scenario, const Show& show) {
    const RunReport report = asks_server_ ? make_live_calls(show) : make_calls(scenario, show);
    output.write_summed_advice(scenario);
    output.write_after(constructors_report(constructors_, choice.kind() == WorkloadKind::call));
    for (const std::string& failure : report.failures) tell("failed: " + failure);
    tell_of(report.unknowns);
    return exit_code(report.unknowns.verdict(!report.failures.empty()) == Verdict::passes);
  }

  // After the first run, only a call that fails has its summary printed.
  void run_and_compare() {
    const bool shows_changes = earlier_ && !output.as_json && output.file != "-";
    output.begin_again();
    Aggregate latest;
    const std::unique_ptr<ScenarioWorkload> scenario = open_scenario(choice);
    run_once(*scenario, [&](const WorkloadCall& call, CallResult& result) {
      const RunInfo& ran = result.call.profile.run;
      if (ran.fidelity != Fidelity::incomplete)
        latest.calls.push_back(
            {{call.name}, std::make_shared<MeasuredFigures>(figures_of(result))});
      output.only_files = shows_changes && ran.status == Status::success;
      output.write(result.call, Json::object(), rate_of_such_calls(*scenario, call, result));
    });
    const BenchReport report{.against = "the previous run",
                             .calls = judge_calls(earlier_, latest, 0)};
    earlier_ = baseline_of(latest);
    if (shows_changes) write_file("-", "\n" + bench_report(report, 5).text());
  }

  bool asks_server_ = false;
  std::vector<ConstructorRow> constructors_;
  std::optional<Baseline> earlier_;  // The last run that ended.
};

const bool has_run = register_command<RunCommand>(Topic::profiling, 20);

}  // namespace
}  // namespace soroprof
