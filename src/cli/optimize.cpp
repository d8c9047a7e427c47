#include "api/optimize.h"

#include "cli/command.h"
#include "cli/gate_options.h"
#include "cli/local_options.h"
#include "cli/output.h"
#include "cli/source_options.h"
#include "tools/optimize/optimize_report.h"

namespace soroprof {
namespace {

GoalKind goal_named(const std::string& name) {
  if (std::ranges::count(goal_names, name) == 0)
    throw Error(fmt::format("--goal cannot be '{}'", name),
                "Give total, cpu, memory, fee or size.");
  return enum_named<GoalKind>(goal_names, name);
}

struct OptimizeCommand : Command {
  OptimizeRequest request;
  std::vector<Path> files;
  bool draws = false;
  std::string chart;
  bool as_json = false;

  OptimizeCommand()
      : Command("optimize", "Find the build settings that cost least, by building and replaying",
                "soroprof optimize --calls-per-day 5000\nsoroprof optimize --goal cpu --apply\n"
                "soroprof optimize --tests\nsoroprof optimize traces/") {
    constexpr std::uint64_t most_calls_per_day = 100'000'000;
    constexpr std::uint64_t most_stack = 16 << 20;
    SearchOptions& search = request.search;
    options.list("workload", "FILE",
                 "A scenario, or traces and folders of them [soroprof.toml, or else the tests]",
                 files, Takes::many);
    options.text("--scenario", "FILE", "Use this scenario", request.scenario);
    options.list("--call", "NAME", "Count the cost of only this call of the scenario",
                 request.calls);
    options.flag("--tests", "Use the calls that the workspace's tests make", request.uses_tests);
    options.text("--filter", "TEXT", "Only the tests that have this in their name", request.filter);
    options.text("--manifest-path", "PATH", "The workspace whose settings may change",
                 request.workspace);
    options.add({"--goal", "GOAL", "What to make least: total, cpu, memory, fee or size [total]",
                 [&](const std::string& goal) { search.goal.kind = goal_named(goal); }});
    options.number("--calls-per-day", "N", "How many calls the total counts [1,000]",
                   search.goal.calls_per_day, 0, most_calls_per_day);
    options.number<std::uint32_t>("--time-limit", "SECONDS",
                                  "Start no more candidates after this long [600]", seconds_);
    options.number("--stack-size", "BYTES",
                   "Use this stack, whether or not it can be proved enough", search.stack_size, 16,
                   most_stack);
    options.flag("--apply", "Write the best settings to Cargo.toml and build.rs", request.applies);
    add_accept_option(options, request.accepted);
    options.flag("--profile", "Draw a chart, as optimize.svg", draws);
    options.output("-o,--output", "Another name for that file", chart);
    options.format("--json", "Print the results as JSON, and nothing else", as_json);
    add_local_ledger_options(options, request.sources);
    add_build_options(options, request.build);
  }

  ExitCode run() override {
    choose_workload();
    refuse_idle_options();
    if (request.search.stack_size.value_or(0) % 16 != 0)
      throw Error("--stack-size must be a multiple of 16", "Give a size such as 32768.");
    options.refuse_standard_output("--output", "the report");
    request.search.time_limit = std::chrono::seconds(seconds_);
    const Optimization found = optimize_builds(request, task);
    as_json ? print_json(optimization_json(found)) : print(optimization_report(found));
    if (draws || !chart.empty())
      save_picture(chart.empty() ? "optimize.svg" : chart, optimization_chart(found), as_json);
    return exit_code(!request.applies || found.judged().verdict() == Verdict::passes);
  }

 private:
  void refuse_idle_options() const {
    options.refuse({"--symbols"}, "on `optimize`, which shows no lines", "Leave it out.");
    if (request.scenario)
      return check_scenario_options(
          options, {.sources = request.sources, .build = request.build, .file = request.scenario});
    const char* remedy = "Leave it out, or use a scenario.";
    options.refuse({"--state", "--wasm-dir", "--timestamp", "--assume-ttl"},
                   request.uses_tests ? "on the tests, which have ledgers of their own"
                                      : "on traces, which have ledgers of their own",
                   remedy);
    if (!request.uses_tests)
      options.refuse({"--settings", "--protocol-version"},
                     "on the calls of traces, which keep those of their own ledgers", remedy);
  }

  void choose_workload() {
    std::size_t scenarios = request.scenario ? 1 : 0;
    for (const Path& file : files) {
      if (file.filename() == "Cargo.toml" || is_file(file / "Cargo.toml")) {
        if (request.workspace) throw Error("there is more than one workspace", "Give one of them.");
        request.workspace = file;
      } else if (file.extension() == ".toml") {
        request.scenario = file;
        ++scenarios;
      } else {
        request.traces.push_back(file);
      }
    }
    request.uses_tests = request.uses_tests || !request.filter.empty();
    const std::size_t given =
        scenarios + (request.traces.empty() ? 0 : 1) + (request.uses_tests ? 1 : 0);
    if (given > 1)
      throw Error("there is more than one workload", "Give one scenario, or traces, or --tests.");
    if (given == 0) {
      const Path workspace = request.workspace.value_or("");
      const Path own =
          (is_file(workspace) ? workspace.parent_path() : workspace) / default_scenario_file;
      request.uses_tests = !is_present(own);
      if (!request.uses_tests) request.scenario = own;
    }
    if (request.uses_tests && !request.calls.empty())
      throw Error("--call names a call of a scenario, and the workload is the tests",
                  "Choose tests with --filter.");
  }

  std::uint32_t seconds_ = 600;
};

const bool has_optimize = register_command<OptimizeCommand>(Topic::improving, 40);

}  // namespace
}  // namespace soroprof
