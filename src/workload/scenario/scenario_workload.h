// A scenario as a workload. One call on a command line and a list of traces are scenarios too.
#pragma once

#include "workload/scenario/scenario_state.h"
#include "workload/scenario/story.h"
#include "workload/workload.h"

namespace soroprof {

class ScenarioWorkload : public Workload {
 public:
  // `file` is empty for a scenario that was not read from one. With `is_live`, names are those of
  // a network, and so are the entries unless there is a snapshot.
  ScenarioWorkload(Scenario scenario, const Path& file, const WorkloadOptions& given,
                   bool is_live = false);

  [[nodiscard]] SourceFiles files() const override;
  [[nodiscard]] bool would_choose(const std::string& name) const override;
  // A scenario that only replays traces, and names no code, gets the contracts of its workspace.
  void load() override;
  // A set-up call that fails unasked throws an Error. Of a call that repeats, the last round is
  // measured.
  RunReport run(const Plan& plan, const Visit& visit) override;
  Signature signature_of(const WorkloadCall& call) override;
  // The set-up is all that comes before the last recurring call, or with none, before the first
  // call that has a name. It goes on to the last call that saves a result.
  Deployment deploy(const DeploymentPlan& plan) override;
  StorageHistory storage_history() override;

  [[nodiscard]] bool only_replays() const;
  // With all its calls but those that replay traces. A command line's are written as a file's are.
  [[nodiscard]] Story story();

  // The contract's help, if a command line's call asks for that. Otherwise it is empty.
  [[nodiscard]] std::string help() const;

 private:
  class Run;

  // The deployments come after the scenario's own calls, so that those keep their indices.
  void list_deployments();
  [[nodiscard]] const ScenarioContract& deployed_by(const WorkloadCall& deployment) const;
  [[nodiscard]] Scenario with_builds(const Builds& builds) const;
  [[nodiscard]] std::optional<Path> workspace_for_traces() const;
  // The state before the call with that index, when nothing is changed. A sweep comes back to it
  // for each size, so the last one is kept.
  const ScenarioState& state_before(std::size_t call, const Plan& plan);

  Scenario scenario_;
  Path file_;
  bool is_live_;
  std::optional<std::pair<std::size_t, ScenarioState>> kept_;
};

}  // namespace soroprof
