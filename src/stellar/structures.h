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
