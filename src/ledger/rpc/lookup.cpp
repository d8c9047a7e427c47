#include "ledger/rpc/lookup.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/task.h"
#include "base/text.h"
#include "ledger/history/past_call.h"

namespace soroprof {
namespace {

std::optional<std::size_t> position_in(const Ledger& ledger, ByteView hash) {
  const auto found = std::ranges::find_if(
      ledger.transactions, [&](const Transaction& each) { return each.has_hash(hash); });
  if (found == ledger.transactions.end()) return std::nullopt;
  return found - ledger.transactions.begin();
}

// The ledger that holds the transaction, or else null and what the network has instead.
struct Sighting {
  std::shared_ptr<const Ledger> ledger;
  std::string instead;
};

Sighting in_index(LiveNetwork& network, ByteView hash) {
  const TransactionReply reply = network.transaction(hash);
  if (!reply.ledger) {
    return {nullptr, fmt::format("has ledgers {} to {}, from {} to {}", reply.oldest_ledger,
                                 reply.latest_ledger, utc_time(reply.oldest_close_time),
                                 utc_time(reply.latest_close_time))};
  }
  const std::uint32_t sequence = *reply.ledger;
  const auto agrees = [&](const Ledger& kept, ByteView bytes) {
    return kept.header.close_time == reply.close_time && position_in(kept, hash) &&
           bytes.find(reply.meta) != ByteView::npos;
  };
  const auto ledger = network.ledger(sequence, agrees, {sequence - 1, sequence});
  if (ledger == nullptr) {
    network.options().download->require_room_for(0);
    throw SystemError(fmt::format("{} says that the transaction is in ledger {}, but does not "
                                  "serve that ledger",
                                  network.label(), sequence),
                      "Give a server that answers getLedgers for it with --rpc-url.");
  }
  return {ledger};
}

Sighting in_ledger(LiveNetwork& network, ByteView hash, std::uint32_t sequence) {
  // The server vouches for nothing here, so only mainnet's is taken from the disk.
  const auto ledger = network.ledger(sequence, {}, {sequence - 1, sequence});
  if (ledger == nullptr) network.options().download->require_room_for(0);
  if (ledger == nullptr) return {nullptr, fmt::format("does not serve ledger {}", sequence)};
  if (position_in(*ledger, hash)) return {ledger};
  return {nullptr, fmt::format("has no such contract call in ledger {}", sequence)};
}

Error not_found(ByteView hash, const std::vector<std::string>& findings, bool by_ledger) {
  const char* causes =
      by_ledger
          ? "Check the hash, --ledger and --network. Only a server with an archive has ledgers "
            "from before its window."
          : "It may be on another network: name that with --network.\n"
            "It may still be pending, or have been dropped: try again in a few seconds.\n"
            "It may be older than the server's window: give its ledger with --ledger N, and a "
            "server that has an archive.";
  return {fmt::format("transaction {} was not found", to_hex(hash)),
          joined(findings, "\n") + "\n" + causes};
}

}  // namespace

FoundTransaction find_transaction(const std::vector<Network>& networks, const FetchOptions& options,
                                  ByteView hash, std::optional<std::uint32_t> sequence) {
  std::vector<std::string> findings;
  std::exception_ptr first_failure;
  for (const Network& each : networks) {
    const bool is_first = &each == networks.data();
    if (!is_first) tell("Looking on " + each.name);
    FoundTransaction found{.on_first_network = is_first};
    try {
      found.network = std::make_shared<LiveNetwork>(each, options);
      const Sighting sighting =
          sequence ? in_ledger(*found.network, hash, *sequence) : in_index(*found.network, hash);
      found.ledger = sighting.ledger;
      findings.push_back(fmt::format("{} {}.", found.network->label(), sighting.instead));
    } catch (const Error& error) {
      if (is_first) first_failure = std::current_exception();
      findings.push_back(fmt::format("{} could not be asked: {}.", each.name, error.what()));
    }
    if (found.ledger == nullptr) continue;
    // Only a classic fee bump has an inner hash that the index knows and our envelopes do not.
    const auto position = position_in(*found.ledger, hash);
    require_applied(*found.ledger,
                    position ? found.ledger->transactions[*position] : Transaction{Bytes(hash)});
    found.position = position.value();
    return found;
  }
  // A network that could not be asked may well have it.
  if (first_failure) std::rethrow_exception(first_failure);
  throw not_found(hash, findings, sequence.has_value());
}

}  // namespace soroprof
