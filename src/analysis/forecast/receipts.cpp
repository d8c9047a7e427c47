#include "analysis/forecast/receipts.h"

#include <algorithm>

#include "base/lists.h"
#include "engine/billing/billing.h"
#include "engine/billing/usage.h"
#include "engine/host/keys.h"

namespace soroprof {
namespace {

// What a call pays over its example is shown as unattributed, and is at most this share of its fee.
constexpr std::uint64_t example_parts = 50;

bool pays_rent(const EntryChange& change) {
  return xdr::has_ttl(change.key) &&
         (change.new_live_until > change.old_live_until ||
          (!change.entry.empty() && change.new_rent_size > change.old_rent_size));
}

}  // namespace

LedgerInfo at_target_size(LedgerInfo ledger, const Settings& settings) {
  ledger.state_size = std::max(ledger.state_size, non_negative(settings.rent_state_target_bytes));
  return ledger;
}

Pricing Receipts::pricing_of(std::size_t row, const CallInput& input, const Outcome& outcome) {
  Pricing pricing{.row = row, .declared = as_declared(input, outcome)};
  const Fee fee = fee_for(pricing.declared, outcome);
  const std::uint64_t work = non_negative(fee.without_rent());
  std::vector<std::pair<RentedKind, Bytes>> rented;
  for (const EntryChange& change : outcome.changes) {
    if (!pays_rent(change)) continue;
    RentedKind kind{key_pattern(storage_key_of(change.key)), change.old_live_until == 0};
    if (xdr::is_nonce(change.key)) kind.pattern.contract.clear();
    rented.emplace_back(std::move(kind), change.key);
  }
  std::ranges::sort(rented);
  for (const auto& [kind, key] : rented) pricing.places.emplace(key, pricing.places.size());

  auto& by_work = alike_[{row, mapped(rented, [](const auto& it) { return it.first; })}];
  const auto dearer = by_work.upper_bound(work);
  auto example = dearer == by_work.begin() ? by_work.end() : std::prev(dearer);
  if (example == by_work.end() || work - example->first > work / example_parts) {
    example = by_work.emplace(work, examples_.size()).first;
    examples_.push_back({row, input, work,
                         mapped(rented, [](const auto& it) { return storage_key_of(it.second); })});
  }
  pricing.example = example->second;
  return pricing;
}

Receipt Receipts::priced(const Pricing& call, const Outcome& outcome) {
  const Fee fee = fee_for(call.declared, outcome);
  const Settings& settings = call.declared.settings;
  const Invocation at_target{.ledger = at_target_size(call.declared.ledger, settings),
                             .settings = settings};
  Receipt receipt{.row = call.row,
                  .example = call.example,
                  .work = non_negative(fee.without_rent()),
                  .rent = non_negative(fee.rent),
                  .rent_at_target = non_negative(fee_for(at_target, outcome).rent)};
  for (const EntryChange& change : outcome.changes) {
    if (pays_rent(change))
      receipt.keys.push_back({call.places.at(change.key), rent_of(call.declared, change)});
  }
  return receipt;
}

ReceiptId Receipts::add(Receipt receipt) {
  receipts_.push_back(std::move(receipt));
  return static_cast<ReceiptId>(receipts_.size() - 1);
}

ReceiptId Receipts::add_call(const Pricing& call, const Outcome& outcome) {
  return add(priced(call, outcome));
}

ReceiptId Receipts::add_extensions(const Pricing& call, std::vector<EntryChange> changes) {
  Receipt receipt = priced(call, {.changes = std::move(changes)});
  receipt.kind = Receipt::Kind::extensions;
  receipt.work = 0;
  return add(std::move(receipt));
}

ReceiptId Receipts::add_failure(std::size_t row) {
  return add({.row = row, .kind = Receipt::Kind::failure});
}

}  // namespace soroprof
