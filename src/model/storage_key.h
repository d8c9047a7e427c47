// What a storage key is, apart from how it reads. `5u32` and `5u64` are two keys.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>

namespace soroprof {

// An `instance_value` is a key within a contract's instance, and has no ledger entry of its own.
enum class KeyKind : std::uint8_t {
  none,
  account,
  trustline,
  code,
  instance,
  temporary,
  persistent,
  instance_value,
  nonce,
  other
};
inline constexpr std::array key_kind_names = {
    "none",      "account",    "trustline",      "code",  "instance",
    "temporary", "persistent", "instance_value", "nonce", "other"};

struct StorageKey {
  KeyKind kind = KeyKind::none;
  std::string contract;  // Whose data it is, if it is anyone's.
  // For a contract's data its ScVal, for code its hash in hex, and otherwise its LedgerKey.
  std::string id;
  // Set only where `id` is not known: a store keeps just a key's pattern, and older traces its
  // label.
  std::string text;

  static StorageKey instance_of(std::string contract) {
    return {KeyKind::instance, std::move(contract)};
  }
  static StorageKey code_of(std::string wasm) { return {KeyKind::code, "", std::move(wasm)}; }

  [[nodiscard]] bool empty() const { return kind == KeyKind::none; }
  [[nodiscard]] bool is_classic() const { return contract.empty() && kind != KeyKind::code; }
  auto operator<=>(const StorageKey&) const = default;
};

// By the host's StorageType.
inline KeyKind kind_of_storage(std::uint64_t type) {
  constexpr std::array kinds = {KeyKind::temporary, KeyKind::persistent, KeyKind::instance_value};
  return type < kinds.size() ? kinds.at(type) : KeyKind::other;
}

}  // namespace soroprof
