#include "tools/optimize/optimize.h"

#include "cli/command.h"
#include "cli/gate_options.h"
#include "cli/local_options.h"
#include "cli/output.h"
#include "cli/workload_options.h"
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
  WorkloadChoice choice;
  SearchOptions search;
  bool applies = false;
  bool draws = false;
  std::string chart;
  bool as_json = false;

  OptimizeCommand()
      : Command("optimize", "Find the build settings that cost least, by building and replaying",
                "soroprof optimize --calls-per-day 5000\nsoroprof optimize --goal cpu --apply\n"
                "soroprof optimize --tests\nsoroprof optimize traces/") {
    constexpr std::uint64_t most_calls_per_day = 100'000'000;
    constexpr std::uint64_t most_stack = 16 << 20;
    options.add({.names = "workload",
                 .value = "FILE",
                 .help = "A scenario, a workspace, or traces and folders of them",
                 .set = [this](const std::string& given) { choice.add_path(given); },
                 .takes = Takes::many,
                 .role = Role::input});
    add_workload_options(options, choice);
    options.list("--call", "NAME", "Count the cost of only this call", choice.names);
    options.add({"--goal", "GOAL", "What to make least: total, cpu, memory, fee or size [total]",
                 [&](const std::string& goal) { search.goal.kind = goal_named(goal); }});
    options.number("--calls-per-day", "N", "How many calls the total counts [1,000]",
                   search.goal.calls_per_day, 0, most_calls_per_day);
    options.number<std::uint32_t>("--time-limit", "SECONDS",
                                  "Start no more candidates after this long [600]", seconds_);
    options.number("--stack-size", "BYTES",
                   "Use this stack, whether or not it can be proved enough", search.stack_size, 16,
                   most_stack);
    options.flag("--apply", "Write the best settings to Cargo.toml and build.rs", applies);
    add_accept_option(options, choice.accepted);
    options.flag("--profile", "Draw a chart, as optimize.svg", draws);
    options.output("-o,--output", "Another name for that file", chart);
    options.format("--json", "Print the results as JSON, and nothing else", as_json);
    add_local_ledger_options(options, choice.sources);
    add_build_options(options, choice.build);
    options.put_first({"--scenario", "--tests"});
  }

  ExitCode run() override {
    options.refuse({"--symbols"}, "on `optimize`, which shows no lines", "Leave it out.");
    if (search.stack_size.value_or(0) % 16 != 0)
      throw Error("--stack-size must be a multiple of 16", "Give a size such as 32768.");
    options.refuse_standard_output("--output", "the report");
    search.time_limit = std::chrono::seconds(seconds_);
    const Optimization found =
        optimize_builds(*open_given_workload(options, choice), search, applies);
    as_json ? print_json(optimization_json(found)) : print(optimization_report(found));
    if (draws || !chart.empty())
      save_picture(chart.empty() ? "optimize.svg" : chart, optimization_chart(found), as_json);
    return exit_code(!applies || found.judged().verdict() == Verdict::passes);
  }

 private:
  std::uint32_t seconds_ = 600;
};

const bool has_optimize = register_command<OptimizeCommand>(Topic::improving, 40);

}  // namespace
}  // namespace soroprof
