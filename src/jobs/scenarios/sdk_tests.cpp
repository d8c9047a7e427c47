#include "jobs/scenarios/sdk_tests.h"

#include "base/process.h"
#include "local/crates/cargo_workspace.h"

namespace soroprof {

TestRun run_sdk_tests(const CrateOptions& crate, const std::string& filter, const Path& scratch,
                      const Tell& tell) {
  const CargoWorkspace workspace = read_workspace(crate.path);
  if (!crate.package.empty()) chosen_packages(workspace, crate.package);
  CrateOptions all = crate;
  all.package.clear();
  all.whole_workspace = true;
  TestRun run{build_crates(all, tell)};

  Launch cargo{.words = {"cargo", "test", "--no-fail-fast", "--manifest-path", workspace.manifest},
               .environment = {{"SOROPROF_CAPTURE", scratch}},
               .folder = workspace.manifest.parent_path()};
  if (crate.locked) cargo.words.emplace_back("--locked");
  if (!crate.package.empty()) cargo.words.push_back("--package=" + crate.package);
  for (const std::string& features : crate.features)
    cargo.words.push_back("--features=" + features);
  if (!filter.empty()) cargo.words.insert(cargo.words.end(), {"--", filter});
  Process process(cargo);
  while (const auto line = process.read_line()) tell(*line);
  run.passed = process.wait() == 0;
  run.captures = read_captures(scratch);
  return run;
}

}  // namespace soroprof
