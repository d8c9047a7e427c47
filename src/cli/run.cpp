#include "api/local_calls.h"
#include "cli/command.h"
#include "cli/local_options.h"
#include "cli/output.h"
#include "cli/source_options.h"

namespace soroprof {
namespace {

struct RunCommand : Command {
  RunRequest request;
  Output output;

  RunCommand()
      : Command("run", "Profile a local call, or the calls of a scenario",
                "soroprof run token.wasm --profile --constructor admin=alice -- mint --to bob "
                "--amount 5\n"
                "soroprof run token.wasm -- --help\n"
                "soroprof run --id token --network testnet -- balance --id alice\n"
                "soroprof run --scenario soroprof.toml --profile") {
    add_call_options(*this, request);
    options.list("--call", "NAME", "Profile only this call of the scenario", request.names);
    add_local_ledger_options(options, request.sources);
    add_risk_option(options, request.sources);
    add_network_name_options(options, request.sources.network);
    add_server_options(options, request.sources.network);
    options.text("--save-state", "FILE", "Save the entries that were fetched, for --state",
                 request.save_state);
    add_build_options(options, request.build);
    output.add_options(options);
  }

  ExitCode run() override {
    find_scenario_file(request);
    request.sources.replay.spans = output.prepare();
    request.begin = [&](std::size_t calls) {
      if (calls > 1) output.expect_several_calls();
    };
    request.take = [&](const ProfiledCall& call) { output.write(call); };
    const RunResult result = run_calls(request, task);
    write_file("-", result.help);
    output.write_summed_advice();
    for (const std::string& failure : result.failed_expectations) tell("failed: " + failure);
    return exit_code(result.failed_expectations.empty());
  }
};

const bool has_run = register_command<RunCommand>(40);

}  // namespace
}  // namespace soroprof
