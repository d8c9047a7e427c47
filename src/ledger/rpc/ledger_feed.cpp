#include "ledger/rpc/ledger_feed.h"

#include <algorithm>

#include "engine/host/host_files.h"
#include "ledger/rpc/rewind.h"

namespace soroprof {
namespace {

// The state only grows, so about once a day it is dropped, and what is in use is learnt again.
constexpr std::uint32_t ledgers_before_forgetting = 17'280;

}  // namespace

LedgerFeed::LedgerFeed(LedgerStream& stream, const FallbackSources& fallbacks)
    : stream_(stream), options_(stream.options()), given_(fallbacks), fallbacks_(fallbacks) {
  options_.tells_of_rewinding = false;
  // A server may have entries from a ledger that it does not serve yet. Rewinding needs that
  // ledger, so we wait for it rather than store the call with no profile.
  options_.when_refused = [this](std::uint32_t sequence, const std::function<bool()>& fetch) {
    if (sequence > std::max(entries_as_of_, stream_.latest_known())) return;
    stream_.wait_for(sequence, [&] { return sequence < stream_.window().first || fetch(); });
  };
}

void LedgerFeed::fetch_page(LedgerRange range) {
  ahead_ = stream_.page(range);
  for (const Ledger& ledger : ahead_) state_.look_ahead(ledger);
  seen_through_ = ahead_.back().header.sequence;
  entries_.reset();
}

// It reads the ledger before `sequence` too, which shows the protocol and the state size that the
// first calls ran under.
void LedgerFeed::start_at(std::uint32_t sequence) {
  next_ = 0;
  state_ = {};
  builder_.reset();
  fetched_.clear();
  ahead_.clear();
  if (const auto before = sequence > 1 ? stream_.ledger_if_kept(sequence - 1) : std::nullopt) {
    state_.look_ahead(*before);
    state_.apply(*before, [](std::size_t) {});
  }
  started_at_ = next_ = sequence;
}

// A server may serve a ledger before its entries have caught up with it, so this waits for them.
void LedgerFeed::fetch_entries(const std::vector<Bytes>& keys, std::uint32_t sequence) {
  if (!entries_) entries_ = std::make_unique<LiveNetwork>(stream_.network(), options_);
  stream_.wait_for(sequence, [&] {
    try {
      entries_->fetch_entries(keys, sequence);
      return true;
    } catch (const RpcFailure& failure) {
      if (!failure.is_stale) throw;
      return false;
    }
  });
  entries_as_of_ = std::max(entries_as_of_, entries_->entry(keys.front(), sequence).as_of);
}

void LedgerFeed::learn(const std::vector<Bytes>& keys, const LedgerHeader& ledger) {
  if (keys.empty()) return;
  const std::uint32_t sequence = ledger.sequence;
  fetch_entries(keys, sequence);
  Rewinder rewinder(*entries_, ledger, options_.search_ledgers);
  for (const Bytes& key : keys) {
    const FetchedEntry& today = entries_->entry(key, sequence);
    Fetched& fetched = fetched_[key] = {.as_of = today.as_of};
    if (!today.entry.empty()) fetched.ttl = TtlToday{today.live_until};
    if (state_.find(key) != nullptr) continue;
    fetched.past = rewinder.rewind(key, today.entry.empty() ? Effort::quick : Effort::thorough);
    if (fetched.ttl) fetched.ttl->was_restored = rewinder.was_restored(key);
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
    for (Bytes& key : transaction.envelope->keys()) {
      if (!fetched_.contains(key) && !state_.knows_with_ttl(key)) unseen.insert(std::move(key));
    }
  }
  if (wants_any && !builder_) {
    learn(setting_keys(), ledger.header);
    fallbacks_ = given_;
    fallbacks_.rewind = std::bind_front(&LedgerFeed::rewound, this);
    fallbacks_.later_ttl = std::bind_front(&LedgerFeed::later_ttl, this);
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

LaterTtl LedgerFeed::later_ttl(const Bytes& key, const LedgerState& state) const {
  const auto found = fetched_.find(key);
  if (found == fetched_.end() || !found->second.ttl) return {};
  return later_ttl_of(key, state, *found->second.ttl, seen_through_ >= found->second.as_of);
}

LedgerHeader LedgerFeed::read(std::uint32_t sequence, std::uint32_t last, const Calls& calls) {
  if (sequence != next_ || sequence - started_at_ >= ledgers_before_forgetting) start_at(sequence);
  if (ahead_.empty()) fetch_page({sequence, last});
  const Ledger ledger = std::move(ahead_.front());
  ahead_.pop_front();
  next_ = 0;  // If anything below fails, the state is half applied.
  stream_.chain().add(ledger.header);
  learn_unseen(ledger, calls);
  state_.apply(ledger, [&](std::size_t index) {
    if (!calls.wants(*ledger.transactions[index].envelope)) return;
    require_host(builder_->protocol_of(ledger));
    calls.take(builder_->build(ledger, index));
  });
  next_ = sequence + 1;
  return ledger.header;
}

}  // namespace soroprof
