// How much of a build some calls have run.
#pragma once

#include <set>

#include "base/bytes.h"
#include "engine/host/call_input.h"
#include "model/profile.h"

namespace soroprof {

// Tells which Wasm of a call is one build. A test's constructor runs in a copy of its build that
// has another hash, so this goes by the code.
class BuildFinder {
 public:
  explicit BuildFinder(const Bytes& wasm);

  void look_at(const CallInput& call);
  // Those of the calls so far. They are in hex, as frames have them.
  [[nodiscard]] const std::set<std::string>& hashes() const { return hashes_; }

 private:
  Bytes code_;
  std::set<Bytes> seen_keys_;
  std::set<std::string> hashes_;
};

class Coverage {
 public:
  Coverage(const std::string& name, const Bytes& wasm);

  void add(const CallInput& call, const ProfileData& profile);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::uint64_t instructions() const { return instructions_; }
  [[nodiscard]] std::uint64_t instructions_not_run() const { return not_run_.size(); }
  // False if a replay was folded or cut short, so that more may have run than was seen.
  [[nodiscard]] bool is_whole() const { return is_whole_; }
  // The contract's functions that no call entered.
  [[nodiscard]] const std::vector<std::string>& uncalled() const { return uncalled_; }

 private:
  std::string name_;
  BuildFinder finder_;
  std::set<std::uint32_t> not_run_;
  std::uint64_t instructions_;
  std::vector<std::string> uncalled_;
  bool is_whole_ = true;
};

}  // namespace soroprof
