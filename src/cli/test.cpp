#include "api/local_calls.h"
#include "cli/command.h"
#include "cli/gate_options.h"
#include "cli/local_options.h"
#include "cli/output.h"
#include "cli/source_options.h"
#include "features/gate/bench_report.h"
#include "features/gate/suite.h"

namespace soroprof {
namespace {

struct TestCommand : Command {
  TestRequest request;
  Output output;
  GateOptions gate;
  GateOutput gate_output;
  bool has_gate = false;

  TestCommand()
      : Command("test", "Profile the calls that a workspace's own tests capture",
                "soroprof test swap --profile\nsoroprof test --save-baseline main\nsoroprof test "
                "--baseline main --check") {
    options.text("filter", "FILTER", "Only the tests that have this in their name", request.filter);
    options.text("--manifest-path", "PATH", "The workspace's folder or Cargo.toml [.]",
                 request.workspace);
    add_settings_option(options, request.sources);
    add_protocol_option(options, request.sources);
    add_build_options(options, request.build);
    output.add_options(options);
    options.note_use(has_gate, [&] { gate_output.add_options(options, gate); });
    add_replay_options(options, request.sources);
  }

  ExitCode run() override {
    request.sources.replay.spans = output.prepare();
    output.expect_several_calls();
    gate_output.check(output.as_json);
    output.only_files = has_gate;
    if (has_gate) request.gate = gate;
    request.sources.replay.thorough = !has_gate || output.writes_files();
    request.take = [&](const ProfiledCall& call) { output.write(call); };
    const BenchReport report = profile_tests(request, task);
    if (has_gate) gate_output.print(report, output.as_json);
    return conclude(report);
  }
};

const bool has_test = register_command<TestCommand>(125);

}  // namespace
}  // namespace soroprof
