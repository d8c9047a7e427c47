// Settings of a build that differ from the workspace's own.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace soroprof {

struct BuildSettings {
  // Values as TOML, by their keys below the profile: {"package", "*", "opt-level"}.
  std::map<std::vector<std::string>, std::string> profile;
  std::optional<std::uint64_t> stack_size;
  std::optional<std::uint32_t> inline_threshold;
  std::optional<std::string> wasm_opt;  // Its level, such as "-O3". Empty to leave it out.

  // Each ends in `=` and a number.
  [[nodiscard]] std::vector<std::string> rustflags() const {
    std::vector<std::string> flags;
    if (stack_size) flags.push_back("-Clink-arg=-zstack-size=" + std::to_string(*stack_size));
    if (inline_threshold)
      flags.push_back("-Cllvm-args=--inline-threshold=" + std::to_string(*inline_threshold));
    return flags;
  }
  bool operator==(const BuildSettings&) const = default;
};

}  // namespace soroprof
