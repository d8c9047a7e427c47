#include "ledger/sandbox/local_ledger.h"

#include <mutex>

#include "base/text.h"
#include "stellar/standard_keys.h"

namespace soroprof {
namespace {

constexpr std::int64_t starting_balance = 10'000 * std::int64_t{10'000'000};

}  // namespace

SigningKey key_for(const std::string& name) {
  return SigningKey(sha256("soroprof account " + name));
}

std::string address_of(const SigningKey& key) {
  return Address::of_public_key(key.public_key()).text();
}

struct LocalLedger::Fallback {
  FindEntry find;
  std::mutex mutex;
};

LocalLedger::LocalLedger(LedgerInfo header, FindEntry fallback) : info(std::move(header)) {
  if (!fallback) return;
  fallback_ = std::make_shared<Fallback>();
  fallback_->find = std::move(fallback);
}

LedgerEntry LocalLedger::find(const Bytes& key) {
  if (const LedgerEntry* known = entries_.find(key)) return *known;
  LedgerEntry found{key};
  if (fallback_) {
    const std::scoped_lock lock(fallback_->mutex);
    found = ttl_assumption.applied(fallback_->find(key), info.sequence);
  }
  entries_.set(key, found);
  if (found.exists() || xdr::key_type(key) != xdr::EntryType::trustline) return found;
  const auto trustline = xdr::decode<xdr::LedgerKey>(key);
  if (signing_key(trustline.owner.text()) != nullptr)
    put_trustline(trustline.owner, trustline.asset, 0);
  return *entries_.find(key);
}

Executable LocalLedger::executable_at(const std::string& contract) {
  return executable_of(xdr::instance_key(contract),
                       [this](const Bytes& key) { return find(key).entry; });
}

void LocalLedger::put(xdr::DataEntry data) {
  data.last_modified = info.sequence;
  put_entry(xdr::encode(data), info.sequence + lifetime - 1);
}

void LocalLedger::put_entry(const Bytes& entry, std::uint32_t live_until) {
  put(LedgerEntry::at_rest(xdr::key_of(entry), entry, live_until));
}

void LocalLedger::put(LedgerEntry entry) {
  Bytes key = entry.key;
  entries_.set(std::move(key), std::move(entry));
}

xdr::DataEntry instance_data(const std::string& contract, ByteView wasm_hash) {
  const xdr::ContractExecutable executable{xdr::ExecutableType::wasm, Bytes(wasm_hash)};
  const Value instance{
      .kind = ValueKind::instance, .bytes = xdr::encode(executable), .is_absent = true};
  return {Address::of(contract), {ValueKind::instance_key}, instance};
}

void LocalLedger::commit(const Outcome& outcome) {
  for (const EntryChange& change : outcome.changes) {
    const LedgerEntry* known = entries_.find(change.key);
    const LedgerEntry old = known != nullptr ? *known : LedgerEntry{change.key};
    LedgerEntry stored = change.writable ? LedgerEntry::at_rest(change.key, change.entry) : old;
    if (stored.exists() && change.new_live_until != 0) {
      stored.live_until = change.new_live_until;
      stored.ttl_assumed = old.ttl_assumed && change.new_live_until == change.old_live_until;
    }
    if (known == nullptr || stored != old) put(std::move(stored));
  }
}

std::string LocalLedger::account(const std::string& name) {
  const SigningKey key = key_for(name);
  std::string address = address_of(key);
  if (signing_key(address) != nullptr) return address;
  keys_.set(address, key);
  ensure_account(address);
  return address;
}

void LocalLedger::ensure_account(const std::string& address) {
  if (find(xdr::account_key(address)).exists()) return;
  put_entry(xdr::encode(xdr::AccountEntry{.address = Address::of(address),
                                          .balance = starting_balance,
                                          .last_modified = info.sequence}));
}

const SigningKey* LocalLedger::signing_key(const std::string& address) const {
  return keys_.find(address);
}

void LocalLedger::set_balance(const xdr::Asset& asset, const std::string& contract,
                              const std::string& holder, std::int64_t amount) {
  if (is_contract_address(holder)) {
    const Value balance =
        Value::of_struct({{"amount", Value::of_number(ValueKind::i128, std::to_string(amount))},
                          {"authorized", Value::of_bool(true)},
                          {"clawback", Value::of_bool(false)}});
    return put(xdr::DataEntry{Address::of(contract), balance_key(Address::of(holder)), balance});
  }
  ensure_account(holder);
  if (asset.type != xdr::AssetType::native)
    return put_trustline(Address::of(holder), asset, amount);
  auto account = xdr::decode<xdr::AccountEntry>(find(xdr::account_key(holder)).entry);
  account.balance = amount;
  account.last_modified = info.sequence;
  account.extension = big_endian32(0);
  put_entry(xdr::encode(account));
}

std::optional<std::int64_t> LocalLedger::contract_balance(const std::string& contract,
                                                          const std::string& holder) {
  const LedgerEntry stored = find(xdr::encode(
      xdr::LedgerKey{.owner = Address::of(contract), .key = balance_key(Address::of(holder))}));
  if (!stored.exists()) return std::nullopt;
  const Value balance = xdr::decode<xdr::DataEntry>(stored.entry).value;
  const Value* amount = balance.field("amount");
  if (amount == nullptr || !amount->is(ValueKind::i128)) throw Malformed("a balance has no amount");
  // An account can hold no more than this.
  return static_cast<std::int64_t>(
      std::min<std::uint64_t>(parse_unsigned(amount->digits()).value_or(INT64_MAX), INT64_MAX));
}

void LocalLedger::put_trustline(const Address& holder, const xdr::Asset& asset,
                                std::int64_t balance) {
  put_entry(xdr::encode(xdr::TrustlineEntry{
      .holder = holder, .asset = asset, .balance = balance, .last_modified = info.sequence}));
}

}  // namespace soroprof
