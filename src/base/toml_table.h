// A TOML table that remembers its lines, and refuses keys and values that were not asked for.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"

namespace soroprof {

// TOML as JSON, with tables in the order in which they were written.
struct TomlDocument {
  Path file;
  Json root;
  std::map<std::string, std::uint32_t> lines;  // By JSON pointer.
};

// Throws an Error with the line.
TomlDocument parse_toml(const std::string& text, const Path& file);

// Keeps the comments. `value` is TOML. In a list the last key is an index, which may be its length.
// Throws Malformed.
std::string with_toml_value(const std::string& text, const std::vector<std::string>& keys,
                            const std::string& value);
// As in `profile.release.package."*".opt-level`.
std::string dotted_key(const std::vector<std::string>& keys);

// Each reader throws an Error with the line. An absent key gives an empty value.
class TomlTable {
 public:
  explicit TomlTable(const TomlDocument& document,
                     Json::json_pointer pointer = Json::json_pointer())
      : document_(&document), pointer_(std::move(pointer)) {}

  // `what` is what the table describes: "a call".
  void allow_only(const std::vector<std::string>& allowed, const std::string& what) const;
  [[nodiscard]] std::vector<std::string> keys() const;
  [[nodiscard]] bool has(const std::string& key) const { return json().contains(key); }
  [[nodiscard]] const Json& json() const { return document_->root.at(pointer_); }
  // "soroprof.toml:12", for one of its keys or for the table itself.
  [[nodiscard]] std::string place(const std::string& key = "") const;
  [[nodiscard]] Error error(const std::string& key, const std::string& cause,
                            const std::string& remedy) const;

  [[nodiscard]] std::optional<Json> value(const std::string& key) const;
  [[nodiscard]] std::optional<std::string> text(const std::string& key) const;
  // One text, or a list of them.
  [[nodiscard]] std::vector<std::string> texts(const std::string& key) const;
  // Relative to the file's folder.
  [[nodiscard]] std::optional<Path> path(const std::string& key) const;
  [[nodiscard]] Path resolve(const std::string& path) const;
  [[nodiscard]] std::optional<bool> flag(const std::string& key) const;
  [[nodiscard]] std::optional<std::uint64_t> number(const std::string& key,
                                                    std::uint64_t most) const;
  [[nodiscard]] std::optional<TomlTable> table(const std::string& key) const;
  [[nodiscard]] std::vector<TomlTable> tables(const std::string& key) const;

 private:
  [[nodiscard]] Error ill_typed(const std::string& key, const std::string& wanted) const;

  const TomlDocument* document_;
  Json::json_pointer pointer_;
};

}  // namespace soroprof
