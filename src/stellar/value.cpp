#include "stellar/value.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <tuple>

#include "base/byte_reader.h"
#include "base/text.h"
#include "stellar/structures.h"

namespace soroprof {
namespace {

// clang-format off
constexpr std::array value_kind_names = {
    "bool", "void", "error", "u32", "i32", "u64", "i64", "timepoint", "duration", "u128", "i128",
    "u256", "i256", "bytes", "string", "symbol", "vec", "map", "address", "contract_instance",
    "ledger_key_contract_instance", "ledger_key_nonce", "executable_tag",
    "val", "muxed_address", "option", "result", "tuple", "bytes_n", "udt"};
// clang-format on

bool has_sign(ValueKind kind) {
  using enum ValueKind;
  return kind == i32 || kind == i64 || kind == i128 || kind == i256 || kind == nonce;
}

bool is_negative(const Value& value) { return has_sign(value.kind) && *raw(value.bytes) >= 0x80; }

// The next four functions work on big-endian numbers of any width. This one returns the overflow.
int multiply_and_add(Bytes& number, int factor, int carry) {
  for (std::size_t i = number.size(); i-- > 0; carry >>= 8) {
    carry += raw(number)[i] * factor;
    number[i] = static_cast<char>(carry);
  }
  return carry;
}

// Returns the remainder.
int divide_by_ten(Bytes& number) {
  int rest = 0;
  for (char& byte : number) {
    rest = rest << 8 | static_cast<std::uint8_t>(byte);
    byte = static_cast<char>(rest / 10);
    rest %= 10;
  }
  return rest;
}

void negate(Bytes& number) {
  for (char& byte : number) byte = static_cast<char>(~byte);
  multiply_and_add(number, 1, 1);
}

bool is_zero(ByteView number) { return number.find_first_not_of('\0') == ByteView::npos; }

}  // namespace

std::string kind_name(ValueKind kind) {
  return value_kind_names.at(static_cast<std::size_t>(kind));
}

ValueKind kind_named(std::string_view name) {
  return enum_named<ValueKind>(value_kind_names, name);
}

bool is_number(ValueKind kind) { return kind >= ValueKind::u32 && kind <= ValueKind::i256; }

std::size_t width_of(ValueKind kind) {
  constexpr std::array<std::size_t, 13> widths = {4, 0, 8, 4, 4, 8, 8, 8, 8, 16, 16, 32, 32};
  if (kind == ValueKind::nonce) return 8;
  return kind <= ValueKind::i256 ? widths.at(static_cast<std::size_t>(kind)) : 0;
}

Value Value::of_bool(bool truth) { return {ValueKind::boolean, big_endian32(truth ? 1 : 0)}; }

Value Value::of_u32(std::uint32_t number) { return {ValueKind::u32, big_endian32(number)}; }

Value Value::of_number(ValueKind type, std::string_view text, int radix) {
  const bool has_minus = has_sign(type) && text.starts_with('-');
  if (has_minus || text.starts_with('+')) text.remove_prefix(1);
  Value number{type, Bytes(width_of(type), '\0')};
  bool fits = !text.empty();
  for (const char& letter : text) {
    int digit = 0;
    fits = fits && std::from_chars(&letter, &letter + 1, digit, radix).ec == std::errc() &&
           multiply_and_add(number.bytes, radix, digit) == 0;
  }
  if (has_minus) negate(number.bytes);
  if (fits && (is_negative(number) == has_minus || is_zero(number.bytes))) return number;
  throw Malformed("it is not a number of type " + kind_name(type));
}

Value Value::of_bytes(ByteView content) { return {ValueKind::bytes, Bytes(content)}; }

Value Value::of_symbol(std::string_view name) { return {ValueKind::symbol, Bytes(name)}; }

Value Value::of_address(const Address& address) {
  return {ValueKind::address, xdr::encode(address)};
}

Value Value::of_error(HostError error) {
  return {ValueKind::error, big_endian32(static_cast<std::uint32_t>(error.type)) +
                                big_endian32(static_cast<std::uint32_t>(error.code))};
}

Value Value::of_vec(std::vector<Value> parts) { return {ValueKind::vec, "", std::move(parts)}; }

Value Value::of_struct(std::vector<std::pair<std::string, Value>> fields) {
  Value map{ValueKind::map};
  for (auto& [name, value] : fields) map.set(of_symbol(name), std::move(value));
  return map;
}

bool Value::is_symbol(std::string_view name) const {
  return is(ValueKind::symbol) && bytes == name;
}

std::string Value::digits() const {
  Bytes rest = bytes;
  if (is_negative(*this)) negate(rest);
  std::string text;
  do {
    text.insert(text.begin(), static_cast<char>('0' + divide_by_ten(rest)));
  } while (!is_zero(rest));
  return is_negative(*this) ? "-" + text : text;
}

Address Value::address() const {
  if (!is(ValueKind::address)) throw Malformed("a value is not an address");
  return xdr::decode<Address>(bytes);
}

std::optional<HostError> Value::error() const {
  if (!is(ValueKind::error)) return std::nullopt;
  ByteReader reader(bytes);
  return HostError{static_cast<ErrorType>(reader.big_endian32()),
                   static_cast<ErrorCode>(reader.big_endian32())};
}

const Value* Value::find(const Value& key) const {
  const auto found = std::ranges::find(entries, key, &MapEntry::key);
  return found == entries.end() ? nullptr : &found->value;
}

const Value* Value::field(std::string_view name) const { return find(of_symbol(name)); }

void Value::set(Value key, Value value) {
  is_absent = false;
  const auto place = std::ranges::lower_bound(entries, key, {}, &MapEntry::key);
  if (place != entries.end() && place->key == key) {
    place->value = std::move(value);
  } else {
    entries.insert(place, {std::move(key), std::move(value)});
  }
}

void Value::erase(const Value& key) {
  std::erase_if(entries, [&](const MapEntry& entry) { return entry.key == key; });
}

bool Value::operator==(const Value& other) const = default;

std::strong_ordering Value::operator<=>(const Value& other) const {
  // Among numbers of one sign, the order of the bytes is the order of the numbers.
  const auto parts = [](const Value& it) {
    return std::tuple(it.kind, !is_negative(it), ByteView(it.bytes), !it.is_absent);
  };
  if (const auto order = parts(*this) <=> parts(other); std::is_neq(order)) return order;
  return is(ValueKind::vec) ? items <=> other.items : entries <=> other.entries;
}

}  // namespace soroprof
