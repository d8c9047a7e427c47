#include "base/bytes.h"

#include <bridge/library.h>
#include <curl/curl.h>

#include <memory>

#include "base/bridge.h"

namespace soroprof {

std::string to_hex(ByteView bytes) {
  std::string text;
  bridge::encode_hex(slice(bytes), text);
  return text;
}

std::optional<Bytes> from_hex(std::string_view text) {
  Bytes bytes;
  return bridge::decode_hex(slice(text), bytes) ? std::optional(std::move(bytes)) : std::nullopt;
}

std::string to_base64(ByteView bytes) {
  std::string text;
  bridge::encode_base64(slice(bytes), text);
  return text;
}

std::optional<Bytes> from_base64(std::string_view text) {
  std::string digits(text);
  std::erase_if(digits,
                [](char it) { return it == ' ' || it == '\t' || it == '\r' || it == '\n'; });
  Bytes bytes;
  return bridge::decode_base64(slice(digits), bytes) ? std::optional(std::move(bytes))
                                                     : std::nullopt;
}

Bytes from_percent_encoding(std::string_view text) {
  // To curl, a length of 0 means that the text ends with a zero byte.
  if (text.empty()) return "";
  int size = 0;
  const std::unique_ptr<char, decltype(&curl_free)> bytes(
      curl_easy_unescape(nullptr, text.data(), static_cast<int>(text.size()), &size), curl_free);
  if (!bytes) throw std::bad_alloc();
  return {bytes.get(), static_cast<std::size_t>(size)};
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
