#include "base/bytes.h"

#include <sodium.h>

namespace soroprof {

std::string to_hex(ByteView bytes) {
  std::string text(bytes.size() * 2 + 1, '\0');
  sodium_bin2hex(text.data(), text.size(), raw(bytes), bytes.size());
  text.pop_back();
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
  std::string text(sodium_base64_encoded_len(bytes.size(), sodium_base64_VARIANT_ORIGINAL), '\0');
  sodium_bin2base64(text.data(), text.size(), raw(bytes), bytes.size(),
                    sodium_base64_VARIANT_ORIGINAL);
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
