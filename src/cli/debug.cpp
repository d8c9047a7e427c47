#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "cli/command.h"
#include "cli/erst.h"
#include "cli/messages.h"
#include "cli/output.h"
#include "cli/sources.h"
#include "cli/symbol_options.h"
#include "jobs/profiler.h"

namespace soroprof {
namespace {

// `--ledgers` takes every word after it, so a hash that comes last is found there.
std::string take_subject(Arguments& arguments) {
  if (const auto subject = arguments.text("transaction")) return *subject;
  std::vector<std::string>& ledgers = arguments.values["--ledgers"];
  if (ledgers.empty() || !as_transaction_hash(ledgers.back())) {
    throw Error("no transaction was given", "Give its hash, or a trace that was saved from it.");
  }
  std::string hash = std::move(ledgers.back());
  ledgers.pop_back();
  return hash;
}

Trace from_ledgers(const Profiler& profiler, const Arguments& arguments, ByteView hash) {
  FoundCall found = find_call(file_sources(arguments), hash);
  if (arguments.has("--verbose")) tell("Found in " + found.file.string());
  if (found.other_chains > 0) {
    warn(fmt::format("{} a transaction with this hash too. This is the one in {}.",
                     counted(found.other_chains, "other chain holds", "other chains hold"),
                     found.file.string()));
  }
  return profiler.past_call(std::move(found.call));
}

ExitCode debug(Arguments arguments) {
  const std::string subject = take_subject(arguments);
  const auto hash = as_transaction_hash(subject);
  if (std::error_code ignored;
      !hash && subject != "-" && !std::filesystem::exists(subject, ignored)) {
    throw Error(fmt::format("'{}' is neither a transaction hash nor a file", subject),
                "A hash has 64 hex digits. A trace is a file that --generate-trace wrote.");
  }
  Output output(arguments);
  const auto protocol = chosen_protocol(arguments);
  SymbolFinder symbols = chosen_symbols(arguments);
  const Profiler profiler(chosen_replay(arguments, output.spans()), &symbols);
  Trace trace = hash ? from_ledgers(profiler, arguments, *hash) : read_trace(subject);
  if (protocol) move_to_protocol(trace, *protocol);
  if (!hash || protocol) trace = profiler.run(std::move(trace));
  output.write(trace);
  return ExitCode::done;
}

Command command() {
  return {
      "debug",
      "Replay a past transaction, and show where its cost went",
      "soroprof debug --profile HASH --ledgers ledgers/ --wasm-dir contracts/",
      Options{{"transaction", "HASH|TRACE", "The transaction's hash, or a trace to run again"}} +
          ledger_options() + symbol_options() + output_options() + replay_options() +
          Options{{"--protocol-version", "N", "Replay it on another protocol's host"},
                  {"-v,--verbose", "", "Say more of what is being done"}},
      debug,
      erst_refusals()};
}

const Registration registration(20, command);

}  // namespace
}  // namespace soroprof
