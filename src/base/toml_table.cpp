#include "base/toml_table.h"

#include <bridge/library.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/bridge.h"
#include "base/lists.h"
#include "base/text.h"

namespace soroprof {

TomlDocument parse_toml(const std::string& text, const Path& file) {
  const bridge::Toml toml = bridge::parse_toml(slice(text));
  if (toml.error_line != 0) {
    throw Error(fmt::format("{}:{}: this is not TOML: {}", file.string(), toml.error_line,
                            std::string(toml.error)),
                "Put text, and numbers of over 18 digits, in straight quotes. A path with "
                "backslashes takes single quotes.");
  }
  TomlDocument document{.file = file};
  for (const bridge::TomlItem& item : toml.items) {
    const std::string pointer(item.pointer);
    document.root[Json::json_pointer(pointer)] = parse_json(std::string(item.json));
    document.lines[pointer] = static_cast<std::uint32_t>(item.line);
  }
  return document;
}

std::string with_toml_value(const std::string& text, const std::vector<std::string>& keys,
                            const std::string& value) {
  const std::vector<rust::String> path(keys.begin(), keys.end());
  return std::string(bridged([&] {
    return bridge::set_toml_value(text, {path.data(), path.size()}, value);
  }));
}

std::string dotted_key(const std::vector<std::string>& keys) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '_';
  };
  return joined(mapped(keys,
                       [&](const std::string& key) {
                         return std::ranges::all_of(key, is_plain) ? key : to_text(key);
                       }),
                ".");
}

void TomlTable::allow_only(const std::vector<std::string>& allowed, const std::string& what) const {
  for (const std::string& key : keys()) {
    if (std::ranges::count(allowed, key) == 0)
      throw error(key, fmt::format("{} has no key '{}'", what, key),
                  "It takes " + joined(allowed, ", ") + ".");
  }
}

std::vector<std::string> TomlTable::keys() const {
  return mapped(json().items(), [&](const auto& item) { return item.key(); });
}

std::string TomlTable::place(const std::string& key) const {
  const std::uint32_t line =
      document_->lines.at((has(key) ? pointer_ / key : pointer_).to_string());
  return fmt::format("{}:{}", document_->file.string(), line);
}

Error TomlTable::error(const std::string& key, const std::string& cause,
                       const std::string& remedy) const {
  return {place(key) + ": " + cause, remedy};
}

Error TomlTable::ill_typed(const std::string& key, const std::string& wanted) const {
  return error(key, fmt::format("'{}' cannot be {}", key, clipped(to_text(json().at(key)), 60)),
               "It takes " + wanted + ".");
}

std::optional<Json> TomlTable::value(const std::string& key) const {
  return has(key) ? std::make_optional<Json>(json().at(key)) : std::nullopt;
}

std::optional<std::string> TomlTable::text(const std::string& key) const {
  if (!has(key)) return std::nullopt;
  const Json& given = json().at(key);
  if (!given.is_string() || string_of(given).empty()) throw ill_typed(key, "text in quotes");
  return string_of(given);
}

std::vector<std::string> TomlTable::texts(const std::string& key) const {
  if (!has(key)) return {};
  std::vector<std::string> all;
  for (const Json& item : json().at(key)) {
    if (!item.is_string() || json().at(key).is_object())
      throw ill_typed(key, "text in quotes, or a list of such");
    all.push_back(string_of(item));
  }
  return all;
}

std::optional<Path> TomlTable::path(const std::string& key) const {
  const auto given = text(key);
  return given ? std::optional(resolve(*given)) : std::nullopt;
}

Path TomlTable::resolve(const std::string& path) const {
  return (document_->file.parent_path() / replaced(path, "\\", "/")).lexically_normal();
}

std::optional<bool> TomlTable::flag(const std::string& key) const {
  if (!has(key)) return std::nullopt;
  if (!json().at(key).is_boolean()) throw ill_typed(key, "true or false");
  return json().at(key) == true;
}

std::optional<std::uint64_t> TomlTable::number(const std::string& key, std::uint64_t most) const {
  if (!has(key)) return std::nullopt;
  const Json& given = json().at(key);
  const auto parsed =
      parse_unsigned(given.is_string() ? replaced(string_of(given), "_", "") : to_text(given));
  if (!parsed || *parsed > most) throw ill_typed(key, "a whole number from 0 to " + grouped(most));
  return parsed;
}

std::optional<TomlTable> TomlTable::table(const std::string& key) const {
  if (!has(key)) return std::nullopt;
  if (!json().at(key).is_object()) throw ill_typed(key, "a table, such as { name = value }");
  return TomlTable(*document_, pointer_ / key);
}

std::vector<TomlTable> TomlTable::tables(const std::string& key) const {
  if (!has(key)) return {};
  const Json& given = json().at(key);
  if (!given.is_array() ||
      !std::ranges::all_of(given, [](const Json& item) { return item.is_object(); }))
    throw ill_typed(key, "tables, each headed [[" + key + "]]");
  std::vector<TomlTable> all;
  all.reserve(given.size());
  for (std::size_t i = 0; i < given.size(); ++i) all.emplace_back(*document_, pointer_ / key / i);
  return all;
}

}  // namespace soroprof
