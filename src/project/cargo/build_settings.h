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

  [[nodiscard]] std::string inline_flag() const {
    return "-Cllvm-args=--inline-threshold=" + std::to_string(inline_threshold.value());
  }
  // Whether no manifest can hold these settings. The inlining threshold needs rustflags, and
  // stellar-cli has no option for the level of wasm-opt.
  [[nodiscard]] bool needs_command() const { return inline_threshold || wasm_opt; }
  bool operator==(const BuildSettings&) const = default;
};

}  // namespace soroprof
