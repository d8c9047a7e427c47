// History from an RPC server.
#include <fmt/format.h>

#include "base/text.h"
#include "ledger/past/history.h"
#include "ledger/past/server_call.h"

namespace soroprof {
namespace {

// The ledger that holds the transaction. If that is null, `instead` says what the network does
// have.
struct Lookup {
  std::shared_ptr<const Ledger> ledger;
  std::string instead;
};

Lookup in_index(LiveNetwork& network, ByteView hash) {
  const TransactionReply reply = network.transaction(hash);
  if (!reply.ledger) {
    return {nullptr, fmt::format("has ledgers {} to {}, from {} to {}", reply.oldest_ledger,
                                 reply.latest_ledger, utc_time(reply.oldest_close_time),
                                 utc_time(reply.latest_close_time))};
  }
  const std::uint32_t sequence = *reply.ledger;
  const auto agrees = [&](const Ledger& kept, ByteView bytes) {
    return kept.header.close_time == reply.close_time && kept.position_of(hash) &&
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

Lookup in_ledger(LiveNetwork& network, ByteView hash, std::uint32_t sequence) {
  // The server has said nothing to check a cached ledger against, so only mainnet's cache is used.
  const auto ledger = network.ledger(sequence, {}, {sequence - 1, sequence});
  if (ledger == nullptr) network.options().download->require_room_for(0);
  if (ledger == nullptr) return {nullptr, fmt::format("does not serve ledger {}", sequence)};
  if (ledger->position_of(hash)) return {ledger};
  return {nullptr, fmt::format("has no such contract call in ledger {}", sequence)};
}

Error not_on_any_network(ByteView hash, const std::vector<std::string>& findings, bool by_ledger) {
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

struct FoundOnNetwork {
  std::shared_ptr<LiveNetwork> network;
  std::shared_ptr<const Ledger> ledger;
  bool is_first_network = true;
};

// Looks on each network in turn.
FoundOnNetwork find_on_networks(const NetworkRequest& request, const WantedTransaction& wanted) {
  const std::vector<Network> networks = request.networks();
  std::vector<std::string> findings;
  std::exception_ptr first_failure;
  for (const Network& each : networks) {
    const bool is_first = &each == networks.data();
    if (!is_first) tell("Looking on " + each.name);
    try {
      const auto network = std::make_shared<LiveNetwork>(each, request.fetching());
      const Lookup lookup = wanted.ledger ? in_ledger(*network, wanted.hash, *wanted.ledger)
                                          : in_index(*network, wanted.hash);
      if (lookup.ledger != nullptr) return {network, lookup.ledger, is_first};
      findings.push_back(fmt::format("{} {}.", network->label(), lookup.instead));
    } catch (const Error& error) {
      if (is_first) first_failure = std::current_exception();
      findings.push_back(fmt::format("{} could not be asked: {}.", each.name, error.what()));
    }
  }
  // A network that could not be asked may well have it.
  if (first_failure) std::rethrow_exception(first_failure);
  throw not_on_any_network(wanted.hash, findings, wanted.ledger.has_value());
}

class ServerHistory : public History {
 public:
  explicit ServerHistory(const HistorySources& sources) : sources_(sources) {}

  PastTransaction find(const Profiler& profiler, const WantedTransaction& wanted) override {
    const auto [network, ledger, is_first_network] = find_on_networks(sources_.network, wanted);
    const std::size_t position = position_of_call(*ledger, wanted.hash);
    tell(fmt::format("Found in ledger {} of {}", ledger->header.sequence, network->label()),
         MessageKind::detail);
    const auto call = std::make_shared<ServerCall>(network, ledger, position, sources_.files());
    if (!is_first_network) call->notes.push_back(diagnostic(note::other_network, network->name()));
    return replay_past(profiler, call);
  }

  void for_each_call(const CallVisitor& visitor) override {
    if (!sources_.ledger_range) return History::for_each_call(visitor);
    // A LiveNetwork keeps every ledger that it has fetched, so a new one is made now and then.
    constexpr std::uint32_t ledgers_held = 200;
    const LedgerRange range = *sources_.ledger_range;
    const FileSources files = sources_.files();
    std::shared_ptr<LiveNetwork> network;
    for (std::uint32_t sequence = range.first; sequence <= range.last; ++sequence) {
      if ((sequence - range.first) % ledgers_held == 0) {
        network = sources_.network.connect();
        tell(fmt::format("Reading ledgers from {} to {}", sequence, range.last));
      }
      const auto ledger = network->ledger(sequence, {}, {sequence, range.last});
      if (ledger == nullptr) {
        network->options().download->require_room_for(0);
        throw Error(fmt::format("{} does not serve ledger {}", network->label(), sequence),
                    "Give a range that it has, or a server with an archive.");
      }
      for (std::size_t position = 0; position < ledger->transactions.size(); ++position) {
        const Transaction& transaction = ledger->transactions[position];
        if (transaction.was_applied() && visitor.wants(*transaction.envelope))
          visitor.take(std::make_shared<ServerCall>(network, ledger, position, files));
      }
    }
  }

 private:
  const HistorySources& sources_;
};

}  // namespace

std::unique_ptr<History> history_on_server(const HistorySources& sources) {
  return std::make_unique<ServerHistory>(sources);
}

}  // namespace soroprof
