// What Cargo says of the workspace that a crate is in.
#pragma once

#include <string>
#include <vector>

#include "base/process.h"
#include "model/must_fit.h"

namespace soroprof {

// Under [package.metadata.soroprof], the size of a stack that the author knows to be enough, though
// the call graph cannot show it.
inline constexpr const char* accepted_stack_key = "accept-stack-size";

struct CargoPackage {
  std::string name;
  Path manifest;
  // The name of its Wasm file, without the extension. It is empty if the package has no library.
  std::string library;
  bool is_contract = false;
  bool is_default = false;  // Built when no package is named.
  std::vector<std::string> features;
  std::vector<std::string> dependencies;  // Not those of its tests.
  std::vector<std::string> dev_dependencies;
  std::vector<Path> local_dependencies;  // Their folders.
  Path source;                           // The root of its library.
  // It turns on the SDK's testutils even outside its tests, and so cannot be built as Wasm.
  bool needs_testutils = false;
  std::optional<Path> build_script;
  std::vector<std::string> targets;  // The crate names of its library, its tests and the rest.
  std::optional<std::uint64_t> accepted_stack_size;
};

struct CargoWorkspace {
  Path manifest;  // The one that was asked about.
  Path root;
  Path target_folder;
  std::vector<CargoPackage> packages;
  // The names under `accept` in its own metadata, and in that of each package.
  std::vector<std::string> accepted_unknowns;
  MustFit must_fit;  // From the same places.
};

Path cargo_home();

// Has Cargo keep all of its output in `folder`, so that it shares no lock and no file with the
// user's builds.
void send_output_to(Launch& cargo, const Path& folder);

// Returns what Cargo printed. If it fails, `failure` is the cause of the Error.
std::string run_cargo(const Launch& cargo, const std::string& failure);

// Has those packages compiled again. `clean` is a `cargo clean` that names no package yet.
void clean_packages(Launch clean, const std::vector<std::string>& packages);
// The same, if `stamp` is not what it was last time. Cargo compares only the dates of files, and
// knows a member only by its path within the workspace. So in a target folder that two checkouts
// share, for example, one's build can pass for the other's.
void clean_if_changed(const Path& stamp_file, ByteView stamp, const Launch& clean,
                      const std::vector<std::string>& packages);

// The Cargo.toml in that folder, or else in the nearest folder above it, as Cargo finds it.
std::optional<Path> find_manifest(const Path& folder);

// `crate` is a folder, or its Cargo.toml.
CargoWorkspace read_workspace(const Path& crate);

struct ResolvedCrate {
  std::string name;
  std::string version;
  Path folder;
  std::vector<std::string> features;
};

// All that the workspace depends on, given those options for features. Cargo downloads them.
std::vector<ResolvedCrate> resolved_crates(const CargoWorkspace& workspace,
                                           const std::vector<std::string>& cargo_options);

// As stellar-cli chooses: the package named, else the manifest's own, else every default contract.
std::vector<CargoPackage> chosen_packages(const CargoWorkspace& workspace, const std::string& name);

}  // namespace soroprof
