#include <unistd.h>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/source_options.h"
#include "ledger/history/envelope_input.h"
#include "ledger/past/sources.h"

namespace soroprof {
namespace {

struct SimulateCommand : Command {
  Sources sources;
  std::optional<std::string> envelope;
  Output output;

  SimulateCommand()
      : Command("simulate",
                "Profile a transaction that has not been sent, and suggest what it should declare",
                "stellar contract invoke --id token --build-only -- mint --to alice --amount 5 |\n"
                "  soroprof simulate --profile --network testnet") {
    options.text("envelope", "XDR", "The envelope as base64, or a file; by default standard input",
                 envelope);
    add_simulation_options(options, sources);
    output.add_options(options);
    refusals = erst_refusals();
  }

  ExitCode run() override {
    if (!envelope && ::isatty(STDIN_FILENO) != 0) {
      throw Error("no transaction was given",
                  "Give its envelope as base64 or in a file, or pipe in the output of `stellar "
                  "contract invoke --build-only`.");
    }
    check_simulation_options(options, sources);
    sources.replay.spans = output.prepare();
    output.write(simulate_transaction(sources, read_envelope(envelope.value_or("-")), task));
    return ExitCode::done;
  }
};

const bool has_simulate = register_command<SimulateCommand>(50);

}  // namespace
}  // namespace soroprof
