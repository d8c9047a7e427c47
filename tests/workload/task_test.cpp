// Requests made as an editor would make them: in the same process, with progress and cancellation.
#include <gmock/gmock.h>

#include <csignal>

#include "api/local_calls.h"
#include "base/process.h"
#include "support/cases.h"

namespace soroprof::test {
namespace {

TEST(Requests, GiveTypedResultsAndReportToTheirTask) {
  RunRequest request{{.file = case_file("scenarios/five.toml")}};
  Words profiled;
  request.take = [&](const ProfiledCall& call) { profiled.push_back(call.profile.run.name); };
  Words warnings;
  const Task task{[&](MessageKind kind, std::string_view line) {
    if (kind == MessageKind::warning) warnings.emplace_back(line);
  }};
  EXPECT_THAT(run_calls(request, task).failed_expectations, ::testing::IsEmpty());
  EXPECT_THAT(profiled, ::testing::ElementsAre("set", "get"));
  EXPECT_THAT(warnings, ::testing::ElementsAre(::testing::HasSubstr("no debug symbols")));
}

TEST(Requests, StopBeforeTheNextCallOnceCancelled) {
  RunRequest request{{.file = case_file("scenarios/five.toml")}};
  int calls = 0;
  request.take = [&](const ProfiledCall&) { ++calls; };
  EXPECT_THROW(run_calls(request, {.is_cancelled = [&] { return calls > 0; }}), Cancelled);
  EXPECT_EQ(calls, 1);
  // The thread is then free for another.
  run_calls(request, {});
  EXPECT_EQ(calls, 3);
}

TEST(Requests, StopTheProgramThatTheyAreWaitingFor) {
  const Task task{.is_cancelled = [] { return true; }};
  const TaskScope scope(task);
  Process sleeper({{"sleep", "60"}});
  EXPECT_THROW(sleeper.read_to_end(), Cancelled);
  EXPECT_EQ(sleeper.wait(), 128 + SIGTERM);
}

}  // namespace
}  // namespace soroprof::test
