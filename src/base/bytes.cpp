#include "base/bytes.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>

#include <algorithm>

namespace soroprof {
namespace {

constexpr std::size_t base64_block = std::size_t{3} << 20;  // OpenSSL counts in ints.

}  // namespace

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
  if (text.size() % 2 != 0) return std::nullopt;
  Bytes bytes(text.size() / 2, '\0');
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const int high = OPENSSL_hexchar2int(raw(text)[2 * i]);
    const int low = OPENSSL_hexchar2int(raw(text)[2 * i + 1]);
    if (high < 0 || low < 0) return std::nullopt;
    bytes[i] = static_cast<char>(high << 4 | low);
  }
  return bytes;
}

std::string to_base64(ByteView bytes) {
  std::string text((bytes.size() + 2) / 3 * 4 + 1, '\0');
  for (std::size_t at = 0; at < bytes.size(); at += base64_block) {
    const ByteView part = bytes.substr(at, base64_block);
    EVP_EncodeBlock(writable(text) + at / 3 * 4, raw(part), static_cast<int>(part.size()));
  }
  text.pop_back();
  return text;
}

std::optional<Bytes> from_base64(std::string_view text) {
  std::string digits(text);
  std::erase_if(digits,
                [](char it) { return it == ' ' || it == '\t' || it == '\r' || it == '\n'; });
  // OpenSSL reads padding as zeros, wherever it stands.
  const std::size_t padding = digits.size() - std::min(digits.find('='), digits.size());
  if (digits.size() % 4 != 0 || padding > 2 || (padding > 0 && digits.back() != '='))
    return std::nullopt;
  Bytes bytes(digits.size() / 4 * 3, '\0');
  for (std::size_t at = 0; at < digits.size(); at += base64_block / 3 * 4) {
    const ByteView part = ByteView(digits).substr(at, base64_block / 3 * 4);
    const int size = static_cast<int>(part.size());
    if (EVP_DecodeBlock(writable(bytes) + at / 4 * 3, raw(part), size) != size / 4 * 3)
      return std::nullopt;
  }
  bytes.resize(bytes.size() - padding);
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
