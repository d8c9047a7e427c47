#include "engine/host/describe.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/crypto.h"
#include "base/json.h"
#include "base/memo.h"
#include "base/text.h"
#include "engine/host/xdr.h"

namespace soroprof {
namespace {

constexpr std::size_t max_width = 120;

std::string pascal_case(std::string_view snake) {
  std::string name;
  for (std::string word : split(snake, '_')) {
    if (!word.empty())
      word[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(word[0])));
    name += word;
  }
  return name;
}

std::string scalar(const Json& value) {
  return value.is_string() ? string_of(value) : to_text(value);
}

std::string write(const Json& value);

std::string write_items(const Json& items, std::size_t first) {
  std::vector<std::string> parts;
  for (std::size_t i = first; i < items.size() && parts.size() < max_width; ++i) {
    parts.push_back(write(items[i]));
  }
  return joined(parts, ", ");
}

// The SDK stores an enum as a vector that starts with the variant's name.
std::string write_vector(const Json& items) {
  if (items.empty() || !items[0].contains("symbol")) return "[" + write_items(items, 0) + "]";
  const std::string variant = write(items[0]);
  return items.size() == 1 ? variant : variant + "(" + write_items(items, 1) + ")";
}

std::string write_map(const Json& pairs) {
  std::vector<std::string> parts;
  for (const Json& pair : pairs) {
    parts.push_back(write(field(pair, "key")) + ": " + write(field(pair, "val")));
  }
  return "{" + joined(parts, ", ") + "}";
}

std::string write_error(const Json& error) {
  const Json& code = error.front();
  return fmt::format("Error({}, {})", pascal_case(error.begin().key()),
                     code.is_number() ? "#" + to_text(code) : pascal_case(string_of(code)));
}

std::string write(const Json& value) {
  if (!value.is_object()) return value == "void" ? "()" : scalar(value);
  const std::string& type = value.begin().key();
  const Json& body = value.front();
  if (type == "vec") return write_vector(body);
  if (type == "map") return write_map(body);
  if (type == "error") return write_error(body);
  if (type == "address") return abbreviated(string_of(body));
  if (type == "bytes") return "0x" + abbreviated(string_of(body));
  if (type == "string") return '"' + string_of(body) + '"';
  if (type == "executable_tag") return "executable tag \"" + string_of(body) + '"';
  if (type == "ledger_key_nonce") return "nonce " + scalar(field(body, "nonce"));
  return scalar(body);
}

// An address ends in its checksum, so its ends tell it apart. Those of bytes may all be zeros.
bool has_long_bytes(const Json& value) {
  if (const Json& bytes = optional_field(value, "bytes"); bytes.is_string())
    return abbreviated(string_of(bytes)) != string_of(bytes);
  return value.is_structured() && std::ranges::any_of(value, has_long_bytes);
}

// Two keys must never read the same, so one that lost anything gets a mark of its own.
std::string write_key(const Json& key, std::string_view storage) {
  const std::string whole = printable(write(key));
  const std::string text = fmt::format("{} {}", storage, clipped(whole, max_width));
  const bool is_cut = character_count(whole) > max_width || has_long_bytes(key);
  return is_cut ? marked(text, to_text(key)) : text;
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

std::string asset_code(const Json& asset) {
  if (!asset.is_object() || !asset.front().contains("asset_code")) return "pool share";
  return printable(string_of(field(asset.front(), "asset_code")));
}

KeyDescription write_ledger_key(ByteView key) {
  if (xdr::is_code(key)) return {"", "code " + to_hex(xdr::hash_in(key)).substr(0, 8)};
  const Json json = xdr::to_json("LedgerKey", key);
  const Json& body = json.front();
  switch (xdr::key_type(key)) {
    case xdr::EntryType::account: return {"", "account " + abbreviated(scalar(body.front()))};
    case xdr::EntryType::trustline:
      return {"", fmt::format("trustline {} {}", abbreviated(string_of(field(body, "account_id"))),
                              asset_code(field(body, "asset")))};
    case xdr::EntryType::contract_data: {
      const std::string contract = string_of(field(body, "contract"));
      if (xdr::is_instance(key)) return {contract, "instance"};
      return {contract, write_key(field(body, "key"), string_of(field(body, "durability")))};
    }
    default: return {"", clipped(printable(to_text(json)), max_width)};
  }
}

}  // namespace

std::string describe_json_value(const Json& value) {
  return clipped(printable(write(value)), max_width);
}

std::string describe_value(ByteView value) {
  return describe_json_value(xdr::to_json("ScVal", value));
}

std::string describe_data_key(ByteView value, Storage storage) {
  constexpr std::array names = {"temporary", "persistent", "instance"};
  thread_local Memo<std::string> known(small_memo_bytes);
  return known.get(static_cast<char>(storage) + Bytes(value), [&] {
    return write_key(xdr::to_json("ScVal", value), names.at(static_cast<std::size_t>(storage)));
  });
}

std::string marked(const std::string& text, ByteView whole) {
  return text + " #" + to_hex(sha256(whole)).substr(0, 6);
}

KeyDescription describe_key(ByteView key) {
  thread_local Memo<KeyDescription> known(small_memo_bytes);
  return known.get(key, [&] { return write_ledger_key(key); });
}

std::string key_label(ByteView key) {
  if (xdr::is_code(key)) return "code " + to_hex(xdr::hash_in(key));
  const auto [contract, text] = describe_key(key);
  return contract.empty() ? text : text + " of " + contract;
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
    case 3: return describe_error(word);
    case 4: return std::to_string(word >> 32);
    case 5: return std::to_string(static_cast<std::int32_t>(word >> 32));
    case 7:
    case 11:
    case 13: return std::to_string(static_cast<std::int64_t>(word) >> 8);
    case 14: return small_symbol(word >> 8);
    default: return tag < 14 ? std::to_string(word >> 8) : fmt::format("{:#x}", word);
  }
}

std::string describe_error(std::uint64_t word) {
  constexpr std::uint32_t error_value = 2;
  const auto type = static_cast<std::uint32_t>(word) >> 8;
  const auto code = static_cast<std::uint32_t>(word >> 32);
  try {
    return describe_value(big_endian32(error_value) + big_endian32(type) + big_endian32(code));
  } catch (const Malformed&) {
    return fmt::format("Error(#{}, #{})", type, code);
  }
}

}  // namespace soroprof
