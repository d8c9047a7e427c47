#include "state/rpc/ledger_feed.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "base/crypto.h"
#include "base/json.h"
#include "engine/host/host_files.h"
#include "engine/host/xdr.h"
#include "state/rpc/rewind.h"

namespace soroprof {
namespace {

// About a day. State only grows, so it is then learnt again, with just what is still in use.
constexpr std::uint32_t ledgers_before_forgetting = 17'280;

std::vector<Bytes> footprint_of(const Envelope& envelope) {
  std::vector<Bytes> keys = envelope.read_only;
  append(keys, envelope.read_write);
  return keys;
}

}  // namespace

LedgerFeed::LedgerFeed(const Network& network, const FetchOptions& options,
                       const std::function<FallbackSources(const std::string&)>& fallbacks_for)
    : network_(network),
      options_(options),
      connection_(network, options.timeout, options.download),
      given_(fallbacks_for(connection_.passphrase())),
      fallbacks_(given_) {
  options_.tells_of_rewinding = false;
}

std::uint32_t LedgerFeed::latest_ledger() {
  constexpr std::uint32_t largest_contract_setting = 0;  // The smallest of entries.
  const Bytes key = big_endian32(static_cast<std::uint32_t>(xdr::EntryType::config_setting)) +
                    big_endian32(largest_contract_setting);
  connection_.call("getLedgerEntries", {{"keys", {to_base64(key)}}}, [&](const Json& result) {
    latest_ = std::max(latest_, read_entries_reply(result).latest_ledger);
  });
  return latest_;
}

bool LedgerFeed::fetch_page(std::uint32_t first, std::uint32_t last) {
  options_.download->require_room_for(pages_.ledger_size());
  const Bytes network_id = sha256(passphrase());
  const auto read = [&](const LedgersReply& reply) {
    ahead_.clear();
    for (const auto& [sequence, bytes] : reply.ledgers) {
      const Ledger& ledger = ahead_.emplace_back(decode_ledger(bytes, network_id));
      if (ledger.header.sequence != first + ahead_.size() - 1 || !ledger.fits_network)
        throw Malformed(fmt::format("it is not this network's ledger {}", sequence));
    }
    if (ahead_.empty()) throw Malformed(fmt::format("it lacks ledger {}", first));
    latest_ = std::max(latest_, reply.latest_ledger);
  };
  last = first + std::min(last - first, pages_.count_in(options_.download->room()) - 1);
  if (!pages_.fetch(connection_, {first, last}, read)) return false;
  for (const Ledger& ledger : ahead_) state_.look_ahead(ledger);
  seen_through_ = ahead_.back().header.sequence;
  entries_.reset();
  return true;
}

void LedgerFeed::fetch_or_fail(std::uint32_t first, std::uint32_t last) {
  // One address can stand for several servers, and the newest ledger may not be on all of them yet.
  constexpr int tries_at_the_tip = 10;
  for (int tries = 1; !fetch_page(first, last); ++tries) {
    if (first + 2 < latest_ledger() || tries == tries_at_the_tip) {
      throw Error(fmt::format("{} does not have ledger {}", connection_.label(), first),
                  "A server keeps about a week. Start later with --from-ledger, or give one that "
                  "has an archive, or the ledgers themselves with --ledgers.");
    }
    std::this_thread::sleep_for(std::chrono::seconds(1));
  }
}

// The ledger before shows the protocol and the size of state that the first one ran under.
void LedgerFeed::start_at(std::uint32_t sequence) {
  state_ = {};
  builder_.reset();
  fetched_.clear();
  ahead_.clear();
  last_hash_.clear();
  started_at_ = next_ = sequence;
  if (sequence > 1 && fetch_page(sequence - 1, sequence - 1)) {
    state_.apply(ahead_.front(), [](std::size_t) {});
    ahead_.clear();
  }
}

void LedgerFeed::learn(const std::vector<Bytes>& keys, const LedgerHeader& ledger) {
  if (keys.empty()) return;
  const std::uint32_t sequence = ledger.sequence;
  if (!entries_) entries_ = std::make_unique<LiveNetwork>(network_, options_);
  entries_->fetch_entries(keys, sequence);
  Rewinder rewinder(*entries_, ledger, options_.search_ledgers);
  for (const Bytes& key : keys) {
    const FetchedEntry& today = entries_->entry(key, sequence);
    Fetched& fetched = fetched_[key] = {{}, today.entry.empty(), today.live_until, today.as_of};
    if (state_.find(key) != nullptr) continue;
    fetched.past = rewinder.rewind(key, today.entry.empty() ? Effort::quick : Effort::thorough);
    fetched.was_restored = rewinder.was_restored(key);
    if (!fetched.past || !fetched.past->value_guess.empty()) continue;
    state_.assume(key, std::move(fetched.past->entry));
    fetched.past = {};
  }
}

void LedgerFeed::learn_unseen(const Ledger& ledger, const Calls& calls) {
  std::set<Bytes> unseen;
  bool wants_any = false;
  for (const Transaction& transaction : ledger.transactions) {
    if (!transaction.was_applied() || !calls.wants(*transaction.envelope)) continue;
    wants_any = true;
    for (Bytes& key : footprint_of(*transaction.envelope)) {
      if (fetched_.contains(key)) continue;
      const EntryHistory* known = state_.find(key);
      const bool lacks_ttl = known != nullptr && !known->entry.empty() && xdr::has_ttl(key) &&
                             state_.find(xdr::ttl_key(key)) == nullptr;
      if (known == nullptr || lacks_ttl) unseen.insert(std::move(key));
    }
  }
  if (wants_any && !builder_) {
    learn(setting_keys(), ledger.header);
    fallbacks_ = given_;
    fallbacks_.rewind = std::bind_front(&LedgerFeed::rewound, this);
    fallbacks_.later_ttl = [this](const Bytes& key, const LedgerState&) { return later_ttl(key); };
    for (const Bytes& key : setting_keys()) {
      if (const auto& later = fetched_.at(key).past) fallbacks_.settings.add_entry(later->entry);
    }
    builder_.emplace(state_, fallbacks_);
  }
  learn({unseen.begin(), unseen.end()}, ledger.header);
}

std::optional<LedgerEntry> LedgerFeed::rewound(const Bytes& key) const {
  const auto found = fetched_.find(key);
  return found == fetched_.end() ? std::optional<LedgerEntry>() : found->second.past;
}

std::optional<LaterTtl> LedgerFeed::later_ttl(const Bytes& key) const {
  const auto found = fetched_.find(key);
  if (found == fetched_.end() || found->second.is_absent) return std::nullopt;
  const Fetched& fetched = found->second;
  const bool is_lost = state_.has_lost(xdr::ttl_key(key));
  return LaterTtl{
      .live_until = fetched.live_until,
      .unchanged = fetched.live_until != 0 && seen_through_ >= fetched.as_of && !is_lost,
      .was_archived =
          !xdr::is_temporary(key) && (fetched.live_until == 0 || is_lost || fetched.was_restored)};
}

LedgerHeader LedgerFeed::read(std::uint32_t sequence, std::uint32_t last, const Calls& calls) {
  if (sequence != next_ || sequence - started_at_ >= ledgers_before_forgetting) start_at(sequence);
  if (ahead_.empty()) fetch_or_fail(sequence, last);
  const Ledger ledger = std::move(ahead_.front());
  ahead_.pop_front();
  next_ = 0;  // If anything below fails, the state is half applied.
  if (!last_hash_.empty() && ledger.header.previous_hash != last_hash_) {
    throw SystemError(
        fmt::format("ledger {} of {} does not follow the one before", sequence,
                    connection_.label()),
        "If the network has been reset, start again with --from-ledger and a new store.");
  }
  learn_unseen(ledger, calls);
  state_.apply(ledger, [&](std::size_t index) {
    if (!calls.wants(*ledger.transactions[index].envelope)) return;
    require_host(builder_->protocol_of(ledger));
    calls.take(builder_->build(ledger, index));
  });
  last_hash_ = ledger.header.hash;
  next_ = sequence + 1;
  return ledger.header;
}

}  // namespace soroprof
