// The layouts follow Stellar-contract.x, Stellar-ledger-entries.x, Stellar-ledger.x and
// Stellar-transaction.x of stellar/stellar-xdr. The tests hold each against the stellar-xdr crate.
#include "stellar/structures.h"

#include <algorithm>
#include <array>

#include "base/crypto.h"
#include "base/lists.h"
#include "stellar/codec.h"

namespace soroprof::xdr {
namespace {

// An address whose kind is known, and so is not in the XDR.
void address_of_kind(Codec& io, Address& it, AddressKind kind) {
  if (io.is_reading()) it.kind = kind;
  io.fixed(it.id, id_size(kind));
  const bool has_version = kind == AddressKind::account || kind == AddressKind::claimable_balance;
  Codec::require(it.kind == kind && (!has_version || it.id.starts_with(big_endian32(0))));
}

void optional_address(Codec& io, Address& it, AddressKind kind) {
  if (io.has(!it.empty())) address_of_kind(io, it, kind);
}

void optional_list(Codec& io, Value& owner, auto& list) {
  const bool is_present = io.has(!owner.is_absent || !list.empty());
  if (io.is_reading()) owner.is_absent = !is_present;
  if (is_present) io(list);
}

void before_value(Codec& io, DataEntry& it) {
  io(it.last_modified);
  io.constant(EntryType::contract_data);
  io.constant(0);
  io(it.contract, it.key);
  io.choice(it.durability, Durability::persistent);
}

void after_type(Codec& io, Function& it) {
  if (it.type == FunctionType::upload) return io.sized(it.wasm);
  if (it.type == FunctionType::invoke) {
    io(it.contract);
    io.sized(it.name, longest_symbol);
  } else {
    io(it.origin, it.executable);
  }
  if (it.type != FunctionType::create) io(it.arguments);
}

struct SignerKey {
  std::uint32_t type = 0;
  Bytes key;
  Bytes payload;
};

void layout(Codec& io, SignerKey& it) {
  constexpr std::uint32_t signed_payload = 3;
  io.choice(it.type, signed_payload);
  io.fixed(it.key, hash_size);
  if (it.type == signed_payload) io.sized(it.payload, 64);
}

}  // namespace

// The Codec finds these by argument-dependent lookup, so they cannot be in the unnamed namespace.

void layout(Codec& io, Address& it) {
  address_of_kind(io, it, io.choice(it.kind, AddressKind::muxed_contract));
}

void layout(Codec& io, ContractExecutable& it) {
  switch (io.choice(it.type, ExecutableType::tag)) {
    case ExecutableType::wasm: return io.fixed(it.wasm_hash, hash_size);
    case ExecutableType::asset: return;
    case ExecutableType::tag: io(it.tag_owner); return io.sized(it.tag);
  }
}

void layout(Codec& io, MapEntry& it) { io(it.key, it.value); }

void layout(Codec& io, Value& it) {
  switch (io.choice(it.kind, ValueKind::executable_tag)) {
    case ValueKind::bytes:
    case ValueKind::string:
    case ValueKind::executable_tag: return io.sized(it.bytes);
    case ValueKind::symbol: return io.sized(it.bytes, longest_symbol);
    case ValueKind::vec: return optional_list(io, it, it.items);
    case ValueKind::map: return optional_list(io, it, it.entries);
    case ValueKind::address: return io.encoded<Address>(it.bytes);
    case ValueKind::instance:
      io.encoded<ContractExecutable>(it.bytes);
      return optional_list(io, it, it.entries);
    default: return io.fixed(it.bytes, width_of(it.kind));
  }
}

void layout(Codec& io, Asset& it) {
  if (io.choice(it.type, AssetType::pool_share) == AssetType::native) return;
  if (it.type == AssetType::pool_share) return io.fixed(it.code, hash_size);
  io.fixed(it.code, it.type == AssetType::short_code ? 4 : 12);
  address_of_kind(io, it.issuer, AddressKind::account);
}

void layout(Codec& io, LedgerKey& it) {
  if (io.choice(it.type, EntryType::contract_data) == EntryType::contract_data) {
    io(it.owner, it.key);
    io.choice(it.durability, Durability::persistent);
    return;
  }
  Codec::require(it.type == EntryType::account || it.type == EntryType::trustline);
  address_of_kind(io, it.owner, AddressKind::account);
  if (it.type == EntryType::trustline) io(it.asset);
}

void layout(Codec& io, DataEntry& it) {
  before_value(io, it);
  io(it.value);
  io.rest(it.extension);
}

void layout(Codec& io, AccountSigner& it) {
  io.encoded<SignerKey>(it.key);
  io(it.weight);
}

void layout(Codec& io, Sponsor& it) { optional_address(io, it.account, AddressKind::account); }

void layout(Codec& io, AccountEntry& it) {
  io(it.last_modified);
  io.constant(EntryType::account);
  address_of_kind(io, it.address, AddressKind::account);
  io(it.balance, it.sequence, it.sub_entries);
  optional_address(io, it.inflation_destination, AddressKind::account);
  io(it.flags);
  io.sized(it.home_domain, 32);
  io.fixed(it.thresholds, 4);
  io(it.signers);
  const auto has_version = [&](std::uint32_t version) {
    const std::uint32_t found = io.word(it.version >= version ? version : 0);
    Codec::require(found == 0 || found == version);
    if (io.is_reading() && found != 0) it.version = version;
    return found != 0;
  };
  if (has_version(1)) io(it.buying, it.selling);
  if (it.version >= 1 && has_version(2)) io(it.sponsored, it.sponsoring, it.signer_sponsors);
  if (it.version >= 2 && has_version(3)) {
    io.constant(0);
    io(it.sequence_ledger, it.sequence_time);
  }
  io.rest(it.extension);
}

void layout(Codec& io, TrustlineEntry& it) {
  io(it.last_modified);
  io.constant(EntryType::trustline);
  address_of_kind(io, it.holder, AddressKind::account);
  io(it.asset, it.balance, it.limit, it.flags);
  io.rest(it.extensions);
}

void layout(Codec& io, ContractOrigin& it) {
  const bool is_asset = io.has(it.deployer.empty());
  if (is_asset) return io(it.asset);
  io(it.deployer);
  io.fixed(it.salt, hash_size);
}

void layout(Codec& io, Function& it) {
  io.choice(it.type, FunctionType::create_with_arguments);
  after_type(io, it);
}

void layout(Codec& io, AuthTree& it) {
  // An upload cannot be authorised, so this union has no case for it, and numbers its last case 2
  // where a HostFunction has 3.
  constexpr std::array types = {FunctionType::invoke, FunctionType::create,
                                FunctionType::create_with_arguments};
  auto number = std::ranges::find(types, it.function.type) - types.begin();
  io.choice(number, std::ssize(types) - 1);
  if (io.is_reading()) it.function.type = types.at(static_cast<std::size_t>(number));
  after_type(io, it.function);
  io(it.below);
}

void layout(Codec& io, Delegate& it) { io(it.address, it.signature, it.delegates); }

void layout(Codec& io, AuthEntry& it) {
  if (io.choice(it.credentials, Credentials::with_delegates) != Credentials::source_account)
    io(it.signer, it.nonce, it.expiration_ledger, it.signature);
  if (it.credentials == Credentials::with_delegates) io(it.delegates);
  io(it.root);
}

void layout(Codec& io, Event& it) {
  io.constant(0);
  optional_address(io, it.contract, AddressKind::contract);
  io.choice(it.type, EventType::diagnostic);
  io.constant(0);
  io(it.topics, it.data);
}

void layout(Codec& io, DiagnosticEvent& it) { io(it.in_successful_call, it.event); }

template <typename Structure>
Structure decode(ByteView bytes) {
  Codec io(bytes);
  Structure structure;
  io(structure);
  Codec::require(io.is_at_end());
  return structure;
}

template <typename Structure>
Bytes encode(const Structure& structure) {
  Codec io;
  io(const_cast<Structure&>(structure));  // A Codec that writes only reads it.
  return std::move(io).written();
}

#define SOROPROF_XDR(Structure)                   \
  template Structure decode<Structure>(ByteView); \
  template Bytes encode<Structure>(const Structure&)
SOROPROF_XDR(Address);
SOROPROF_XDR(Value);
SOROPROF_XDR(Asset);
SOROPROF_XDR(LedgerKey);
SOROPROF_XDR(DataEntry);
SOROPROF_XDR(AccountEntry);
SOROPROF_XDR(TrustlineEntry);
SOROPROF_XDR(ContractExecutable);
SOROPROF_XDR(Function);
SOROPROF_XDR(AuthEntry);
SOROPROF_XDR(Event);
SOROPROF_XDR(DiagnosticEvent);
#undef SOROPROF_XDR

Asset Asset::issued(std::string_view name, Address by) {
  const bool is_short = name.size() <= 4;
  Asset asset{is_short ? AssetType::short_code : AssetType::long_code, Bytes(name), std::move(by)};
  asset.code.resize(is_short ? 4 : 12);
  return asset;
}

Bytes ContractExecutable::tag_key() const {
  if (type != ExecutableType::tag) return {};
  return encode(LedgerKey{.owner = tag_owner, .key = {ValueKind::executable_tag, tag}});
}

ContractExecutable executable_in(ByteView entry) {
  ContractExecutable executable;
  if (entry.empty() || key_type(value_of(entry)) != EntryType::contract_data) return executable;
  Codec io(entry);
  DataEntry data;
  before_value(io, data);
  if (data.key.is(ValueKind::executable_tag)) {
    io(data.value);
    if (data.value.is(ValueKind::bytes) && data.value.bytes.size() == hash_size)
      return {ExecutableType::wasm, data.value.bytes};
  } else if (data.key.is(ValueKind::instance_key) &&
             io.choice(data.value.kind, ValueKind::executable_tag) == ValueKind::instance) {
    io(executable);
  }
  return executable;
}

// This and the next hash a HashIDPreimage, which starts with an EnvelopeType and the network.
Address ContractOrigin::address_on(ByteView network_id) const {
  constexpr std::uint32_t contract_id = 8;
  return {AddressKind::contract,
          sha256(big_endian32(contract_id).append(network_id) + encode(*this))};
}

Bytes AuthEntry::payload(ByteView network_id) const {
  constexpr std::uint32_t soroban_authorization = 9;
  return sha256(big_endian32(soroban_authorization).append(network_id) +
                big_endian64(static_cast<std::uint64_t>(nonce)) + big_endian32(expiration_ledger) +
                encode(root));
}

Bytes AuthEntry::nonce_key() const {
  const Value key{ValueKind::nonce, big_endian64(static_cast<std::uint64_t>(nonce))};
  return encode(LedgerKey{.owner = signer, .key = key, .durability = Durability::temporary});
}

std::vector<Function> AuthTree::functions() const {
  std::vector<Function> all{function};
  for (const AuthTree& tree : below) append(all, tree.functions());
  return all;
}

}  // namespace soroprof::xdr
