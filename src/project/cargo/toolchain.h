// The compiler that builds a workspace, and its targets for contracts.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/files.h"

namespace soroprof {

inline constexpr const char* wasm_target = "wasm32v1-none";
inline constexpr const char* older_wasm_target = "wasm32-unknown-unknown";

// Whether a version such as "1.84.0-nightly" comes before the release 1.`minor`.0.
bool is_rustc_before(const std::string& version, std::uint64_t minor);
// The target for contracts that a rustc of that version has, such as "1.81.0".
std::string wasm_target_of(const std::string& rustc_version);

struct Toolchain {
  Path folder;       // rustup chooses by the folder, and so follows rust-toolchain.toml.
  std::string name;  // A toolchain to use in place of rustup's choice, if any.

  // The environment variables that have Cargo and rustc use it.
  [[nodiscard]] std::map<std::string, std::string> variables() const;
  [[nodiscard]] std::string version() const;
  [[nodiscard]] bool has_target(const std::string& target) const;
};

// A toolchain that rustup has installed, and whose rustc has that version.
std::optional<Toolchain> installed_toolchain(const Path& folder, const std::string& version);

}  // namespace soroprof
