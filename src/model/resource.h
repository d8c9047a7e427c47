// What a call or its code uses, and what can have a limit: the network's, or a user's.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace soroprof {

enum class Resource : std::uint8_t {
  // A bill has a limit on each of these.
  cpu,
  memory,
  footprint_entries,
  disk_read_entries,
  disk_read_bytes,
  write_entries,
  write_bytes,
  event_bytes,
  key_bytes,
  entry_bytes,
  code_bytes,
  transaction_bytes,
  refundable_fee,
  // Only a user sets a limit on these. The last two are of a contract's code, and not of a call.
  fee,
  rent,
  wasm_bytes,
  code_rent
};
// As JSON, traces, baselines and stores have them.
inline constexpr std::array resource_names = {"cpu",
                                              "memory",
                                              "footprint_entries",
                                              "disk_read_entries",
                                              "disk_read_bytes",
                                              "write_entries",
                                              "write_bytes",
                                              "event_bytes",
                                              "key_bytes",
                                              "entry_bytes",
                                              "code_bytes",
                                              "transaction_bytes",
                                              "refundable_fee",
                                              "fee",
                                              "rent",
                                              "wasm_bytes",
                                              "code_rent"};
inline constexpr std::array resource_labels = {"CPU instructions",
                                               "bytes of memory",
                                               "footprint keys",
                                               "entries read from disk",
                                               "bytes read from disk",
                                               "entries written",
                                               "bytes written",
                                               "bytes of events and result",
                                               "bytes in one key",
                                               "bytes in one entry",
                                               "bytes in one Wasm",
                                               "bytes of transaction",
                                               "stroops of rent and events",
                                               "stroops of fee",
                                               "stroops of rent",
                                               "bytes of Wasm",
                                               "stroops of code rent"};

inline const char* name_of(Resource resource) {
  return resource_names.at(static_cast<std::size_t>(resource));
}
inline const char* label_of(Resource resource) {
  return resource_labels.at(static_cast<std::size_t>(resource));
}
// Throws Malformed.
inline Resource resource_named(std::string_view name) {
  return enum_named<Resource>(resource_names, name);
}

// What a user can set a limit on: in a contract's code, and in a call.
inline std::vector<std::string> code_limit_names() {
  return {name_of(Resource::wasm_bytes), name_of(Resource::code_rent)};
}
inline std::vector<std::string> call_limit_names() {
  std::vector<std::string> names(resource_names.begin(), resource_names.end());
  for (const Resource other : {Resource::refundable_fee, Resource::wasm_bytes, Resource::code_rent})
    std::erase(names, name_of(other));
  return names;
}

// How much of each was used, in the order of their names, which baselines and reports keep.
struct ByResourceName {
  bool operator()(Resource left, Resource right) const {
    return std::string_view(name_of(left)) < name_of(right);
  }
};
using ResourceUse = std::map<Resource, std::uint64_t, ByResourceName>;
// The most of each that a user accepts.
using UserLimits = ResourceUse;

}  // namespace soroprof
