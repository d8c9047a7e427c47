#include "analysis/code_advice.h"
#include "base/output_file.h"
#include "cli/command.h"
#include "cli/gate_options.h"
#include "cli/local_options.h"
#include "cli/output.h"
#include "cli/workload_options.h"
#include "tools/cost_table/site.h"
#include "tools/cost_table/table_report.h"

namespace soroprof {
namespace {

constexpr const char* default_site = "tests.costs.html";

struct TestCommand : Command {
  WorkloadChoice choice{{.measures_constructors = true}};
  Output output;
  GateOptions gate_options;
  GateOutput gate_output;
  bool prints_gate = false;  // The gate's report then takes the place of the table.
  bool watches = false;
  std::optional<Path> table_file;
  std::optional<Path> scenarios;

  TestCommand()
      : Command("test", "Profile every contract call that a workspace's own tests make",
                "soroprof test\nsoroprof test swap --profile\nsoroprof test --save-baseline "
                "main\nsoroprof test --baseline main --check") {
    choice.uses_tests = true;
    options.list("filter", "FILTER", "Only the tests that have one of these in their name",
                 choice.filter.only, Takes::many);
    add_test_options(options, choice);
    options.output("--table-json", "Write the cost table as JSON; - is standard output",
                   table_file);
    options.add({"--save-scenarios", "DIR", "Also write each test as a scenario, in this folder",
                 [this](const std::string& given) { scenarios = given; }});
    add_watch_option(options, watches);
    add_settings_option(options, choice.sources);
    add_protocol_option(options, choice.sources);
    add_build_options(options, choice.build);
    output.add_options(options);
    options.note_use(prints_gate, [&] { add_gate_options(options, gate_options); });
    gate_output.add_options(options);
    add_accept_option(options, choice.accepted);
    add_replay_options(options, choice.sources);
    options.put_first(
        {"--package", "--profile", "--json", "--save-baseline", "--baseline", "--check"});
    refusals.push_back({"--all",
                        "Every call is profiled, whether or not a test marks it. Rename a "
                        "baseline all-tests.NAME.tsv to tests.NAME.tsv."});
  }

  ExitCode run() override {
    choice.sources.replay.spans = output.prepare();
    output.expect_several_calls();
    gate_output.check(options, output.as_json);
    if (gate_options.cost.year)
      throw Error("`test` takes no rates, so it cannot limit the year",
                  "Use `soroprof bench --tests --calls-per-day NAME=N --limit year=N`.");
    if (prints_gate) {
      options.refuse({"--explain"}, "on the gate's report", "Run the tests once for each.");
      options.refuse_standard_output("--table-json", "the gate's report");
    } else if (!watches) {
      options.refuse({"--top", "--annotations-output"}, "without the gate",
                     "Add --check, or --baseline NAME.");
    }
    // One site takes the place of a page for each call.
    if (output.format == &format_named("html")) {
      const Path given = output.file.value_or(default_site);
      site_ = is_folder(given) ? given / default_site : given;
      choice.sources.replay.spans = {};
      output.format = nullptr;
    }
    output.warns = false;
    if (!watches) return run_once(prints_gate);
    // The first run prints its table, and the others what the gate says of the run before.
    const bool has_gate = prints_gate || (!output.as_json && table_file != "-");
    watch_workload(choice, [&] {
      output.begin_again();
      run_once(has_gate);
      prints_gate = has_gate;
    });
  }

 private:
  // Each call's report or files.
  Visit write_calls(const TestsWorkload& tests) {
    return in_order([&](const WorkloadCall& call, const CallResult& result) {
      const CallOrigin& origin = tests.origin_of(call);
      const Json test{{"package", printable(origin.test->package)},
                      {"name", origin.test->title()},
                      {"contract", origin.callee.name},
                      {"function", call.function},
                      {"same_result", result.difference.empty()}};
      output.write(result.call, {{"test", test}});
    });
  }

  void save_scenarios(const TestsWorkload& tests) const {
    std::size_t saved = 0;
    for (const Story& story : tests.stories([](const CapturedTest&) { return SIZE_MAX; })) {
      const auto is_named = [](const ScenarioCall& call) { return !call.name.empty(); };
      if (std::ranges::none_of(story.scenario.calls, is_named)) continue;
      save_story(story, *scenarios, {"The calls of " + story.name + "."});
      ++saved;
    }
    tell(fmt::format("Saved {} in {}", counted(saved, "scenario", "scenarios"),
                     scenarios->string()));
  }

  // --calls-per-day is the rate of each function, and its calls in the tests share that.
  Visit sum_advice(TestsWorkload& tests, AdviceSum& sum) const {
    const double calls_per_day = output.view().calls_per_day;
    if (calls_per_day > 0) sum.add_for_code(advice_on_code(tests));
    std::map<std::string, double> counts;
    for (const WorkloadCall& call : tests.calls) counts[call.entry_point] += call.is_chosen ? 1 : 0;
    return in_order([=, &sum](const WorkloadCall& call, CallResult& result) {
      sum.add(result.profile(), call.entry_point, call.is_deployment ? 0 : calls_per_day,
              1 / counts.at(call.entry_point));
    });
  }

  ExitCode run_once(bool has_gate) {
    TestsWorkload tests(choice, choice.tests);
    std::optional<Gate> gate;
    if (has_gate) gate.emplace(gate_options, tests);
    tests.load();
    if (scenarios) save_scenarios(tests);

    // The table needs only totals. Each other output looks at the calls as deep as it needs.
    Depth depth = Depth::totals;
    Visit visit;
    const auto look = [&](Depth needed, Visit more) {
      depth = std::max(depth, needed);
      visit = both(std::move(visit), std::move(more));
    };
    std::optional<SuiteSite> site;
    if (site_) look(Depth::tree, site.emplace(*site_, output.view(), tests).visit());
    std::optional<AdviceSum> advice;
    if (output.explains() && !prints_gate)
      look(Depth::evidence, sum_advice(tests, advice.emplace()));
    output.only_files = prints_gate || !output.as_json;
    if (!output.only_files || output.writes_files()) look(Depth::evidence, write_calls(tests));
    DailyRent daily_rent;
    look(Depth::totals, daily_rent.visit());
    const Rows rows = prints_gate && output.as_json ? Rows::kept : Rows::dropped;
    Aggregate measured =
        gate ? gate->measure(depth, rows, visit) : aggregate(tests, {depth}, visit, rows);

    const bool has_table = !tests.calls.empty();
    if (has_table) {
      CostTable table = cost_table_of(tests, measured, daily_rent);
      if (advice) table.advice = advice->ranked();
      show(table);
      if (site) site->write(table);
    }
    const BenchReport report =
        gate ? std::move(*gate).conclude(std::move(measured))
             : BenchReport{.failures = measured.failures, .unknowns = measured.unknowns};
    if (prints_gate) gate_output.print(report, output.as_json);
    if (output.as_json || table_file == "-" || (!prints_gate && !has_table))
      tell_of(report.unknowns);
    if (site && has_table) tell("Generated: " + site_->string());
    return conclude(report);
  }

  void show(const CostTable& table) {
    if (table_file) write_output(*table_file, to_text(cost_table_json(table), 2) + "\n");
    if (prints_gate) return;
    if (gate_output.pull_request.markdown_file)
      write_output(*gate_output.pull_request.markdown_file, cost_table_report(table).markdown());
    if (!output.as_json && table_file != "-")
      return soroprof::print(cost_table_report(table), gate_output.as_markdown);
    const std::size_t left_out = table.calls_left_out();
    if (left_out + table.differing.size() > 0)
      tell(fmt::format(
          "{} not profiled, and {} another result than in the test. The cost table lists them.",
          counted(left_out, "call was", "calls were"),
          counted(table.differing.size(), "gives", "give")));
  }

  std::optional<Path> site_;  // Its index.
};

const bool has_test = register_command<TestCommand>(Topic::profiling, 30);

}  // namespace
}  // namespace soroprof
