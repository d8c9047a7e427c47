#include "ledger/history/ledger_state.h"

#include <utility>

#include "stellar/xdr.h"

namespace soroprof {
namespace {

bool is_ttl(const Bytes& key) { return xdr::key_type(key) == xdr::EntryType::ttl; }

void keep_longer(Bytes& ttl_entry, const Bytes& other) {
  if (ttl_entry.empty() || xdr::live_until(other) > xdr::live_until(ttl_entry)) ttl_entry = other;
}

}  // namespace

const EntryHistory* LedgerState::find(const Bytes& key) const {
  const auto found = entries_.find(key);
  return found == entries_.end() ? nullptr : &found->second;
}

bool LedgerState::knows_with_ttl(const Bytes& key) const {
  const EntryHistory* known = find(key);
  return known != nullptr &&
         (known->entry.empty() || !xdr::has_ttl(key) || entries_.contains(xdr::ttl_key(key)));
}

void LedgerState::assume(const Bytes& key, Bytes entry) {
  if (entries_.contains(key)) return;
  note_setting(key, entry);
  entries_[key].entry = std::move(entry);
}

void LedgerState::assume_live_until(const Bytes& key, std::uint32_t live_until) {
  const Bytes ttl_key = xdr::ttl_key(key);
  assume(ttl_key, big_endian32(0) + ttl_key + big_endian32(live_until) + big_endian32(0));
}

void LedgerState::note_setting(const Bytes& key, const Bytes& entry) {
  if (xdr::key_type(key) != xdr::EntryType::config_setting || entry.empty()) return;
  settings_[key] = entry;
  ++settings_revision_;
}

void LedgerState::look_ahead(const Ledger& ledger) {
  in_apply_order(ledger, [&](const Change& change) {
    if (entries_.contains(change.key) || lost_.contains(change.key)) return;
    // A restored TTL may be shown with its old value or its new one, so it is not trusted.
    if (change.kind == ChangeKind::state ||
        (change.kind == ChangeKind::restored && !is_ttl(change.key))) {
      assume(change.key, change.entry);
    } else if (change.kind == ChangeKind::created) {
      assume(change.key, {});
    } else {
      lost_.insert(change.key);
    }
  });
  for (const Bytes& key : ledger.evicted) {
    if (is_ttl(key) || xdr::is_temporary(key)) lost_.insert(key);
  }
}

void LedgerState::apply(const Ledger& ledger, const std::function<void(std::size_t)>& before_call) {
  const std::uint32_t sequence = ledger.header.sequence;
  std::uint32_t stage = 0;
  in_apply_order(
      ledger,
      [&](const Changes& changes) {
        end_stage();
        for (const Change& change : changes) apply(change, sequence);
      },
      [&](std::size_t index) {
        const Transaction& transaction = ledger.transactions[index];
        if (std::exchange(stage, transaction.stage) != transaction.stage) end_stage();
        // A writer sees the extensions that came before it in its stage. Any transaction that
        // shares a key with it is in its cluster, so we need not track the clusters themselves.
        for (const Bytes& key : transaction.envelope->read_write) {
          if (!hidden_extensions_.empty()) reveal_extension(xdr::ttl_key(key));
        }
        if (transaction.was_applied()) before_call(index);
        apply_operation(transaction, sequence);
      });
  for (const Bytes& key : ledger.evicted) {
    if (is_ttl(key) || xdr::is_temporary(key)) {
      entries_[key] = {};
    } else if (const auto found = entries_.find(key); found != entries_.end()) {
      found->second.evicted = true;
    }
  }
  last_ = {.protocol = ledger.header.protocol,
           .base_reserve = ledger.header.base_reserve,
           .state_size = ledger.state_size};
}

void LedgerState::apply(const Change& change, std::uint32_t sequence) {
  if (change.kind == ChangeKind::restored && is_ttl(change.key) &&
      xdr::live_until(change.entry) < sequence) {
    entries_.erase(change.key);  // The old, expired value.
    return;
  }
  EntryHistory& known = entries_[change.key];
  if (change.kind == ChangeKind::created ||
      (change.kind == ChangeKind::restored && known.evicted != false)) {
    known.maybe_stayed_live = change.kind == ChangeKind::restored && !known.evicted;
    known.live_since = sequence;
  }
  known.evicted = false;
  known.entry = change.entry;
  note_setting(change.key, change.entry);
}

void LedgerState::apply_operation(const Transaction& transaction, std::uint32_t sequence) {
  std::unordered_set<Bytes> read_only_ttls;
  for (const Bytes& key : transaction.envelope->read_only) read_only_ttls.insert(xdr::ttl_key(key));
  for (const Change& change : transaction.operation_changes) {
    if (change.kind == ChangeKind::updated && read_only_ttls.contains(change.key)) {
      keep_longer(hidden_extensions_[change.key], change.entry);
    } else {
      apply(change, sequence);
    }
  }
}

void LedgerState::reveal_extension(const Bytes& ttl_key) {
  if (const auto hidden = hidden_extensions_.extract(ttl_key)) {
    keep_longer(entries_[ttl_key].entry, hidden.mapped());
  }
}

void LedgerState::end_stage() {
  while (!hidden_extensions_.empty()) reveal_extension(Bytes(hidden_extensions_.begin()->first));
}

LedgerInfo LedgerState::info_for(const Ledger& ledger) const {
  const LedgerHeader& header = ledger.header;
  LedgerInfo info =
      last_.value_or(LedgerInfo{.protocol = header.protocol - (ledger.upgrades_protocol ? 1 : 0),
                                .base_reserve = header.base_reserve,
                                .state_size = ledger.state_size});
  info.sequence = header.sequence;
  info.close_time = header.close_time;
  return info;
}

}  // namespace soroprof
