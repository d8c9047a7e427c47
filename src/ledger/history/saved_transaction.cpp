#include "ledger/history/saved_transaction.h"

#include <fmt/core.h>

#include "base/crypto.h"
#include "base/json.h"
#include "ledger/history/protocol_dates.h"

namespace soroprof {
namespace {

std::string passphrase_of(const HeldTransaction& held,
                          const std::vector<std::string>& passphrases) {
  for (const std::string& passphrase : passphrases) {
    if (held.is_of_network(passphrase) || (held.hash.empty() && passphrases.size() == 1))
      return passphrase;
  }
  throw Error(held.hash.empty()
                  ? held.name + " does not say which network it is from"
                  : fmt::format("the transaction in {} does not have its hash on {}", held.name,
                                passphrases.size() == 1 ? "the network given"
                                                        : "any network that soroprof knows"),
              "Name its network with --network, or give its passphrase with --network-passphrase.");
}

}  // namespace

SavedTransaction saved_transaction(const HeldTransaction& held,
                                   const std::vector<std::string>& passphrases) {
  const auto read = [&] {
    SavedTransaction saved{.passphrase = passphrase_of(held, passphrases), .later = held.later};
    saved.ledger.header = held.header;
    saved.ledger.header.base_reserve = empty_ledger().base_reserve;
    saved.ledger.transactions = {decode_transaction(held.parts, sha256(saved.passphrase))};
    position_of_call(saved.ledger, saved.ledger.transactions[0].hash);  // It must have run.
    return saved;
  };
  return decoding(read, [&](const std::string& reason) {
    return Error(
        fmt::format("{} is not a saved transaction that can be read: {}", held.name, reason),
        "Save the reply to getTransaction whole, once the transaction is in a ledger.");
  });
}

std::vector<std::uint32_t> possible_protocols(const SavedTransaction& saved,
                                              std::optional<std::uint32_t> chosen,
                                              const Snapshot& state) {
  const LedgerHeader& header = saved.ledger.header;
  if (header.protocol != 0) return {header.protocol};
  if (chosen) return {*chosen};
  std::vector<std::uint32_t> protocols = protocols_at(saved.passphrase, header.close_time);
  std::ranges::stable_partition(
      protocols, [&](std::uint32_t protocol) { return protocol == state.ledger.protocol; });
  return protocols;
}

std::pair<PastCall, LedgerView> rebuild_call(const SavedTransaction& saved,
                                             const FileSources& files, const Snapshot& state) {
  Ledger ledger = saved.ledger;
  ledger.state_size = state.ledger.state_size;
  FallbackSources fallbacks = fallbacks_from(files, saved.passphrase, state);
  fallbacks.rewind = [later = saved.later, sequence = ledger.header.sequence](
                         const Bytes& key) -> std::optional<LedgerEntry> {
    if (!later.entries.contains(key)) return std::nullopt;
    LedgerEntry entry = later.entries.at(key);
    if (xdr::last_modified(entry.entry) >= sequence) entry.value_guess = "as it was after the call";
    return entry;
  };
  LedgerState history;
  history.look_ahead(ledger);
  assume_snapshot(history, state);
  std::pair<PastCall, LedgerView> rebuilt;
  PastCallBuilder builder(history, fallbacks);
  history.apply(ledger, [&](std::size_t index) {
    rebuilt = {builder.build(ledger, index), builder.view(ledger)};
  });
  return rebuilt;
}

}  // namespace soroprof
