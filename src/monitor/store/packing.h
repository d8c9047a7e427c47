// The store's binary values: a version byte, then fields in order, with numbers as LEB128.
// A struct takes part through `void packed_fields(auto& io, Struct& value)`, which calls
// `io(value.a, value.b)`. A change to such a list needs a new version, and a reader for the old.
#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <new>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "base/byte_reader.h"
#include "base/crypto.h"
#include "monitor/trends/traffic.h"

namespace soroprof {

inline constexpr std::uint8_t packing_version = 1;

class Packer {
 public:
  void operator()(const auto&... values) { (put(values), ...); }

  Bytes bytes = Bytes(1, packing_version);

 private:
  template <typename Value>
  void put(const Value& value) {
    if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      auto number = static_cast<std::uint64_t>(value);
      for (; number >= 0x80; number >>= 7) bytes.push_back(static_cast<char>(number | 0x80));
      bytes.push_back(static_cast<char>(number));
    } else {
      packed_fields(*this, const_cast<Value&>(value));  // A packer only reads them.
    }
  }
  // A tree has tens of thousands of numbers, and most fit in one byte, so runs of those are copied
  // together.
  template <typename Item>
  void put_numbers(const std::vector<Item>& numbers) {
    for (auto next = numbers.begin(); next != numbers.end();) {
      const auto large = std::find_if(next, numbers.end(), [](Item it) { return it >= 0x80; });
      const std::size_t start = bytes.size();
      bytes.resize(start + static_cast<std::size_t>(large - next));
      std::transform(next, large, bytes.data() + start,
                     [](Item it) { return static_cast<char>(it); });
      next = large;
      if (next != numbers.end()) put(*next++);
    }
  }
  void put(const std::string& text) {
    put(text.size());
    bytes += text;
  }
  template <typename Item>
  void put(const std::optional<Item>& item) {
    put(item.has_value());
    if (item) put(*item);
  }
  template <typename Item>
  void put(const std::vector<Item>& items) {
    put(items.size());
    if constexpr (std::is_unsigned_v<Item>) {
      put_numbers(items);
    } else {
      for (const Item& item : items) put(item);
    }
  }
  template <typename Item, std::size_t size>
  void put(const std::array<Item, size>& items) {
    for (const Item& item : items) put(item);
  }
  template <typename Key, typename Item>
  void put(const std::map<Key, Item>& items) {
    put(items.size());
    for (const auto& [key, item] : items) (*this)(key, item);
  }
};

// Throws Malformed.
class Unpacker {
 public:
  explicit Unpacker(ByteView bytes, std::uint8_t version = packing_version) : reader_(bytes) {
    if (reader_.byte() != version) throw Malformed("a stored value is of another version");
  }

  void operator()(auto&... values) { (take(values), ...); }
  [[nodiscard]] bool done() const { return reader_.done(); }

 private:
  template <typename Value>
  void take(Value& value) {
    if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      value = static_cast<Value>(reader_.leb128());
    } else {
      packed_fields(*this, value);
    }
  }
  void take(std::string& text) { text = reader_.sized(); }
  template <typename Item>
  void take(std::optional<Item>& item) {
    if (reader_.byte() != 0) take(item.emplace());
  }
  template <typename Item>
  void take(std::vector<Item>& items) {
    items.resize(reader_.count());
    for (Item& item : items) take(item);
  }
  template <typename Item, std::size_t size>
  void take(std::array<Item, size>& items) {
    for (Item& item : items) take(item);
  }
  template <typename Key, typename Item>
  void take(std::map<Key, Item>& items) {
    for (std::uint32_t left = reader_.count(); left > 0; --left) {
      Key key{};
      take(key);
      take(items[key]);
    }
  }

  ByteReader reader_;
};

Bytes pack(const auto&... values) {
  Packer packer;
  packer(values...);
  return std::move(packer.bytes);
}

template <typename Value>
Value unpack(ByteView bytes) {
  Value value{};
  Unpacker unpacker(bytes);
  unpacker(value);
  return value;
}

// 63 bits of its SHA-256, and never 0.
inline StoredId id_of(ByteView contents) {
  const Bytes hash = sha256(contents);
  ByteReader reader(hash);
  const std::uint64_t high = reader.big_endian32();
  return std::max<StoredId>(1, static_cast<StoredId>((high << 32 | reader.big_endian32()) >> 1));
}

}  // namespace soroprof
