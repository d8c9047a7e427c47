// Builds the code that `stellar contract build` would, and keeps its symbols in the store.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/files.h"
#include "project/cargo/cargo_workspace.h"
#include "project/cargo/stellar_cli.h"

namespace soroprof {

// Settings of a build that differ from the workspace's own.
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

struct CrateOptions {
  Path path = ".";
  std::string package;
  std::vector<std::string> features;
  bool all_features = false;
  bool default_features = true;
  std::string profile = "release";
  ContractMeta meta;
  StellarCli cli;
  bool locked = false;
  bool optimize = true;
  bool whole_workspace = false;  // Every contract of the workspace that `path` is in.
  // Whether to leave each Wasm where stellar-cli would, which is where the user deploys from.
  // Then it must pass the checks of deploy_checks.h.
  bool writes_target = false;
  // For a build that is only to be measured. It prints nothing, and its symbols are not kept.
  std::optional<BuildSettings> candidate;
  std::vector<std::string> stack_owners;  // The packages that get the candidate's stack.
  std::string target;                     // By default, the one that stellar-cli chooses.
  std::string toolchain;                  // One of rustup's, in place of the workspace's.
  // For a tree that is not the user's own. This folder takes the place of its target folder and of
  // the symbol store, where its lines would replace those of the same code in the user's tree.
  std::optional<Path> apart;
};

struct BuiltContract {
  std::string package;
  Path file;  // Where stellar-cli would leave it.
  Bytes wasm;
  Path symbols;  // Its file in the store.
};

// Every contract that the options choose. Those that they import are built first.
std::vector<BuiltContract> build_crates(const CrateOptions& options);
// Throws an Error, before building any, if they choose several.
BuiltContract build_crate(const CrateOptions& options);

// The functions below take the options of a run of tests. They build each contract with the
// features that `features_as_tested` gives for it.

// What the tests of some packages import, and how to compile them against it.
struct ImportedBuilds {
  std::vector<BuiltContract> contracts;
  std::map<std::string, std::string> variables;  // For Cargo.
  std::vector<std::string> importers;            // The packages that then take in our builds.
};
ImportedBuilds build_imports(const CrateOptions& options, const std::vector<CargoPackage>& tested);
CrateOptions options_for_tested(const CrateOptions& options, const std::string& package);

// A mock may be a cdylib that was never meant for Wasm, so one that fails does not stop the rest.
struct TestBuilds {
  std::vector<BuiltContract> built;
  std::map<std::string, Error> failed;  // By package.
};
TestBuilds build_for_tests(const CrateOptions& options, const std::vector<CargoPackage>& contracts);

}  // namespace soroprof
