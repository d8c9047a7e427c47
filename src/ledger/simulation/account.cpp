#include "ledger/simulation/account.h"

#include <fmt/core.h>

#include "base/lists.h"
#include "engine/billing/usage.h"

namespace soroprof {
namespace {

constexpr const char* sponsors_field = "signer_sponsoring_i_ds";

std::int64_t number_in(const Json& part, const char* name) {
  return part.is_null() ? 0 : to_signed(field(part, name));
}

// A snapshot can hold counts that do not agree, and none may go below zero.
void count_one_fewer(Json& count) { count = non_negative(to_signed(count) - 1); }

Json blank_extension(int version, std::size_t signers) {
  if (version == 1) return {{"liabilities", {{"buying", 0}, {"selling", 0}}}, {"ext", "v0"}};
  if (version == 3) return {{"ext", "v0"}, {"seq_ledger", 0}, {"seq_time", 0}};
  return {{"num_sponsored", 0},
          {"num_sponsoring", 0},
          {sponsors_field, std::vector<Json>(signers)},
          {"ext", "v0"}};
}

}  // namespace

std::optional<Account> Account::in(const LedgerEntry& stored) {
  if (!stored.exists()) return std::nullopt;
  return Account(xdr::to_json("LedgerEntry", stored.entry));
}

Bytes Account::entry() const { return xdr::from_json("LedgerEntry", entry_); }

const Json& Account::part(int version) const {
  if (version == 0) return field(field(entry_, "data"), "account");
  return optional_field(optional_field(part(version - 1), "ext"), fmt::format("v{}", version));
}

Json& Account::extended_to(int version) {
  if (version == 0) return entry_["data"]["account"];
  const std::string name = fmt::format("v{}", version);
  Json& extension = extended_to(version - 1)["ext"];
  if (!extension.contains(name))
    extension = {{name, blank_extension(version, field(part(0), "signers").size())}};
  return extension[name];
}

std::int64_t Account::balance() const { return number_in(part(0), "balance"); }

std::int64_t Account::spendable(const LedgerInfo& ledger) const {
  const std::uint64_t reserves =
      non_negative(2 + number_in(part(0), "num_sub_entries") +
                   number_in(part(2), "num_sponsoring") - number_in(part(2), "num_sponsored"));
  std::uint64_t left = non_negative(balance());
  left -= std::min(left, reserves * ledger.base_reserve);
  left -=
      std::min(left, non_negative(number_in(optional_field(part(1), "liabilities"), "selling")));
  return static_cast<std::int64_t>(left);
}

std::int64_t Account::sequence() const { return number_in(part(0), "seq_num"); }

std::uint64_t Account::sequence_ledger() const {
  return non_negative(number_in(part(3), "seq_ledger"));
}

std::uint64_t Account::sequence_time() const {
  return part(3).is_null() ? 0 : to_unsigned(field(part(3), "seq_time"));
}

std::vector<AccountSigner> Account::signers() const {
  std::vector<AccountSigner> all = mapped(field(part(0), "signers"), [](const Json& signer) {
    return AccountSigner{xdr::from_json("SignerKey", field(signer, "key")),
                         std::min<std::uint64_t>(to_unsigned(field(signer, "weight")), UINT8_MAX)};
  });
  const auto own_weight = static_cast<std::uint8_t>(hex_bytes(field(part(0), "thresholds")).at(0));
  if (own_weight > 0)
    all.insert(all.begin(),
               {xdr::from_json("SignerKey", field(part(0), "account_id")), own_weight});
  return all;
}

std::uint64_t Account::threshold(Threshold which) const {
  return static_cast<std::uint8_t>(
      hex_bytes(field(part(0), "thresholds")).at(static_cast<std::size_t>(which)));
}

void Account::set_balance(std::int64_t stroops) { extended_to(0)["balance"] = stroops; }

void Account::use_sequence(std::int64_t number, const LedgerInfo& ledger) {
  extended_to(0)["seq_num"] = number;
  extended_to(3)["seq_ledger"] = ledger.sequence;
  extended_to(3)["seq_time"] = ledger.close_time;
}

std::optional<std::string> Account::remove_signer(const Bytes& key) {
  Json& signers = extended_to(0)["signers"];
  const Json wanted = xdr::to_json("SignerKey", key);
  std::size_t place = 0;
  while (place < signers.size() && signers[place]["key"] != wanted) ++place;
  if (place == signers.size()) return std::nullopt;
  signers.erase(place);
  count_one_fewer(extended_to(0)["num_sub_entries"]);
  if (place >= optional_field(part(2), sponsors_field).size()) return std::nullopt;

  Json& sponsorship = extended_to(2);
  const Json sponsor = sponsorship[sponsors_field][place];
  sponsorship[sponsors_field].erase(place);
  if (sponsor.is_null()) return std::nullopt;
  count_one_fewer(sponsorship["num_sponsored"]);
  return string_of(sponsor);
}

void Account::sponsor_one_fewer() { count_one_fewer(extended_to(2)["num_sponsoring"]); }

}  // namespace soroprof
