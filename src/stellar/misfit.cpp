#include "stellar/misfit.h"

#include <fmt/format.h>

#include <cctype>

#include "base/lists.h"
#include "base/text.h"
#include "stellar/describe.h"

namespace soroprof {
namespace {

using MaybeMisfit = std::optional<Misfit>;

bool is_muxed(const Value& value) {
  return value.is(ValueKind::address) && value.address().kind == AddressKind::muxed_account;
}

std::vector<std::string> described_keys(const Value& map) {
  return mapped(map.entries, [](const MapEntry& entry) { return describe_value(entry.key); });
}

// `form` says how a type that the contract defines is written.
Misfit of_wrong_kind(const std::string& path, const Value& value, const ContractType& type,
                     const std::string& form = "") {
  const std::string wanted = with_article(type_name(type));
  return {path, fmt::format("is {}, and must be {}", value_with_kind(value), wanted),
          fmt::format("Give {} as {}{}.", path, wanted, form.empty() ? "" : ", which is " + form)};
}

class MisfitFinder {
 public:
  MisfitFinder(const ContractSpec& spec, Scrutiny scrutiny) : spec_(spec), scrutiny_(scrutiny) {}

  [[nodiscard]] MaybeMisfit in(const ContractType& type, const Value& value,
                               const std::string& path) const {
    if (type.is(ValueKind::val) || spec_.is_opaque(type)) return std::nullopt;
    switch (type.kind) {
      case ValueKind::option:
        return value.is(ValueKind::unit) ? std::nullopt : in(type.parts[0], value, path);
      case ValueKind::defined: return in_defined(type, value, path);
      case ValueKind::tuple:
        if (type.parts.empty() && value.is(ValueKind::unit)) return std::nullopt;
        return in_tuple(type, type.parts, value, path);
      case ValueKind::bytes_n:
        if (!value.is(ValueKind::bytes)) break;
        if (value.bytes.size() == type.length) return std::nullopt;
        return Misfit{
            path,
            fmt::format("has {}, and must be {}", counted(value.bytes.size(), "byte", "bytes"),
                        with_article(type_name(type))),
            fmt::format("Give {} as {} bytes.", path, type.length)};
      case ValueKind::muxed_address:
        if (value.is(ValueKind::address)) return std::nullopt;
        break;
      default:
        if (!value.is(type.kind)) break;
        if (!is_muxed(value))
          return scrutiny_.of_items ? in_items(type, value, path) : std::nullopt;
        return Misfit{
            path, fmt::format("takes no muxed address, and is {}", describe_value(value)),
            "Give the account's own G… address, or have the contract take a MuxedAddress."};
    }
    return of_wrong_kind(path, value, type);
  }

 private:
  [[nodiscard]] MaybeMisfit in_items(const ContractType& type, const Value& value,
                                     const std::string& path) const {
    MaybeMisfit found;
    for (std::size_t i = 0; !found && i < value.items.size(); ++i)
      found = in(type.parts.at(0), value.items[i], path_of_item(path, i));
    for (const MapEntry& entry : value.entries) {
      if (!found) found = in(type.parts.at(0), entry.key, "a key of " + path);
      if (!found) found = in(type.parts.at(1), entry.value, path_under_key(path, entry.key));
    }
    return found;
  }

  // The items that have those types start at `first`.
  [[nodiscard]] MaybeMisfit in_tuple(const ContractType& type,
                                     const std::vector<ContractType>& types, const Value& vec,
                                     const std::string& path, std::size_t first = 0) const {
    if (!vec.is(ValueKind::vec) || vec.items.size() != first + types.size()) {
      std::vector<std::string> items = mapped(types, type_name);
      if (first > 0) items.insert(items.begin(), "the symbol " + describe_value(vec.head()));
      return of_wrong_kind(path, vec, type, "a vec of " + joined(items, ", "));
    }
    MaybeMisfit found;
    for (std::size_t i = 0; !found && i < types.size(); ++i)
      found = in(types[i], vec.items[first + i], path_of_item(path, first + i));
    return found;
  }

  [[nodiscard]] MaybeMisfit in_struct(const ContractType& type, const TypeDefinition& definition,
                                      const Value& map, const std::string& path) const {
    const std::vector<std::string> names = mapped(definition.fields, &Parameter::name);
    const std::string form = "a map whose keys are the symbols " + printable(listed(names));
    Misfit whole = of_wrong_kind(path, map, type, form);
    if (!map.is(ValueKind::map)) return whole;
    for (const MapEntry& entry : map.entries) {
      if (entry.key.is(ValueKind::symbol)) continue;
      whole.problem = fmt::format("has {}s for keys, such as {}, and a struct's must be symbols",
                                  kind_name(entry.key.kind), describe_value(entry.key));
      return whole;
    }
    whole.problem = difference_in_fields(map, names);
    if (scrutiny_.of_field_count && !whole.problem.empty()) return whole;
    for (const auto& [name, its_type] : definition.fields) {
      const Value* given = map.field(name);
      if (MaybeMisfit found =
              in(its_type, given != nullptr ? *given : Value(), path + "." + printable(name)))
        return given != nullptr ? found : whole;
    }
    return std::nullopt;
  }

  [[nodiscard]] MaybeMisfit in_defined(const ContractType& type, const Value& value,
                                       const std::string& path) const {
    const TypeDefinition& definition = *spec_.definition(type.name);
    if (definition.kind == DefinitionKind::structure)
      return in_struct(type, definition, value, path);
    if (definition.kind == DefinitionKind::tuple)
      return in_tuple(type, mapped(definition.fields, &Parameter::type), value, path);
    const bool of_numbers = definition.kind == DefinitionKind::numbers;
    std::vector<std::string> cases;
    for (const SpecCase& each : definition.cases) {
      if (of_numbers && value == Value::of_u32(each.number)) return std::nullopt;
      if (!of_numbers && value.head().is_symbol(each.name))
        return in_tuple(type, each.types, value, path, 1);
      cases.push_back(of_numbers ? std::to_string(each.number) : printable(each.name));
    }
    return of_wrong_kind(
        path, value, type,
        (of_numbers ? "a u32 among " : "a vec that starts with a symbol among ") + listed(cases));
  }

  const ContractSpec& spec_;
  Scrutiny scrutiny_;
};

MaybeMisfit flaw_in_order(const Value& map, const std::string& path) {
  const auto first = std::ranges::adjacent_find(map.entries, std::greater_equal(), &MapEntry::key);
  if (first == map.entries.end()) return std::nullopt;
  const Value& next = std::next(first)->key;
  if (first->key == next)
    return Misfit{path, fmt::format("has the key {} twice", describe_value(next)),
                  "Give each key once."};
  Value sorted = map;
  std::ranges::stable_sort(sorted.entries, {}, &MapEntry::key);
  const bool with_types = first->key.kind != next.kind;
  const auto text = [&](const Value& key) { return clipped(whole_value(key, with_types), 120); };
  return Misfit{
      path,
      fmt::format("has its keys out of order: {} goes before {}", text(next), text(first->key)),
      fmt::format("Sort its keys as the host does: {}. It compares types first, and then text and "
                  "bytes byte by byte, so capitals go first and length comes last.",
                  listed(described_keys(sorted), 8))};
}

MaybeMisfit flaw_of_part(const Value& value, const std::string& path) {
  const auto is_letter = [](unsigned char it) { return std::isalnum(it) != 0 || it == '_'; };
  if (value.is(ValueKind::symbol) && !std::ranges::all_of(value.bytes, is_letter))
    return Misfit{path, fmt::format("is {}, which no symbol can be", value_with_kind(value)),
                  "Use only letters, digits and underscores, or have the contract take a String."};
  if (value.is(ValueKind::address) && value.address().kind > AddressKind::muxed_account)
    return Misfit{path, fmt::format("is {}, which no contract can be given", describe_value(value)),
                  "Give an account's or a contract's address."};
  if (value.kind > ValueKind::address && !value.is(ValueKind::executable_tag))
    return Misfit{path, fmt::format("is a {}, which only the ledger holds", kind_name(value.kind)),
                  "Give a value of a type that the contract takes."};
  if (value.is_absent)
    return Misfit{path, fmt::format("is a {} that is absent", kind_name(value.kind)),
                  "Give an empty one, or void for None."};
  for (const MapEntry& entry : value.entries) {
    if (MaybeMisfit found = find_flaw(entry.key, "a key of " + path)) return found;
  }
  return flaw_in_order(value, path);
}

}  // namespace

std::optional<Misfit> find_misfit(const ContractSpec& spec, const ContractType& type,
                                  const Value& value, const std::string& path, Scrutiny scrutiny) {
  return MisfitFinder(spec, scrutiny).in(type, value, path);
}

std::optional<Misfit> find_flaw(const Value& value, const std::string& path) {
  return find_in_parts(value, path, flaw_of_part);
}

std::string difference_in_fields(const Value& map, const std::vector<std::string>& fields) {
  std::vector<std::string> extra = described_keys(map);
  std::vector<std::string> lacking;
  for (const std::string& name : fields) {
    if (std::erase(extra, name) == 0) lacking.push_back(printable(name));
  }
  std::vector<std::string> parts;
  if (!lacking.empty()) parts.push_back("it lacks " + listed(lacking));
  if (!extra.empty()) parts.push_back("the code knows nothing of " + listed(extra));
  if (parts.empty()) return "";
  return fmt::format("has {}, and the code reads {}: {}",
                     counted(map.entries.size(), "field", "fields"), fields.size(),
                     joined(parts, ", and "));
}

std::string with_article(const std::string& type) {
  // A `u` is spoken as in "unit".
  const bool is_vowel = std::string_view("aeioAEIO").find(type.front()) != std::string_view::npos;
  return (is_vowel ? "an " : "a ") + type;
}

std::string value_with_kind(const Value& value) {
  if (value.is(ValueKind::unit)) return "void";
  return fmt::format("the {} {}", kind_name(value.kind), describe_value(value));
}

std::string path_of_item(const std::string& path, std::size_t index) {
  return fmt::format("{}[{}]", path, index);
}

std::string path_under_key(const std::string& path, const Value& key) {
  return fmt::format(fmt::runtime(key.is(ValueKind::symbol) ? "{}.{}" : "{}[{}]"), path,
                     describe_value(key));
}

}  // namespace soroprof
