#include "state/rpc/rewind.h"

#include <fmt/format.h>

#include "base/task.h"
#include "engine/host/xdr.h"

namespace soroprof {
namespace {

std::vector<const Change*> changes_to(const Bytes& key, const Ledger& ledger) {
  std::vector<const Change*> found;
  in_apply_order(ledger, [&](const Change& change) {
    if (change.key == key) found.push_back(&change);
  });
  return found;
}

// An earlier life leaves no trace in the next, but code and instances cannot be deleted.
std::optional<LedgerEntry> created_later(const Bytes& key) {
  return xdr::is_code(key) || xdr::is_instance(key) ? std::optional(LedgerEntry{key})
                                                    : std::nullopt;
}

}  // namespace

std::optional<LedgerEntry> Rewinder::rewind(const Bytes& key, std::uint32_t steps) {
  Bytes entry = network_.entry(key, sequence_).entry;
  if (entry.empty()) return {};
  for (std::uint32_t step = 0; xdr::last_modified(entry) >= sequence_; ++step) {
    const std::uint32_t written = xdr::last_modified(entry);
    const Change* change = step < steps ? change_before(key, entry) : nullptr;
    if (change != nullptr && change->kind == ChangeKind::created) return created_later(key);
    const bool restored = change != nullptr && change->kind == ChangeKind::restored;
    if (restored) restored_.insert(key);
    if (!restored && (change == nullptr || change->kind != ChangeKind::state)) {
      return LedgerEntry{
          .key = key, .entry = entry, .value_guess = fmt::format("as ledger {} left it", written)};
    }
    entry = change->entry;
    if (xdr::last_modified(entry) >= written) {
      return LedgerEntry{.key = key,
                         .entry = entry,
                         .value_guess = fmt::format("as ledger {} {} it", written,
                                                    restored ? "restored" : "found")};
    }
  }
  return LedgerEntry{.key = key, .entry = entry};
}

const Change* Rewinder::change_before(const Bytes& key, const Bytes& entry) {
  const std::uint32_t written = xdr::last_modified(entry);
  if (!visited_.contains(written)) {
    if (visited_.size() >= network_.options().search_ledgers) return nullptr;
    visited_.insert(written);
    if (network_.options().tells_of_rewinding && visited_.size() % 5 == 0) {
      tell(fmt::format("Rewinding entries: {} of at most {} ledgers read", visited_.size(),
                       network_.options().search_ledgers));
    }
  }
  const Ledger* ledger =
      network_.ledger(written,
                      [&](const Ledger& kept, ByteView /*bytes*/) {
                        const auto changes = changes_to(key, kept);
                        return !changes.empty() && changes.back()->entry == entry;
                      },
                      {sequence_ + 1, written});
  if (ledger == nullptr) return nullptr;
  const auto changes = changes_to(key, *ledger);
  return changes.empty() ? nullptr : changes.front();
}

}  // namespace soroprof
