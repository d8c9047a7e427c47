#include "engine/billing/priced_call.h"

#include <algorithm>

#include "base/error.h"
#include "engine/billing/usage.h"

namespace soroprof {

std::uint64_t PricedCall::fee() const {
  Invocation exact = call;
  exact.declared = measured_declaration(call, outcome);
  exact.declared.instructions = 0;
  const Fee fee = fee_for(exact, outcome);
  return non_negative(fee.total());
}

std::map<Resource, std::uint64_t> PricedCall::resources() const {
  return {{Resource::footprint_entries, call.footprint.size()},
          {Resource::write_entries, write_entries(call)},
          {Resource::write_bytes, write_bytes(outcome)},
          {Resource::event_bytes, event_bytes(outcome)},
          {Resource::transaction_bytes, call.declared.transaction_bytes}};
}

std::uint64_t PricedCall::lasting_bytes() const {
  std::uint64_t bytes = 0;
  for (const EntryChange& change : outcome.changes) {
    if (xdr::key_type(change.key) == xdr::EntryType::contract_data &&
        !xdr::is_temporary(change.key))
      bytes += change.old_rent_size;
  }
  return bytes;
}

EntryChange& PricedCall::change_of(const Bytes& key) {
  const auto change = std::ranges::find(outcome.changes, key, &EntryChange::key);
  if (change == outcome.changes.end()) throw Malformed("a call used a key that its outcome lacks");
  return *change;
}

void PricedCall::resize(const Bytes& key, std::uint64_t size) {
  EntryChange& change = change_of(key);
  for (std::uint32_t* rent_size : {&change.old_rent_size, &change.new_rent_size}) {
    if (*rent_size > 0)
      *rent_size = static_cast<std::uint32_t>(excess(*rent_size + size, change.entry.size()));
  }
  change.entry.resize(size);
}

void PricedCall::shrink_transaction(std::uint64_t bytes) {
  std::uint32_t& size = call.declared.transaction_bytes;
  size = static_cast<std::uint32_t>(excess(size, bytes));
}

void PricedCall::drop(const Bytes& key) {
  shrink_transaction(key.size());
  std::erase_if(call.footprint, [&](const LedgerEntry& entry) { return entry.key == key; });
  std::erase_if(outcome.changes, [&](const EntryChange& change) { return change.key == key; });
}

}  // namespace soroprof
