#include "cli/simulate.h"

#include <unistd.h>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/source_options.h"
#include "formats/text/summary.h"
#include "workload/what_if/past_request.h"
#include "workload/what_if/unsent_request.h"

namespace soroprof {
namespace {

constexpr const char* needs_envelope_and_state =
    "Give the transaction's envelope, with --network or --state.";

HeldTransaction read_to_simulate(const std::string& given, const Options& options,
                                 const Sources& sources) {
  if (sources.ledger.state) {
    options.refuse(OptionGroup::server, "with --state", "Give one of them.");
    if (!sources.network.flags.name)
      options.refuse({"--config-dir"}, "with --state", "Leave it out.");
  } else {
    options.refuse({"--assume-ttl"}, "without --state", "A server gives each true TTL.");
  }
  GivenCall call = read_given_call(given);
  if (call.trace) {
    if (!call.trace->input || call.trace->input->envelope.empty())
      throw Error(given + " is a trace with no envelope", "`soroprof debug` runs it again.");
    return {.name = given, .parts = {.envelope = call.trace->input->envelope}};
  }
  if (call.held.value().is_only_hash())
    throw Error(call.held->name + " has only a transaction's hash",
                "For a transaction that has been sent, use `soroprof debug HASH`.");
  return std::move(*call.held);
}

struct SimulateCommand : Command {
  Sources sources;
  std::optional<std::string> envelope;
  bool assembles = false;
  Output output;

  SimulateCommand()
      : Command("simulate",
                "Profile a transaction that has not been sent, and suggest what it should declare",
                "stellar contract invoke --id token --build-only -- mint --to alice --amount 5 |\n"
                "  soroprof simulate --profile --network testnet") {
    options.text("envelope", "XDR",
                 "Any envelope, request, reply or link, or a file; by default standard input",
                 envelope);
    options.format("--assemble",
                   "Print the envelope with the footprint, resources and fee that it needs",
                   assembles);
    add_simulation_options(options, sources);
    output.add_options(options);
    options.put_first({"--network", "--profile", "--json", "--explain"});
    refusals = erst_refusals();
  }

  ExitCode run() override {
    const std::string given = envelope ? *envelope : piped_input();
    if (assembles) return print_assembled(read_to_simulate(given, options, sources));
    simulate_given(given, options, sources, output);
    return ExitCode::done;
  }

  // The report goes to standard error, so that only an envelope that passes reaches the pipe.
  ExitCode print_assembled(const HeldTransaction& held) {
    if (held.parts.envelope.empty())
      throw Error(held.name + " has no envelope to assemble", needs_envelope_and_state);
    output.only_files = true;
    sources.replay.spans = output.prepare();
    SymbolFinder symbols = sources.symbols();
    const Assembled made = assemble_held(Profiler(sources.replay, &symbols), sources, held);
    const Profile profile = view_call(made.call, output.view());
    output.write_after(
        soroprof::summary(profile, summary_metric(output.view(), profile), output.explains()));
    output.write(made.call);
    if (!made.envelope.empty()) write_file("-", to_base64(made.envelope) + "\n");
    return exit_code(!made.envelope.empty());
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
    add_override_option(options, sources);
    add_symbol_options(options, sources);
    add_replay_options(options, sources);
  });
}

void simulate_given(const std::string& given, const Options& options, Sources& sources,
                    Output& output) {
  sources.replay.spans = output.prepare();
  const HeldTransaction held = read_to_simulate(given, options, sources);
  if (held.parts.envelope.empty()) return write_unrun(held, options, sources, output);
  write_simulation(held, sources, output);
}

void write_simulation(const HeldTransaction& held, const Sources& sources, Output& output) {
  SymbolFinder symbols = sources.symbols();
  output.write(simulate_held(Profiler(sources.replay, &symbols), sources, held));
}

std::string piped_input() {
  if (::isatty(STDIN_FILENO) == 0) return "-";
  throw Error("no transaction was given",
              "Give its hash or its envelope, or a file that holds it. Or pipe one in, such as the "
              "output of `stellar contract invoke --build-only`.");
}

void write_unrun(const HeldTransaction& held, const Options& options, const Sources& sources,
                 Output& output) {
  if (!held.parts.envelope.empty()) require_one_host_call(held.parts.envelope);
  options.refuse(
      {"--timestamp", "--override", "--protocol-version", "--settings", "--symbols", "--profile",
       "--profile-format", "--output", "--generate-trace", "--trace-output"},
      "on a call that cannot be run", needs_envelope_and_state);
  output.write(describe_held(sources, held));
}

}  // namespace soroprof
