#include "state/rpc/live_network.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/crypto.h"
#include "base/json.h"
#include "base/task.h"
#include "base/text.h"
#include "engine/host/xdr.h"
#include "state/ledger/networks.h"

namespace soroprof {
namespace {

constexpr std::size_t max_keys_in_request = 200;
// A server allows 200, but one of mainnet's takes megabytes, and a request has ten seconds.
constexpr std::size_t max_ledgers_in_request = 50;
constexpr std::size_t page_bytes = std::size_t{8} << 20;

}  // namespace

LiveNetwork::LiveNetwork(const Network& network, FetchOptions options)
    : options_(std::move(options)), connection_(network, options_.timeout), network_(network) {}

std::string LiveNetwork::name() {
  return printable(network_.name.empty() ? network_name(passphrase()) : network_.name);
}

TransactionReply LiveNetwork::transaction(ByteView hash) {
  TransactionReply reply;
  connection_.call("getTransaction", {{"hash", to_hex(hash)}},
                   [&](const Json& result) { reply = read_transaction_reply(result); });
  oldest_in_window_ = reply.oldest_ledger;
  return reply;
}

const Ledger* LiveNetwork::ledger(std::uint32_t sequence, const Agrees& agrees,
                                  LedgerRange nearby) {
  if (ledgers_.contains(sequence)) return &ledgers_[sequence];
  if (const auto bytes = options_.cache.find(cache_name(std::to_string(sequence)));
      bytes && agrees) {
    try {
      Ledger kept = decode_ledger(*bytes, sha256(passphrase()));
      if (kept.header.sequence == sequence && agrees(kept, *bytes)) {
        largest_ledger_ = std::max(largest_ledger_, bytes->size());
        return &(ledgers_[sequence] = std::move(kept));
      }
    } catch (const Malformed&) {
      tell(fmt::format("The cached ledger {} is damaged; fetching it", sequence));
    }
  }
  const std::uint32_t others = page_size() - 1;
  const std::uint32_t last =
      sequence + std::min(others, std::max(nearby.last, sequence) - sequence);
  const std::uint32_t first =
      nearby.first == 0 ? sequence
                        : std::clamp(nearby.first, last - std::min(last, others), sequence);
  // The range may start before the server's history does, and a page may come short.
  for (const std::uint32_t start :
       std::set{first, std::clamp(oldest_in_window_, first, sequence), sequence}) {
    if (start > too_old_) fetch_ledgers({start, last});
    if (ledgers_.contains(sequence)) return &ledgers_[sequence];
  }
  return nullptr;
}

std::uint32_t LiveNetwork::page_size() const {
  const std::size_t fit = largest_ledger_ == 0 ? 0 : page_bytes / largest_ledger_;
  return static_cast<std::uint32_t>(std::clamp<std::size_t>(fit, 2, max_ledgers_in_request));
}

void LiveNetwork::fetch_ledgers(LedgerRange range) {
  const Bytes network_id = sha256(passphrase());
  const auto read = [&](const Json& result) {
    const LedgersReply reply = read_ledgers_reply(result);
    oldest_in_window_ = reply.oldest_ledger;
    for (const auto& [sequence, bytes] : reply.ledgers) {
      if (ledgers_.contains(sequence)) continue;
      Ledger ledger = decode_ledger(bytes, network_id);
      if (ledger.header.sequence != sequence || !ledger.fits_network) {
        throw Malformed(fmt::format("it is not this network's ledger {}", sequence));
      }
      ledgers_[sequence] = std::move(ledger);
      largest_ledger_ = std::max(largest_ledger_, bytes.size());
      options_.cache.keep(cache_name(std::to_string(sequence)), bytes);
    }
  };
  const Json params{{"startLedger", range.first},
                    {"pagination", {{"limit", range.last - range.first + 1}}}};
  const bool served = connection_.call("getLedgers", params, read, true);
  if (!served && range.first < oldest_in_window_) too_old_ = std::max(too_old_, range.first);
}

void LiveNetwork::fetch_entries(const std::vector<Bytes>& keys, std::uint32_t not_before) {
  std::vector<Bytes> batch;
  for (const Bytes& key : std::set(keys.begin(), keys.end())) {
    const auto known = entries_.find(key);
    if (known != entries_.end() && known->second.as_of >= not_before) continue;
    if (xdr::key_type(key) == xdr::EntryType::ttl) {
      entries_[key] = {.as_of = not_before};  // A server refuses it, and no call can read it.
      continue;
    }
    batch.push_back(key);
    if (batch.size() == max_keys_in_request) fetch_batch(std::exchange(batch, {}), not_before);
  }
  if (!batch.empty()) fetch_batch(batch, not_before);
}

void LiveNetwork::fetch_batch(const std::vector<Bytes>& keys, std::uint32_t not_before) {
  const Json encoded = mapped(keys, to_base64);
  connection_.call("getLedgerEntries", {{"keys", encoded}}, [&](const Json& result) {
    EntriesReply reply = read_entries_reply(result);
    // One address can stand for several servers, some of them behind the others.
    if (reply.latest_ledger < not_before) {
      throw Malformed(fmt::format("its state is that of ledger {}, and ledger {} is needed",
                                  reply.latest_ledger, not_before));
    }
    for (const auto& [key, live] : reply.entries) {
      if (!std::ranges::binary_search(keys, key)) throw Malformed("it holds the wrong entries");
      if (xdr::is_code(key)) options_.cache.keep(cache_name(to_hex(xdr::hash_in(key))), live.entry);
    }
    for (const Bytes& key : keys) {
      entries_[key] = std::move(reply.entries[key]);
      entries_[key].as_of = reply.latest_ledger;
    }
  });
}

const FetchedEntry& LiveNetwork::entry(const Bytes& key, std::uint32_t not_before) {
  fetch_entries({key}, not_before);
  return entries_.at(key);
}

std::optional<Bytes> LiveNetwork::kept_code(const Bytes& key) {
  auto entry = options_.cache.find(cache_name(to_hex(xdr::hash_in(key))));
  try {
    if (entry && sha256(xdr::wasm_of(*entry)) == xdr::hash_in(key)) return entry;
  } catch (const Malformed&) {
    tell("Some cached code is damaged; fetching it");
  }
  return std::nullopt;
}

// Private networks share passphrases, so the address tells them apart.
std::string LiveNetwork::cache_name(const std::string& item) {
  return to_hex(sha256(passphrase() + "\n" + network_.urls.front())).substr(0, 16) + "-" + item;
}

}  // namespace soroprof
