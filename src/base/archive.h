// Writing and reading a struct from one list of its fields, so that the two cannot drift apart.
//
// A struct takes part through `void fields(auto& io, Struct& value)`, which calls
//   io("name", value.member, …)      for fields that must be there,
//   io.maybe("name", value.member)   for one that is left out when it has its default,
//   io.bytes("name", value.member)   for binary data, as base64,
//   io.row(value.a, value.b)         in place of all those, for a compact list of numbers,
//   io.only(value.a)                 or for just that value.
#pragma once

#include <limits>
#include <map>
#include <optional>
#include <type_traits>
#include <vector>

#include "base/json.h"
#include "base/lists.h"
#include "base/text.h"

namespace soroprof {

// An enum with a `names_of` overload is written by name, and any other as its number.
template <typename Enum>
concept NamedEnum = std::is_enum_v<Enum> && requires(Enum value) {
  names_of(value);
};

class ArchiveWriter {
 public:
  template <typename Value>
  static Json write(const Value& value) {
    if constexpr (NamedEnum<Value>) {
      return names_of(value).at(static_cast<std::size_t>(value));
    } else if constexpr (std::is_enum_v<Value>) {
      return static_cast<std::underlying_type_t<Value>>(value);
    } else if constexpr (std::is_arithmetic_v<Value> || std::is_same_v<Value, std::string> ||
                         std::is_same_v<Value, Json>) {
      return value;
    } else {
      ArchiveWriter writer;
      fields(writer, const_cast<Value&>(value));  // A writer only reads them.
      return std::move(writer.json_);
    }
  }

  template <typename Item>
  static Json write(const std::optional<Item>& item) {
    return item ? write(*item) : Json();
  }

  template <typename Item>
  static Json write(const std::vector<Item>& items) {
    return mapped(items, [](const Item& item) { return write(item); });
  }

  // As a list of pairs.
  template <typename Key, typename Item>
  static Json write(const std::map<Key, Item>& items) {
    Json list = Json::array();
    for (const auto& [key, item] : items) list.push_back(Json::array({write(key), write(item)}));
    return list;
  }

  static constexpr bool reading = false;

  void operator()(const char* name, const auto& value, const auto&... rest) {
    json_[name] = write(value);
    if constexpr (sizeof...(rest) > 0) (*this)(rest...);
  }
  template <typename Item>
  void maybe(const char* name, const std::optional<Item>& item) {
    if (item) (*this)(name, item);
  }
  template <typename Value>
  void maybe(const char* name, const Value& value, const Value& otherwise = {}) {
    if (!(value == otherwise)) (*this)(name, value);
  }
  void bytes(const char* name, const Bytes& value) { json_[name] = to_base64(value); }
  void bytes(const char* name, const std::vector<Bytes>& values) {
    json_[name] = mapped(values, to_base64);
  }
  void only(const auto& value) { json_ = write(value); }
  void row(const auto&... values) { json_ = Json::array({write(values)...}); }

 private:
  Json json_ = Json::object();
};

// Throws Malformed or Json::exception. Text is made printable, since anyone can write the file.
class ArchiveReader {
 public:
  template <typename Value>
  static void read(const Json& json, Value& value) {
    if constexpr (NamedEnum<Value>) {
      value = enum_named<Value>(names_of(value), string_of(json));
    } else if constexpr (std::is_enum_v<Value>) {
      value = static_cast<Value>(to_unsigned32(json));
    } else if constexpr (std::is_same_v<Value, bool> || std::is_same_v<Value, Json>) {
      value = json.get<Value>();
    } else if constexpr (std::is_same_v<Value, std::string>) {
      value = printable(string_of(json));
    } else if constexpr (std::is_signed_v<Value>) {
      value = to_signed(json);
    } else if constexpr (std::is_unsigned_v<Value>) {
      const std::uint64_t number = to_unsigned(json);
      if (number > std::numeric_limits<Value>::max()) throw Malformed("a number is too large");
      value = static_cast<Value>(number);
    } else {
      ArchiveReader reader(json);
      fields(reader, value);
    }
  }

  template <typename Item>
  static void read(const Json& json, std::optional<Item>& item) {
    if (!json.is_null()) read(json, item.emplace());
  }

  template <typename Item>
  static void read(const Json& json, std::vector<Item>& items) {
    items.clear();
    for (const Json& item : list(json)) read(item, items.emplace_back());
  }

  template <typename Key, typename Item>
  static void read(const Json& json, std::map<Key, Item>& items) {
    for (const Json& pair : list(json)) {
      Key key{};
      read(pair.at(0), key);
      read(pair.at(1), items[key]);
    }
  }

  static constexpr bool reading = true;

  void operator()(const char* name, auto& value, auto&... rest) const {
    read(field(json_, name), value);
    if constexpr (sizeof...(rest) > 0) (*this)(rest...);
  }
  template <typename Value>
  void maybe(const char* name, Value& value, const Value& /*otherwise*/ = {}) const {
    if (json_.contains(name)) (*this)(name, value);
  }
  void bytes(const char* name, Bytes& value) const { value = base64_bytes(field(json_, name)); }
  void bytes(const char* name, std::vector<Bytes>& values) const {
    for (const Json& value : list(field(json_, name))) values.push_back(base64_bytes(value));
  }
  void only(auto& value) const { read(json_, value); }
  void row(auto&... values) const {
    std::size_t index = 0;
    (read(json_.at(index++), values), ...);
  }

 private:
  explicit ArchiveReader(const Json& json) : json_(json) {}

  static const Json::array_t& list(const Json& json) {
    if (!json.is_array()) throw Malformed("expected a list, found " + clipped(to_text(json), 40));
    return json.get_ref<const Json::array_t&>();
  }

  const Json& json_;
};

}  // namespace soroprof
