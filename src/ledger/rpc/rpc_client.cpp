#include "ledger/rpc/rpc_client.h"

#include <fmt/format.h>

#include "base/crypto.h"
#include "base/json.h"
#include "base/text.h"
#include "engine/host/host_files.h"
#include "ledger/view/networks.h"

namespace soroprof {
namespace {

// One mainnet ledger takes over a megabyte, and a server allows itself ten seconds for a request.
constexpr std::uint64_t most_page_bytes = std::uint64_t{10} << 20;

// stellar-rpc has one code for a missing ledger and for "limit must not exceed 20", so only its
// words tell them apart. Empty unless they are about the limit.
std::optional<std::uint32_t> smaller_page(const std::string& refusal, std::uint32_t asked) {
  const std::size_t word = lowercase(refusal).find("limit");
  if (asked == 1 || word == std::string::npos) return std::nullopt;
  for (const std::string& each : split(refusal.substr(word), ' ')) {
    if (const auto number = parse_unsigned(each).value_or(0); number > 0 && number < asked)
      return static_cast<std::uint32_t>(number);
  }
  return asked / 2;
}

// A new protocol often brings XDR that we cannot decode. The user should then hear of the missing
// host, and not of a faulty server.
void require_known_protocol(Connection& connection) {
  std::uint32_t protocol = 0;
  connection.call("getNetwork", Json::object(), [&](const Json& result) {
    protocol = to_unsigned32(field(result, "protocolVersion"));
  });
  if (protocol > host_pins().back().protocol) require_host(protocol);
}

}  // namespace

RpcClient::RpcClient(const Network& network, FetchOptions options)
    : network_(network),
      options_(std::move(options)),
      connection_(network, options_.timeout, options_.download) {}

std::string RpcClient::name() {
  return printable(network_.name.empty() ? network_name(passphrase()) : network_.name);
}

TransactionReply RpcClient::transaction(ByteView hash) {
  TransactionReply reply;
  connection_.call("getTransaction", {{"hash", to_hex(hash)}},
                   [&](const Json& result) { reply = read_transaction_reply(result); });
  oldest_in_window_ = reply.oldest_ledger;
  return reply;
}

Ledger RpcClient::decoded(std::uint32_t sequence, ByteView bytes) {
  Ledger ledger = decode_ledger(bytes, sha256(passphrase()));
  if (ledger.header.sequence != sequence || !ledger.fits_network)
    throw Malformed(fmt::format("it is not this network's ledger {}", sequence));
  largest_ = std::max(largest_, bytes.size());
  return ledger;
}

std::uint32_t RpcClient::ledgers_in(std::uint64_t bytes) const {
  const std::uint64_t fit = largest_ == 0 ? 2 : std::min(bytes, most_page_bytes) / ledger_size();
  return static_cast<std::uint32_t>(
      std::clamp<std::uint64_t>(fit, 1, std::min(most_in_page_, most_in_time_)));
}

std::optional<Declined> RpcClient::fetch_page(
    LedgerRange range, const std::function<void(const LedgersReply&)>& read) {
  using Reason = Declined::Reason;
  bool has_ledgers = false;
  const auto read_result = [&](const Json& result) {
    const LedgersReply reply = read_ledgers_reply(result);
    has_ledgers = !reply.ledgers.empty();
    oldest_in_window_ = reply.oldest_ledger;
    read(reply);
  };
  while (true) {
    const std::uint32_t count =
        std::min(range.last - range.first, ledgers_in(most_page_bytes) - 1) + 1;
    const Json params{{"startLedger", range.first}, {"pagination", {{"limit", count}}}};
    std::vector expected{Reason::out_of_range, Reason::not_in_archive};
    if (count > 1) expected.push_back(Reason::too_slow);
    std::optional<Declined> declined;
    try {
      declined = connection_.call("getLedgers", params, read_result, expected);
    } catch (const RpcFailure&) {
      if (has_ledgers) require_known_protocol(connection_);
      throw;
    }
    if (!declined) {
      // The server may be less busy now, so the page may grow again.
      if (count == most_in_time_) most_in_time_ = std::min(count + 1, most_in_page_);
      return std::nullopt;
    }
    if (declined->reason == Reason::too_slow) {
      most_in_time_ = count / 2;
    } else if (declined->reason == Reason::not_in_archive && count > 1) {
      range.last = range.first + count / 2 - 1;  // The one that it lacks may be a later one.
    } else if (const auto smaller = smaller_page(declined->words, count)) {
      most_in_page_ = *smaller;
    } else {
      return declined;
    }
  }
}

}  // namespace soroprof
