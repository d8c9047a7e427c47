#include "cli/past_options.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "cli/messages.h"
#include "cli/network_options.h"
#include "cli/sources.h"

namespace soroprof {
namespace {

bool exists(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

PastTransaction from_files(const Profiler& profiler, const Arguments& arguments, ByteView hash) {
  const FileSources sources = file_sources(arguments);
  FoundCall found = find_call(sources, hash);
  if (arguments.has("--verbose")) tell("Found in " + found.file.string());
  if (found.other_chains > 0) {
    warn(fmt::format("{} a transaction with this hash too. This is the one in {}.",
                     counted(found.other_chains, "other chain holds", "other chains hold"),
                     found.file.string()));
  }
  return past_in_files(profiler, sources, std::move(found.call));
}

PastTransaction from_network(const Profiler& profiler, const Arguments& arguments, ByteView hash) {
  const FoundTransaction found =
      find_transaction(chosen_networks(arguments), chosen_fetching(arguments), hash,
                       arguments.ledger_number("--ledger"));
  if (arguments.has("--verbose")) {
    tell(fmt::format("Found in ledger {} of {}", found.ledger->header.sequence,
                     found.network->label()));
  }
  return past_on_network(profiler, found,
                         {.settings = arguments.text("--settings"),
                          .state = arguments.text("--state"),
                          .wasm_folder = arguments.text("--wasm-dir")});
}

}  // namespace

Options past_options() { return ledger_options() + server_options() + search_options(); }

PastTransaction chosen_past(const Profiler& profiler, const Arguments& arguments,
                            const std::string& subject) {
  if (const auto hash = as_transaction_hash(subject)) {
    return (arguments.has("--ledgers") ? from_files : from_network)(profiler, arguments, *hash);
  }
  if (subject != "-" && !exists(subject)) {
    throw Error(fmt::format("'{}' is neither a transaction hash nor a file", clipped(subject, 200)),
                subject.starts_with("AAAA")
                    ? "For a transaction that has not been sent, use `soroprof simulate XDR`."
                    : "A hash has 64 hex digits. A trace is a file that --generate-trace wrote.");
  }
  return {read_trace(subject)};
}

Options what_if_options() {
  return {{"--wasm", "[CONTRACT=]FILE", "Replay it with this build in place of a contract's code",
           Takes::one_each_time},
          {"--state-at", "N", "Replay it on the state that the earlier ledger N left"},
          {"--protocol-version", "N", "Replay it on another protocol's host"}};
}

std::vector<Replacement> chosen_builds(const Arguments& arguments, SymbolFinder& symbols) {
  std::vector<Replacement> builds;
  for (const std::string& given : arguments.all("--wasm")) {
    const std::size_t equals = exists(given) ? std::string::npos : given.find('=');
    const std::string file = given.substr(equals + 1);
    builds.push_back({equals == std::string::npos ? "" : given.substr(0, equals),
                      symbols.load_contract(file), file});
  }
  return builds;
}

WhatIf chosen_changes(const Arguments& arguments, std::vector<Replacement> builds,
                      const PastTransaction& past) {
  for (Replacement& build : builds) {
    if (build.contract.empty() || !past.trace.invocation) continue;
    const Bytes& network_id = past.trace.invocation->ledger.network_id;
    build.contract =
        chosen_config(arguments).contract(build.contract, network_id).value_or(build.contract);
  }
  // With ledger files it only fills in what they do not show.
  const auto settings = arguments.has("--ledgers") ? std::nullopt : arguments.text("--settings");
  return {std::move(builds), arguments.ledger_number("--state-at"), chosen_protocol(arguments),
          settings};
}

}  // namespace soroprof
