#include "ledger/simulation/envelope_checks.h"

#include <fmt/core.h>

#include <cctype>

#include "base/crypto.h"
#include "base/text.h"
#include "engine/billing/usage.h"
#include "engine/host/call_summary.h"
#include "engine/host/keys.h"
#include "engine/host/ttl_operation.h"
#include "ledger/simulation/account.h"
#include "ledger/simulation/before_call.h"
#include "ledger/view/frozen_keys.h"
#include "stellar/describe.h"

namespace soroprof {
namespace {

constexpr std::uint32_t first_protocol_without_memos = 25;

std::string figure(std::int64_t number) { return grouped(non_negative(number)); }

bool is_persistent(const Bytes& key) { return xdr::has_ttl(key) && !xdr::is_temporary(key); }

std::string first_of(std::initializer_list<std::string> objections) {
  const auto* first = std::ranges::find(objections, false, &std::string::empty);
  return first == objections.end() ? "" : *first;
}

std::string as_refusal(const std::string& objection) {
  return objection.empty() ? "" : "stellar-core refuses it, because " + objection;
}

// A code is letters and digits, and then zeros. A long one has at least five characters.
bool has_valid_code(const xdr::Asset& asset) {
  if (asset.issuer.empty()) return true;
  const std::string code = asset_code(asset);
  return code.size() >= (asset.type == xdr::AssetType::long_code ? 5 : 1) &&
         std::ranges::all_of(code, [](unsigned char letter) { return std::isalnum(letter) != 0; });
}

std::string check_key(const Bytes& key) {
  if (storage_key_of(key).kind == KeyKind::other)
    return "its footprint has a kind of key that no contract can use";
  if (xdr::key_type(key) != xdr::EntryType::trustline) return "";
  const auto trustline = xdr::decode<xdr::LedgerKey>(key);
  const xdr::Asset& asset = trustline.asset;
  const bool can_exist = asset.type != xdr::AssetType::native && has_valid_code(asset) &&
                         asset.issuer != trustline.owner;
  return can_exist ? ""
                   : "its footprint has a trustline to XLM, to an asset that is not valid, or to "
                     "its holder's own asset";
}

std::string check_footprint(const Envelope& envelope) {
  for (const Bytes& key : envelope.keys()) {
    if (std::string objection = check_key(key); !objection.empty()) return objection;
  }
  if (std::ranges::adjacent_find(envelope.archived, std::greater_equal()) !=
      envelope.archived.end())
    return "its list of archived entries is not in rising order";
  for (const std::uint32_t position : envelope.archived) {
    if (position >= envelope.read_write.size() || !is_persistent(envelope.read_write[position]))
      return "it offers to restore something that is no persistent entry of its footprint";
  }
  return "";
}

std::string check_operation(const Envelope& envelope, const Settings& settings) {
  const HostFunctionKind kind = summarize_call(envelope.function).kind;
  if (kind == HostFunctionKind::extend_ttl) {
    if (!envelope.read_write.empty()) return "an extension may have no keys to write";
    if (!std::ranges::all_of(envelope.read_only, xdr::has_ttl))
      return "only contract data and code can be extended";
    if (extend_to(envelope.function) >= settings.max_ttl)
      return fmt::format("it extends to {} ledgers, and the network allows {}",
                         grouped(extend_to(envelope.function)), figure(settings.max_ttl - 1));
  }
  if (kind == HostFunctionKind::restore) {
    if (!envelope.read_only.empty()) return "a restoration may have no read-only keys";
    if (!std::ranges::all_of(envelope.read_write, is_persistent))
      return "only persistent entries and code can be restored";
  }
  if (kind != HostFunctionKind::create_contract) return "";
  // stellar-core checks the asset's code only in CreateContract, and not in CreateContractV2.
  const auto creation = xdr::decode<xdr::Function>(envelope.function);
  return creation.type != xdr::FunctionType::create || has_valid_code(creation.origin.asset)
             ? ""
             : "it deploys an asset whose code is not valid";
}

std::string check_extra_signers(const std::vector<Bytes>& signers) {
  if (signers.size() == 2 && signers[0] == signers[1]) return "it names an extra signer twice";
  // Only a signed payload that is empty has this size: a type, a key and a length of 0.
  const bool has_empty_payload = std::ranges::count(signers, 4 + hash_size + 4, &Bytes::size) > 0;
  return has_empty_payload ? "an extra signer has an empty payload" : "";
}

std::string check_fee(const Envelope& envelope, const std::vector<EnvelopeTerms>& terms) {
  const std::int64_t fee = terms.back().fee;
  const std::int64_t resource_fee = envelope.declared.resource_fee;
  const std::int64_t least = least_inclusion_fee(terms);
  if (resource_fee < 0 || resource_fee > max_resource_fee)
    return "its resource fee is not between 0 and " + figure(max_resource_fee);
  if (fee < resource_fee)
    return fmt::format("its fee of {} is under its resource fee of {}", figure(fee),
                       figure(resource_fee));
  if (fee - resource_fee < least)
    return fmt::format("its fee leaves {} stroops beyond its resource fee, and the least is {}",
                       figure(fee - resource_fee), least);
  if (terms.size() > 1 && (fee - resource_fee) / 2 < terms[0].fee - resource_fee)
    return "its fee bump bids less for each operation than the transaction within it";
  return "";
}

std::string check_bounds(const EnvelopeTerms& terms, const LedgerInfo& ledger) {
  if (terms.min_ledger > ledger.sequence)
    return fmt::format("it is not valid before ledger {}", terms.min_ledger);
  if (terms.max_ledger != 0 && terms.max_ledger <= ledger.sequence)
    return fmt::format("it was valid only before ledger {}", terms.max_ledger);
  if (ledger.close_time == 0) return "";  // Some snapshots have no time.
  constexpr std::uint64_t end_of_9999 = 253'402'300'799;
  if (terms.min_time > ledger.close_time)
    return "it is not valid before " + utc_time(std::min(terms.min_time, end_of_9999));
  return terms.max_time != 0 && terms.max_time < ledger.close_time
             ? "it was valid only until " + utc_time(terms.max_time)
             : "";
}

std::string check_sequence(const EnvelopeTerms& terms, const Account& source,
                           const LedgerInfo& ledger) {
  const std::int64_t last = source.sequence;
  if (terms.min_sequence ? last < *terms.min_sequence || last >= terms.sequence
                         : last == INT64_MAX || last + 1 != terms.sequence)
    return fmt::format("its sequence number is {}, and the last that its account used is {}",
                       terms.sequence, last);
  if (non_negative(terms.sequence) == std::uint64_t{ledger.sequence} << 32)
    return "its sequence number is the one that a new account gets in this ledger";
  const auto since = [](std::uint64_t now, std::uint64_t then) {
    return now - std::min(now, then);
  };
  const bool is_early = since(ledger.sequence, source.sequence_ledger) < terms.min_sequence_gap ||
                        (ledger.close_time != 0 &&
                         since(ledger.close_time, source.sequence_time) < terms.min_sequence_age);
  return is_early ? "too little time has passed since its account's last transaction" : "";
}

}  // namespace

EnvelopeChecker::EnvelopeChecker(const Envelope& envelope, const LedgerView& view)
    : envelope_(envelope),
      view_(view),
      terms_(terms_of(envelope)),
      account_keys_{xdr::account_key(terms_.front().source), xdr::account_key(terms_.back().source),
                    xdr::account_key(envelope.operation_source())} {
  std::vector<Bytes> keys = envelope.keys();
  append(keys, account_keys_);
  append(keys, freeze_setting_keys(view.ledger.protocol));
  view.expect(keys);
  signatures_ = check_signatures(envelope, view);
}

std::string EnvelopeChecker::lasting_objection() const {
  const EnvelopeTerms& inner = terms_.front();
  const bool may_have_memo =
      view_.ledger.protocol < first_protocol_without_memos || ttl_operation_of(envelope_.function);
  if (!may_have_memo && (inner.has_memo || inner.is_muxed))
    return "a contract call may have no memo, and no muxed source";
  for (const Bytes& key : account_keys_) {
    if (!view_.is_snapshot && !view_.find(key).exists()) return "there is no " + key_label(key);
  }
  const std::optional<Account> source = Account::in(view_.find(account_keys_.front()));
  return first_of({check_extra_signers(inner.extra_signers),
                   check_operation(envelope_, view_.settings), check_bounds(inner, view_.ledger),
                   source ? check_sequence(inner, *source, view_.ledger) : "",
                   signatures_.unreachable});
}

std::string EnvelopeChecker::check_balance(std::int64_t fee) const {
  const auto payer = Account::in(view_.find(xdr::account_key(terms_.back().source)));
  if (!payer || payer->spendable(view_.ledger) >= fee) return "";
  return fmt::format("its fee is {} stroops, and its account has {} beyond its reserve",
                     figure(fee), figure(payer->spendable(view_.ledger)));
}

std::string EnvelopeChecker::check_freeze(std::vector<Bytes> keys, ByteView hash) const {
  append(keys, account_keys_);
  const std::optional<Bytes> frozen = first_frozen(keys, hash, view_);
  return frozen ? fmt::format("the validators have frozen {}", key_label(*frozen)) : "";
}

std::int64_t EnvelopeChecker::spare_bid() const {
  const std::int64_t least = resource_fee_taken(envelope_.declared) + least_inclusion_fee(terms_);
  return std::max(terms_.back().fee, least) - least;
}

std::string EnvelopeChecker::refusal() const {
  return as_refusal(
      first_of({lasting_objection(), check_footprint(envelope_), check_fee(envelope_, terms_),
                check_freeze(envelope_.keys(), envelope_.hash), check_balance(terms_.back().fee),
                signatures_.unused}));
}

std::string EnvelopeChecker::refusal_with(const std::vector<Bytes>& keys,
                                          std::int64_t resource_fee) const {
  // Another declaration has another hash, which the validators have not exempted.
  return as_refusal(first_of({lasting_objection(), check_freeze(keys, ""),
                              check_balance(resource_fee + least_inclusion_fee(terms_))}));
}

}  // namespace soroprof
