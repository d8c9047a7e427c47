#include "stellar/written_value.h"

#include <algorithm>

#include "base/lists.h"
#include "stellar/structures.h"

namespace soroprof {
namespace {

class ValueWriter {
 public:
  ValueWriter(const ContractSpec& spec, const NameOfValue& name_of)
      : spec_(spec), name_of_(name_of) {}

  // An Option that is None is left out.
  Json fields(const std::vector<Parameter>& declared, const std::vector<Value>& values,
              const Json::json_pointer& at) {
    require(declared.size() == values.size());
    Json made = Json::object();
    for (std::size_t i = 0; i < values.size(); ++i) {
      const auto& [name, type] = declared[i];
      if (!type.is(ValueKind::option) || !values[i].is(ValueKind::unit))
        made[name] = write(type, values[i], {at / name, name});
    }
    return made;
  }

  std::vector<Slot> slots;

 private:
  struct Place {
    Json::json_pointer at;
    std::string name;

    [[nodiscard]] Place operator/(const auto& step) const { return {at / step, name}; }
  };

  static void require(bool fits) {
    if (!fits) throw Malformed("a value is not of the type that the spec gives it");
  }

  // TOML has no null, so that is written as text.
  Json write(const ContractType& type, const Value& value, const Place& place) {
    if (type.is(ValueKind::option))
      return value.is(ValueKind::unit) ? Json("null") : write(type.parts[0], value, place);
    if (spec_.is_opaque(type)) return tagged(value, place);
    switch (type.kind) {
      case ValueKind::vec:
      case ValueKind::map: return collection(type, value, place);
      case ValueKind::tuple: return tuple(type.parts, value, 0, place);
      case ValueKind::defined: return defined(*spec_.definition(type.name), value, place);
      case ValueKind::boolean: require(value.is(type.kind)); return value == Value::of_bool(true);
      case ValueKind::muxed_address: return scalar(ValueKind::address, value, place);
      default: return has_text(type.kind) ? scalar(type.kind, value, place) : tagged(value, place);
    }
  }

  static bool has_text(ValueKind kind) {
    using enum ValueKind;
    return is_number(kind) || kind == bytes || kind == bytes_n || kind == string ||
           kind == symbol || kind == address;
  }

  [[nodiscard]] Json text_of(const Value& value) const {
    constexpr std::size_t longest_unquoted = 15;
    if (is_number(value.kind)) {
      const std::string digits = value.digits();
      return digits.size() <= longest_unquoted ? parse_json(digits) : Json(digits);
    }
    if (value.is(ValueKind::address)) return name_of_(value);
    if (!value.is(ValueKind::bytes)) return (value.bytes.starts_with('$') ? "$" : "") + value.bytes;
    const std::string name = name_of_(value);
    return name.empty() ? to_hex(value.bytes) : name;
  }

  Json scalar(ValueKind kind, const Value& value, const Place& place) {
    require(value.is(kind == ValueKind::bytes_n ? ValueKind::bytes : kind));
    return slots.emplace_back(Slot{place.at, place.name, kind, text_of(value)}).written;
  }

  Json collection(const ContractType& type, const Value& value, const Place& place) {
    require(value.is(type.kind));
    const std::size_t own = slots.size();
    slots.push_back({place.at, place.name, type.kind});
    Json made = type.is(ValueKind::vec) ? Json::array() : Json::object();
    for (const Value& item : value.items)
      made.push_back(write(type.parts[0], item, place / made.size()));
    for (const auto& [key, item] : value.entries) {
      ValueWriter of_key(spec_, name_of_);
      const Json written = of_key.write(type.parts[0], key, {Json::json_pointer(), place.name});
      const std::string text = written.is_string() ? string_of(written) : to_text(written);
      if (has_text(type.parts[0].kind))
        slots.push_back({place.at / text, place.name, of_key.slots.at(0).kind, written, true});
      made[text] = write(type.parts[1], item, place / text);
    }
    return slots[own].written = made;
  }

  Json tuple(const std::vector<ContractType>& types, const Value& value, std::size_t first,
             const Place& place) {
    require(value.is(ValueKind::vec) && value.items.size() == first + types.size());
    Json made = Json::array();
    for (std::size_t i = 0; i < types.size(); ++i)
      made.push_back(write(types[i], value.items[first + i], place / i));
    return made;
  }

  Json defined(const TypeDefinition& definition, const Value& value, const Place& place) {
    if (definition.kind == DefinitionKind::tuple)
      return tuple(mapped(definition.fields, &Parameter::type), value, 0, place);
    if (definition.kind == DefinitionKind::numbers) {
      require(value.is(ValueKind::u32));
      return text_of(value);
    }
    if (definition.kind == DefinitionKind::structure) {
      const auto value_of = [&](const Parameter& each) {
        require(value.field(each.name) != nullptr);
        return *value.field(each.name);
      };
      return fields(definition.fields, mapped(definition.fields, value_of), place.at);
    }
    const auto meant = std::ranges::find_if(
        definition.cases, [&](const SpecCase& each) { return value.head().is_symbol(each.name); });
    require(meant != definition.cases.end() && value.items.size() == 1 + meant->types.size());
    if (meant->types.empty()) return meant->name;
    Json made = Json::object();
    made[meant->name] = meant->types.size() == 1
                            ? write(meant->types[0], value.items[1], place / meant->name)
                            : tuple(meant->types, value, 1, place / meant->name);
    return made;
  }

  // As XDR's JSON has it. Only what that writes as text can be a slot, since a sum gives text.
  Json tagged(const Value& value, const Place& place) {
    if (value.is(ValueKind::unit)) return "null";
    Json made = xdr::to_json("ScVal", xdr::encode(value));
    const std::string tag = kind_name(value.kind);
    const Place inner = place / tag;
    if (value.is(ValueKind::address)) {
      made[tag] = scalar(value.kind, value, inner);
    } else if (has_text(value.kind) && made[tag].is_string()) {
      slots.push_back({inner.at, inner.name, value.kind, made[tag]});
    }
    const auto part = [&](const Value& its, const Place& there) {
      return its.is(ValueKind::unit) ? Json("void") : tagged(its, there);
    };
    for (std::size_t i = 0; i < value.items.size(); ++i)
      made[tag][i] = part(value.items[i], inner / i);
    for (std::size_t i = 0; value.is(ValueKind::map) && i < value.entries.size(); ++i)
      made[tag][i]["val"] = part(value.entries[i].value, inner / i / std::string("val"));
    return made;
  }

  const ContractSpec& spec_;
  const NameOfValue& name_of_;
};

}  // namespace

WrittenArguments written_arguments(const ContractSpec& spec, const SpecFunction& function,
                                   const std::vector<Value>& values, const NameOfValue& name_of) {
  ValueWriter writer(spec, name_of);
  Json by_name = writer.fields(function.parameters, values, Json::json_pointer());
  return {std::move(by_name), std::move(writer.slots)};
}

void set_slot(Json& arguments, const Slot& slot, const Json& value) {
  if (!slot.is_key) {
    arguments[slot.at] = value;
    return;
  }
  Json& map = arguments[slot.at.parent_pointer()];
  const Json held = map[slot.at.back()];
  map.erase(slot.at.back());
  map[value.is_string() ? string_of(value) : to_text(value)] = held;
}

}  // namespace soroprof
