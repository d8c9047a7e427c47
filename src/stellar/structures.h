// The XDR structures that the product looks into or builds, and their encoding. A union is a struct
// with a `type`, and the members of its other cases stay empty. Enums are numbered as in the XDR.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "stellar/value.h"
#include "stellar/xdr.h"

namespace soroprof::xdr {

// These take a Value, an Address or a structure of this file. They throw Malformed for what is not
// valid XDR, and for what nests far deeper than the host allows.
template <typename Structure>
Structure decode(ByteView bytes);
template <typename Structure>
Bytes encode(const Structure& structure);

enum class AssetType : std::uint8_t { native, short_code, long_code, pool_share };

// An Asset, or a TrustLineAsset.
struct Asset {
  AssetType type{};
  Bytes code;  // Padded with zeros to 4 or 12 bytes. Of a pool's share, the pool's ID.
  Address issuer;

  // `name` is its code, of 1 to 12 characters.
  static Asset issued(std::string_view name, Address by);

  auto operator<=>(const Asset&) const = default;
};

enum class Durability : std::uint8_t { temporary, persistent };

// The key of an account, of a trustline or of a contract's data.
struct LedgerKey {
  EntryType type = EntryType::contract_data;
  Address owner;
  Value key;
  Durability durability = Durability::persistent;
  Asset asset;

  // The order of a footprint in the host.
  auto operator<=>(const LedgerKey&) const = default;
};

// A LedgerEntry that holds a contract's data.
struct DataEntry {
  Address contract;
  Value key;
  Value value;
  Durability durability = Durability::persistent;
  std::uint32_t last_modified = 0;
  Bytes extension = big_endian32(0);
};

struct AccountSigner {
  Bytes key;  // A SignerKey. That of an account's own key is the same as its AccountId.
  std::uint32_t weight = 0;

  bool operator==(const AccountSigner&) const = default;
};

struct Sponsor {
  Address account;  // Empty if there is none.
};

// A LedgerEntry that holds an account.
struct AccountEntry {
  Address address;
  std::int64_t balance = 0;
  std::int64_t sequence = 0;
  std::uint32_t sub_entries = 0;
  Address inflation_destination;
  std::uint32_t flags = 0;
  Bytes home_domain;
  // The weight of its own key, and then its low, medium and high thresholds.
  Bytes thresholds{1, 0, 0, 0};
  std::vector<AccountSigner> signers;

  // How many of the three extensions below it has. Each needs the one before it.
  std::uint32_t version = 0;
  // From version 1: the liabilities of its offers.
  std::int64_t buying = 0;
  std::int64_t selling = 0;
  // From version 2: the reserves that others pay for it, and those that it pays for others.
  std::uint32_t sponsored = 0;
  std::uint32_t sponsoring = 0;
  std::vector<Sponsor> signer_sponsors;
  // From version 3: when it last used a sequence number.
  std::uint32_t sequence_ledger = 0;
  std::uint64_t sequence_time = 0;

  std::uint32_t last_modified = 0;
  Bytes extension = big_endian32(0);  // Of the LedgerEntry.
};

// A LedgerEntry that holds a trustline. By default it is authorised, and has no limit.
struct TrustlineEntry {
  Address holder;
  Asset asset;
  std::int64_t balance = 0;
  std::int64_t limit = INT64_MAX;
  std::uint32_t flags = 1;
  std::uint32_t last_modified = 0;
  Bytes extensions = big_endian64(0);  // The trustline's, and then the LedgerEntry's.
};

enum class ExecutableType : std::uint8_t { wasm, asset, tag };

struct ContractExecutable {
  ExecutableType type = ExecutableType::asset;
  Bytes wasm_hash;
  Address tag_owner;
  Bytes tag;

  // The LedgerKey of the tag that it follows; empty if it follows none.
  [[nodiscard]] Bytes tag_key() const;
  bool operator==(const ContractExecutable&) const = default;
};

// What an instance runs, or the Wasm that a tag names. It is quick, as it reads no storage.
// Any other entry, and an empty one, gives no hash and no tag.
ContractExecutable executable_in(ByteView entry);

// A ContractIDPreimage: a deployer and its salt, or else an asset.
struct ContractOrigin {
  Address deployer;
  Bytes salt;
  Asset asset;

  // The address of the contract that is made from it on that network.
  [[nodiscard]] Address address_on(ByteView network_id) const;
  bool operator==(const ContractOrigin&) const = default;
};

enum class FunctionType : std::uint8_t { invoke, create, upload, create_with_arguments };

// A HostFunction, or the SorobanAuthorizedFunction that allows one.
struct Function {
  FunctionType type{};
  Address contract;
  std::string name;
  std::vector<Value> arguments;
  ContractOrigin origin;
  ContractExecutable executable;
  Bytes wasm;

  bool operator==(const Function&) const = default;
};

// A SorobanAuthorizedInvocation.
struct AuthTree {
  Function function;
  std::vector<AuthTree> below;

  // Every function in it, with each caller before those that it calls.
  [[nodiscard]] std::vector<Function> functions() const;
  bool operator==(const AuthTree&) const = default;
};

enum class Credentials : std::uint8_t { source_account, address, address_v2, with_delegates };

struct Delegate {
  Address address;
  Value signature;
  std::vector<Delegate> delegates;
};

// A SorobanAuthorizationEntry.
struct AuthEntry {
  Credentials credentials{};
  Address signer;  // Empty for the source account.
  std::int64_t nonce = 0;
  std::uint32_t expiration_ledger = 0;
  Value signature;
  std::vector<Delegate> delegates;
  AuthTree root;

  // The hash that is signed for Credentials::address.
  [[nodiscard]] Bytes payload(ByteView network_id) const;
  // The LedgerKey under which the host records that its nonce is used.
  [[nodiscard]] Bytes nonce_key() const;
};

enum class EventType : std::uint8_t { system, contract, diagnostic };

// A ContractEvent.
struct Event {
  Address contract;  // Empty for one that no contract published.
  EventType type{};
  std::vector<Value> topics;
  Value data;
};

struct DiagnosticEvent {
  bool in_successful_call = false;
  Event event;
};

}  // namespace soroprof::xdr
