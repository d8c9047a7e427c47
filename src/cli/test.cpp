#include <fmt/format.h>

#include <algorithm>

#include "cli/local_options.h"
#include "cli/messages.h"
#include "cli/output.h"
#include "cli/sources.h"
#include "cli/suite.h"
#include "features/cargo/cargo_workspace.h"
#include "features/tests/captured_call.h"
#include "features/tests/sdk_tests.h"

namespace soroprof {
namespace {

// --json is the profile's and the suite's alike.
Options baseline_options() {
  Options options = suite_options();
  std::erase_if(options, [](const Option& option) { return option.names == "--json"; });
  return options;
}

// Returns a line for each capture that cannot be profiled.
std::vector<std::string> profile_each(const TestRun& run, const Profiler& profiler,
                                      const WorldOptions& world,
                                      const std::function<void(Trace)>& use) {
  std::vector<std::string> failures;
  for (const Capture& capture : run.captures) {
    std::optional<Trace> trace;
    try {
      trace = profile_capture(profiler, capture, run.contracts, world);
    } catch (const SystemError&) {
      throw;
    } catch (const Error& error) {
      failures.push_back(
          fmt::format("'{}' cannot be profiled: {}. {}", capture.name, error.what(), error.remedy));
    }
    if (trace) use(std::move(*trace));
  }
  return failures;
}

ExitCode test(const Arguments& arguments) {
  Output output(arguments);
  output.expect_several_calls();
  const std::string filter = arguments.text("filter").value_or("");
  const CrateOptions crate =
      chosen_crate(arguments, arguments.text("--manifest-path").value_or("."));
  WorldOptions world = chosen_world(arguments);
  const bool is_bench = std::ranges::any_of(
      baseline_options(), [&](const Option& option) { return arguments.has(option.names); });
  Suite suite{.path = read_workspace(crate.path).manifest.parent_path() / "tests",
              .is_partial = !filter.empty() || !crate.package.empty()};
  if (is_bench) {
    check_suite_options(arguments, suite.path);
    world.defaults =
        defaults_of_baseline(arguments, suite, [=](const DefaultSettings* defaults) mutable {
          world.defaults = defaults;
          return local_world(world);
        });
    output.write_only_files();
  }

  const ScratchFolder scratch;
  const TestRun run = run_sdk_tests(crate, filter, scratch.path(), tell);
  if (run.captures.empty() && run.passed) {
    throw Error(filter.empty()
                    ? "no test captured a call"
                    : fmt::format("no test with '{}' in its name captured a call", filter),
                "Add the soroprof crate as a dev-dependency, and wrap a call: "
                "soroprof::capture(&env, \"swap\", || client.swap(..))");
  }
  SymbolFinder symbols(warn, tell);
  ReplayOptions replay = chosen_replay(arguments, output.spans());
  replay.thorough = !is_bench || output.writes_files();
  suite.failures = profile_each(run, Profiler(replay, &symbols), world, [&](Trace trace) {
    output.write(trace);
    if (!is_bench) return;
    const std::string name = trace.profile.run.name;
    suite.calls.push_back({name, std::move(trace)});
  });
  if (!run.passed) suite.failures.emplace_back("the tests did not pass");
  if (is_bench) return conclude_suite(arguments, suite);
  for (const std::string& failure : suite.failures) tell("failed: " + failure);
  return suite.failures.empty() ? ExitCode::done : ExitCode::check_failed;
}

Command test_command() {
  return {"test", "Profile the calls that a workspace's own tests capture",
          "soroprof test swap --profile\nsoroprof test --save-baseline main\nsoroprof test "
          "--baseline main --check",
          Options{{"filter", "FILTER", "Only the tests that have this in their name"},
                  {"--manifest-path", "PATH", "The workspace's folder or Cargo.toml [.]"},
                  {"--settings", "FILE",
                   "Network settings in place of mainnet's, as ConfigUpgradeSet JSON"},
                  {"--protocol-version", "N", "The protocol to run on [29]"}} +
              crate_options() + output_options() + baseline_options() + replay_options(),
          test};
}

const Registration test_registration(125, test_command);

}  // namespace
}  // namespace soroprof
