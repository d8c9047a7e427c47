// The profiles of many calls, as one.
#pragma once

#include "model/profile.h"

namespace soroprof {

// Each test gives a contract another address, so contracts are summed by their name, and keys by
// their pattern.
class SummedProfile {
 public:
  void add(const Profile& call);
  [[nodiscard]] Profile finish(const std::string& title) const;

 private:
  Profile sum_;
  std::uint64_t calls_ = 0;
  std::uint64_t failed_ = 0;
};

}  // namespace soroprof
