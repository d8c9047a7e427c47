// Conversions at the edge of the Rust bridge, for the few files that call it.
#pragma once

#include <rust/cxx.h>

#include <vector>

#include "base/bytes.h"
#include "base/error.h"
#include "base/lists.h"

namespace soroprof {

inline rust::Slice<const std::uint8_t> slice(ByteView bytes) { return {raw(bytes), bytes.size()}; }

template <typename Item>
rust::Slice<const Item> slice(const std::vector<Item>& items) {
  return {items.data(), items.size()};
}

inline Bytes owned(const rust::Vec<std::uint8_t>& bytes) {
  return bytes.empty() ? Bytes() : Bytes(reinterpret_cast<const char*>(bytes.data()), bytes.size());
}

// For a list of structs that each wrap some bytes.
std::vector<Bytes> all_owned(const auto& blobs) {
  return mapped(blobs, [](const auto& blob) { return owned(blob.bytes); });
}

// Runs `call`, and turns a failure in the bridge into Malformed.
template <typename Call>
auto bridged(Call call) {
  try {
    return call();
  } catch (const rust::Error& failure) {
    throw Malformed(failure.what());
  } catch (const std::invalid_argument&) {
    throw Malformed("it is not valid UTF-8");
  }
}

}  // namespace soroprof
