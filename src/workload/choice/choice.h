// The one place where a workload is chosen, for every command and for the editor.
#pragma once

#include "workload/scenario/scenario_workload.h"
#include "workload/scenario/single_call.h"
#include "workload/tests/call_replayer.h"

namespace soroprof {

enum class WorkloadKind : std::uint8_t { call, scenario, traces, tests };

// At most one kind is named. With none, the workload is the soroprof.toml of the workspace's
// folder if there is one, and otherwise the tests.
struct WorkloadChoice : WorkloadOptions {
  SingleCall call;
  std::optional<Path> scenario;
  std::vector<Path> traces;  // Files, or folders of them.
  bool uses_tests = false;
  bool prefers_tests = false;  // They are the default, even beside a soroprof.toml.

  TestReplayOptions tests;
  bool is_live = false;  // A scenario's names and entries are a network's.

  // Both throw an Error if there is one already.
  void set_workspace(const Path& path);
  void set_scenario(const Path& path);
  // Takes a scenario, a workspace or traces, by what kind of file it is.
  void add_path(const Path& path);
  // Throws an Error if more than one is named.
  [[nodiscard]] WorkloadKind kind() const;
  // The scenario that is named, or else the default one, which need not be there.
  [[nodiscard]] Path scenario_file() const;
};

std::unique_ptr<Workload> open_workload(const WorkloadChoice& choice);
// For a command that cannot take the tests. Throws an Error if the choice leaves only those.
std::unique_ptr<ScenarioWorkload> open_scenario(const WorkloadChoice& choice);

}  // namespace soroprof
