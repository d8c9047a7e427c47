// A contract, its code or an entry that is not there.
#include <fmt/core.h>

#include "base/text.h"
#include "engine/failure/failed_call.h"
#include "engine/host/keys.h"

namespace soroprof {
namespace {

constexpr const char* add_it =
    "This may be no fault of the contract's. If the network has it, save the snapshot again with "
    "it included.";

// The wanted entries that the footprint declares and the ledger lacks.
std::vector<const LedgerEntry*> absent_entries(
    const FailedCall& call, const std::function<bool(const StorageKey&)>& is_wanted) {
  std::vector<const LedgerEntry*> entries;
  for (const LedgerEntry& entry : call.input.invocation.footprint) {
    if (call.was_run && !entry.exists() && is_wanted(storage_key_of(entry.key)))
      entries.push_back(&entry);
  }
  return entries;
}

// The call needed one of `entries`. This names them in `cause`, or replaces its message where the
// entry has expired or may only be missing from a snapshot.
Cause of_entries(Cause cause, const std::vector<const LedgerEntry*>& entries,
                 const FailedCall& call) {
  if (entries.empty()) return cause;
  const auto title = [&](const LedgerEntry* entry) {
    return call.title(storage_key_of(entry->key));
  };
  const std::string titles = clipped(joined(mapped(entries, title), " or "), 300);
  if (entries.size() == 1) {
    cause.key = describe_key(storage_key_of(entries[0]->key));
    cause.contract = xdr::owner_of(entries[0]->key);
  }
  if (entries.size() == 1 && entries[0]->live_until != 0) {
    cause.kind = CauseKind::expired;
    cause.message =
        fmt::format("It needs {}, which expired after ledger {}.", titles, entries[0]->live_until);
    cause.remedy =
        "A temporary entry cannot be restored. Write it again, and extend its TTL in time.";
  } else if (call.input.is_from_snapshot) {
    cause.kind = CauseKind::missing_input;
    cause.message = fmt::format("It needs {}, which the snapshot does not hold.", titles);
    cause.remedy = add_it;
  } else {
    cause.details.push_back(fmt::format("The ledger has no {}.", titles));
  }
  return cause;
}

auto of_kind(KeyKind kind) {
  return [kind](const StorageKey& key) { return key.kind == kind; };
}

Cause missing_data(const FailedCall& call, const HostMessage* message) {
  const Bytes id =
      message == nullptr || message->values.empty() ? "" : xdr::encode(message->values.back());
  const std::string contract = call.contract();
  Cause cause{CauseKind::missing_entry, "It read or extended an entry that does not exist.",
              "Write the entry first, or have the contract check that it is there."};
  const auto entries = absent_entries(
      call, [&](const StorageKey& key) { return key.contract == contract && key.id == id; });
  if (entries.empty() && message != nullptr)
    cause.details.push_back("The host says: " + message->text() + ".");
  return of_entries(std::move(cause), entries, call);
}

}  // namespace

std::optional<Cause> absence_cause(const FailedCall& call) {
  const HostMessages& messages = call.messages;
  for (const auto& [words, kind] : {std::pair("account entry is missing", KeyKind::account),
                                    std::pair("trustline entry is missing", KeyKind::trustline)}) {
    const auto entries = absent_entries(call, of_kind(kind));
    // An asset contract has errors of its own for these, and on a whole ledger they say enough.
    if (call.input.is_from_snapshot && messages.saying(words) != nullptr && !entries.empty())
      return of_entries({}, entries, call);
  }
  if (call.error != entry_missing) return std::nullopt;
  if (messages.saying("for contract instance") != nullptr) {
    return of_entries({CauseKind::missing_contract, "It calls a contract that does not exist.",
                       "Check the address and the network, or deploy the contract first."},
                      absent_entries(call, of_kind(KeyKind::instance)), call);
  }
  if (messages.saying("for contract code") != nullptr ||
      messages.saying("Wasm does not exist") != nullptr) {
    return of_entries({CauseKind::missing_code, "It needs Wasm that has not been uploaded.",
                       "Check the hash, or upload that Wasm first."},
                      absent_entries(call, of_kind(KeyKind::code)), call);
  }
  if (messages.saying("value for account") != nullptr) {
    return of_entries(
        {CauseKind::missing_entry, "It needs an account or a trustline that does not exist.",
         "Fund the account, or give it the trustline."},
        absent_entries(call, &StorageKey::is_classic), call);
  }
  return missing_data(call, messages.first());
}

Cause with_absent_key(Cause cause, const FailedCall& call) {
  if (call.frame() == nullptr || call.frame()->absent.id.empty()) return cause;
  const StorageKey& key = call.frame()->absent;
  const auto entries = absent_entries(call, [&](const StorageKey& each) { return each == key; });
  const bool has_expired = !entries.empty() && entries[0]->live_until != 0;
  const bool may_be_missing = !entries.empty() && call.input.is_from_snapshot;
  if (!has_expired && !may_be_missing) {
    cause.details.push_back(
        fmt::format("It had just looked for {}, and found none.", call.title(key)));
    return cause;
  }
  cause.details.insert(cause.details.begin(), "When it found none, " + cause.message);
  return of_entries(std::move(cause), entries, call);
}

}  // namespace soroprof
