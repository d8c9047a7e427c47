// stellar-xdr reads and writes the strkeys. It does so as JSON strings, which differ from strkeys
// only by their quotes.
#include "stellar/address.h"

#include <bridge/xdr.h>
#include <fmt/format.h>

#include "base/bridge.h"
#include "base/crypto.h"
#include "stellar/structures.h"

namespace soroprof {

std::optional<Address> Address::parse(std::string_view text) {
  constexpr std::size_t shortest = 56;
  constexpr std::string_view base32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
  if (text.size() < shortest || text.find_first_not_of(base32) != std::string_view::npos)
    return std::nullopt;
  try {
    return xdr::decode<Address>(
        owned(bridge::json_to_xdr("ScAddress", fmt::format("\"{}\"", text))));
  } catch (const rust::Error&) {
    return std::nullopt;
  }
}

Address Address::of(std::string_view text) {
  if (std::optional<Address> address = parse(text)) return std::move(*address);
  throw Malformed("an address is not valid");
}

Address Address::of_public_key(ByteView ed25519_key) {
  return {AddressKind::account, big_endian32(0).append(ed25519_key)};
}

std::string Address::text() const {
  if (empty()) return "";
  const Bytes bytes = xdr::encode(*this);
  const rust::String quoted =
      bridged([&] { return bridge::xdr_to_json("ScAddress", slice(bytes)); });
  return {quoted.begin() + 1, quoted.end() - 1};
}

std::size_t id_size(AddressKind kind) {
  using enum AddressKind;
  constexpr std::size_t version = 4;
  constexpr std::size_t muxed_number = 8;
  switch (kind) {
    case contract:
    case liquidity_pool: return hash_size;
    case account:
    case claimable_balance: return version + hash_size;
    case muxed_account:
    case muxed_contract: return muxed_number + hash_size;
  }
  throw Malformed("it is not valid XDR");
}

std::string account_text(ByteView account_id) {
  return Address{AddressKind::account, Bytes(account_id)}.text();
}

bool is_address(std::string_view text) { return Address::parse(text).has_value(); }

bool is_account_address(std::string_view text) { return text.starts_with('G') && is_address(text); }

bool is_contract_address(std::string_view text) {
  return text.starts_with('C') && is_address(text);
}

void require_contract_address(std::string_view text) {
  if (!is_contract_address(text))
    throw Error(fmt::format("'{}' is not a contract's address", text),
                "One has 56 characters, and starts with C.");
}

}  // namespace soroprof
