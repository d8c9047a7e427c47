#include "ledger/sandbox/sandbox.h"

#include <algorithm>

#include "base/lists.h"
#include "ledger/sandbox/auth_builder.h"
#include "ledger/sandbox/footprint_proof.h"
#include "stellar/structures.h"

namespace soroprof {
namespace {

// Far more than any real call asks for.
constexpr int max_grants = 64;

bool is_by_source_account(const Bytes& auth_entry) {
  return xdr::decode<xdr::AuthEntry>(auth_entry).signer.empty();
}

std::vector<GivenAuth> as_unsigned(const std::vector<Bytes>& entries) {
  return mapped(entries, [](const Bytes& entry) { return GivenAuth{entry, false}; });
}

FindEntry with_stand_ins(LocalLedger& ledger, const StandIns& stand_ins) {
  return [&](const Bytes& key) {
    const auto stand_in = stand_ins.entries.find(key);
    return stand_in != stand_ins.entries.end() ? stand_in->second : ledger.find(key);
  };
}

// Signs the auth that was seen, and gives the call the keys that were seen, with those that the
// check of each signature uses: the signer's account, or its instance and code, and the nonce.
void declare_as_seen(Invocation& invocation, Discovery seen, LocalLedger& ledger,
                     StandIns& stand_ins) {
  const FindEntry entries = with_stand_ins(ledger, stand_ins);
  for (const Bytes& entry : seen.auth) {
    invocation.auth.push_back(sign_auth(entry, ledger, stand_ins).value());
    const auto auth = xdr::decode<xdr::AuthEntry>(entry);
    if (auth.signer.empty()) continue;
    seen.read_write.push_back(auth.nonce_key());
    if (auth.signer.kind == AddressKind::account) {
      seen.read_only.push_back(xdr::encode(xdr::LedgerKey{xdr::EntryType::account, auth.signer}));
    } else {
      const Bytes instance = xdr::instance_key(auth.signer.text());
      seen.read_only.push_back(instance);
      seen.read_only.push_back(xdr::code_key(xdr::wasm_hash_in(entries(instance).entry)));
    }
  }
  arrange_as_recorded(seen);
  fill_footprint(invocation, seen, entries);
}

PreparedCall prepared(Invocation invocation, bool ran_out, const StandIns& stand_ins) {
  if (ran_out) drop_unneeded_writes(invocation);
  return {std::move(invocation), mapped(stand_ins.notes, [](const auto& it) { return it.second; })};
}

}  // namespace

Bytes invoke_function(const std::string& contract, const std::string& function,
                      const std::vector<Bytes>& arguments) {
  return xdr::encode(xdr::Function{xdr::FunctionType::invoke, Address::of(contract), function,
                                   mapped(arguments, xdr::decode<Value>)});
}

Sandbox::Sandbox(LedgerInfo ledger, Settings settings, FindEntry fallback)
    : ledger_(std::move(ledger), std::move(fallback)), settings_(std::move(settings)) {
  ledger_.lifetime = static_cast<std::uint32_t>(settings_.min_persistent_ttl);
  ledger_.ttl_assumption = TtlAssumption(settings_);
}

void Sandbox::age(std::uint32_t ledgers, std::uint64_t seconds) {
  if (std::uint64_t{ledger_.info.sequence} + ledgers > INT32_MAX)
    throw Error("the ledger's number would pass 2^31", "Advance by fewer ledgers.");
  ledger_.info.sequence += ledgers;
  ledger_.info.close_time += seconds;
}

Invocation Sandbox::bare_call(Bytes function, const std::string& source_address) {
  return {.function = std::move(function),
          .source = Address::of(source_address).id,
          .declared = {.instructions = settings_.cpu_limit()},
          .ledger = ledger_.info,
          .settings = settings_,
          .seed = sha256(big_endian64(++calls_))};
}

PreparedCall Sandbox::prepare(Bytes function, const std::string& source_address,
                              MissingCheckAuth missing_check_auth, Failures failures) {
  Invocation invocation = bare_call(std::move(function), source_address);
  if (auto guess = precedents_.guess(invocation)) {
    if (auto proved = try_guess(invocation, std::move(*guess))) {
      precedents_.note_good_guess(invocation);
      return std::move(*proved);
    }
  }
  const Discovery found = discover(invocation, AuthMode::record, ledger_.source());
  if (failures == Failures::unexplained && !found.succeeded)
    return {.outcome = Outcome{.error = found.ran_out ? budget_exceeded : HostError()}};
  PreparedCall discovered = discover_call(std::move(invocation), found, missing_check_auth);
  precedents_.note_discovery(discovered.invocation);
  return discovered;
}

PreparedCall Sandbox::prepare_afresh(Bytes function, const std::string& source_address) {
  Invocation invocation = bare_call(std::move(function), source_address);
  const Discovery found = discover(invocation, AuthMode::record, ledger_.source());
  return discover_call(std::move(invocation), found, MissingCheckAuth::refuse);
}

// Looking an entry up can settle its assumed TTL, or make a trustline. So the guess works on a copy
// of the ledger, which is dropped if the guess is bad.
std::optional<PreparedCall> Sandbox::try_guess(Invocation invocation, Discovery guess) {
  LocalLedger trial = ledger_;
  StandIns stand_ins;
  declare_as_seen(invocation, std::move(guess), trial, stand_ins);
  // The recording host makes an archived entry writable, and sees an account before a stand-in
  // signer is added to it. Both are rare, and are left to it.
  const auto is_archived = [&](const LedgerEntry& entry) {
    return entry.exists() && trial.find(entry.key).has_expired(trial.info.sequence);
  };
  if (!stand_ins.notes.empty() || std::ranges::any_of(invocation.footprint, is_archived))
    return std::nullopt;
  std::optional<Recording> proof = run_if_all_is_needed(invocation);
  if (!proof) return std::nullopt;
  ledger_ = std::move(trial);
  return PreparedCall{.invocation = std::move(invocation), .outcome = std::move(proof->outcome)};
}

PreparedCall Sandbox::discover_call(Invocation invocation, const Discovery& found,
                                    MissingCheckAuth missing_check_auth) {
  StandIns stand_ins{missing_check_auth};
  if (found.succeeded && std::ranges::all_of(found.auth, is_by_source_account)) {
    invocation.auth = found.auth;
    fill_footprint(invocation, found, ledger_.source());
    return prepared(std::move(invocation), false, stand_ins);
  }
  AuthBuilder auth =
      found.succeeded ? AuthBuilder(invocation, found.auth) : AuthBuilder(invocation);
  Discovery enforced;
  int grants = 0;
  do {
    enforced = discover_with(as_unsigned(mapped(auth.entries(), xdr::encode<xdr::AuthEntry>)),
                             invocation, stand_ins);
  } while (!(found.succeeded && enforced.succeeded) && ++grants < max_grants &&
           auth.grant_refusal(record(invocation, Detail::values)));
  return prepared(std::move(invocation), enforced.ran_out, stand_ins);
}

PreparedCall Sandbox::prepare_with(Bytes function, const std::string& source_address,
                                   const std::vector<GivenAuth>& auth) {
  Invocation invocation = bare_call(std::move(function), source_address);
  StandIns stand_ins{MissingCheckAuth::stand_in};
  const bool ran_out = discover_with(auth, invocation, stand_ins).ran_out;
  return prepared(std::move(invocation), ran_out, stand_ins);
}

PreparedCall Sandbox::prepare_as_seen(Bytes function, const std::string& source_address,
                                      Discovery seen) {
  Invocation invocation = bare_call(std::move(function), source_address);
  StandIns stand_ins{MissingCheckAuth::stand_in};
  declare_as_seen(invocation, std::move(seen), ledger_, stand_ins);
  return prepared(std::move(invocation), false, stand_ins);
}

// Checking a signature reads entries of its own, so the footprint is found again with them in
// place.
Discovery Sandbox::discover_with(const std::vector<GivenAuth>& auth, Invocation& invocation,
                                 StandIns& stand_ins) {
  invocation.auth.clear();
  for (const auto& [entry, is_signed] : auth) {
    if (auto signed_entry = is_signed ? entry : sign_auth(entry, ledger_, stand_ins))
      invocation.auth.push_back(std::move(*signed_entry));
  }
  const FindEntry entries = with_stand_ins(ledger_, stand_ins);
  Discovery found = discover(invocation, AuthMode::enforce, entries);
  fill_footprint(invocation, found, entries);
  return found;
}

}  // namespace soroprof
