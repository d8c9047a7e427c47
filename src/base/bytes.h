// Binary data, and its forms as text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace soroprof {

// A string, so that it can be hashed, sliced and used as a key.
using Bytes = std::string;
using ByteView = std::string_view;

// The bytes as C libraries want them.
inline const std::uint8_t* raw(ByteView bytes) {
  return reinterpret_cast<const std::uint8_t*>(bytes.data());
}
inline std::uint8_t* writable(Bytes& bytes) {
  return reinterpret_cast<std::uint8_t*>(bytes.data());
}

std::string to_hex(ByteView bytes);
std::optional<Bytes> from_hex(std::string_view text);

std::string to_base64(ByteView bytes);
// Ignores white space, so wrapped lines decode.
std::optional<Bytes> from_base64(std::string_view text);

// Undoes a URL's %20 and the like. A plus sign stays as it is.
Bytes from_percent_encoding(std::string_view text);

Bytes big_endian32(std::uint32_t number);
Bytes big_endian64(std::uint64_t number);
Bytes leb128(std::uint64_t number);
// Preceded by their length, as ByteReader::sized reads them.
inline Bytes sized(ByteView bytes) { return leb128(bytes.size()).append(bytes); }

}  // namespace soroprof
