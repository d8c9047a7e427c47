// What contracts wrote to their storage, in order.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/profile.h"

namespace soroprof {

// Values as text.
using StoredValues = std::map<StorageKey, std::string>;

struct StorageChange {
  std::size_t span = 0;
  std::optional<std::string> before;  // Empty when the key had no value.
  std::optional<std::string> after;
  bool undone = false;  // A call around it failed, so it never reached the ledger.
};

// `initial` is what the contracts held when the transaction began.
std::vector<StorageChange> storage_changes(const ProfileData& profile, const StoredValues& initial);

}  // namespace soroprof
