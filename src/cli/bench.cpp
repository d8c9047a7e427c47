#include "api/watch.h"
#include "cli/command.h"
#include "cli/gate_options.h"
#include "cli/local_options.h"
#include "tools/gate/bench_report.h"

namespace soroprof {
namespace {

struct BenchCommand : Command {
  BenchRequest request;
  GateOutput output;
  bool as_json = false;
  bool watches = false;

  BenchCommand()
      : Command("bench", "Measure a scenario's calls against a baseline, and gate CI",
                "soroprof bench\n"
                "soroprof bench --save-baseline main\n"
                "soroprof bench swap --baseline main --check --tolerance 0.5") {
    options.text("filter", "FILTER", "Only the calls that have this in their name", request.filter);
    options.text("--scenario", "FILE", "The scenario [soroprof.toml]", request.file);
    add_gate_options(options, request.gate);
    add_accept_option(options, request.gate.accepted);
    output.add_options(options);
    options.format("--json", "Print the results as JSON, and nothing else", as_json);
    add_watch_option(options, watches);
    add_local_ledger_options(options, request.sources);
    add_build_options(options, request.build, false);
    options.put_first({"--save-baseline", "--baseline", "--check"});
  }

  ExitCode run() override {
    if (request.filter.ends_with(".toml") && !request.file)
      request.file = std::exchange(request.filter, "");
    find_scenario_file(request);
    if (!request.file)
      throw Error(
          std::string("there is no ") + default_scenario_file + " here",
          "Write a scenario with a name on each call to measure, or give one with --scenario.");
    output.check(options, as_json);
    check_scenario_options(options, request);
    if (watches)
      watch_files([&] { return files_behind(request); }, [&] { run_once(); }, report_error, task);
    return run_once();
  }

  ExitCode run_once() {
    const BenchReport report = bench_scenario(request, task);
    output.print(report, as_json);
    return conclude(report);
  }
};

const bool has_bench = register_command<BenchCommand>(Topic::improving, 10);

}  // namespace
}  // namespace soroprof
