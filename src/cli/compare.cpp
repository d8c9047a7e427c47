#include "base/file_names.h"
#include "cli/command.h"
#include "cli/gate_options.h"
#include "cli/local_options.h"
#include "cli/output.h"
#include "cli/rate_options.h"
#include "cli/workload_options.h"
#include "engine/symbols/symbolize.h"
#include "formats/flamegraph/formats.h"
#include "tools/compare/compare_builds.h"
#include "tools/compare/compare_past.h"
#include "tools/compare/reports.h"

namespace soroprof {
namespace {

struct CompareCommand : Command {
  CompareRequest request;
  std::vector<std::string> subjects;
  std::optional<std::string> contract;
  WorkloadChoice choice{{.measures_constructors = true}};

  BuildsRequest builds;
  bool checks = false;
  PullRequestFiles pull_request;
  CompareView view;
  bool draws = false;
  const Format* format = nullptr;
  Path file;
  bool as_json = false;
  bool as_markdown = false;

  CompareCommand()
      : Command("compare",
                "Show what an edit or a new build changes, or what differs between two runs",
                "soroprof compare --rev HEAD --check --tolerance 0\n"
                "soroprof compare before.trace.json after.trace.json --profile\n"
                "soroprof compare HASH --wasm new.wasm --network testnet\n"
                "soroprof compare --tests --wasm pool=new.wasm --check\n"
                "soroprof compare --ledgers ledgers/ --contract C… --wasm new.wasm") {
    options.list("before", "HASH|TRACE", "The run before", subjects, Takes::one);
    options.list("after", "HASH|TRACE", "The run after; or else say what to change in the first",
                 subjects, Takes::one);
    options.text("--rev", "REV",
                 "Make the workload's calls on today's source and on this Git revision's",
                 builds.revision);
    options.text("--contract", "ADDRESS", "Replay every call to this contract on --wasm", contract);
    add_ledger_range_option(options, request.sources);
    options.flag("--check", "Exit with 1 if behaviour differs, or is unknown", checks);
    add_cost_gate_options(
        options, builds.cost,
        "Exit with 1 if a call's CPU, memory or fee, or code rent, rises by more");
    add_rate_options(options, builds.cost.rates);
    add_accept_option(options, request.accepted);
    options.group(OptionGroup::output, [&] {
      options.number("--top", "N", "How many rows of each table to show; 0 for all [10]",
                     view.rows);
      options.flag("--profile", "Write a differential flamegraph, as NAME.diff.flamegraph.html",
                   draws);
      options.add({"--profile-format", "FORMAT", "That file's format: html, folded",
                   [this](const std::string& given) { format = &format_named(given); }});
      options.add({"--profile-metric", "METRIC", "What to draw and rank by: cpu, memory, fee",
                   [this](const std::string& given) { view.metric = &cost_metric_named(given); }});
      options.output("-o,--output", "Another name for that file; - is standard output", file);
      options.flag("--all-frames", "Show every frame of core, soroban_sdk and other libraries",
                   request.library_frames, LibraryFrames::all);
      options.format("--json", "Print the comparison as JSON, and nothing else", as_json);
      options.format("--markdown", "Print it as Markdown", as_markdown);
      pull_request.add_options(options);
    });
    add_past_call_options(*this, request, Timelines::none);
    add_workload_options(options, choice);
    add_build_options(options, choice.build);
    options.put_first(
        {"--rev", "--wasm", "--scenario", "--tests", "--profile", "--json", "--network"});
    refusals.push_back({"--sim-path", "The hosts are built into soroprof."});
  }

  ExitCode run() override {
    take_hashes(request.sources.ledger_files, subjects);
    check_ledger_options(options, request.sources);
    if (as_json && !pull_request.markdown_file)
      options.refuse({"--top"}, "on --json, which has every row", "Leave it out.");
    if (format == nullptr) format = format_of_file(file.string());
    if (format == nullptr && (draws || !file.empty())) format = &format_named("html");
    if (format != nullptr && format->write != to_html && format->write != to_folded) {
      throw Error(fmt::format("a comparison cannot be written as {}", format->name),
                  "Use html or folded. For pprof, write each run with `soroprof profile`, and give "
                  "one as -base.");
    }
    if (subjects.size() == 1 && subjects[0].ends_with(".toml")) {
      choice.add_path(subjects[0]);
      subjects.clear();
    }
    if (builds.revision && (contract || !subjects.empty() || !request.builds.empty()))
      throw Error(
          "--rev builds both sides from source, so it takes no --wasm, hash, trace or --contract",
          "Choose the calls with --tests, --filter, --scenario or --traces.");
    if (!contract && subjects.empty() && (builds.revision || !request.builds.empty()))
      return compare_workload();
    options.refuse({"--tolerance", "--limit", "--calls-per-day", "--new-users-per-day",
                    "--markdown-output", "--annotations-output"},
                   "without a workload", "Give --rev, or --wasm with a scenario or the tests.");
    options.refuse({"--optimize"}, "on a Wasm file",
                   "`soroprof build` optimises a contract as stellar-cli does.");
    if (contract || !subjects.empty()) {
      for (const OptionGroup group : {OptionGroup::calls, OptionGroup::build})
        options.refuse(group, "on past calls",
                       "Leave it out, or give a workload and --wasm alone.");
    }
    if (contract && subjects.empty()) return compare_traffic();
    if (contract || subjects.empty() || subjects.size() > 2 || request.sources.ledger_range) {
      throw Error("it is not clear what to compare",
                  "Give --rev with a Git revision, such as HEAD. Or give two traces or hashes. Or "
                  "give --wasm, with one of those, with a scenario "
                  "or the tests, or with --contract and some ledgers.");
    }
    return compare_two();
  }

  ExitCode compare_two() {
    for (const std::string& subject : subjects) request.calls.push_back(read_given_call(subject));
    const CallComparison compared = compare_runs(request);
    if (as_json || file == "-") {
      std::ranges::for_each(compared.costs.conflicts, warn);
      std::ranges::for_each(compared.costs.warnings, warn);
      tell_of(compared.behaviour.unknowns);
    }
    if (file != "-")
      as_json ? print_json(compare_json(compared, *view.metric))
              : print(compare_report(compared, view), as_markdown);
    if (format != nullptr)
      save(compared.name, format->write == to_html ? diff_page(compared, *view.metric)
                                                   : diff_folded(compared, *view.metric));
    return exit_code(!checks || compared.behaviour.verdict() == Verdict::passes);
  }

  ExitCode compare_traffic() {
    if (format != nullptr || request.state_at || request.sources.ledger.protocol ||
        request.library_frames == LibraryFrames::all) {
      throw Error(
          "a flamegraph, --state-at or --protocol-version is for one call, and --contract compares "
          "many",
          "Give one of them by its hash, with --wasm.");
    }
    options.refuse({"--ledger"}, "with --contract", "Choose the ledgers with --ledger-range.");
    const UpgradeReplay replay = replay_upgrade(request, *contract);
    as_json ? print_json(upgrade_replay_json(replay, *view.metric))
            : print(upgrade_replay_report(replay, view), as_markdown);
    return exit_code(!checks || replay.verdict() == Verdict::passes);
  }

  ExitCode compare_workload() {
    options.refuse({"--all-frames"}, "on a workload, which has many calls",
                   "Save one of them with `run --generate-trace`, and compare that.");
    options.refuse({"--ledgers", "--lake", "--ledger", "--ledger-range", "--search-ledgers",
                    "--state-at", "--network", "--rpc-url"},
                   "on a workload, whose calls are made here", "Add a hash, or --contract.");
    choice.sources = request.sources;
    choice.accepted = request.accepted;
    refuse_idle_workspace(options, choice);
    builds.files = request.builds;
    builds.checks_behaviour = checks;
    builds.needs_paths = format != nullptr;
    const std::unique_ptr<Workload> workload = open_given_workload(options, choice);
    const BuildComparison made = compare_builds(*workload, builds);
    const Document report = builds_report(made, view);
    const BenchReport no_gate;
    pull_request.write(report, made.cost_gate ? *made.cost_gate : no_gate);
    if (file != "-")
      as_json ? print_json(builds_json(made, *view.metric)) : print(report, as_markdown);
    if (format != nullptr)
      save(workload->path.filename(), format->write == to_html
                                          ? builds_page(made, *view.metric)
                                          : diff_folded(made.sums, *view.metric));
    return exit_code((!checks && !made.cost_gate) || made.verdict() == Verdict::passes);
  }

  void save(const std::string& stem, const std::string& picture) {
    if (file.empty() || std::filesystem::is_directory(file))
      file /= as_file_name(stem) + ".diff" + std::string(format->suffix);
    save_picture(file, picture, as_json || as_markdown);
  }
};

const bool has_compare = register_command<CompareCommand>(Topic::improving, 20);

}  // namespace
}  // namespace soroprof
