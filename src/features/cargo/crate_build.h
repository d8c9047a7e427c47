// Builds the code that `stellar contract build` would, and keeps its symbols in the store.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/files.h"
#include "features/cargo/stellar_cli.h"

namespace soroprof {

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
  bool writes_target = false;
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

// All of a workspace's contracts, and how to compile its tests against them.
struct WorkspaceBuild {
  std::vector<BuiltContract> contracts;
  std::map<std::string, std::string> variables;  // For Cargo.
  std::vector<std::string> importers;            // The packages that then take in our builds.
};
WorkspaceBuild build_for_tests(CrateOptions options);

}  // namespace soroprof
