#include "api/tests.h"
#include "api/watch.h"
#include "base/output_file.h"
#include "cli/command.h"
#include "cli/gate_options.h"
#include "cli/local_options.h"
#include "cli/output.h"
#include "cli/source_options.h"
#include "tools/cost_table/table_report.h"

namespace soroprof {
namespace {

constexpr const char* default_site = "tests.costs.html";

MockedAuth mocked_auth_named(const std::string& name) {
  if (name != "stand-in" && name != "account")
    throw Error(fmt::format("--mocked-auth cannot be '{}'", name), "Give stand-in or account.");
  return name == "account" ? MockedAuth::account : MockedAuth::stand_in;
}

struct TestCommand : Command {
  TestRequest request;
  Output output;
  GateOptions gate;
  GateOutput gate_output;
  bool has_gate = false;
  bool watches = false;
  bool has_gate_output = false;
  std::optional<Path> table_file;

  TestCommand()
      : Command("test", "Profile every contract call that a workspace's own tests make",
                "soroprof test\nsoroprof test swap --profile\nsoroprof test --save-baseline "
                "main\nsoroprof test --baseline main --check") {
    options.text("filter", "FILTER", "Only the tests that have this in their name", request.filter);
    options.text("--manifest-path", "PATH", "The workspace's folder or Cargo.toml [.]",
                 request.workspace);
    options.flag("--all", "Profile every call, even if the tests mark some with soroprof::capture",
                 request.ignores_marks);
    options.add(
        {"--mocked-auth", "KIND",
         "What checks mocked auth: stand-in, or account for a signature [stand-in]",
         [this](const std::string& kind) { request.mocked_auth = mocked_auth_named(kind); }});
    options.flag("--simulate",
                 "Find each footprint by simulating the Wasm, and never take the test's",
                 request.rediscovers);
    options.output("--table-json", "Write the cost table as JSON; - is standard output",
                   table_file);
    add_watch_option(options, watches);
    add_settings_option(options, request.sources);
    add_protocol_option(options, request.sources);
    add_build_options(options, request.build);
    output.add_options(options);
    options.note_use(has_gate, [&] { add_gate_options(options, gate); });
    options.note_use(has_gate_output, [&] { gate_output.add_options(options); });
    add_accept_option(options, request.accepted);
    add_replay_options(options, request.sources);
    options.put_first(
        {"--package", "--profile", "--json", "--save-baseline", "--baseline", "--check"});
  }

  ExitCode run() override {
    request.sources.replay.spans = output.prepare();
    output.expect_several_calls();
    gate_output.check(options, output.as_json);
    if (watches) output.begin_again();
    const bool only_marks = follows_marks(request);
    // Marked calls have no table, so for them these can only be about the gate's report.
    has_gate = has_gate || (only_marks && has_gate_output);
    if (only_marks && table_file)
      throw Error("this workspace marks its calls, and those have no cost table", "Add --all.");
    if (has_gate)
      options.refuse({"--explain"}, "on the gate's report", "Run the tests once for each.");
    if (!has_gate && !watches)
      options.refuse({"--top", "--annotations-output"}, "without the gate",
                     "Add --check, or --baseline NAME.");
    if (!only_marks) prepare_for_all_calls();
    output.only_files = has_gate || (!only_marks && !output.as_json);
    if (has_gate) request.gate = gate;
    request.sources.replay.thorough = !has_gate || output.writes_files();
    if (!output.only_files || output.writes_files()) {
      request.take = [&](const ProfiledCall& call, const CallOrigin& origin) {
        const Json test{{"package", origin.package},
                        {"name", origin.test},
                        {"contract", origin.contract},
                        {"function", origin.function},
                        {"same_result", origin.has_same_result}};
        output.write(call, {{"test", test}});
      };
    }
    if (watches)
      watch_files([&] { return files_of_workspace(request.workspace); }, [&] { run_and_compare(); },
                  report_error, task);
    return run_once();
  }

 private:
  ExitCode run_once() {
    const BenchReport report = profile_tests(request, task);
    if (has_gate) gate_output.print(report, output.as_json);
    if (output.as_json || table_file == "-" || (!has_gate && !has_table_)) tell_of(report.unknowns);
    if (request.site && has_table_) tell("Generated: " + request.site->string());
    return conclude(report);
  }

  // The first run prints its table, and the others what the gate says of the run before.
  void run_and_compare() {
    output.begin_again();
    if (!output.as_json && table_file != "-") request.gate = gate;
    run_once();
    has_gate = request.gate.has_value();
    output.only_files = output.only_files || has_gate;
  }

  void prepare_for_all_calls() {
    if (has_gate) options.refuse_standard_output("--table-json", "the gate's report");
    // One site takes the place of a page for each call.
    if (output.format == &format_named("html")) {
      const Path given = output.file.value_or(default_site);
      request.site = is_folder(given) ? given / default_site : given;
      request.sources.replay.spans = {};
      output.format = nullptr;
    }
    request.view = output.view();
    request.gives_advice = output.explains() && !has_gate;
    output.warns = false;
    request.take_table = [this](const CostTable& table) { print(table); };
  }

  void print(const CostTable& table) {
    has_table_ = true;
    if (table_file) write_output(*table_file, to_text(cost_table_json(table), 2) + "\n");
    if (has_gate) return;
    if (gate_output.markdown_file)
      write_output(*gate_output.markdown_file, cost_table_report(table).markdown());
    if (!output.as_json && table_file != "-")
      return soroprof::print(cost_table_report(table), gate_output.as_markdown);
    std::size_t left_out = 0;
    for (const LeftOut& each : table.left_out) left_out += each.calls;
    if (left_out + table.differing.size() > 0)
      tell(fmt::format(
          "{} not profiled, and {} another result than in the test. The cost table lists them.",
          counted(left_out, "call was", "calls were"),
          counted(table.differing.size(), "gives", "give")));
  }

  bool has_table_ = false;
};

const bool has_test = register_command<TestCommand>(Topic::profiling, 30);

}  // namespace
}  // namespace soroprof
