#include "cli/simulate.h"

#include <unistd.h>

#include "base/error.h"
#include "cli/erst.h"
#include "cli/network_options.h"
#include "cli/output.h"
#include "cli/sources.h"
#include "cli/symbol_options.h"
#include "features/what_if/unsent_transaction.h"
#include "state/history/envelope_input.h"
#include "state/ledger/saved_state.h"
#include "state/rpc/present.h"

namespace soroprof {
namespace {

Moment chosen_moment(const Arguments& arguments) {
  const SnapshotChoices choices = chosen_for_snapshot(arguments);
  if (const auto snapshot = arguments.text("--state"))
    return moment_in_snapshot(*snapshot, choices, arguments.text("--settings"));
  Moment moment = present_moment(chosen_network(arguments));
  override_moment(moment, choices.protocol, arguments.text("--settings"));
  moment.ledger.close_time = choices.timestamp.value_or(moment.ledger.close_time);
  return moment;
}

ExitCode run_simulate(const Arguments& arguments) {
  const auto envelope = arguments.text("envelope");
  if (!envelope && ::isatty(STDIN_FILENO) != 0) {
    throw Error("no transaction was given",
                "Give its envelope as base64 or in a file, or pipe in the output of `stellar "
                "contract invoke --build-only`.");
  }
  return run_simulation(arguments, envelope.value_or("-"));
}

Command simulate_command() {
  return {
      "simulate",
      "Profile a transaction that has not been sent, and suggest what it should declare",
      "stellar contract invoke --id token --build-only -- mint --to alice --amount 5 |\n"
      "  soroprof simulate --profile --network testnet",
      Options{{"envelope", "XDR", "The envelope as base64, or a file; by default standard input"}} +
          simulation_options() + output_options(),
      run_simulate,
      erst_refusals()};
}

const Registration simulate_registration(50, simulate_command);

}  // namespace

Options simulation_options() {
  return network_name_options() + server_options() +
         Options{{"--state", "FILE", "A ledger snapshot to run on, in place of a server"},
                 {"--settings", "FILE", "Other prices and limits, as ConfigUpgradeSet JSON"},
                 {"--protocol-version", "N", "Run it on another protocol's host"},
                 {"--wasm-dir", "DIR", "Debug builds of the code that runs"}} +
         snapshot_options() + symbol_options() + replay_options();
}

ExitCode run_simulation(const Arguments& arguments, const std::string& envelope) {
  Output output(arguments);
  SymbolFinder symbols = chosen_symbols(arguments);
  const Profiler profiler(chosen_replay(arguments, output.spans()), &symbols);
  const Bytes xdr = read_envelope(envelope);
  output.write(simulate(profiler, xdr, chosen_moment(arguments)));
  return ExitCode::done;
}

}  // namespace soroprof
