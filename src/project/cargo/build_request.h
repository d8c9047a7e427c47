// What the user has asked of every build, wherever its crate is named.
#pragma once

#include "project/cargo/crate_build.h"

namespace soroprof {

// These options override what a scenario says of a crate, or add to it.
struct BuildRequest {
  std::string package;
  std::vector<std::string> features;
  bool all_features = false;
  bool no_default_features = false;
  std::optional<std::string> profile;
  ContractMeta meta;
  std::optional<StellarCli> cli;
  bool locked = false;
  std::optional<bool> optimize;  // By default, as that stellar-cli does.

  [[nodiscard]] CrateOptions applied_to(CrateOptions crate) const;
  [[nodiscard]] CrateOptions for_crate(const Path& path) const {
    return applied_to({path, package, features});
  }
};

// Whether the path is a folder or a Cargo.toml, and so not a Wasm file.
bool is_crate(const Path& path);

}  // namespace soroprof
