// The notation is stellar-cli's, and the tests hold it against that parser. Unlike that, this
// refuses a field that a struct does not have, and says where in a value the fault is.
#include "stellar/typed_value.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/crypto.h"
#include "base/lists.h"
#include "base/text.h"
#include "stellar/structures.h"

namespace soroprof {
namespace {

constexpr std::size_t max_depth = 100;
// The most zeros, in hex digits, that a short BytesN is padded with. A spec may declare a BytesN of
// gigabytes, and this is already more than a transaction holds.
constexpr std::size_t most_padding = std::size_t{1} << 20;

std::string how_to_write(const ContractType& type) {
  if (width_of(type.kind) > 8)
    return "Write a whole number in its range. Inside JSON, put a large one in quotes.";
  if (is_number(type.kind)) return "Write a whole number in its range.";
  switch (type.kind) {
    case ValueKind::boolean: return "Write true or false.";
    case ValueKind::symbol: return "Write up to 32 letters, digits and underscores.";
    case ValueKind::string: return "Write text.";
    case ValueKind::bytes:
    case ValueKind::bytes_n: return "Write hex digits, two to a byte, or a list of bytes.";
    case ValueKind::address:
    case ValueKind::muxed_address: return "Write a G… or C… address, or a name such as alice.";
    case ValueKind::vec: return "Write a list, such as [1, 2].";
    case ValueKind::map: return R"(Write an object, such as {"key": 1}.)";
    default: return R"(Write an ScVal as JSON, such as {"u32": 1}.)";
  }
}

// A command line holds only text, so there a list or an object comes as JSON in a string.
Json unquoted(const Json& value) {
  if (!value.is_string()) return value;
  const std::string text = string_of(value);
  // Most text is not JSON, and to learn that from an exception is slow.
  return Json::accept(text) ? parse_json(text) : value;
}

// A value may be written as its ScVal is, such as {"u64": 1}.
Json untagged(ValueKind kind, const Json& value) {
  using enum ValueKind;
  // For these types such an object, or its text, could be the value itself, so it is left alone.
  if (kind == map || kind == defined || kind == val || kind == error ||
      (kind == string && value.is_string()))
    return value;
  if (kind == bytes_n) kind = bytes;
  if (kind == muxed_address) kind = address;
  if (kind == tuple) kind = vec;
  const Json inner = unquoted(value);
  return inner.size() == 1 && inner.contains(kind_name(kind)) ? inner.front() : value;
}

// These four throw Malformed.
Value number_from(ValueKind kind, const Json& value) {
  if (value.is_number_integer()) return Value::of_number(kind, to_text(value));
  const Json inner = unquoted(value);
  std::string digits = replaced(trimmed(string_of(inner.is_string() ? inner : value)), "_", "");
  // These two also take a whole number that a tool wrote as a float.
  if (kind == ValueKind::i32 || kind == ValueKind::i64) {
    digits = std::to_string(to_signed(digits));
  } else if (width_of(kind) <= 8) {
    digits = std::to_string(to_unsigned(digits));
  }
  const std::size_t start = digits.starts_with('-') || digits.starts_with('+') ? 1 : 0;
  for (const auto& [prefix, radix] : {std::pair("0x", 16), {"0o", 8}, {"0b", 2}}) {
    if (width_of(kind) == 32 && digits.compare(start, 2, prefix) == 0)
      return Value::of_number(kind, digits.erase(start, 2), radix);
  }
  return Value::of_number(kind, digits);
}

Value text_from(ValueKind kind, const Json& value) {
  Value text{kind, value.is_number_integer() ? to_text(value) : string_of(value)};
  const auto is_plain = [](unsigned char it) { return std::isalnum(it) != 0 || it == '_'; };
  if (kind == ValueKind::symbol &&
      (text.bytes.size() > longest_symbol || !std::ranges::all_of(text.bytes, is_plain)))
    throw Malformed("not a symbol");
  return text;
}

Value address_from(const std::string& text) {
  const Address address = Address::of(text);
  if (address.kind > AddressKind::muxed_account) throw Malformed("not an account or a contract");
  return Value::of_address(address);
}

Value bytes_from(const ContractType& type, const Json& value) {
  if (const Json list = unquoted(value); list.is_array()) {
    Value bytes{ValueKind::bytes};
    for (const Json& item : list) {
      if (!item.is_number_integer() || to_unsigned(item) > UINT8_MAX) throw Malformed("not a byte");
      bytes.bytes += static_cast<char>(to_unsigned(item));
    }
    return bytes;
  }
  std::string hex = string_of(value);
  if (hex.starts_with("0x")) hex.erase(0, 2);
  if (type.is(ValueKind::bytes_n)) {
    // stellar-cli takes an address for 32 bytes, and pads short digits with zeros in front.
    if (type.length == hash_size && is_address(hex)) return address_from(hex);
    const std::size_t digits = 2 * std::size_t{type.length};
    if (hex.size() > digits || digits > hex.size() + most_padding)
      throw Malformed("not that many bytes");
    hex.insert(0, digits - hex.size(), '0');
  }
  return Value::of_bytes(hex_bytes(hex));
}

// A case is given by its name or its number.
const SpecCase* case_meant(const TypeDefinition& definition, const Json& value) {
  const auto found = std::ranges::find_if(definition.cases, [&](const SpecCase& each) {
    return value == each.name || value == each.number;
  });
  return found == definition.cases.end() ? nullptr : &*found;
}

class ValueReader {
 public:
  ValueReader(const ContractSpec& spec, const Names& names, std::string what)
      : spec_(spec), names_(names), path_{std::move(what)} {}

  Value read(const ContractType& type, const Json& given) {
    if (path_.size() > max_depth)
      throw Error(path_[0] + " is nested too deeply", "The host takes 100 levels.");
    if (type.is(ValueKind::option))
      return given.is_null() || given == "null" ? Value() : read(type.parts[0], given);
    try {
      const Json value = untagged(type.kind, resolved(given));
      if (spec_.is_opaque(type)) return opaque(type, value);
      switch (type.kind) {
        case ValueKind::vec: return vec(type, unquoted(value));
        case ValueKind::map: return map(type, unquoted(value));
        case ValueKind::tuple: return tuple(type, type.parts, unquoted(value));
        case ValueKind::defined: return defined(type, unquoted(value));
        default: return scalar(type, value, how_to_write(type));
      }
    } catch (const Malformed&) {  // It is the text of JSON that nests too deeply.
      throw mismatch(type, given, how_to_write(type));
    }
  }

 private:
  [[nodiscard]] Error mismatch(const ContractType& type, const Json& value,
                               const std::string& remedy) const {
    return {fmt::format("{} is of type {}, so it cannot be {}", joined(path_, ""), type_name(type),
                        clipped(to_text(value), 70)),
            remedy};
  }

  [[nodiscard]] Json resolved(const Json& given) const {
    if (!given.is_string() || !names_.reference) return given;
    return names_.reference(string_of(given)).value_or(given);
  }

  Value member(const std::string& step, const ContractType& type, const Json& value) {
    path_.push_back(step);
    Value made = read(type, value);
    path_.pop_back();
    return made;
  }

  Value opaque(const ContractType& type, const Json& value) {
    const TypeDefinition* errors = spec_.definition(type.name);
    if (errors == nullptr) {
      return scalar(type, value,
                    "The contract's spec does not define that type. Write its value as an ScVal, "
                    R"(such as {"i128": "5"}.)");
    }
    if (const SpecCase* error = case_meant(*errors, unquoted(value)))
      return Value::of_error({ErrorType::contract, static_cast<ErrorCode>(error->number)});
    return scalar(type, value,
                  "Write one of " + listed(mapped(errors->cases, &SpecCase::name), 30) + ".");
  }

  // A type that has no notation of its own takes a tagged ScVal.
  Value scalar(const ContractType& type, const Json& value, const std::string& remedy) {
    try {
      if (is_number(type.kind)) return number_from(type.kind, value);
      if (type.is_bytes()) return bytes_from(type, value);
      if (type.is(ValueKind::symbol) || type.is(ValueKind::string))
        return text_from(type.kind, value);
      if (type.is(ValueKind::address) || type.is(ValueKind::muxed_address))
        return address_from(names_.address(string_of(value)));
      Json plain = unquoted(value);
      if (type.is(ValueKind::boolean)) {
        if (!plain.is_boolean()) throw Malformed("not a bool");
        return Value::of_bool(plain == true);
      }
      name_addresses(plain);
      return plain.is_null() ? Value() : xdr::decode<Value>(xdr::from_json("ScVal", plain));
    } catch (const Malformed&) {
      throw mismatch(type, value, remedy);
    }
  }

  void name_addresses(Json& value) {
    if (!value.is_structured()) return;
    if (const Json& address = optional_field(value, "address"); address.is_string()) {
      value["address"] = member("", {ValueKind::address}, address).address().text();
      return;
    }
    for (Json& inner : value) name_addresses(inner);
  }

  Value vec(const ContractType& type, const Json& value) {
    if (!value.is_array()) throw mismatch(type, value, how_to_write(type));
    std::size_t index = 0;
    return Value::of_vec(mapped(value, [&](const Json& item) {
      return member(fmt::format("[{}]", index++), type.parts[0], item);
    }));
  }

  Value tuple(const ContractType& type, const std::vector<ContractType>& types, const Json& value) {
    const bool fits = value.is_structured() && value.size() == types.size();
    std::vector<Value> items;
    for (std::size_t i = 0; fits && i < types.size(); ++i) {
      if (value.is_object() && !value.contains(std::to_string(i))) break;
      items.push_back(member(fmt::format(".{}", i), types[i],
                             value.is_array() ? value[i] : value[std::to_string(i)]));
    }
    if (fits && items.size() == types.size()) return Value::of_vec(std::move(items));
    throw mismatch(type, value,
                   fmt::format("Write a list of {}.", counted(types.size(), "value", "values")));
  }

  Value map(const ContractType& type, const Json& value) {
    if (!value.is_object()) throw mismatch(type, value, how_to_write(type));
    Value made{ValueKind::map};
    for (const auto& [name, item] : value.items()) {
      Value key = member("'s key", type.parts[0], name);
      made.set(std::move(key), member("[" + name + "]", type.parts[1], item));
    }
    return made;
  }

  Value defined(const ContractType& type, const Json& value) {
    const TypeDefinition& definition = *spec_.definition(type.name);
    switch (definition.kind) {
      case DefinitionKind::structure: return structure(type, definition.fields, value);
      case DefinitionKind::tuple:
        return tuple(type, mapped(definition.fields, &Parameter::type), value);
      case DefinitionKind::variants: return variant(type, definition.cases, value);
      default: break;
    }
    if (const SpecCase* meant = case_meant(definition, value)) return Value::of_u32(meant->number);
    const auto choices = mapped(definition.cases, [](const SpecCase& each) {
      return fmt::format("{} ({})", each.number, each.name);
    });
    throw mismatch(type, value, "Write one of " + listed(choices, 30) + ".");
  }

  Value structure(const ContractType& type, const std::vector<Parameter>& fields,
                  const Json& value) {
    const std::string remedy =
        "Write an object with the fields " + joined(mapped(fields, &Parameter::name), ", ") + ".";
    if (!value.is_object()) throw mismatch(type, value, remedy);
    for (const auto& [name, item] : value.items()) {
      if (std::ranges::count(fields, name, &Parameter::name) == 0)
        throw Error(fmt::format("{} is of type {}, which has no field '{}'", joined(path_, ""),
                                type_name(type), name),
                    remedy);
    }
    Value made{ValueKind::map};
    for (const auto& [name, field_type] : fields) {
      if (!value.contains(name) && !field_type.is(ValueKind::option))
        throw Error(fmt::format("{} lacks the field '{}'", joined(path_, ""), name), remedy);
      made.set(Value::of_symbol(name), member("." + name, field_type, optional_field(value, name)));
    }
    return made;
  }

  Value variant(const ContractType& type, const std::vector<SpecCase>& cases, const Json& value) {
    for (const SpecCase& each : cases) {
      const bool is_meant =
          each.types.empty() ? value == each.name : value.size() == 1 && value.contains(each.name);
      if (!is_meant) continue;
      Value made = Value::of_vec({Value::of_symbol(each.name)});
      if (each.types.size() == 1)
        made.items.push_back(member("." + each.name, each.types[0], value.front()));
      if (each.types.size() > 1) append(made.items, tuple(type, each.types, value.front()).items);
      return made;
    }
    throw mismatch(type, value,
                   "Its cases are " + listed(mapped(cases, &SpecCase::name), 30) +
                       R"(. Write Name, {"Name": value} or {"Name": [a, b]}.)");
  }

  const ContractSpec& spec_;
  const Names& names_;
  std::vector<std::string> path_;
};

}  // namespace

Value typed_value(const ContractSpec& spec, const ContractType& type, const Json& value,
                  const Names& names, const std::string& what) {
  return ValueReader(spec, names, what).read(type, value);
}

}  // namespace soroprof
