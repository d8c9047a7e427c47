// Where a value differs from its type, or from what the host takes. The text is safe to print.
#pragma once

#include <optional>
#include <string>

#include "stellar/contract_spec.h"

namespace soroprof {

struct Misfit {
  std::string path;     // "terms.amount", "votes[2]".
  std::string problem;  // It follows the path: "is the u64 5, and must be an i128".
  std::string remedy;   // A sentence.
};

// How closely the code that failed had looked at a value.
struct Scrutiny {
  // The SDK checks the items of a Vec or a Map only as it uses them.
  bool of_items = false;
  // Newer SDKs ignore a field that a struct does not have, and take an absent Option as None.
  bool of_field_count = false;
};

// `path` is the name of the whole value.
std::optional<Misfit> find_misfit(const ContractSpec& spec, const ContractType& type,
                                  const Value& value, const std::string& path, Scrutiny scrutiny);
// What the host refuses in a value of any type, such as a map that is out of order.
std::optional<Misfit> find_flaw(const Value& value, const std::string& path);

// How the map differs from a struct that has those fields. It is empty if they have the same.
std::string difference_in_fields(const Value& map, const std::vector<std::string>& fields);
// "a u32", "an i128", "an Address".
std::string with_article(const std::string& type);
// "the u64 5".
std::string value_with_kind(const Value& value);

// The paths of a vec's item, and of the value under a map's key.
std::string path_of_item(const std::string& path, std::size_t index);
std::string path_under_key(const std::string& path, const Value& key);

// Visits a value and then all that it holds, apart from the keys of maps, until `visit` gives a
// result. It is given each with its path.
template <typename Part, typename Visit>
auto find_in_parts(Part& value, const std::string& path, const Visit& visit)
    -> decltype(visit(value, path)) {
  auto found = visit(value, path);
  for (std::size_t i = 0; !found && i < value.items.size(); ++i)
    found = find_in_parts(value.items[i], path_of_item(path, i), visit);
  for (auto entry = value.entries.begin(); !found && entry != value.entries.end(); ++entry)
    found = find_in_parts(entry->value, path_under_key(path, entry->key), visit);
  return found;
}

}  // namespace soroprof
