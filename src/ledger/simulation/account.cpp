#include "ledger/simulation/account.h"

#include <algorithm>

#include "engine/billing/usage.h"

namespace soroprof {
namespace {

// A snapshot can hold counts that do not agree, and none may go below zero.
void count_one_fewer(std::uint32_t& count) { count -= std::min(count, 1U); }

}  // namespace

std::optional<Account> Account::in(const LedgerEntry& stored) {
  if (!stored.exists()) return std::nullopt;
  return Account{xdr::decode<xdr::AccountEntry>(stored.entry)};
}

std::int64_t Account::spendable(const LedgerInfo& ledger) const {
  const std::uint64_t reserves =
      non_negative(std::int64_t{2} + sub_entries + sponsoring - sponsored);
  std::uint64_t left = non_negative(balance);
  left -= std::min(left, reserves * ledger.base_reserve);
  left -= std::min(left, non_negative(selling));
  return static_cast<std::int64_t>(left);
}

std::vector<xdr::AccountSigner> Account::all_signers() const {
  std::vector<xdr::AccountSigner> all;
  if (const std::uint8_t own_weight = raw(thresholds)[0]; own_weight > 0)
    all.push_back({address.id, own_weight});
  for (const auto& [key, weight] : signers)
    all.push_back({key, std::min<std::uint32_t>(weight, UINT8_MAX)});
  return all;
}

std::uint64_t Account::threshold(Threshold which) const {
  return raw(thresholds)[static_cast<std::size_t>(which)];
}

void Account::use_sequence(std::int64_t number, const LedgerInfo& ledger) {
  if (version < 2) signer_sponsors.resize(signers.size());
  version = 3;
  sequence = number;
  sequence_ledger = ledger.sequence;
  sequence_time = ledger.close_time;
}

Address Account::remove_signer(const Bytes& key) {
  const auto place = std::ranges::find(signers, key, &xdr::AccountSigner::key) - signers.begin();
  if (place == std::ssize(signers)) return {};
  signers.erase(signers.begin() + place);
  count_one_fewer(sub_entries);
  if (place >= std::ssize(signer_sponsors)) return {};

  Address sponsor = signer_sponsors[static_cast<std::size_t>(place)].account;
  signer_sponsors.erase(signer_sponsors.begin() + place);
  if (!sponsor.empty()) count_one_fewer(sponsored);
  return sponsor;
}

void Account::sponsor_one_fewer() { count_one_fewer(sponsoring); }

}  // namespace soroprof
