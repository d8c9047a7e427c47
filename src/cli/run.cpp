#include "api/watch.h"
#include "cli/command.h"
#include "cli/gate_options.h"
#include "cli/local_options.h"
#include "cli/output.h"
#include "cli/source_options.h"
#include "tools/gate/run_changes.h"

namespace soroprof {
namespace {

struct RunCommand : Command {
  RunRequest request;
  Output output;
  bool watches = false;
  RunChanges changes;

  RunCommand()
      : Command("run", "Profile a local call, or the calls of a scenario",
                "soroprof run token.wasm --profile --constructor admin=alice -- mint --to bob "
                "--amount 5\n"
                "soroprof run token.wasm -- --help\n"
                "soroprof run --id token --network testnet -- balance --id alice\n"
                "soroprof run --scenario soroprof.toml --profile") {
    add_call_options(*this, request);
    options.list("--call", "NAME", "Profile only this call of the scenario", request.names);
    add_local_ledger_options(options, request.sources, Timelines::drawn);
    add_risk_option(options, request.sources);
    add_network_name_options(options, request.sources.network);
    add_server_options(options, request.sources.network);
    options.group(OptionGroup::ledger, [&] {
      options.output("--save-state", "Save the entries that were fetched, for --state",
                     request.save_state);
      add_accept_option(options, request.accepted);
    });
    add_build_options(options, request.build);
    output.add_options(options);
    add_watch_option(options, watches);
    options.put_first(
        {"--constructor", "--scenario", "--network", "--profile", "--json", "--explain"});
  }

  ExitCode run() override {
    find_scenario_file(request);
    check_scenario_options(options, request, request.is_live());
    request.sources.replay.spans = output.prepare();
    request.begin = [&](std::size_t calls) {
      if (calls > 1) output.expect_several_calls();
    };
    request.take = [&](const ProfiledCall& call) { output.write(call); };
    if (watches)
      watch_files([&] { return files_behind(request); }, [&] { run_and_compare(); }, report_error,
                  task);
    return run_once();
  }

  ExitCode run_once() {
    const RunResult result = run_calls(request, task);
    write_file("-", result.help);
    output.write_summed_advice();
    for (const std::string& failure : result.failed_expectations) tell("failed: " + failure);
    tell_of(result.unknowns);
    return exit_code(result.unknowns.verdict(!result.failed_expectations.empty()) ==
                     Verdict::passes);
  }

  // After the first run, only a call that fails has its summary printed.
  void run_and_compare() {
    const bool shows_changes = changes.has_earlier_run() && !output.as_json && output.file != "-";
    output.begin_again();
    changes.begin();
    request.take = [&](const ProfiledCall& call) {
      changes.add(call);
      output.only_files = shows_changes && call.profile.run.status == Status::success;
      output.write(call);
    };
    run_once();
    const BenchReport report = changes.conclude();
    if (shows_changes) write_file("-", "\n" + bench_report(report, 5).text());
  }
};

const bool has_run = register_command<RunCommand>(Topic::profiling, 20);

}  // namespace
}  // namespace soroprof
