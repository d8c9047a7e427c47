// Runs Cargo in a workspace as stellar-cli does, with line tables added.
#pragma once

#include "base/folder_lock.h"
#include "base/process.h"
#include "features/cargo/cargo_workspace.h"
#include "features/cargo/crate_build.h"

namespace soroprof {

// The target for contracts that a rustc of that version has, such as "1.81.0".
std::string wasm_target_of(const std::string& rustc_version);

std::string wasm_target_in(const CargoWorkspace& workspace);

class Cargo {
 public:
  // Throws Error for a feature that none of `packages` has.
  Cargo(const CargoWorkspace& workspace, const CrateOptions& options,
        const std::vector<CargoPackage>& packages);

  // A folder of our own, so that our flags and stellar-cli's do not undo each other's builds.
  [[nodiscard]] const Path& folder() const { return folder_; }
  // Where a build goes below a target folder.
  [[nodiscard]] Path file_of(const CargoPackage& package) const;

  // `variables` go on top of its own.
  [[nodiscard]] Bytes compile(const CargoPackage& package,
                              const std::map<std::string, std::string>& variables) const;
  // So that they are compiled again.
  void clean(const std::vector<std::string>& packages) const;

 private:
  [[nodiscard]] Launch command(std::vector<std::string> words) const;
  [[nodiscard]] Bytes compile_with(const CargoPackage& package,
                                   std::map<std::string, std::string> variables) const;
  [[nodiscard]] std::map<std::string, std::string> flag_variables() const;
  void forget_other_checkouts() const;

  const CargoWorkspace& workspace_;
  const CrateOptions& options_;
  Path folder_;
  // Cargo's own lock ends before we read its output, which another checkout could then replace.
  FolderLock lock_;
  std::string target_;
  std::vector<std::string> features_;
};

}  // namespace soroprof
