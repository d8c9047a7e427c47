// A ledger in memory, with accounts that we hold the keys of.
#pragma once

#include <map>
#include <string>

#include "base/crypto.h"
#include "engine/host/call_summary.h"
#include "engine/host/recording.h"
#include "ledger/sandbox/forking_map.h"
#include "ledger/view/ttl_assumption.h"
#include "stellar/structures.h"

namespace soroprof {

// The same name always gives the same key. Anyone can derive it: it must never hold real funds.
SigningKey key_for(const std::string& name);
std::string address_of(const SigningKey& key);

// An instance that has no storage.
xdr::DataEntry instance_data(const std::string& contract, ByteView wasm_hash);

// Gives the ScVal that a contract account's __check_auth takes as the signature of `payload`, which
// authorises that many calls.
using WalletSigner = std::function<Bytes(ByteView payload, std::size_t calls)>;

// A copy is cheap, shares no later change with the original, and may be used on another thread.
class LocalLedger {
 public:
  // `fallback` supplies the entries that nothing here has set. Copies take turns to call it.
  explicit LocalLedger(LedgerInfo header, FindEntry fallback = {});

  // One of our accounts also has a trustline to every asset, made when it is first looked for.
  LedgerEntry find(const Bytes& key);
  // It refers to this very object, and not to any copy, so it must not outlive it.
  FindEntry source() {
    return [this](const Bytes& key) { return find(key); };
  }
  Executable executable_at(const std::string& contract);
  // As written in this ledger, to live for `lifetime`.
  void put(xdr::DataEntry data);
  void put_entry(const Bytes& entry, std::uint32_t live_until = 0);
  void put(LedgerEntry entry);

  void commit(const Outcome& outcome);

  // The address of the account of that name, which is funded on first use.
  std::string account(const std::string& name);
  // Makes a funded account there, unless there is one.
  void ensure_account(const std::string& address);
  [[nodiscard]] const SigningKey* signing_key(const std::string& address) const;

  // `contract` is the address of the asset's contract.
  void set_balance(const xdr::Asset& asset, const std::string& contract, const std::string& holder,
                   std::int64_t amount);

  // What that asset's contract holds for another contract, if anything.
  std::optional<std::int64_t> contract_balance(const std::string& contract,
                                               const std::string& holder);

  LedgerInfo info;
  std::map<std::string, WalletSigner> wallet_signers;  // By the address of a contract account.
  std::uint32_t lifetime = 0;    // Of the entries that `put` makes, in ledgers.
  TtlAssumption ttl_assumption;  // For those of the fallback's that have no TTL.

 private:
  void put_trustline(const Address& holder, const xdr::Asset& asset, std::int64_t balance);

  struct Fallback;
  std::shared_ptr<Fallback> fallback_;
  ForkingMap<LedgerEntry> entries_;
  ForkingMap<SigningKey> keys_;  // By address.
};

}  // namespace soroprof
