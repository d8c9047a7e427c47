#include "cli/command.h"
#include "cli/gate_options.h"
#include "cli/local_options.h"
#include "cli/rate_options.h"
#include "cli/workload_options.h"

namespace soroprof {
namespace {

struct BenchCommand : Command {
  WorkloadChoice choice{{.measures_constructors = true}};
  GateOptions gate_options;
  GateOutput output;
  bool as_json = false;
  bool watches = false;

  BenchCommand()
      : Command("bench", "Measure a scenario, the tests or traces against a baseline, and gate CI",
                "soroprof bench\n"
                "soroprof bench --save-baseline main\n"
                "soroprof bench --tests --skip slow --check\n"
                "soroprof bench swap --baseline main --check --tolerance 0.5") {
    options.add({"filter", "FILTER", "Only the calls, or the tests, that have this in their name",
                 [this](const std::string& given) {
                   given.ends_with(".toml") ? choice.add_path(given)
                                            : choice.filter.only.push_back(given);
                 },
                 Takes::many});
    add_workload_options(options, choice);
    add_gate_options(options, gate_options);
    add_rate_options(options, gate_options.cost.rates);
    add_accept_option(options, choice.accepted);
    output.add_options(options);
    options.format("--json", "Print the results as JSON, and nothing else", as_json);
    add_watch_option(options, watches);
    add_local_ledger_options(options, choice.sources);
    add_build_options(options, choice.build);
    options.put_first({"--scenario", "--tests", "--save-baseline", "--baseline", "--check"});
  }

  ExitCode run() override {
    output.check(options, as_json);
    if (!gate_options.cost.year)
      options.refuse({"--calls-per-day", "--new-users-per-day"}, "without a limit on the year",
                     "Add --limit year=N, or use `soroprof forecast`.");
    refuse_idle_workspace(options, choice);
    const std::unique_ptr<Workload> workload = open_given_workload(options, choice);
    if (watches) watch_workload(choice, [&] { run_once(*open_workload(choice)); });
    return run_once(*workload);
  }

  ExitCode run_once(Workload& workload) const {
    Gate gate(gate_options, workload);
    workload.load();
    Aggregate measured = gate.measure(Depth::totals, as_json ? Rows::kept : Rows::dropped);
    const BenchReport report = std::move(gate).conclude(std::move(measured));
    output.print(report, as_json);
    return conclude(report);
  }
};

const bool has_bench = register_command<BenchCommand>(Topic::improving, 10);

}  // namespace
}  // namespace soroprof
