#include "ledger/past/history.h"

#include <fmt/format.h>

#include "base/text.h"
#include "engine/host/ttl_operation.h"
#include "stellar/xdr.h"

namespace soroprof {

std::vector<std::string> possible_passphrases(const NetworkRequest& network) {
  if (const auto named = network.named_passphrase()) return {*named};
  std::vector<std::string> passphrases;
  if (const auto passphrase = environment("STELLAR_NETWORK_PASSPHRASE"))
    passphrases.push_back(*passphrase);
  // A wrong one costs the decoding of a ledger, and mainnet's are by far the largest.
  passphrases.emplace_back(mainnet.passphrase);
  for (const KnownNetwork& known : known_networks) {
    if (known.passphrase != mainnet.passphrase) passphrases.emplace_back(known.passphrase);
  }
  return passphrases;
}

FileSources HistorySources::files() const {
  FileSources files{ledger_files,
                    has_ledgers() ? possible_passphrases(network) : std::vector<std::string>(),
                    ledger.settings, ledger.state, ledger.wasm_folder};
  if (lake && !ledger_files.empty())
    throw Error("both --lake and --ledgers are given", "Give one of them.");
  return files;
}

void History::for_each_call(const CallVisitor& /*visitor*/) {
  throw Error("no ledgers were given",
              "Give files with --ledgers, or a server's or a lake's ledgers as --ledger-range "
              "FIRST..LAST.");
}

SavedReply read_saved_reply(const HistorySources& sources, const HeldTransaction& held) {
  const NetworkRequest& network = sources.network;
  const auto server = network.has_server() && !sources.has_ledgers() ? network.connect() : nullptr;
  const auto passphrases =
      server ? std::vector{server->passphrase()} : possible_passphrases(network);
  return {saved_transaction(held, passphrases), server};
}

std::unique_ptr<History> open_history(const HistorySources& sources,
                                      std::optional<SavedReply> saved) {
  if (sources.lake) return history_in_lake(sources);
  if (!sources.ledger_files.empty()) return history_in_files(sources);
  return saved ? history_in_reply(sources, std::move(*saved)) : history_on_server(sources);
}

WantsCall calls_to(const std::string& contract) {
  return [instance = xdr::instance_key(contract)](const Envelope& envelope) {
    return !ttl_operation_of(envelope.function) && envelope.names(instance);
  };
}

void warn_of_missing_hosts(const std::map<std::uint32_t, std::uint64_t>& calls) {
  for (const auto& [protocol, count] : calls)
    warn(fmt::format("{} left out: there is no host for protocol {}",
                     counted(count, "call was", "calls were"), protocol));
}

}  // namespace soroprof
