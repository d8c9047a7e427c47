#include "workload/scenario/call_arguments.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/lists.h"
#include "base/text.h"
#include "stellar/structures.h"

namespace soroprof {
namespace {

constexpr std::string_view file_suffix = "-file-path";

std::string what_it_takes(const SpecFunction& function) {
  return function.parameters.empty() ? "It takes no arguments."
                                     : "It takes " + parameters_text(function) + ".";
}

const Parameter* find_parameter(const SpecFunction& function, std::string_view name) {
  const auto found = std::ranges::find_if(
      function.parameters, [&](const Parameter& each) { return same_name(each.name, name); });
  return found == function.parameters.end() ? nullptr : &*found;
}

const Parameter& parameter_named(const SpecFunction& function, const std::string& name) {
  if (const Parameter* found = find_parameter(function, name)) return *found;
  throw Error(fmt::format("{} has no argument '{}'", function.name, name), what_it_takes(function));
}

Json value_in(const std::string& word) {
  if (!word.starts_with('"')) return word;
  try {
    return parse_json(word);
  } catch (const std::exception&) {
    return word;
  }
}

Json value_in_file(const Parameter& parameter, const Path& file) {
  if (parameter.type.is_bytes()) return to_hex(read_file(file));
  return value_in(std::string(trimmed(read_text(file))));
}

std::string indented(const std::string& doc) {
  std::string text;
  // The spec's JSON has its strings escaped.
  for (const std::string& line : split(replaced(doc, "\\n", "\n"), '\n')) {
    if (!trimmed(line).empty()) text += "      " + printable(trimmed(line)) + "\n";
  }
  return text;
}

}  // namespace

Json arguments_in(const SpecFunction& function, std::span<const std::string> words) {
  Json by_name = Json::object();
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (!word.starts_with("--")) {
      throw Error(fmt::format("'{}' is not the value of any argument", word),
                  "Write: " + usage_of(function));
    }
    const std::size_t equals = word.find('=');
    std::string name = word.substr(0, equals).substr(2);
    const bool in_file = name.ends_with(file_suffix) && find_parameter(function, name) == nullptr;
    if (in_file) name.resize(name.size() - file_suffix.size());
    const Parameter& parameter = parameter_named(function, name);
    if (by_name.contains(parameter.name))
      throw Error(fmt::format("--{} is given twice", name), "Give it once.");

    std::string text = "true";
    if (equals != std::string::npos) {
      text = word.substr(equals + 1);
    } else if (i + 1 < words.size() && !words[i + 1].starts_with("--")) {
      text = words[++i];
    } else if (in_file || !parameter.type.is(ValueKind::boolean)) {
      throw Error(fmt::format("{} has no value", word), "Write: " + usage_of(function));
    }
    by_name[parameter.name] = in_file ? value_in_file(parameter, text) : value_in(text);
  }
  return by_name;
}

std::vector<Bytes> typed_arguments(const ContractSpec& spec, const SpecFunction& function,
                                   const Json& by_name, const Names& names) {
  Json given = Json::object();
  for (const auto& [name, value] : by_name.items())
    given[parameter_named(function, name).name] = value;
  std::vector<Bytes> values;
  for (const Parameter& parameter : function.parameters) {
    if (parameter.type.is(ValueKind::boolean) && !given.contains(parameter.name))
      given[parameter.name] = false;
    if (!given.contains(parameter.name) && !parameter.type.is(ValueKind::option)) {
      throw Error(fmt::format("{} needs the argument '{}'", function.name, parameter.name),
                  what_it_takes(function));
    }
    values.push_back(
        xdr::encode(typed_value(spec, parameter.type, optional_field(given, parameter.name), names,
                                "the argument " + parameter.name)));
  }
  return values;
}

std::string contract_help(const ContractSpec& spec, const std::string& function) {
  const auto entry = [](const SpecFunction& each) {
    const std::string result =
        each.result.is(ValueKind::unit) ? "" : "  -> " + type_name(each.result);
    return "  " + usage_of(each) + result + "\n" + indented(each.doc);
  };
  if (!function.empty()) return entry(spec.function(function));
  std::string text = "Functions:\n";
  for (const SpecFunction& each : spec.functions()) {
    if (!each.name.starts_with("__")) text += entry(each);
  }
  const SpecFunction* constructor = spec.find(constructor_name);
  if (constructor == nullptr || constructor->parameters.empty()) return text;
  text += "\nIts constructor's arguments go before the `--`:\n ";
  for (const Parameter& each : constructor->parameters)
    text += fmt::format(" --constructor {}=<{}>", printable(each.name), type_name(each.type));
  return text + "\n";
}

}  // namespace soroprof
