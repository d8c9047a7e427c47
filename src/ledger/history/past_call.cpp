#include "ledger/history/past_call.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "base/crypto.h"
#include "base/error.h"
#include "base/text.h"
#include "engine/host/host_info.h"
#include "engine/host/ttl_operation.h"
#include "ledger/view/networks.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

void as_it_is(LedgerEntry& /*entry*/) {}

void make_absent(LedgerEntry& entry) { entry = {entry.key, entry.writable}; }

class FootprintBuilder {
 public:
  FootprintBuilder(const LedgerState& state, const FallbackSources& fallbacks,
                   const Transaction& transaction, PastCall& call)
      : state_(state),
        fallbacks_(fallbacks),
        transaction_(transaction),
        call_(call),
        sequence_(call.invocation.ledger.sequence) {}

  void add(const Bytes& key, bool writable, bool offered_for_restore) {
    LedgerEntry& entry = call_.invocation.footprint.emplace_back(LedgerEntry{key, writable});
    find_value(entry);
    if (entry.entry.empty() || !xdr::has_ttl(key)) return;
    find_lifetime(entry, offered_for_restore);
    if (xdr::is_code(key)) find_whether_cached(entry);
  }

 private:
  // The transaction's own first change to a key shows what the host saw there.
  [[nodiscard]] const Change* own_change(const Bytes& key) const {
    const auto found = std::ranges::find(transaction_.operation_changes, key, &Change::key);
    return found == transaction_.operation_changes.end() ? nullptr : &*found;
  }

  void add_unknown(std::vector<UnknownEntry::Option> options, bool missing = false) {
    call_.unknowns.push_back({call_.invocation.footprint.size() - 1, std::move(options), missing});
  }

  void find_value(LedgerEntry& entry) {
    if (const Change* change = own_change(entry.key)) {
      if (change->kind != ChangeKind::created) entry.entry = change->entry;
      entry.restored = change->kind == ChangeKind::restored;
    } else if (entry.writable && call_.chain.succeeded()) {
      // A successful call rewrites every writable entry that exists, so this one did not.
    } else if (const EntryHistory* known = state_.find(entry.key)) {
      entry.entry = known->entry;
    } else {
      find_elsewhere(entry);
    }
  }

  void find_elsewhere(LedgerEntry& entry) {
    const auto past = fallbacks_.rewind ? fallbacks_.rewind(entry.key) : std::nullopt;
    if (past) entry.entry = past->entry;
    if (past && !past->value_guess.empty()) {
      return add_unknown({{past->value_guess, as_it_is}, {"absent", make_absent, true}}, true);
    }
    if (!past && !find_code(entry)) add_unknown({{"absent", as_it_is}}, true);
  }

  bool find_code(LedgerEntry& entry) {
    if (!xdr::is_code(entry.key) || !fallbacks_.wasm_folder) return false;
    const std::uint32_t protocol = call_.invocation.ledger.protocol;
    const auto entries = fallbacks_.wasm_folder->entries_for(protocol, xdr::hash_in(entry.key));
    if (!entries) return false;
    entry.entry = entries->refined;
    add_unknown({{"uploaded under protocol 21 or later", as_it_is},
                 {"uploaded before protocol 21", [entries](LedgerEntry& it) {
                    if (!it.entry.empty()) it.entry = entries->unrefined;
                  }}});
    return true;
  }

  // 0 for an entry that has been evicted.
  [[nodiscard]] std::optional<std::uint32_t> known_live_until(const Bytes& key) const {
    const Bytes ttl_key = xdr::ttl_key(key);
    if (const Change* change = own_change(ttl_key);
        change != nullptr && change->kind == ChangeKind::state) {
      return xdr::live_until(change->entry);
    }
    const EntryHistory* ttl = state_.find(ttl_key);
    if (ttl != nullptr) return ttl->entry.empty() ? 0 : xdr::live_until(ttl->entry);
    const LaterTtl later = later_ttl(key);
    return later.unchanged ? std::optional(later.live_until) : std::nullopt;
  }

  [[nodiscard]] LaterTtl later_ttl(const Bytes& key) const {
    return fallbacks_.later_ttl ? fallbacks_.later_ttl(key, state_) : LaterTtl{};
  }

  void find_lifetime(LedgerEntry& entry, bool offered_for_restore) {
    const auto restore = [until = call_.invocation.fresh_live_until()](LedgerEntry& it) {
      it.restored = true;
      it.live_until = until;
    };
    if (entry.restored) return restore(entry);
    const auto live_until = known_live_until(entry.key);
    const bool may_restore = offered_for_restore && !call_.chain.succeeded();
    if (!live_until && !may_restore &&
        transaction_.chain.result == OperationResult::entry_archived &&
        later_ttl(entry.key).was_archived) {
      call_.archival_is_guessed = true;
      return add_unknown({{"archived", as_it_is}});
    }
    if (!live_until) return guess_lifetime(entry, may_restore ? restore : Modifier());
    entry.live_until = *live_until;
    if (*live_until >= sequence_) return;
    if (xdr::is_temporary(entry.key)) return entry.expire();
    if (may_restore) return restore(entry);
    // The host does not run on an archived entry. So if it ran, our TTL is out of date.
    if (call_.chain.result != OperationResult::entry_archived &&
        !ttl_operation_of(call_.invocation.function))
      guess_lifetime(entry, {});
  }

  using Modifier = std::function<void(LedgerEntry&)>;

  // A TTL changes the cost only through whether an extension takes place.
  void guess_lifetime(LedgerEntry& entry, const Modifier& restore) {
    const auto living = [](std::uint32_t until) {
      return [until](LedgerEntry& it) {
        it.restored = false;
        it.live_until = until;
      };
    };
    std::vector<UnknownEntry::Option> options;
    if (restore) options.push_back({"archived, and restored by this call", restore});
    // Most often the TTL has not changed since the call, and then the rent comes out right too.
    const std::uint32_t longest =
        sequence_ + static_cast<std::uint32_t>(call_.invocation.settings.max_ttl) - 1;
    if (const std::uint32_t today = later_ttl(entry.key).live_until;
        today >= sequence_ && today < longest) {
      options.push_back({"the TTL that it has today", living(today)});
    }
    options.push_back({"a TTL too long to extend", living(longest)});
    options.push_back({"a TTL short enough to extend", living(sequence_)});
    if (xdr::is_temporary(entry.key)) options.push_back({"expired", make_absent, true});
    options.front().apply(entry);
    add_unknown(std::move(options));
  }

  // Validators cache the code that was in the live state when the last ledger closed.
  void find_whether_cached(LedgerEntry& entry) {
    const EntryHistory* known = state_.find(entry.key);
    const bool arrived_now = known != nullptr && known->live_since == sequence_;
    const std::optional<bool> evicted = known != nullptr ? known->evicted : std::nullopt;
    entry.cached = !arrived_now && !(entry.restored && evicted != false);
    if (arrived_now ? known->maybe_stayed_live : entry.restored && !evicted) {
      add_unknown({{"evicted, and so parsed again", as_it_is},
                   {"still in the module cache", [](LedgerEntry& it) { it.cached = true; }}});
    }
  }

  const LedgerState& state_;
  const FallbackSources& fallbacks_;
  const Transaction& transaction_;
  PastCall& call_;
  std::uint32_t sequence_;
};

// The entry as a call would see it, if that call changed nothing and stopped at archived entries.
LedgerEntry look_up(const Bytes& key, const LedgerState& state, const FallbackSources& fallbacks,
                    PastCall call) {
  call.chain.result = OperationResult::entry_archived;
  const Transaction no_changes;
  FootprintBuilder(state, fallbacks, no_changes, call).add(key, false, false);
  LedgerEntry seen = call.invocation.footprint.front();
  for (const UnknownEntry& unknown : call.unknowns) {
    std::string& guess = unknown.missing ? seen.value_guess : seen.ttl_guess;
    guess = unknown.options.front().meaning;
  }
  return seen;
}

}  // namespace

PastCall PastCallBuilder::blank_call(const Ledger& ledger) {
  if (std::exchange(settings_revision_, state_.settings_revision()) != state_.settings_revision()) {
    for (const auto& [key, entry] : state_.settings()) settings_.add_entry(entry);
  }
  const LedgerInfo info = state_.info_for(ledger);
  settings_.use_defaults_for(info);
  PastCall call{.network = printable(network_name(fallbacks_.passphrase)),
                .invocation = {.ledger = info, .settings = settings_.settings()},
                .default_settings = settings_.defaults_used(),
                .notes = settings_.notes()};
  call.invocation.ledger.network_id = sha256(fallbacks_.passphrase);
  fit_prices(call.invocation.settings, call.invocation.ledger.protocol);
  return call;
}

LedgerView PastCallBuilder::view(const Ledger& ledger) {
  const PastCall call = blank_call(ledger);
  return {call.invocation.ledger, call.invocation.settings, call.default_settings, call.network,
          [call, state = std::make_shared<const LedgerState>(state_), fallbacks = fallbacks_](
              const Bytes& key) { return look_up(key, *state, fallbacks, call); }};
}

PastCall PastCallBuilder::build(const Ledger& ledger, std::size_t index) {
  const Transaction& transaction = ledger.transactions.at(index);
  const Envelope& envelope = transaction.envelope.value();
  PastCall call = blank_call(ledger);
  call.hash = transaction.hash;
  call.envelope = envelope.xdr;
  call.chain = transaction.chain;
  Invocation& invocation = call.invocation;
  invocation.function = envelope.function;
  invocation.source = envelope.source;
  invocation.auth = envelope.auth;
  invocation.declared = envelope.declared;
  invocation.seed = sha256(ledger.header.transaction_set_hash + big_endian64(index));

  FootprintBuilder footprint(state_, fallbacks_, transaction, call);
  for (const Bytes& key : envelope.read_only) footprint.add(key, false, false);
  for (std::uint32_t position = 0; position < envelope.read_write.size(); ++position) {
    footprint.add(envelope.read_write[position], true,
                  std::ranges::count(envelope.archived, position) > 0);
  }
  return call;
}

std::size_t position_of_call(const Ledger& ledger, ByteView hash) {
  const auto position = ledger.position_of(hash);
  // We keep no envelope of a classic transaction, so we cannot find one by a fee bump's inner hash.
  const Transaction classic{Bytes(hash)};
  const Transaction& transaction = position ? ledger.transactions[*position] : classic;
  const std::string name =
      fmt::format("transaction {} in ledger {}", to_hex(transaction.hash), ledger.header.sequence);
  if (!transaction.envelope || !transaction.envelope->is_soroban()) throw classic_transaction(name);
  if (transaction.was_applied()) return position.value();
  throw Error(fmt::format("{} failed with {} before its call could run", name, transaction.result),
              "Nothing was metered. Check its sequence number, signatures and fee.");
}

LaterTtl later_ttl_of(const Bytes& key, const LedgerState& state, TtlToday today,
                      bool is_read_to_today) {
  const bool has_gap = today.live_until == 0 || state.has_lost(xdr::ttl_key(key));
  return {.live_until = today.live_until,
          .unchanged = is_read_to_today && !has_gap,
          .was_archived = !xdr::is_temporary(key) && (has_gap || today.was_restored)};
}

}  // namespace soroprof
