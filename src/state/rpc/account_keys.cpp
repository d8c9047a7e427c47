#include "state/rpc/account_keys.h"

#include "base/crypto.h"
#include "base/json.h"
#include "base/text.h"
#include "engine/host/xdr.h"

namespace soroprof {
namespace {

constexpr std::size_t seed_size = 32;

std::string account_of_seed(ByteView seed) {
  return string_of(xdr::to_json("AccountId", big_endian32(0) + SigningKey(seed).public_key()));
}

// CRC-16/XMODEM, with which a strkey ends.
unsigned checksum(ByteView bytes) {
  unsigned sum = 0;
  for (const char byte : bytes) {
    sum ^= static_cast<unsigned char>(byte) * 0x100U;
    for (int bit = 0; bit < 8; ++bit) sum = (sum << 1) ^ ((sum & 0x8000) != 0 ? 0x11021 : 0);
  }
  return sum;
}

}  // namespace

std::optional<std::string> account_of_secret_key(std::string_view secret) {
  constexpr std::string_view base32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
  if (secret.size() != 56 || secret[0] != 'S' ||
      secret.find_first_not_of(base32) != std::string_view::npos) {
    return std::nullopt;
  }
  Bytes bytes;
  for (std::size_t group = 0; group < secret.size(); group += 8) {
    std::uint64_t bits = 0;
    for (const char letter : secret.substr(group, 8)) bits = bits << 5 | base32.find(letter);
    bytes += big_endian64(bits).substr(3);
  }
  const std::uint8_t* sum = raw(bytes) + 1 + seed_size;
  if (checksum(bytes.substr(0, 1 + seed_size)) != sum[0] + sum[1] * 0x100U) return std::nullopt;
  return account_of_seed(bytes.substr(1, seed_size));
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
