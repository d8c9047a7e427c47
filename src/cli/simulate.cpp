#include "cli/simulate.h"

#include <unistd.h>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/source_options.h"
#include "ledger/history/envelope_input.h"
#include "ledger/rpc/present.h"
#include "ledger/simulation/simulation.h"

namespace soroprof {
namespace {

void check_simulation_options(const Options& options, const Sources& sources) {
  if (!sources.ledger.state)
    return options.refuse({"--assume-ttl"}, "without --state", "A server gives each true TTL.");
  for (const OptionGroup group : {OptionGroup::server, OptionGroup::network_name})
    options.refuse(group, "with --state, which says what network it is of", "Give one of them.");
}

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
    options.put_first({"--network", "--profile", "--json", "--explain"});
    refusals = erst_refusals();
  }

  ExitCode run() override {
    if (!envelope && ::isatty(STDIN_FILENO) != 0) {
      throw Error("no transaction was given",
                  "Give its envelope as base64 or in a file, or pipe in the output of `stellar "
                  "contract invoke --build-only`.");
    }
    simulate_envelope(envelope.value_or("-"), options, sources, output);
    return ExitCode::done;
  }
};

const bool has_simulate = register_command<SimulateCommand>(Topic::profiling, 50);

}  // namespace

void add_simulation_options(Options& options, Sources& sources) {
  options.group(OptionGroup::simulation, [&] {
    add_network_name_options(options, sources.network);
    add_server_options(options, sources.network);
    options.text("--state", "FILE", "A ledger snapshot to run on, in place of a server",
                 sources.ledger.state);
    options.text("--settings", "FILE", "Other prices and limits, as ConfigUpgradeSet JSON",
                 sources.ledger.settings);
    add_protocol_option(options, sources, "Run it on another protocol's host");
    options.text("--wasm-dir", "DIR", "Debug builds of the code that runs",
                 sources.ledger.wasm_folder);
    add_risk_option(options, sources);
    add_snapshot_options(options, sources);
    add_symbol_options(options, sources);
    add_replay_options(options, sources);
  });
}

void simulate_envelope(const std::string& envelope, const Options& options, Sources& sources,
                       Output& output) {
  check_simulation_options(options, sources);
  sources.replay.spans = output.prepare();
  const Bytes transaction = read_envelope(envelope);
  SymbolFinder symbols = sources.symbols();
  ProfiledCall call;
  on_one_ledger([&] {
    const LedgerView view =
        sources.ledger.state ? snapshot_view(sources.ledger, SnapshotUse::transaction)
                             : overridden(present_view(sources.network.connect()), sources.ledger);
    call = simulate(Profiler(sources.replay, &symbols), transaction, view);
  });
  output.write(call);
}

}  // namespace soroprof
