#include "stellar/describe.h"

#include <fmt/format.h>

#include <array>

#include "base/json.h"
#include "base/lists.h"
#include "base/text.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

constexpr std::size_t max_width = 120;

std::string scalar(const Json& value) {
  return value.is_string() ? string_of(value) : to_text(value);
}

std::string write_items(const Json& items, bool with_types, std::size_t first) {
  std::vector<std::string> parts;
  for (std::size_t i = first; i < items.size() && parts.size() < max_width; ++i) {
    parts.push_back(whole_value(items[i], with_types));
  }
  return joined(parts, ", ");
}

// The SDK stores an enum as a vector that starts with the variant's name.
std::string write_vector(const Json& items, bool with_types) {
  if (items.empty() || !items[0].contains("symbol"))
    return "[" + write_items(items, with_types, 0) + "]";
  const std::string variant = whole_value(items[0], false);
  return items.size() == 1 ? variant : variant + "(" + write_items(items, with_types, 1) + ")";
}

std::string write_map(const Json& pairs, bool with_types) {
  const std::vector<std::string> parts = mapped(pairs, [&](const Json& pair) {
    return whole_value(field(pair, "key"), with_types) + ": " +
           whole_value(field(pair, "val"), with_types);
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

std::string describe_json_value(const Json& value) {
  return clipped(printable(whole_value(value, false)), max_width);
}

std::string describe_value(ByteView value) {
  return unless_too_deep([&] { return describe_json_value(xdr::to_json("ScVal", value)); });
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

std::string whole_value(const Json& value, bool with_types) {
  if (!value.is_object()) return value == "void" ? "()" : scalar(value);
  const std::string& type = value.begin().key();
  const Json& body = value.front();
  if (type == "vec") return write_vector(body, with_types);
  if (type == "map") return write_map(body, with_types);
  if (type == "error") return xdr::error_in(xdr::from_json("ScVal", value)).value().text();
  if (type == "address") return abbreviated(string_of(body));
  if (type == "bytes") return "0x" + abbreviated(string_of(body));
  if (type == "string") return '"' + string_of(body) + '"';
  if (type == "executable_tag") return "executable tag \"" + string_of(body) + '"';
  if (type == "ledger_key_nonce") return "nonce " + scalar(field(body, "nonce"));
  return scalar(body) + (with_types && type != "symbol" && type != "bool" ? type : "");
}

}  // namespace soroprof
