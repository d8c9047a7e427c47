// What the network limits in a transaction.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace soroprof {

enum class Resource : std::uint8_t {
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
  refundable_fee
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
                                              "refundable_fee"};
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
                                               "stroops of rent and events"};

// What a user can set a limit on: in a call, and in a contract's code.
inline std::vector<std::string> call_limit_names() {
  std::vector<std::string> names(resource_names.begin(), resource_names.end());
  // The last is a part of the fee, and has no limit of the network's.
  names.back() = "fee";
  names.emplace_back("rent");
  return names;
}
inline std::vector<std::string> code_limit_names() { return {"wasm_bytes", "code_rent"}; }

inline const char* name_of(Resource resource) {
  return resource_names.at(static_cast<std::size_t>(resource));
}
inline const char* label_of(Resource resource) {
  return resource_labels.at(static_cast<std::size_t>(resource));
}

}  // namespace soroprof
