#include "stellar/describe.h"

#include <fmt/format.h>

#include <array>

#include "base/json.h"
#include "base/lists.h"
#include "base/text.h"

namespace soroprof {
namespace {

constexpr std::size_t max_width = 120;

std::string write_items(const std::vector<Value>& items, bool with_types, std::size_t first) {
  std::vector<std::string> parts;
  for (std::size_t i = first; i < items.size() && parts.size() < max_width; ++i)
    parts.push_back(whole_value(items[i], with_types));
  return joined(parts, ", ");
}

std::string write_vector(const Value& vec, bool with_types) {
  if (!vec.head().is(ValueKind::symbol)) return "[" + write_items(vec.items, with_types, 0) + "]";
  const std::string variant = escaped_text(vec.head().bytes);
  return vec.items.size() == 1 ? variant
                               : variant + "(" + write_items(vec.items, with_types, 1) + ")";
}

std::string write_map(const Value& map, bool with_types) {
  const std::vector<std::string> parts = mapped(map.entries, [&](const MapEntry& entry) {
    return whole_value(entry.key, with_types) + ": " + whole_value(entry.value, with_types);
  });
  return "{" + joined(parts, ", ") + "}";
}

std::string small_symbol(std::uint64_t bits) {
  constexpr std::string_view alphabet =
      "_0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  std::string text;
  for (; bits != 0; bits >>= 6) {
    if (bits % 64 != 0) text.insert(text.begin(), alphabet[bits % 64 - 1]);
  }
  return text;
}

}  // namespace

std::string describe_value(const Value& value) {
  return clipped(unless_too_deep([&] { return whole_value(value, false); }), max_width);
}

std::string describe_value(ByteView value) {
  return unless_too_deep([&] { return describe_value(xdr::decode<Value>(value)); });
}

std::string describe_values(const std::vector<Value>& values) {
  return joined(mapped(values, [](const Value& value) { return describe_value(value); }), ", ");
}

std::string describe_word(std::uint64_t word) {
  constexpr std::array objects = {"U64",   "I64",     "Timepoint",    "Duration",
                                  "U128",  "I128",    "U256",         "I256",
                                  "Bytes", "String",  "Symbol",       "Vec",
                                  "Map",   "Address", "MuxedAddress", "ExecutableTag"};
  constexpr std::uint64_t first_object = 64;
  const std::uint64_t tag = word & 0xff;
  if (tag >= first_object && tag - first_object < objects.size()) {
    return fmt::format("{}(obj#{})", objects.at(tag - first_object), word >> 32);
  }
  switch (tag) {
    case 0: return "false";
    case 1: return "true";
    case 2: return "()";
    case 3: return HostError::from_word(word).text();
    case 4: return std::to_string(word >> 32);
    case 5: return std::to_string(static_cast<std::int32_t>(word >> 32));
    case 7:
    case 11:
    case 13: return std::to_string(static_cast<std::int64_t>(word) >> 8);
    case 14: return small_symbol(word >> 8);
    default: return tag < 14 ? std::to_string(word >> 8) : fmt::format("{:#x}", word);
  }
}

std::string whole_value(const Value& value, bool with_types) {
  switch (value.kind) {
    case ValueKind::unit: return "()";
    case ValueKind::boolean: return value == Value::of_bool(true) ? "true" : "false";
    case ValueKind::error: return value.error().value().text();
    case ValueKind::bytes: return "0x" + abbreviated(to_hex(value.bytes));
    case ValueKind::string: return '"' + escaped_text(value.bytes) + '"';
    case ValueKind::symbol: return escaped_text(value.bytes);
    case ValueKind::vec: return write_vector(value, with_types);
    case ValueKind::map: return write_map(value, with_types);
    case ValueKind::address: return abbreviated(value.address().text());
    case ValueKind::instance: return to_text(xdr::to_json("ScVal", xdr::encode(value)).front());
    case ValueKind::instance_key: return kind_name(value.kind);
    case ValueKind::nonce: return "nonce " + value.digits();
    case ValueKind::executable_tag: return "executable tag \"" + escaped_text(value.bytes) + '"';
    default: return value.digits() + (with_types ? kind_name(value.kind) : "");
  }
}

std::string escaped_text(ByteView content) {
  constexpr std::string_view special("\0\t\n\r\\", 5);
  constexpr std::string_view their_letters = "0tnr\\";
  std::string text;
  for (const char byte : content) {
    if (const std::size_t place = special.find(byte); place != std::string_view::npos) {
      text += {'\\', their_letters[place]};
    } else if (byte >= ' ' && byte <= '~') {
      text += byte;
    } else {
      text += "\\x" + to_hex({&byte, 1});
    }
  }
  return text;
}

std::string asset_code(const xdr::Asset& asset) {
  if (asset.type == xdr::AssetType::native) return "XLM";
  if (asset.type == xdr::AssetType::pool_share) return "pool share";
  return escaped_text(asset.code.substr(0, asset.code.find_last_not_of('\0') + 1));
}

}  // namespace soroprof
