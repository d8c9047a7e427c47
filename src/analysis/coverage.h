// How much of a build some calls have run.
#pragma once

#include <set>

#include "base/bytes.h"
#include "model/profile.h"

namespace soroprof {

class Coverage {
 public:
  Coverage(const std::string& name, const Bytes& wasm);

  void add(const ProfileData& profile);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::uint64_t instructions() const { return instructions_; }
  [[nodiscard]] std::uint64_t instructions_not_run() const { return not_run_.size(); }
  // False if a replay was folded or cut short, so that more may have run than was seen.
  [[nodiscard]] bool is_whole() const { return is_whole_; }
  // The contract's functions that no call entered.
  [[nodiscard]] const std::vector<std::string>& uncalled() const { return uncalled_; }

 private:
  std::string name_;
  std::string hash_;
  std::set<std::uint32_t> not_run_;
  std::uint64_t instructions_;
  std::vector<std::string> uncalled_;
  bool is_whole_ = true;
};

}  // namespace soroprof
