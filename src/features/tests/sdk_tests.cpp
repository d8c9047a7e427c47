#include "features/tests/sdk_tests.h"

#include "base/error.h"
#include "base/process.h"
#include "base/task.h"
#include "features/cargo/cargo_workspace.h"

namespace soroprof {
namespace {

void clean_tests_of(const std::vector<std::string>& packages, const CargoWorkspace& workspace) {
  if (packages.empty()) return;
  Launch cargo{.words = {"cargo", "clean", "--quiet", "--manifest-path", workspace.manifest},
               .folder = workspace.manifest.parent_path()};
  for (const std::string& package : packages) cargo.words.push_back("--package=" + package);
  if (run_program(cargo).code != 0)
    throw Error("Cargo could not clean " + workspace.target_folder.string(),
                "Its message is above.");
}

}  // namespace

TestRun run_sdk_tests(const CrateOptions& crate, const std::string& filter, const Path& scratch) {
  const CargoWorkspace workspace = read_workspace(crate.path);
  if (!crate.package.empty()) chosen_packages(workspace, crate.package);
  WorkspaceBuild built = build_for_tests(crate);
  TestRun run{std::move(built.contracts)};

  // The user's own tests must not be left with our builds in them, nor ours be run with theirs.
  clean_tests_of(built.importers, workspace);
  built.variables["SOROPROF_CAPTURE"] = scratch;
  Launch cargo{.words = {"cargo", "test", "--no-fail-fast", "--manifest-path", workspace.manifest},
               .environment = built.variables,
               .folder = workspace.manifest.parent_path()};
  if (crate.all_features) cargo.words.emplace_back("--all-features");
  if (!crate.default_features) cargo.words.emplace_back("--no-default-features");
  if (crate.locked) cargo.words.emplace_back("--locked");
  if (!crate.package.empty()) cargo.words.push_back("--package=" + crate.package);
  for (const std::string& features : crate.features)
    cargo.words.push_back("--features=" + features);
  if (!filter.empty()) cargo.words.insert(cargo.words.end(), {"--", filter});
  Process process(cargo);
  while (const auto line = process.read_line()) tell(*line);
  run.passed = process.wait() == 0;
  clean_tests_of(built.importers, workspace);
  run.captures = read_captures(scratch);
  return run;
}

}  // namespace soroprof
