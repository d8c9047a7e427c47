// An ScVal: what contracts take, return, store and publish. structures.h encodes and decodes it.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/host_error.h"
#include "stellar/address.h"

namespace soroprof {

enum class ValueKind : std::uint8_t {
  // These are numbered as in the XDR.
  boolean,
  unit,
  error,
  u32,
  i32,
  u64,
  i64,
  timepoint,
  duration,
  u128,
  i128,
  u256,
  i256,
  bytes,
  string,
  symbol,
  vec,
  map,
  address,
  instance,
  instance_key,
  nonce,
  executable_tag,
  // Only a ContractType has one of these. Its values are of the kinds above.
  val,
  muxed_address,
  option,
  result,
  tuple,
  bytes_n,
  defined,
};

// As XDR's JSON has it: "u32", "void", "contract_instance".
std::string kind_name(ValueKind kind);
// Throws Malformed.
ValueKind kind_named(std::string_view name);
// An integer, a timepoint or a duration.
bool is_number(ValueKind kind);
// How many bytes a number, a bool, an error or a nonce takes; 0 for other kinds.
std::size_t width_of(ValueKind kind);

inline constexpr std::size_t longest_symbol = 32;

struct MapEntry;

struct Value {
  ValueKind kind = ValueKind::unit;
  // The content of bytes, a string, a symbol or a tag. Of an instance it is the XDR of its
  // executable, and of any other value that has no parts it is the XDR that follows the kind.
  Bytes bytes;
  std::vector<Value> items;       // Of a vec.
  std::vector<MapEntry> entries;  // Of a map, or the storage of an instance.
  bool is_absent = false;  // XDR tells an empty list from none, as in an instance with no storage.

  static Value of_bool(bool truth);
  static Value of_u32(std::uint32_t number);
  // `text` may have a sign. Throws Malformed if it is not a number in the range of that type.
  static Value of_number(ValueKind type, std::string_view text, int radix = 10);
  static Value of_bytes(ByteView content);
  static Value of_symbol(std::string_view name);
  static Value of_address(const Address& address);
  static Value of_error(HostError error);
  static Value of_vec(std::vector<Value> parts);
  // A map from the fields' names, which is how the SDK stores a struct.
  static Value of_struct(std::vector<std::pair<std::string, Value>> fields);

  [[nodiscard]] bool is(ValueKind wanted) const { return kind == wanted; }
  [[nodiscard]] bool is_symbol(std::string_view name) const;
  // The first item of a vec, or else the value itself. The SDK stores an enum as a vec that starts
  // with the variant's name, so this is the symbol that names most keys.
  [[nodiscard]] const Value& head() const { return items.empty() ? *this : items.front(); }
  // A number or a nonce, in decimal.
  [[nodiscard]] std::string digits() const;
  // Throws Malformed unless it is an address.
  [[nodiscard]] Address address() const;
  // Empty unless it is an error.
  [[nodiscard]] std::optional<HostError> error() const;

  // These work on `entries`. The first two give null if there is no such key.
  [[nodiscard]] const Value* find(const Value& key) const;
  [[nodiscard]] const Value* field(std::string_view name) const;
  // Keeps the keys in order, as the host requires.
  void set(Value key, Value value);
  void erase(const Value& key);

  bool operator==(const Value& other) const;
  // The order of a map's keys.
  std::strong_ordering operator<=>(const Value& other) const;
};

struct MapEntry {
  Value key;
  Value value;

  auto operator<=>(const MapEntry&) const = default;
};

// Visits all that a Value holds at any depth, and then the value itself. `visit` may change them.
void for_each_part(auto& value, const auto& visit) {
  for (auto& item : value.items) for_each_part(item, visit);
  for (auto& entry : value.entries) {
    for_each_part(entry.key, visit);
    for_each_part(entry.value, visit);
  }
  visit(value);
}

// Whether the value, or anything that it holds, passes the test.
bool any_part(const Value& value, const auto& test) {
  bool found = false;
  for_each_part(value, [&](const Value& part) { found = found || test(part); });
  return found;
}

inline bool holds_address(const Value& value) {
  return any_part(value, [](const Value& part) { return part.is(ValueKind::address); });
}

}  // namespace soroprof
