#include "ledger/rpc/account_keys.h"

#include <bridge/library.h>

#include "base/bridge.h"
#include "base/crypto.h"
#include "base/text.h"
#include "stellar/address.h"

namespace soroprof {
namespace {

constexpr std::size_t seed_size = 32;

std::string account_of_seed(ByteView seed) {
  return Address::of_public_key(SigningKey(seed).public_key()).text();
}

}  // namespace

std::optional<std::string> account_of_secret_key(std::string_view secret) {
  const Bytes seed = owned(bridge::seed_of_secret_key(slice(secret)));
  return seed.empty() ? std::nullopt : std::optional(account_of_seed(seed));
}

std::string account_of_seed_phrase(std::string_view phrase, std::uint32_t index) {
  constexpr std::uint32_t hardened = 0x80000000;
  const Bytes seed = pbkdf2_sha512(trimmed(phrase), "mnemonic", 2048);  // As BIP-39 says.
  // SLIP-10: a key, and then its chain code.
  Bytes node = hmac_sha512("ed25519 seed", seed);
  for (const std::uint32_t step : {44U, 148U, index}) {
    node = hmac_sha512(node.substr(seed_size),
                       '\0' + node.substr(0, seed_size) + big_endian32(hardened | step));
  }
  return account_of_seed(node.substr(0, seed_size));
}

}  // namespace soroprof
