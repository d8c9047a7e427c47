#include "ledger/rpc/rewind.h"

#include <fmt/format.h>

#include <cmath>

#include "base/task.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

// It follows this many writes first, to learn how often the entry is written.
constexpr std::size_t first_writes = 4;
// If no more writes than this remain, following them costs less than looking for a nearer one.
constexpr std::uint32_t few_writes = 8;
constexpr std::size_t most_ledgers_with_events = 4;

std::vector<const Change*> changes_to(const Bytes& key, const Ledger& ledger) {
  std::vector<const Change*> found;
  in_apply_order(ledger, [&](const Change& change) {
    if (change.key == key) found.push_back(&change);
  });
  return found;
}

// An entry that was created after our ledger may still have existed then, and been deleted in
// between. Code and instances cannot be deleted, so those are known to have been absent.
std::optional<LedgerEntry> created_later(const Bytes& key) {
  return xdr::is_code(key) || xdr::is_instance(key) ? std::optional(LedgerEntry{key})
                                                    : std::nullopt;
}

}  // namespace

std::optional<LedgerEntry> Rewinder::rewind(const Bytes& key, Effort effort) {
  if (const auto known = thorough_results_.find(key); known != thorough_results_.end())
    return known->second;
  Bytes entry = network_.entry(key, sequence_).entry;
  // An entry that has been deleted since can be found only in the ledgers that changed it.
  if (entry.empty() && effort == Effort::thorough) entry = value_at_events(key);
  auto past = entry.empty() ? std::nullopt : follow_writes(key, std::move(entry), effort);
  if (effort == Effort::thorough) thorough_results_[key] = past;
  return past;
}

std::optional<LedgerEntry> Rewinder::follow_writes(const Bytes& key, Bytes entry, Effort effort) {
  const auto guess = [&](std::uint32_t ledger, const char* verb) {
    return LedgerEntry{
        .key = key, .entry = entry, .value_guess = fmt::format("as ledger {} {} it", ledger, verb)};
  };
  std::vector<Sighting> writes;
  while (xdr::last_modified(entry) >= sequence_) {
    const std::uint32_t written = xdr::last_modified(entry);
    if (effort == Effort::quick && writes.size() == first_writes) return guess(written, "left");
    const std::uint32_t first =
        std::max(sequence_ + 1, written + 1 - std::min(written, network_.cheap_count()));
    const std::optional<Change> change =
        writes.emplace_back(look_in(written, key, {first, written}, entry)).first_change;
    if (change && change->kind == ChangeKind::created) return created_later(key);
    const bool restored = change && change->kind == ChangeKind::restored;
    if (restored) restored_.insert(key);
    if (!change || (!restored && change->kind != ChangeKind::state)) return guess(written, "left");
    entry = change->entry;
    if (xdr::last_modified(entry) >= written)
      return guess(written, restored ? "restored" : "found");
    if (effort == Effort::quick || writes.size() != first_writes) continue;
    if (Bytes nearer = value_near(key, writes);
        !nearer.empty() && xdr::last_modified(nearer) < xdr::last_modified(entry))
      entry = std::move(nearer);
  }
  return LedgerEntry{.key = key, .entry = entry};
}

Rewinder::Sighting Rewinder::look_in(std::uint32_t sequence, const Bytes& key, LedgerRange nearby,
                                     const Bytes& left) {
  if (!visited_.contains(sequence)) {
    if (visited_.size() >= most_ledgers_) return {sequence};
    visited_.insert(sequence);
    if (network_.options().tells_of_rewinding && visited_.size() % 10 == 0)
      tell(fmt::format("Rewinding entries: {} of at most {} ledgers read", visited_.size(),
                       most_ledgers_));
  }
  const auto agrees = [&](const Ledger& kept, ByteView /*bytes*/) {
    const auto changes = changes_to(key, kept);
    return !changes.empty() && changes.back()->entry == left;
  };
  const auto ledger =
      network_.ledger(sequence, left.empty() ? LiveNetwork::Agrees() : agrees, nearby);
  if (!ledger) return {sequence};
  const auto changes = changes_to(key, *ledger);
  return {sequence, ledger->header.close_time,
          changes.empty() ? std::nullopt : std::optional(*changes.front())};
}

Bytes Rewinder::value_in(std::uint32_t sequence, const Bytes& key, LedgerRange nearby) {
  const auto change =
      sequence > sequence_ ? look_in(sequence, key, nearby).first_change : std::nullopt;
  return change && change->kind == ChangeKind::state ? change->entry : Bytes();
}

Bytes Rewinder::value_near(const Bytes& key, const std::vector<Sighting>& writes) {
  const std::uint32_t period = (writes.front().ledger - writes.back().ledger) / (first_writes - 1);
  const std::uint32_t writes_left = (writes.back().ledger - sequence_) / period;
  if (writes_left <= few_writes) return {};
  Bytes value;
  if (period > few_writes) value = value_at_events(key);
  if (period > few_writes && value.empty()) value = value_on_schedule(key, writes);
  // The last resort is to read the ledgers after ours one by one. A write is half a period away on
  // average, so that is done only if it costs less than following the writes that are left.
  const std::uint32_t last =
      period / 2 < writes_left ? sequence_ + std::min(3 * period, writes_left) : 0;
  for (std::uint32_t next = sequence_ + 1; value.empty() && next <= last; ++next)
    value =
        value_in(next, key, {next, std::min(last, next + std::max(2U, network_.cheap_count()))});
  return value;
}

Bytes Rewinder::value_at_events(const Bytes& key) {
  if (xdr::key_type(key) != xdr::EntryType::contract_data || most_ledgers_ == 0) return {};
  // A nonce is an account's, which has no events.
  const std::string owner = xdr::owner_of(key);
  if (!owner.starts_with('C')) return {};
  std::vector<std::uint32_t> ledgers = network_.ledgers_with_events(owner, sequence_ + 1);
  ledgers.resize(std::min(ledgers.size(), most_ledgers_with_events));
  for (const std::uint32_t ledger : ledgers) {
    if (Bytes value = value_in(ledger, key); !value.empty()) return value;
  }
  return {};
}

// An oracle writes on a schedule: every so many ledgers or, more commonly, every so many whole
// minutes. This works out the schedule from `writes`, and looks where the first write after our
// ledger should be.
Bytes Rewinder::value_on_schedule(const Bytes& key, const std::vector<Sighting>& writes) {
  const Sighting& oldest = writes.back();
  const std::uint32_t ledgers = writes.front().ledger - oldest.ledger;
  const std::uint32_t gap = writes[0].ledger - writes[1].ledger;
  if (ledgers == gap * (first_writes - 1)) {
    if (Bytes value = value_in(sequence_ + 1 + (oldest.ledger - sequence_ - 1) % gap, key);
        !value.empty())
      return value;
  }

  constexpr double leeway = 15;  // The seconds by which a write may be early or late.
  const auto since_ours = [&](const Sighting& it) {
    return static_cast<double>(it.close_time) - static_cast<double>(close_time_);
  };
  const double seconds = since_ours(writes.front()) - since_ours(oldest);
  const double period = 60 * std::round(seconds / (first_writes - 1) / 60);
  if (period <= 0 || std::abs(seconds - period * (first_writes - 1)) > 2 * leeway ||
      since_ours(oldest) < leeway)
    return {};
  const double due = leeway + std::fmod(since_ours(oldest) - leeway, period);
  const auto ledger_at = [&](std::uint32_t from, double later) {
    return static_cast<std::uint32_t>(
        std::max(sequence_ + 1.0, std::round(from + later * ledgers / seconds)));
  };
  // Ledgers do not close at even intervals, so the first one's time corrects the estimate.
  const Sighting first = look_in(ledger_at(sequence_, due), key);
  if (first.close_time == 0) return {};
  const std::uint32_t middle = ledger_at(first.ledger, due - since_ours(first));
  Bytes value = value_in(first.ledger, key);
  for (std::uint32_t away = 0; value.empty() && away <= 3; ++away) {
    value = value_in(middle + away, key);
    if (value.empty()) value = value_in(middle - away, key);
  }
  return value;
}

}  // namespace soroprof
