#include "ledger/past/server_call.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/task.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

constexpr std::uint32_t ledgers_between_reports = 20;

}  // namespace

ServerCall::ServerCall(std::shared_ptr<LiveNetwork> network, std::shared_ptr<const Ledger> ledger,
                       std::size_t position, const FileSources& files)
    : network_(std::move(network)),
      ledger_(std::move(ledger)),
      position_(position),
      sequence_(ledger_->header.sequence),
      fallbacks_(fallbacks_from(files, network_->passphrase())),
      snapshot_(files.snapshot()),
      rewinder_(*network_, ledger_->header, 2 * network_->options().search_ledgers),
      window_{ledger_} {
  extend_backward(sequence_ - 1);
}

const PastCall& ServerCall::rebuilt() {
  fetch_entries(ledger_->transactions.at(position_));
  const LedgerState state = state_in(*ledger_, position_);
  const FallbackSources fallbacks = fallbacks_for(state, effort_);
  call_ = PastCallBuilder(state, fallbacks).build(*ledger_, position_);
  call_.network = network_->name();
  call_.guessed_settings = guessed_settings_;
  return call_;
}

// A key that no ledger between `sequence` and ours changes has the same value in both, so it is
// rewound only to our own ledger.
LedgerView ServerCall::view_after(std::uint32_t sequence) {
  if (sequence_ - sequence > network_->options().search_ledgers) {
    throw Error(
        fmt::format("ledger {} is {} before the transaction's, and each of those must be read",
                    sequence, sequence_ - sequence),
        fmt::format("Allow that with --search-ledgers {}.", sequence_ - sequence));
  }
  while (window_.front()->header.sequence + first_reach < sequence_) window_.pop_front();
  extend_backward(sequence, true);
  const std::uint32_t first = window_.front()->header.sequence;
  if (first > sequence + 1) {
    throw Error(fmt::format("{} has no ledger before {}, so it cannot show what ledger {} left",
                            network_->label(), first, sequence),
                "Give a server that has an archive, or the ledgers themselves with --ledgers.");
  }
  const std::shared_ptr<const Ledger> next = window_.at(sequence + 1 - first);
  const std::vector<Bytes> keys = ledger_->transactions.at(position_).envelope.value().keys();
  while (true) {
    LedgerView view = view_in(*next, std::nullopt);
    const auto in_doubt = [&](const Bytes& key) {
      return may_have_expired(key, view) || was_evicted_unseen(key, view);
    };
    if (std::ranges::none_of(keys, in_doubt) || !search_further()) return view;
  }
}

// No ledger records that an entry has expired, so only its TTL tells when it did.
bool ServerCall::may_have_expired(const Bytes& key, const LedgerView& view) {
  if (view.find(key).ttl_guess.empty() || kept_code_.contains(key)) return false;
  return xdr::is_temporary(key) || rewinder_.was_restored(key) ||
         network_->entry(key, sequence_).live_until == 0;
}

// An eviction shows that there was an entry, but not what it held.
bool ServerCall::was_evicted_unseen(const Bytes& key, const LedgerView& view) const {
  return !view.find(key).value_guess.empty() &&
         std::ranges::any_of(window_, [&](const auto& ledger) {
           return ledger->header.sequence >= view.ledger.sequence &&
                  std::ranges::count(ledger->evicted, key) > 0;
         });
}

LedgerView ServerCall::view_in(const Ledger& ledger, std::optional<std::size_t> position) {
  const LedgerState state = state_in(ledger, position);
  // A view is not checked against the chain's figures, so its entries are rewound all the way.
  const FallbackSources fallbacks = fallbacks_for(state, Effort::thorough);
  LedgerView view = PastCallBuilder(state, fallbacks).view(ledger);
  view.network = network_->name();
  view.find = [self = shared_from_this(), find = view.find](const Bytes& key) { return find(key); };
  return view;
}

LedgerState ServerCall::state_in(const Ledger& ledger, std::optional<std::size_t> position) const {
  LedgerState state;
  for (const auto& each : window_) state.look_ahead(*each);
  for (const auto& each : window_) {
    if (each.get() == &ledger) break;
    state.apply(*each, [](std::size_t) {});
  }
  if (!position) return state;
  LedgerState seen;
  state.apply(ledger, [&](std::size_t index) {
    if (index == position) seen = state;
  });
  return seen;
}

// The cache does not say whether some code was on the ledger then, or live. So cached code is used
// only on the first try, and only for a successful call that has figures to check the replay by.
void ServerCall::fetch_entries(const Transaction& transaction) {
  const Envelope& envelope = transaction.envelope.value();
  std::vector<Bytes> keys = setting_keys();
  append(keys, envelope.read_write);
  kept_code_.clear();
  const bool is_checked = transaction.chain.succeeded() && transaction.chain.has_figures();
  for (const Bytes& key : envelope.read_only) {
    auto code = effort_ == Effort::quick && is_checked && xdr::is_code(key)
                    ? network_->kept_code(key)
                    : std::nullopt;
    if (code && xdr::last_modified(*code) < sequence_) {
      kept_code_[key] = std::move(*code);
    } else {
      keys.push_back(key);
    }
  }
  network_->fetch_entries(keys, sequence_);
  append(keys, envelope.read_only);
  for (const Bytes& key : keys) keys_.insert({key, xdr::ttl_key(key)});
}

FallbackSources ServerCall::fallbacks_for(const LedgerState& state, Effort effort) {
  FallbackSources fallbacks = fallbacks_;
  fallbacks.rewind = [this, effort](const Bytes& key) { return rewind(key, effort); };
  fallbacks.later_ttl = std::bind_front(&ServerCall::later_ttl, this);
  guessed_settings_.clear();
  for (const Bytes& key : setting_keys()) {
    if (state.find(key) != nullptr) continue;
    const std::optional<LedgerEntry> past = rewinder_.rewind(key, Effort::thorough);
    if (!past) continue;
    fallbacks.settings.add_entry(past->entry);
    if (!past->value_guess.empty()) guessed_settings_.push_back({key, past->value_guess});
  }
  return fallbacks;
}

std::optional<LedgerEntry> ServerCall::rewind(const Bytes& key, Effort effort) {
  if (const auto code = kept_code_.find(key); code != kept_code_.end())
    return LedgerEntry{.key = key, .entry = code->second};
  std::optional<LedgerEntry> past = rewinder_.rewind(key, effort);
  const auto given = snapshot_.entries.find(key);
  if ((past && past->value_guess.empty()) || given == snapshot_.entries.end()) return past;
  return LedgerEntry{.key = key, .entry = given->second.entry, .value_guess = "as --state has it"};
}

LaterTtl ServerCall::later_ttl(const Bytes& key, const LedgerState& state) {
  if (kept_code_.contains(key)) return {};
  const FetchedEntry& today = network_->entry(key, sequence_);
  if (today.entry.empty()) return {};
  const bool is_read_to_today = window_.back()->header.sequence >= today.as_of &&
                                (keys_.contains(key) || today.as_of <= sequence_ + first_reach);
  return later_ttl_of(key, state, {today.live_until, rewinder_.was_restored(key)},
                      is_read_to_today);
}

bool ServerCall::search_further() {
  const auto reach = next_reach(network_->options(), sequence_);
  if (!reach) return false;
  const std::uint32_t latest = network_->entry(setting_keys().front(), sequence_).as_of;
  extend_forward(sequence_ + std::min(*reach, latest - sequence_));
  extend_backward(sequence_ - std::min(*reach, sequence_));
  return true;
}

void ServerCall::extend_forward(std::uint32_t last) {
  while (window_.back()->header.sequence < last) {
    const LedgerHeader& end = window_.back()->header;
    const auto next = network_->ledger(
        end.sequence + 1,
        [&](const Ledger& kept, ByteView) { return kept.header.previous_hash == end.hash; },
        {end.sequence + 1, last});
    if (next == nullptr) return;
    window_.push_back(needed_of(next));
    report_progress();
  }
}

void ServerCall::extend_backward(std::uint32_t first, bool keeps_all) {
  first = std::max(first, 1U);
  while (window_.front()->header.sequence > first) {
    const LedgerHeader& start = window_.front()->header;
    const auto previous = network_->ledger(
        start.sequence - 1,
        [&](const Ledger& kept, ByteView) { return kept.header.hash == start.previous_hash; },
        {first, start.sequence - 1});
    if (previous == nullptr) return;
    window_.push_front(keeps_all ? previous : needed_of(previous));
    report_progress();
  }
}

std::shared_ptr<const Ledger> ServerCall::needed_of(std::shared_ptr<const Ledger> ledger) const {
  const std::uint32_t sequence = ledger->header.sequence;
  if (sequence + first_reach >= sequence_ && sequence <= sequence_ + first_reach) return ledger;
  return std::make_shared<const Ledger>(with_only(*ledger, keys_));
}

void ServerCall::report_progress() const {
  if (window_.size() % ledgers_between_reports != 0) return;
  tell(fmt::format("Read ledgers {} to {}", window_.front()->header.sequence,
                   window_.back()->header.sequence));
}

}  // namespace soroprof
