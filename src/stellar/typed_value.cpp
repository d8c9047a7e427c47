// stellar-cli's parser does the encoding. This puts names and numbers in the form that it wants,
// and refuses what it would drop or bend in silence, such as a field that the struct does not have.
#include "stellar/typed_value.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/lists.h"
#include "base/text.h"

namespace soroprof {
namespace {

constexpr std::size_t max_depth = 100;

bool is_one_of(const std::string& kind, std::initializer_list<std::string_view> kinds) {
  return std::ranges::count(kinds, kind) > 0;
}

bool is_wide_integer(const std::string& kind) {
  return is_one_of(kind, {"u128", "i128", "u256", "i256"});
}
bool is_time(const std::string& kind) { return is_one_of(kind, {"timepoint", "duration"}); }

std::string how_to_write(const Json& type) {
  const std::string kind = kind_of(type);
  if (kind == "bool") return "Write true or false.";
  if (kind == "symbol") return "Write up to 32 letters, digits and underscores.";
  if (kind == "string") return "Write text.";
  if (kind == "bytes" || kind == "bytes_n")
    return "Write hex digits, two to a byte, or a list of bytes.";
  if (kind == "address" || kind == "muxed_address")
    return "Write a G… or C… address, or a name such as alice.";
  if (is_wide_integer(kind))
    return "Write a whole number in its range. Inside JSON, put a large one in quotes.";
  if (is_time(kind) || is_one_of(kind, {"u32", "i32", "u64", "i64"}))
    return "Write a whole number in its range.";
  if (kind == "vec" || kind == "tuple") return "Write a list, such as [1, 2].";
  if (kind == "map") return R"(Write an object, such as {"key": 1}.)";
  return R"(Write an ScVal as JSON, such as {"u32": 1}.)";
}

std::vector<std::string> names_of(const Json& members) {
  return mapped(members, [](const Json& member) {
    return string_of(field(member.contains("name") ? member : member.front(), "name"));
  });
}

// A command line holds only text, so there a list or an object comes as JSON in a string.
Json unquoted(const Json& value) {
  if (!value.is_string()) return value;
  try {
    return parse_json(string_of(value));
  } catch (const std::exception&) {
    return value;
  }
}

// A value may be written as its ScVal is, such as {"u64": 1}.
Json untagged(const std::string& kind, const Json& value) {
  std::string tag = kind;
  if (kind == "bytes_n") tag = "bytes";
  if (kind == "muxed_address") tag = "address";
  if (kind == "tuple") tag = "vec";
  // To these an object, or the text of one, is a value like any other.
  const bool is_plain =
      is_one_of(kind, {"map", "udt", "val", "error"}) || (kind == "string" && value.is_string());
  const Json inner = is_plain ? Json() : unquoted(value);
  return inner.is_object() && inner.size() == 1 && inner.contains(tag) ? inner.front() : value;
}

class Normalizer {
 public:
  Normalizer(const ContractSpec& spec, const Names& names, std::string what)
      : spec_(spec), names_(names), path_{std::move(what)} {}

  Json operator()(const Json& type, const Json& given) {
    if (path_.size() > max_depth)
      throw Error(path_[0] + " is nested too deeply", "The host takes 100 levels.");
    const std::string kind = kind_of(type);
    if (kind == "option") {
      const bool is_none = given.is_null() || given == "null";
      return is_none ? Json() : (*this)(field(type.front(), "value_type"), given);
    }
    const Json value = untagged(kind, given.is_string() && names_.reference
                                          ? names_.reference(string_of(given)).value_or(given)
                                          : given);
    if (spec_.is_opaque(type)) return opaque(type, value);
    if (kind == "vec") return vec(type, unquoted(value));
    if (kind == "map") return map(type, unquoted(value));
    if (kind == "tuple") return tuple(type, field(type.front(), "value_types"), unquoted(value));
    if (kind == "udt") return user_type(type, unquoted(value));
    try {
      Json plain = scalar(kind, value);
      static_cast<void>(spec_.encode(type, plain));
      return plain;
    } catch (const Malformed&) {
      throw mismatch(type, value, how_to_write(type));
    }
  }

 private:
  [[nodiscard]] Error mismatch(const Json& type, const Json& value,
                               const std::string& remedy) const {
    return {fmt::format("{} is of type {}, so it cannot be {}", joined(path_, ""), type_name(type),
                        clipped(to_text(value), 70)),
            remedy};
  }

  Json member(const std::string& step, const Json& type, const Json& value) {
    path_.push_back(step);
    Json made = (*this)(type, value);
    path_.pop_back();
    return made;
  }

  Json opaque(const Json& type, const Json& value) {
    const Json plain = unquoted(value);
    const Json& errors = optional_field(
        kind_of(type) == "udt" ? spec_.definition(type_name(type)) : plain, "udt_error_enum_v0");
    for (const Json& each : optional_field(errors, "cases")) {
      if (field(each, "name") == plain || field(each, "value") == plain)
        return {{"error", {{"contract", field(each, "value")}}}};
    }
    try {
      Json any = scalar("val", value);
      static_cast<void>(spec_.encode("val", any));
      return any;
    } catch (const Malformed&) {
      throw mismatch(
          type, value,
          errors.is_null()
              ? R"(The contract's spec does not define that type. Write its value as an ScVal, such as {"i128": "5"}.)"
              : "Write one of " + listed(names_of(field(errors, "cases")), 30) + ".");
    }
  }

  static std::string digits(const Json& value) {
    if (value.is_number_integer()) return to_text(value);
    return replaced(trimmed(string_of(unquoted(value).is_string() ? unquoted(value) : value)), "_",
                    "");
  }

  Json scalar(const std::string& kind, const Json& value) {
    if (is_wide_integer(kind)) return digits(value);
    if (is_time(kind)) return {{kind, std::to_string(to_unsigned(digits(value)))}};
    if (kind == "u32" || kind == "u64") return to_unsigned(digits(value));
    if (kind == "i32" || kind == "i64") return to_signed(digits(value));
    if (kind == "address" || kind == "muxed_address") return names_.address(string_of(value));
    if (kind == "bytes" || kind == "bytes_n") return bytes(value);
    if (kind == "bool") {
      if (!unquoted(value).is_boolean()) throw Malformed("not a bool");
      return unquoted(value);
    }
    if (kind == "symbol" || kind == "string") {
      std::string text = value.is_number_integer() ? to_text(value) : string_of(value);
      const auto is_plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_';
      };
      if (kind == "symbol" && !std::ranges::all_of(text, is_plain)) throw Malformed("not a symbol");
      return text;
    }
    Json any = unquoted(value).is_null() ? Json("void") : unquoted(value);
    name_addresses(any);
    return any;
  }

  static Json bytes(const Json& value) {
    if (unquoted(value).is_array()) return unquoted(value);
    const std::string text = string_of(value);
    return text.starts_with("0x") ? text.substr(2) : text;
  }

  void name_addresses(Json& value) {
    if (!value.is_structured()) return;
    if (const Json& address = optional_field(value, "address"); address.is_string()) {
      value["address"] = member("", "address", address);
      return;
    }
    for (Json& inner : value) name_addresses(inner);
  }

  Json vec(const Json& type, const Json& value) {
    if (!value.is_array()) throw mismatch(type, value, how_to_write(type));
    Json items = Json::array();
    for (const Json& item : value)
      items.push_back(
          member(fmt::format("[{}]", items.size()), field(type.front(), "element_type"), item));
    return items;
  }

  Json tuple(const Json& type, const Json& types, const Json& value) {
    const bool fits = value.is_structured() && value.size() == types.size();
    Json items = Json::array();
    for (std::size_t i = 0; fits && i < types.size(); ++i) {
      if (value.is_object() && !value.contains(std::to_string(i))) break;
      items.push_back(member(fmt::format(".{}", i), types[i],
                             value.is_array() ? value[i] : value[std::to_string(i)]));
    }
    if (fits && items.size() == types.size()) return items;
    throw mismatch(type, value,
                   fmt::format("Write a list of {}.", counted(types.size(), "value", "values")));
  }

  Json map(const Json& type, const Json& value) {
    if (!value.is_object()) throw mismatch(type, value, how_to_write(type));
    const Json& key_type = field(type.front(), "key_type");
    const bool bare = is_wide_integer(kind_of(key_type));
    Json pairs = Json::object();
    for (const auto& [name, item] : value.items()) {
      Json key = member("'s key", key_type, name);
      if (is_time(kind_of(key_type))) key = to_unsigned(key.front());
      pairs[bare ? string_of(key) : to_text(key)] =
          member("[" + name + "]", field(type.front(), "value_type"), item);
    }
    return pairs;
  }

  Json user_type(const Json& type, const Json& value) {
    const Json& entry = spec_.definition(string_of(field(type.front(), "name")));
    if (entry.contains("udt_struct_v0"))
      return structure(type, field(entry.front(), "fields"), value);
    if (entry.contains("udt_union_v0")) return variant(type, field(entry.front(), "cases"), value);
    std::vector<std::string> choices;
    for (const Json& each : field(entry.front(), "cases")) {
      if (field(each, "name") == value || field(each, "value") == value)
        return field(each, "value");
      choices.push_back(fmt::format("{} ({})", to_unsigned(field(each, "value")),
                                    string_of(field(each, "name"))));
    }
    throw mismatch(type, value, "Write one of " + listed(choices, 30) + ".");
  }

  Json structure(const Json& type, const Json& fields, const Json& value) {
    const std::vector<std::string> names = names_of(fields);
    if (!names.empty() && names[0] == "0") {
      const Json types = mapped(fields, type_field);
      return tuple(type, types, value);
    }
    const std::string remedy = "Write an object with the fields " + joined(names, ", ") + ".";
    if (!value.is_object()) throw mismatch(type, value, remedy);
    for (const auto& [name, item] : value.items()) {
      if (std::ranges::count(names, name) == 0)
        throw Error(fmt::format("{} is of type {}, which has no field '{}'", joined(path_, ""),
                                type_name(type), name),
                    remedy);
    }
    Json made = Json::object();
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (!value.contains(names[i]) && kind_of(type_field(fields[i])) != "option")
        throw Error(fmt::format("{} lacks the field '{}'", joined(path_, ""), names[i]), remedy);
      made[names[i]] =
          member("." + names[i], type_field(fields[i]), optional_field(value, names[i]));
    }
    return made;
  }

  Json variant(const Json& type, const Json& cases, const Json& value) {
    const bool has_fields = value.is_object() && value.size() == 1;
    for (const Json& each : cases) {
      const std::string name = string_of(field(each.front(), "name"));
      if (each.contains("void_v0") && value == name) return value;
      if (each.contains("void_v0") || !has_fields || !value.contains(name)) continue;
      const Json& types = type_field(each.front());
      return {{name, types.size() == 1 ? member("." + name, types[0], value.front())
                                       : tuple(type, types, value.front())}};
    }
    throw mismatch(type, value,
                   "Its cases are " + listed(names_of(cases), 30) +
                       R"(. Write Name, {"Name": value} or {"Name": [a, b]}.)");
  }

  const ContractSpec& spec_;
  const Names& names_;
  std::vector<std::string> path_;
};

}  // namespace

Bytes typed_value(const ContractSpec& spec, const Json& type, const Json& value, const Names& names,
                  const std::string& what) {
  return decoding([&] { return spec.encode(type, Normalizer(spec, names, what)(type, value)); },
                  [&](const std::string& reason) {
                    return Error(
                        fmt::format("{} is not a valid {}: {}", what, type_name(type), reason),
                        how_to_write(type));
                  });
}

}  // namespace soroprof
