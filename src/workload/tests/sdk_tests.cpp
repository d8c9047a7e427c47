#include "workload/tests/sdk_tests.h"

#include <fmt/format.h>

#include <set>

#include "base/folder_lock.h"
#include "base/lists.h"
#include "base/process.h"
#include "base/task.h"
#include "base/text.h"
#include "project/cargo/cargo_features.h"
#include "project/cargo/stale_wasm.h"
#include "workload/tests/contract_types.h"
#include "workload/tests/earlier_builds.h"
#include "workload/tests/hook.h"

namespace soroprof {
namespace {

namespace fs = std::filesystem;

std::vector<CargoPackage> tested_packages(const CargoWorkspace& workspace,
                                          const std::string& name) {
  std::vector<CargoPackage> tested = workspace.packages;
  std::erase_if(tested, [&](const CargoPackage& package) {
    return name.empty() ? !package.is_default : package.name != name;
  });
  if (!tested.empty()) return tested;
  throw Error(fmt::format("the workspace at {} has no package '{}'", workspace.root.string(), name),
              "It has " + listed(mapped(workspace.packages, &CargoPackage::name), 30) + ".");
}

std::vector<std::string> feature_options(const CrateOptions& crate) {
  std::vector<std::string> options;
  if (crate.all_features) options.emplace_back("--all-features");
  if (!crate.default_features) options.emplace_back("--no-default-features");
  if (crate.locked) options.emplace_back("--locked");
  for (const std::string& features : crate.features) options.push_back("--features=" + features);
  return options;
}

Launch cargo_in(const CargoWorkspace& workspace, const Path& folder, const char* command) {
  Launch cargo{.words = {"cargo", command, "--manifest-path", workspace.manifest},
               .folder = workspace.manifest.parent_path()};
  send_output_to(cargo, folder);
  return cargo;
}

// A target folder may be shared with another checkout, and an older SDK does not tell Cargo what
// it imports.
void clean_outdated(const CargoWorkspace& workspace, const ImportedBuilds& imported,
                    const Path& folder) {
  const Launch clean = cargo_in(workspace, folder, "clean");
  clean_if_changed(folder / "checkout", workspace.root.string(), clean,
                   mapped(workspace.packages, &CargoPackage::name));
  Bytes hashes;
  for (const BuiltContract& contract : imported.contracts) hashes += sha256(contract.wasm);
  clean_if_changed(folder / "imports", hashes, clean, imported.importers);
}

// Returns the packages whose contracts the tests called.
std::set<std::string> match_types(const CargoWorkspace& workspace, const CrateOptions& crate,
                                  TestRun& run) {
  std::set<std::string> types;
  std::set<std::string> called;
  for (const CapturedTest& test : run.tests) {
    for (const TestCall& call : test.calls) {
      for (const NativeCall& native : call.natives) types.insert(native.type);
      for (const auto& [address, package] : call.built_from) called.insert(package);
    }
  }
  const FeaturesInWasm features = [&](const CargoPackage& contract) {
    return features_in_wasm(workspace, options_for_tested(crate, contract.name), contract);
  };
  for (const std::string& type : types) {
    if (const CargoPackage* package = package_of_type(workspace, type, features))
      called.insert(run.packages[type] = package->name);
  }
  return called;
}

std::map<Bytes, std::string> wasm_files_in(const CargoWorkspace& workspace) {
  std::map<Bytes, std::string> names;
  fs::recursive_directory_iterator entry(workspace.root,
                                         fs::directory_options::skip_permission_denied);
  for (; entry != end(entry); ++entry) {
    const Path& path = entry->path();
    const std::string name = path.filename();
    if (name.starts_with('.') || name == "target" || name == "node_modules" ||
        name == "test_snapshots" || path == workspace.target_folder)
      entry.disable_recursion_pending();
    if (path.extension() != ".wasm" || !is_file(path)) continue;
    // Of several copies, the same one must give the name each time.
    std::string& known = names.try_emplace(sha256(read_file(path)), name).first->second;
    known = std::min(known, name);
  }
  return names;
}

}  // namespace

TestRun run_sdk_tests(const CargoWorkspace& workspace, const CrateOptions& crate,
                      const WorkloadOptions& options) {
  const NameFilter& filter = options.filter;
  const std::vector<CargoPackage> tested = tested_packages(workspace, crate.package);
  // Cargo cannot tell a hooked SDK from the user's own, so they must not share a folder.
  const Path folder = workspace.target_folder / "soroprof" / "tests";
  const FolderLock lock(folder);
  hook_sdk(workspace, feature_options(crate), folder / "hooked");
  const ImportedBuilds imported = build_imports(crate, tested);
  clean_outdated(workspace, imported, folder);

  const ScratchFolder captures;
  Launch cargo = cargo_in(workspace, folder, "test");
  cargo.words.emplace_back("--no-fail-fast");
  append(cargo.words, feature_options(crate));
  if (!crate.package.empty()) cargo.words.push_back("--package=" + crate.package);
  cargo.words.emplace_back("--");
  for (const std::string& part : filter.skipped) cargo.words.push_back("--skip=" + part);
  append(cargo.words, filter.only);
  cargo.environment.insert(imported.variables.begin(), imported.variables.end());
  use_hooked_sdk(cargo.environment, workspace, folder / "hooked");
  cargo.environment["SOROPROF_CAPTURE"] = captures.path();
  Process process(cargo);
  while (const auto line = process.read_line()) tell(*line);
  const bool passed = process.wait() == 0;

  TestRun run{.tests = read_captures(captures.path()),
              .passed = passed,
              .contracts = imported.contracts,
              .accepted = workspace.accepted_unknowns};
  if (run.tests.empty()) return run;
  run.wasm_names = wasm_files_in(workspace);
  const EarlierBuilds earlier(workspace, run);
  std::set<std::string> wanted = match_types(workspace, crate, run);
  for (const CargoPackage& package : tested) {
    if (filter.empty() || options.builds_uncalled) wanted.insert(package.name);
  }
  wanted.merge(earlier.packages());
  for (const BuiltContract& built : imported.contracts) wanted.erase(built.package);
  std::vector<CargoPackage> contracts = workspace.packages;
  std::erase_if(contracts, [&](const CargoPackage& package) {
    return !package.is_contract || !wanted.contains(package.name);
  });
  const TestBuilds builds = contracts.empty() ? TestBuilds() : build_for_tests(crate, contracts);
  append(run.contracts, builds.built);
  for (const auto& [package, failure] : builds.failed)
    run.unknowns.add(not_built(package, failure));
  earlier.settle(run);
  return run;
}

}  // namespace soroprof
