#include "features/what_if/envelope_checks.h"

#include <fmt/core.h>

#include "base/crypto.h"
#include "base/json.h"
#include "base/text.h"
#include "engine/billing/usage.h"
#include "engine/host/keys.h"
#include "engine/host/ttl_operation.h"

namespace soroprof {
namespace {

// For each operation, and once more for a fee bump. No network has ever had another.
constexpr std::int64_t base_fee = 100;
constexpr std::uint32_t first_protocol_without_memos = 25;

std::string figure(std::int64_t number) { return grouped(non_negative(number)); }

bool is_persistent(const Bytes& key) { return xdr::has_ttl(key) && !xdr::is_temporary(key); }

std::string check_footprint(const Envelope& envelope, const Settings& settings) {
  const auto operation = ttl_operation_of(envelope.function);
  if (operation == HostFunctionKind::extend_ttl) {
    if (!envelope.read_write.empty()) return "an extension may have no keys to write";
    if (!std::ranges::all_of(envelope.read_only, xdr::has_ttl))
      return "only contract data and code can be extended";
    if (extend_to(envelope.function) >= settings.max_ttl)
      return fmt::format("it extends to {} ledgers, and the network allows {}",
                         grouped(extend_to(envelope.function)), figure(settings.max_ttl - 1));
  }
  if (operation == HostFunctionKind::restore && !envelope.read_only.empty())
    return "a restoration may have no read-only keys";
  for (const auto* keys : {&envelope.read_only, &envelope.read_write}) {
    for (const Bytes& key : *keys) {
      if (storage_key_of(key).kind == KeyKind::other)
        return "its footprint has a kind of key that no contract can use";
    }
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

std::string check_fee(const Envelope& envelope, const std::vector<EnvelopeTerms>& terms) {
  const std::int64_t fee = terms.back().fee;
  const std::int64_t resource_fee = envelope.declared.resource_fee;
  const std::int64_t least = base_fee * std::ssize(terms);
  if (resource_fee < 0) return "its resource fee is negative";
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

// A part of an AccountEntry's nested extensions; null if it has none so late.
const Json& extension(const Json& account, int version) {
  const Json* part = &account;
  for (int each = 1; each <= version; ++each)
    part = &optional_field(optional_field(*part, "ext"), fmt::format("v{}", each));
  return *part;
}

std::int64_t number_in(const Json& part, const char* name) {
  return part.is_null() ? 0 : to_signed(field(part, name));
}

std::string check_sequence(const EnvelopeTerms& terms, const Json& account,
                           const LedgerInfo& ledger) {
  const std::int64_t last = number_in(account, "seq_num");
  if (terms.min_sequence ? last < *terms.min_sequence || last >= terms.sequence
                         : last == INT64_MAX || last + 1 != terms.sequence)
    return fmt::format("its sequence number is {}, and the last that its account used is {}",
                       terms.sequence, last);
  const Json& bump = extension(account, 3);
  const auto since = [&](std::uint64_t now, const char* name) {
    return now - std::min(now, non_negative(number_in(bump, name)));
  };
  const bool is_early =
      since(ledger.sequence, "seq_ledger") < terms.min_sequence_gap ||
      (ledger.close_time != 0 && since(ledger.close_time, "seq_time") < terms.min_sequence_age);
  return is_early ? "too little time has passed since its account's last transaction" : "";
}

std::string check_balance(std::int64_t fee, const Json& account, const LedgerInfo& ledger) {
  const Json& sponsorship = extension(account, 2);
  const std::int64_t reserves = 2 + number_in(account, "num_sub_entries") +
                                number_in(sponsorship, "num_sponsoring") -
                                number_in(sponsorship, "num_sponsored");
  const std::int64_t free =
      number_in(account, "balance") - reserves * ledger.base_reserve -
      number_in(optional_field(extension(account, 1), "liabilities"), "selling");
  return free >= fee
             ? ""
             : fmt::format("its fee is {} stroops, and its account has {} beyond its reserve",
                           figure(fee), figure(free));
}

enum class Threshold : std::uint8_t { low = 1, medium = 2 };

// One with no signature has yet to be signed, and so is not judged.
std::string weigh_signatures(const EnvelopeTerms& terms, ByteView hash, const Json& account,
                             Threshold threshold) {
  if (terms.signatures.empty()) return "";
  const Bytes thresholds = hex_bytes(field(account, "thresholds"));
  std::map<std::string, std::uint64_t> weights{
      {string_of(field(account, "account_id")), static_cast<std::uint8_t>(thresholds.at(0))}};
  for (const Json& signer : field(account, "signers"))
    weights[string_of(field(signer, "key"))] = to_unsigned(field(signer, "weight"));
  std::uint64_t weight = 0;
  for (const auto& [signer, its_weight] : weights) {
    if (!signer.starts_with('G')) return "";  // Other kinds of signer are not checked.
    const Bytes key = xdr::from_json("AccountId", signer).substr(4);
    // A hint and a length come before the signature itself.
    const auto is_its = [&](const Bytes& signature) {
      return is_ed25519_signature(ByteView(signature).substr(8), key, hash);
    };
    if (std::ranges::any_of(terms.signatures, is_its)) weight += its_weight;
  }
  const auto needed = std::max<std::uint64_t>(
      1, static_cast<std::uint8_t>(thresholds.at(static_cast<std::size_t>(threshold))));
  if (weight >= needed) return "";
  return fmt::format("its valid signatures for {} weigh {}, and {} is needed",
                     abbreviated(string_of(field(account, "account_id"))), weight, needed);
}

// Null if the state has none.
Json account_at(const std::string& address, const LedgerView& view) {
  const LedgerEntry entry = view.find(xdr::account_key(address));
  return entry.exists() ? xdr::to_json("LedgerEntry", entry.entry)["data"]["account"] : Json();
}

std::string operation_source(const Envelope& envelope) {
  return string_of(xdr::to_json("AccountId", envelope.source));
}

std::string check_accounts(const Envelope& envelope, const std::vector<EnvelopeTerms>& terms,
                           const LedgerView& view) {
  for (const std::string& address :
       {terms.front().source, terms.back().source, operation_source(envelope)}) {
    if (!view.is_snapshot && account_at(address, view).is_null())
      return "there is no account " + address;
  }
  const Json source = account_at(terms.front().source, view);
  const Json payer = account_at(terms.back().source, view);
  const std::string failure =
      source.is_null() ? "" : check_sequence(terms.front(), source, view.ledger);
  return !failure.empty() || payer.is_null() ? failure
                                             : check_balance(terms.back().fee, payer, view.ledger);
}

std::string first_objection(const Envelope& envelope, const LedgerView& view) {
  const std::vector<EnvelopeTerms> terms = terms_of(envelope);
  const bool may_have_memo =
      view.ledger.protocol < first_protocol_without_memos || ttl_operation_of(envelope.function);
  if (!may_have_memo && (terms[0].has_memo || terms[0].is_muxed))
    return "a contract call may have no memo, and no muxed source";
  for (std::string failure : {check_footprint(envelope, view.settings), check_fee(envelope, terms),
                              check_bounds(terms[0], view.ledger)}) {
    if (!failure.empty()) return failure;
  }
  return check_accounts(envelope, terms, view);
}

}  // namespace

std::string check_envelope(const Envelope& envelope, const LedgerView& view) {
  const std::string objection = first_objection(envelope, view);
  return objection.empty() ? "" : "stellar-core refuses it, because " + objection;
}

std::string check_signatures(const Envelope& envelope, const LedgerView& view) {
  const std::vector<EnvelopeTerms> terms = terms_of(envelope);
  const Threshold of_operation =
      ttl_operation_of(envelope.function) ? Threshold::low : Threshold::medium;
  const std::tuple<std::string, const EnvelopeTerms&, ByteView, Threshold> demands[] = {
      {terms.front().source, terms.front(), envelope.inner_hash, Threshold::low},
      {operation_source(envelope), terms.front(), envelope.inner_hash, of_operation},
      {terms.back().source, terms.back(), envelope.hash, Threshold::low}};
  for (const auto& [address, signed_terms, hash, threshold] : demands) {
    const Json account = account_at(address, view);
    std::string failure =
        account.is_null() ? "" : weigh_signatures(signed_terms, hash, account, threshold);
    if (!failure.empty()) return failure;
  }
  return "";
}

}  // namespace soroprof
