// Runs Cargo in a workspace as stellar-cli does, with line tables added.
#pragma once

#include "base/folder_lock.h"
#include "base/process.h"
#include "project/cargo/cargo_workspace.h"
#include "project/cargo/crate_build.h"
#include "project/cargo/toolchain.h"

namespace soroprof {

Toolchain toolchain_of(const CargoWorkspace& workspace, const CrateOptions& options);
std::string target_of(const CargoWorkspace& workspace, const CrateOptions& options);
// Where a build goes below a target folder.
Path built_file(const std::string& target, const std::string& profile, const CargoPackage& package);

class Cargo {
 public:
  Cargo(const CargoWorkspace& workspace, const CrateOptions& options);

  // A folder of our own, so that our flags and stellar-cli's do not undo each other's builds.
  [[nodiscard]] const Path& folder() const { return folder_; }
  [[nodiscard]] Path file_of(const CargoPackage& package) const {
    return built_file(target_, options_.profile, package);
  }

  // `features` are Cargo's options that choose features. `variables` are added to its environment.
  [[nodiscard]] Bytes compile(const CargoPackage& package, const std::vector<std::string>& features,
                              std::map<std::string, std::string> variables) const;
  // Removes what was built of those packages, so that they are compiled again.
  void clean(const std::vector<std::string>& packages) const;

 private:
  [[nodiscard]] Launch command(const char* name, const Path& manifest) const;
  [[nodiscard]] std::string build_flags() const;

  const CargoWorkspace& workspace_;
  const CrateOptions& options_;
  Path folder_;
  // Cargo's own lock ends before we read its output, which another checkout could then replace.
  FolderLock lock_;
  std::string target_;
};

}  // namespace soroprof
