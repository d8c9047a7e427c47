// Workloads as a tool uses them: in the same process, at a depth, with progress and cancellation.
#include <gmock/gmock.h>

#include <csignal>

#include "analysis/diff.h"
#include "base/process.h"
#include "support/cases.h"
#include "workload/choice/choice.h"

namespace soroprof::test {
namespace {

using ::testing::ElementsAre;

std::unique_ptr<Workload> loaded(const char* scenario) {
  std::unique_ptr<Workload> workload = open_workload({.scenario = case_file(scenario)});
  workload->load();
  return workload;
}

TEST(Workloads, GiveTypedResultsAndReportToTheirTask) {
  Words profiled;
  Words warnings;
  const Task task{[&](MessageKind kind, std::string_view line) {
    if (kind == MessageKind::warning) warnings.emplace_back(line);
  }};
  const TaskScope scope(task);
  const RunReport report =
      loaded("scenarios/five.toml")
          ->run({}, in_order([&](const WorkloadCall&, const CallResult& result) {
                  profiled.push_back(result.call.profile.run.name);
                }));
  EXPECT_THAT(report.failures, ::testing::IsEmpty());
  EXPECT_THAT(profiled, ElementsAre("set", "get"));
  EXPECT_THAT(warnings, ElementsAre(::testing::HasSubstr("no debug symbols")));
}

TEST(Workloads, StopBeforeTheNextCallOnceCancelled) {
  const std::unique_ptr<Workload> workload = loaded("scenarios/five.toml");
  int calls = 0;
  const Visit count = in_order([&](const WorkloadCall&, const CallResult&) { ++calls; });
  {
    const Task task{.is_cancelled = [&] { return calls > 0; }};
    const TaskScope scope(task);
    EXPECT_THROW(workload->run({}, count), Cancelled);
  }
  EXPECT_EQ(calls, 1);
  // The workload can then be run again, from its start.
  workload->run({}, count);
  EXPECT_EQ(calls, 3);
}

// The tree's totals are checked against the host's, so each shallower depth must give the same.
TEST(Workloads, GiveTheSameTotalsAtEveryDepth) {
  for (const char* scenario :
       {"scenarios/five.toml", "scenarios/fan-in.toml", "scenarios/names.toml",
        "scenarios/forgotten-auth.toml", "desk/hog.toml"}) {
    const std::unique_ptr<Workload> workload = loaded(scenario);
    const Aggregate deepest = aggregate_calls(*workload, {Depth::evidence});
    ASSERT_FALSE(deepest.calls.empty());
    for (const Depth depth : {Depth::totals, Depth::coverage, Depth::tree}) {
      const Aggregate run = aggregate_calls(*workload, {depth});
      ASSERT_EQ(run.calls.size(), deepest.calls.size());
      for (const CallDiff& call : diff(deepest, run)) {
        const CostSummary& expected = call.before->figures->summary;
        const CostSummary& summary = call.after->figures->summary;
        EXPECT_EQ(summary.resources, expected.resources) << scenario << ": " << call.name();
        EXPECT_EQ(summary.status, expected.status);
        EXPECT_EQ(summary.result, expected.result);
        EXPECT_EQ(summary.settings, expected.settings);
      }
    }
  }
}

TEST(Workloads, FindACallByItsNameOrItsEnding) {
  const std::vector<WorkloadCall> calls{{"a::t: pool::swap", 0},
                                        {"a::t: pool::swap #2", 1},
                                        {"a::t: pool::flash_swap", 2},
                                        {"a::u: pair::swap", 3}};
  const auto found = [&](const char* name) {
    return mapped(calls_named(calls, name), &WorkloadCall::index);
  };
  EXPECT_THAT(found("swap"), ElementsAre(0, 3));
  EXPECT_THAT(found("pool::swap"), ElementsAre(0));
  EXPECT_THAT(found("swap #2"), ElementsAre(1));
  EXPECT_THAT(found("a::u: pair::swap"), ElementsAre(3));
  EXPECT_THAT(found("wap"), ElementsAre());
}

TEST(Workloads, StopTheProgramThatTheyAreWaitingFor) {
  const Task task{.is_cancelled = [] { return true; }};
  const TaskScope scope(task);
  Process sleeper({{"sleep", "60"}});
  EXPECT_THROW(sleeper.read_to_end(), Cancelled);
  EXPECT_EQ(sleeper.wait(), 128 + SIGTERM);
}

}  // namespace
}  // namespace soroprof::test
