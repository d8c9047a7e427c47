#include "ledger/rpc/live_network.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/compression.h"
#include "base/crypto.h"
#include "base/json.h"
#include "base/task.h"
#include "ledger/view/networks.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

constexpr std::size_t max_keys_in_request = 200;
constexpr std::size_t most_bytes_decoded = std::size_t{8} << 20;

}  // namespace

void LiveNetwork::hold(Ledger ledger, ByteView bytes) {
  const std::uint32_t sequence = ledger.header.sequence;
  if (!compressed_.contains(sequence)) compressed_[sequence] = zstd(bytes);
  decoded_bytes_ += bytes.size();
  if (decoded_bytes_ > most_bytes_decoded) {
    decoded_.clear();
    decoded_bytes_ = bytes.size();
  }
  decoded_[sequence] = std::make_shared<const Ledger>(std::move(ledger));
}

std::shared_ptr<const Ledger> LiveNetwork::held(std::uint32_t sequence) {
  if (!compressed_.contains(sequence)) return nullptr;
  if (!decoded_.contains(sequence)) {
    const Bytes bytes = unzstd(compressed_[sequence]);
    hold(decoded(sequence, bytes), bytes);
  }
  return decoded_[sequence];
}

std::shared_ptr<const Ledger> LiveNetwork::ledger(std::uint32_t sequence, const Agrees& agrees,
                                                  LedgerRange nearby) {
  if (compressed_.contains(sequence)) return held(sequence);
  const bool is_never_reset = passphrase() == mainnet.passphrase;
  try {
    if (const auto bytes = agrees || is_never_reset
                               ? options_.cache.find(cache_name(std::to_string(sequence)))
                               : std::nullopt) {
      if (auto kept = decoded(sequence, *bytes); is_never_reset || agrees(kept, *bytes))
        hold(std::move(kept), *bytes);
    } else if (const auto other =
                   options_.other_ledgers ? options_.other_ledgers(sequence) : std::nullopt) {
      hold(decoded(sequence, *other), *other);
    }
  } catch (const Malformed&) {
    tell(fmt::format("The copy of ledger {} is damaged; fetching it", sequence));
  }
  DownloadMeter& download = *options_.download;
  if (compressed_.contains(sequence) || !download.has_room_for(ledger_size()))
    return held(sequence);

  const std::uint32_t others = ledgers_in(download.room()) - 1;
  const std::uint32_t last =
      sequence + std::min(others, std::max(nearby.last, sequence) - sequence);
  const std::uint32_t first =
      nearby.first == 0 ? sequence
                        : std::clamp(nearby.first, last - std::min(last, others), sequence);
  // The range may start before the server's history does, and a page may come short.
  const auto fetch = [&] {
    for (const std::uint32_t start :
         std::set{first, std::clamp(oldest_in_window_, first, sequence), sequence}) {
      if (start > too_old_ && !compressed_.contains(sequence)) fetch_ledgers({start, last});
    }
    return compressed_.contains(sequence);
  };
  if (!fetch() && sequence > too_old_ && options_.when_refused)
    options_.when_refused(sequence, fetch);
  return held(sequence);
}

void LiveNetwork::fetch_ledgers(LedgerRange range) {
  const auto declined = fetch_page(range, [&](const LedgersReply& reply) {
    for (const auto& [sequence, bytes] : reply.ledgers) {
      if (compressed_.contains(sequence)) continue;
      hold(decoded(sequence, bytes), bytes);
      options_.cache.keep(cache_name(std::to_string(sequence)), bytes);
    }
  });
  if (declined && range.first < oldest_in_window_) too_old_ = std::max(too_old_, range.first);
}

std::vector<std::uint32_t> LiveNetwork::ledgers_with_events(const std::string& contract,
                                                            std::uint32_t first) {
  constexpr int most_events = 50;
  const Json filter{{"type", "contract"}, {"contractIds", Json::array({contract})}};
  const Json params{{"startLedger", first},
                    {"filters", Json::array({filter})},
                    {"pagination", {{"limit", most_events}}}};
  std::vector<std::uint32_t> ledgers;
  try {
    if (has_events_)
      connection_.call("getEvents", params,
                       [&](const Json& result) { ledgers = read_events_reply(result); },
                       {Declined::Reason::out_of_range});
  } catch (const SystemError& failure) {
    tell(failure.what(), MessageKind::detail);
    has_events_ = false;
  }
  return ledgers;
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
    if (reply.latest_ledger < not_before) {
      throw StaleAnswer(fmt::format("its state is that of ledger {}, and ledger {} is needed",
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
