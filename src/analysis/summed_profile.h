// The profiles of many calls, as one.
#pragma once

#include "model/profile.h"

namespace soroprof {

// A contract may use a string or a small number as the name of a key, or as one of endless keys. So
// the first few keep their names. Two sums that are to be compared must share one of these.
class NamedKeys {
 public:
  // Its label, or else its pattern.
  StorageKey summed(const StorageKey& key);

 private:
  std::map<KeyKind, std::set<std::string>> ids_;
};

// Each test gives a contract another address, so contracts are summed by their name, and keys by
// their pattern.
class SummedProfile {
 public:
  explicit SummedProfile(NamedKeys* named_keys = nullptr) : named_keys_(named_keys) {}

  // Returns the node of the sum for each node of the call.
  std::vector<NodeId> add(const Profile& call);
  [[nodiscard]] Profile finish(const std::string& title) const;

 private:
  NamedKeys* named_keys_;
  Profile sum_;
  std::uint64_t calls_ = 0;
  std::uint64_t failed_ = 0;
};

}  // namespace soroprof
