// An ScAddress, and its strkey: the text that starts with G for an account, or C for a contract.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>

#include "base/bytes.h"

namespace soroprof {

// Numbered as in the XDR.
enum class AddressKind : std::uint8_t {
  account,
  contract,
  muxed_account,
  claimable_balance,
  liquidity_pool,
  muxed_contract
};

// How many bytes of XDR follow the kind. Throws Malformed for a kind that there is not.
std::size_t id_size(AddressKind kind);

struct Address {
  AddressKind kind{};
  Bytes id;  // The XDR that follows the kind, so an account's is an AccountId. Empty for none.

  static std::optional<Address> parse(std::string_view text);
  // The same, but it throws Malformed.
  static Address of(std::string_view text);
  static Address of_public_key(ByteView ed25519_key);

  [[nodiscard]] bool empty() const { return id.empty(); }
  // The strkey, or no text for no address.
  [[nodiscard]] std::string text() const;

  auto operator<=>(const Address&) const = default;
};

// The strkey of an AccountId, such as a transaction's source.
std::string account_text(ByteView account_id);

bool is_address(std::string_view text);
bool is_account_address(std::string_view text);
bool is_contract_address(std::string_view text);
// Throws an Error that says what one looks like.
void require_contract_address(std::string_view text);

}  // namespace soroprof
