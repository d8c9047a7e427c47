#include "tools/sweep/sweep.h"

#include <unistd.h>

#include "analysis/growth/search.h"
#include "base/file_names.h"
#include "base/output_file.h"
#include "cli/command.h"
#include "cli/gate_options.h"
#include "cli/local_options.h"
#include "cli/output.h"
#include "cli/workload_options.h"
#include "query/metric.h"
#include "tools/sweep/search_report.h"

namespace soroprof {
namespace {

constexpr const char* how_to_vary =
    "Write --vary ARGUMENT=FIRST..LAST, or --vary CALL.repeat=FIRST..LAST for a set-up call.";

std::pair<std::string, SizeRange> sizes_in(const std::string& given) {
  const std::size_t equals = given.rfind('=');
  const std::string sizes = replaced(replaced(given.substr(equals + 1), ",", ""), "_", "");
  const std::size_t dots = sizes.find("..");
  const auto first = parse_unsigned(sizes.substr(0, dots));
  const auto last = parse_unsigned(dots == std::string::npos ? "" : sizes.substr(dots + 2));
  if (equals == std::string::npos || !first || !last || *first >= *last)
    throw Error(fmt::format("--vary cannot be '{}'", given), how_to_vary);
  return {given.substr(0, equals), {*first, *last}};
}

std::pair<std::string, std::uint64_t> must_fit_in(const std::string& given) {
  const std::size_t equals = given.rfind('=');
  if (equals == std::string::npos || equals == 0)
    throw Error(fmt::format("--must-fit cannot be '{}'", given),
                "Write --must-fit farm::deposit=200, with the name that the finding gives.");
  return {given.substr(0, equals), number_in(given.substr(equals + 1), "--must-fit", 0, INT64_MAX)};
}

struct SweepCommand : Command {
  WorkloadChoice choice;
  std::vector<std::string> varied;
  bool draws = false;
  std::string chart;
  const Metric* metric = &cpu_metric();
  std::optional<std::size_t> rows;
  bool as_json = false;
  GrowthOptions search;
  bool checks = false;
  Path scenarios = "soroprof-growth";
  bool as_markdown = false;
  std::optional<Path> markdown_file;

  SweepCommand()
      : Command("sweep", "Find the calls that will stop fitting, or the largest input that fits",
                "soroprof sweep\n"
                "soroprof sweep contract.wasm --time-limit 30 --profile\n"
                "soroprof sweep --check --must-fit farm::deposit=200\n"
                "soroprof sweep contract.wasm --vary count=1..5000 -- collect\n"
                "soroprof sweep --scenario soroprof.toml --call pay --vary hire.repeat=1..200 "
                "--profile\n"
                "soroprof sweep --tests --filter swaps --call swap --vary amount=1..1000000") {
    add_call_options(*this, choice);
    add_workload_options(options, choice);
    options.list(
        "--vary", "NAME=FIRST..LAST",
        "A number, the length of a Vec, Bytes or String, or CALL.repeat; several grow together",
        varied);
    options.list("--call", "NAME", "The call to measure, by its name or its function", choice.names,
                 Takes::one);
    add_search_options();
    options.flag("--profile", "Draw a chart, as NAME.sweep.svg", draws);
    options.output("-o,--output", "Another name for that file; - is standard output", chart);
    options.add({"--profile-metric", "METRIC", "What to rank by: cpu, memory, fee",
                 [this](const std::string& given) { metric = &cost_metric_named(given); }});
    options.number("--top", "N",
                   "How many rows of each list to show; 0 for all [5, or 10 in a search]", rows);
    options.format("--json", "Print the results as JSON, and nothing else", as_json);
    options.flag("-v,--verbose", "Name each size or stage as it is run, as on a terminal",
                 is_verbose);
    add_local_ledger_options(options, choice.sources);
    add_build_options(options, choice.build);
    options.put_first({"--scenario", "--tests"});
  }

  ExitCode run() override {
    if (as_json && !markdown_file)
      options.refuse({"--top"}, "on --json, which has every row", "Leave it out.");
    is_verbose = is_verbose || ::isatty(STDERR_FILENO) != 0;
    return varied.empty() ? run_search() : run_sizes();
  }

 private:
  void add_search_options() {
    options.number("--time-limit", "SECONDS", "The longest that a search may take once built [120]",
                   search.seconds, 1, std::uint64_t{1'000'000});
    options.number("--seed", "N", "The seed of a search's guesses [1]", search.seed);
    options.add({"--save-scenarios", "DIR", "Where each finding's scenario goes [soroprof-growth]",
                 [this](const std::string& given) { scenarios = given; }});
    options.group(OptionGroup::gate, [&] {
      options.flag("--check", "Exit with 1 on a finding that is not accepted", checks);
      options.add({"--must-fit", "NAME=N", "Accept the findings of NAME if so many fit",
                   [this](const std::string& given) {
                     const auto [grower, count] = must_fit_in(given);
                     search.must_fit[grower] = count;
                   },
                   Takes::one_each_time});
      add_accept_option(options, choice.accepted);
      options.format("--markdown", "Print a search as a pull-request comment", as_markdown);
      options.output("--markdown-output", "Write that to a file, whatever is printed",
                     markdown_file);
    });
  }

  ExitCode run_search() {
    options.refuse({"--call", "--profile-metric"},
                   "without --vary, since a search tries every call", how_to_vary);
    if (is_present(scenarios) && !is_folder(scenarios))
      throw Error(scenarios.string() + " is not a folder", "Give another with --save-scenarios.");
    take_crate_as_workspace(choice);
    refuse_idle_workspace(options, choice);
    choice.needs_calls = false;
    choice.builds_uncalled = true;
    const std::unique_ptr<Workload> workload = open_given_workload(options, choice);
    workload->load();
    GrowthReport found = search_for_growth(*workload, search);
    save_scenarios(found, scenarios);
    const std::size_t top = rows.value_or(10);
    if (markdown_file) write_output(*markdown_file, search_comment(found, top).markdown());
    if (as_json) {
      print_json(search_json(found));
    } else if (chart != "-" && markdown_file != "-") {
      print(as_markdown ? search_comment(found, top) : search_report(found, top), as_markdown);
    }
    if (chart.empty() && draws) chart = "growth.sweep.svg";
    if (!chart.empty()) save_picture(chart, search_chart(found), as_json || as_markdown);
    if (as_json || chart == "-") tell_of(found.unknowns);
    for (const std::string& failure : found.failures) tell("failed: " + failure);
    return exit_code(found.failures.empty() && (!checks || found.verdict() == Verdict::passes));
  }

  ExitCode run_sizes() {
    options.refuse({"--time-limit", "--seed", "--save-scenarios"}, "with --vary",
                   "Leave one of them out.");
    options.refuse(OptionGroup::gate, "with --vary", "Leave one of them out.");
    const SizeRange range = sizes_in(varied[0]).second;
    std::vector<std::string> names;
    for (const auto& [argument, its_range] : mapped(varied, sizes_in)) {
      if (its_range.first != range.first || its_range.last != range.last)
        throw Error("all that a sweep varies grows together, so it takes one range",
                    "Give each --vary the same FIRST..LAST.");
      if (std::ranges::count(names, argument) > 0)
        throw Error(fmt::format("--vary has '{}' twice", argument), "Give it once.");
      names.push_back(argument);
    }
    refuse_idle_workspace(options, choice);
    const Sweep swept = sweep(*open_given_workload(options, choice), names, range);
    if (chart != "-")
      as_json ? print_json(sweep_json(swept, *metric))
              : print(sweep_report(swept, *metric, rows.value_or(5)));
    if (chart.empty() && draws) chart = as_file_name(swept.name) + ".sweep.svg";
    if (chart.empty()) return ExitCode::done;
    if (swept.points.empty())
      throw Error("there is no chart, because no size fits", "Start the range at a smaller size.");
    save_picture(chart, sweep_chart(swept), as_json);
    return ExitCode::done;
  }
};

const bool has_sweep = register_command<SweepCommand>(Topic::improving, 30);

}  // namespace
}  // namespace soroprof
