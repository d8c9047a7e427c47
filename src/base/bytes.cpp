#include "base/bytes.h"

#include <openssl/evp.h>
#include <sodium.h>

namespace soroprof {

// libsodium's encoders take constant time, which is several times as long, and these are no
// secrets.
std::string to_hex(ByteView bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text(2 * bytes.size(), '\0');
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    text[2 * i] = digits[raw(bytes)[i] >> 4];
    text[2 * i + 1] = digits[raw(bytes)[i] & 0xf];
  }
  return text;
}

std::optional<Bytes> from_hex(std::string_view text) {
  Bytes bytes(text.size() / 2, '\0');
  if (text.empty()) return bytes;
  if (sodium_hex2bin(writable(bytes), bytes.size(), text.data(), text.size(), nullptr, nullptr,
                     nullptr) != 0) {
    return std::nullopt;
  }
  return bytes;
}

std::string to_base64(ByteView bytes) {
  constexpr std::size_t block = std::size_t{3} << 20;  // OpenSSL counts in ints.
  std::string text((bytes.size() + 2) / 3 * 4 + 1, '\0');
  for (std::size_t at = 0; at < bytes.size(); at += block) {
    const ByteView part = bytes.substr(at, block);
    EVP_EncodeBlock(writable(text) + at / 3 * 4, raw(part), static_cast<int>(part.size()));
  }
  text.pop_back();
  return text;
}

std::optional<Bytes> from_base64(std::string_view text) {
  // libsodium would take a zero byte for one of the characters to ignore.
  if (text.find('\0') != std::string_view::npos) return std::nullopt;
  Bytes bytes(text.size() / 4 * 3 + 3, '\0');
  std::size_t size = 0;
  if (!text.empty() &&
      sodium_base642bin(writable(bytes), bytes.size(), text.data(), text.size(), " \t\r\n", &size,
                        nullptr, sodium_base64_VARIANT_ORIGINAL) != 0) {
    return std::nullopt;
  }
  bytes.resize(size);
  return bytes;
}

Bytes big_endian32(std::uint32_t number) { return big_endian64(number).substr(4); }

Bytes big_endian64(std::uint64_t number) {
  Bytes bytes;
  for (int shift = 56; shift >= 0; shift -= 8) bytes += static_cast<char>(number >> shift);
  return bytes;
}

Bytes leb128(std::uint64_t number) {
  Bytes bytes;
  for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
  return bytes += static_cast<char>(number);
}

}  // namespace soroprof
