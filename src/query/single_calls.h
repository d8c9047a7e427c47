// What the viewers say of single calls: their arguments, what they wrote, and which look suspect.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/profile.h"
#include "model/span.h"

namespace soroprof {

// In a storage call, the key's label replaces the key and the storage type.
std::vector<std::string> shown_arguments(const Profile& profile, const Span& span);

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

struct Suspicion {
  std::string tag;     // A word or two: "read again".
  std::string reason;  // A sentence.
};

// By index into the profile's spans.
std::map<std::size_t, Suspicion> suspect_spans(const Profile& profile);

}  // namespace soroprof
