#include "base/error.h"
#include "cli/command.h"
#include "cli/erst.h"
#include "cli/output.h"
#include "cli/past_options.h"
#include "cli/sources.h"
#include "cli/symbol_options.h"

namespace soroprof {
namespace {

// `--ledgers` takes every word after it, so a hash that comes last is found there.
std::string take_subject(Arguments& arguments) {
  if (const auto subject = arguments.text("transaction")) return *subject;
  std::vector<std::string>& ledgers = arguments.values["--ledgers"];
  if (ledgers.empty() || !as_transaction_hash(ledgers.back())) {
    throw Error("no transaction was given",
                arguments.has("--wasm")
                    ? "Give the hash of one to replay on that build. To call the build by itself, "
                      "use `soroprof run WASM -- FUNCTION`."
                    : "Give its hash, or a trace that was saved from it.");
  }
  std::string hash = std::move(ledgers.back());
  ledgers.pop_back();
  return hash;
}

ExitCode debug(Arguments arguments) {
  const std::string subject = take_subject(arguments);
  Output output(arguments);
  chosen_protocol(arguments);  // A mistake is found before the work is done.
  SymbolFinder symbols = chosen_symbols(arguments);
  std::vector<Replacement> builds = chosen_builds(arguments, symbols);
  const Profiler profiler(chosen_replay(arguments, output.spans()), &symbols);
  // With new builds, --symbols and its warnings are about those, and not about the old code.
  SymbolFinder old_symbols;
  PastTransaction past =
      chosen_past(builds.empty() ? profiler : Profiler({}, &old_symbols), arguments, subject);
  auto trace = what_if(profiler, past, chosen_changes(arguments, std::move(builds), past));
  if (!trace) trace = past.moment ? std::move(past.trace) : profiler.run(std::move(past.trace));
  output.write(*trace);
  return ExitCode::done;
}

Command debug_command() {
  return {
      "debug",
      "Replay a past transaction, and show where its cost went",
      "soroprof debug --profile HASH --network testnet\n"
      "soroprof debug HASH --wasm new.wasm\n"
      "soroprof debug HASH --ledgers ledgers/ --wasm-dir contracts/",
      Options{{"transaction", "HASH|TRACE", "The transaction's hash, or a trace to run again"}} +
          past_options() + what_if_options() + symbol_options() + output_options() +
          replay_options() + Options{{"-v,--verbose", "", "Say more of what is being done"}},
      debug,
      erst_refusals()};
}

const Registration debug_registration(20, debug_command);

}  // namespace
}  // namespace soroprof
