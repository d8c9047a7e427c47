#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/json.h"
#include "base/text.h"
#include "cli/erst.h"
#include "cli/messages.h"
#include "cli/network_options.h"
#include "cli/output.h"
#include "cli/past_options.h"
#include "cli/sources.h"
#include "cli/symbol_options.h"
#include "engine/host/host_files.h"
#include "engine/host/xdr.h"
#include "engine/profiler/naming.h"
#include "features/compare/compare_calls.h"
#include "features/compare/compare_report.h"
#include "features/compare/diff_flamegraph.h"
#include "features/compare/upgrade_replayer.h"
#include "formats/text/simulation_report.h"
#include "state/sandbox/local_ledger.h"

namespace soroprof {
namespace {

// `--ledgers` takes every word after it, so hashes that come last are found there.
std::vector<std::string> take_subjects(Arguments& arguments) {
  std::vector<std::string> subjects;
  for (const char* name : {"before", "after"}) {
    if (const auto subject = arguments.text(name)) subjects.push_back(*subject);
  }
  if (!arguments.has("--ledgers")) return subjects;
  std::vector<std::string>& ledgers = arguments.values["--ledgers"];
  const auto hashes = std::ranges::stable_partition(
      ledgers, [](const std::string& word) { return !as_transaction_hash(word); });
  subjects.insert(subjects.end(), hashes.begin(), hashes.end());
  ledgers.erase(hashes.begin(), hashes.end());
  return subjects;
}

CompareView chosen_view(const Arguments& arguments) {
  if (arguments.has("--json") && arguments.has("--markdown"))
    throw Error("only one of --json and --markdown can have standard output",
                "Run it once for each.");
  return {&measure_named(arguments.text("--profile-metric").value_or("cpu")),
          arguments.number("--top").value_or(CompareView().rows), arguments.has("--markdown")};
}

// Empty if no file is wanted.
std::string chosen_format(const Arguments& arguments) {
  const auto file = arguments.text("--output");
  const Format* format = file ? format_of_file(*file) : nullptr;
  if (const auto name = arguments.text("--profile-format")) format = &format_named(*name);
  if (format == nullptr) return file || arguments.has("--profile") ? "html" : "";
  if (format->name != "html" && format->name != "folded") {
    throw Error(fmt::format("a comparison cannot be written as {}", format->name),
                "Use html or folded. For pprof, write each run with `soroprof profile`, and give "
                "one as -base.");
  }
  return std::string(format->name);
}

Profiler chosen_profiler(const Arguments& arguments, SymbolFinder& symbols) {
  ReplayOptions replay = chosen_replay(arguments);
  replay.thorough = false;
  return Profiler(replay, &symbols);
}

// A debug build that fits none of the code seen so far is refused, and it may be of the other side.
std::vector<Replacement> known_builds(const Arguments& arguments, SymbolFinder& symbols) {
  std::vector<Replacement> builds = chosen_builds(arguments, symbols);
  for (const Replacement& build : builds) symbols_of(build.wasm, default_protocol, symbols);
  return builds;
}

std::vector<PastTransaction> chosen_runs(const Arguments& arguments,
                                         const std::vector<std::string>& subjects,
                                         SymbolFinder& symbols) {
  const Profiler profiler = chosen_profiler(arguments, symbols);
  const bool names_later = arguments.has("--symbols");
  std::vector<PastTransaction> runs;
  for (const std::string& subject : subjects) {
    runs.push_back(chosen_past(names_later ? Profiler() : profiler, arguments, subject));
    const Trace& trace = runs.back().trace;
    require_tree(trace.profile.run);
    if (!names_later || !trace.invocation) continue;
    for (const FootprintEntry& entry : trace.invocation->footprint) {
      if (xdr::is_code(entry.key) && !entry.entry.empty())
        symbols_of(xdr::wasm_of(entry.entry), trace.invocation->ledger.protocol, symbols);
    }
  }
  for (PastTransaction& run : runs) {
    if (names_later) run.trace = profiler.run(std::move(run.trace));
  }
  return runs;
}

ExitCode verdict(const Arguments& arguments, bool is_same) {
  return arguments.has("--check") && !is_same ? ExitCode::check_failed : ExitCode::done;
}

std::pair<Trace, Trace> chosen_pair(const Arguments& arguments,
                                    const std::vector<std::string>& subjects) {
  const bool has_changes =
      chosen_protocol(arguments) || arguments.has("--wasm") || arguments.has("--state-at");
  if (subjects.size() == 2 && has_changes)
    throw Error("--wasm, --state-at and --protocol-version make the second run from the first",
                "Give either two runs, or one and what to change in it.");
  SymbolFinder symbols = chosen_symbols(arguments);
  std::vector<Replacement> builds = known_builds(arguments, symbols);
  std::vector<PastTransaction> runs = chosen_runs(arguments, subjects, symbols);
  PastTransaction& before = runs[0];
  if (runs.size() == 2) return {std::move(before.trace), std::move(runs[1].trace)};
  auto after = what_if(chosen_profiler(arguments, symbols), before,
                       chosen_changes(arguments, std::move(builds), before));
  if (!after)
    throw Error("there is nothing to compare it with",
                "Give a second trace or hash, or a new build with --wasm.");
  auto redeclared = arguments.has("--wasm")
                        ? on_equal_terms(chosen_profiler(arguments, symbols), before, *after)
                        : std::nullopt;
  return {std::move(redeclared ? *redeclared : before.trace), std::move(*after)};
}

std::string default_file(const RunInfo& run, const std::string& format) {
  std::string name = run.name.substr(0, 150);
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; }, '_');
  return name + ".diff" + std::string(format_named(format).suffix);
}

void write_flamegraph(const Arguments& arguments, const CallComparison& compared,
                      const RunInfo& run, const std::string& format) {
  const CompareView view = chosen_view(arguments);
  Path file = arguments.text("--output").value_or("");
  if (file.empty() || std::filesystem::is_directory(file)) file /= default_file(run, format);
  write_file(file, (format == "html" ? diff_page : diff_folded)(compared, *view.measure));
  if (arguments.has("--json") || view.markdown) {
    tell("Generated: " + file.string());
  } else if (file != "-") {
    write_file("-", "\nGenerated: " + printable(file.string()) + "\n");
  }
}

ExitCode compare_two(const Arguments& arguments, const std::vector<std::string>& subjects) {
  const CompareView view = chosen_view(arguments);
  const std::string format = chosen_format(arguments);
  const bool is_json = arguments.has("--json");
  const bool file_on_stdout = arguments.text("--output") == "-";
  if (file_on_stdout && (is_json || view.markdown))
    throw Error("only one of --json, --markdown and -o - can have standard output",
                "Give the profile a file.");
  const auto [before, after] = chosen_pair(arguments, subjects);
  require_tree(after.profile.run);
  CallComparison compared = compare_calls(
      before, after, arguments.has("--all-frames") ? LibraryFrames::all : LibraryFrames::folded);
  if (before.profile.run.simulation) {
    for (const std::string& sentence : simulation_sentences(before.profile.run))
      compared.notes.push_back("Before: " + sentence);
  }
  for (std::string& sentence : simulation_sentences(after.profile.run))
    compared.notes.push_back(std::move(sentence));

  if (is_json || file_on_stdout) {
    for (const std::string& conflict : compared.costs.conflicts) warn(conflict);
    for (const std::string& warning : compared.costs.warnings) warn(warning);
  }
  if (!file_on_stdout)
    write_file("-", is_json ? to_text(compare_json(compared, *view.measure), 2) + "\n"
                            : compare_text(compared, view));
  if (!format.empty()) write_flamegraph(arguments, compared, after.profile.run, format);
  return verdict(arguments, compared.behaviour && compared.behaviour->empty());
}

LedgerRange chosen_range(const Arguments& arguments) {
  const std::string given = arguments.text("--ledger-range").value_or("");
  const std::size_t dots = given.find("..");
  const auto first = parse_unsigned(given.substr(0, dots));
  const auto last = dots == std::string::npos ? first : parse_unsigned(given.substr(dots + 2));
  if (!first || !last || *first == 0 || *first > *last || *last >= UINT32_MAX) {
    throw Error(given.empty() ? "no ledgers were given"
                              : fmt::format("--ledger-range cannot be '{}'", given),
                "Give files with --ledgers, or a server's ledgers as --ledger-range FIRST..LAST.");
  }
  return {static_cast<std::uint32_t>(*first), static_cast<std::uint32_t>(*last)};
}

std::vector<Replacement> builds_for(const std::string& contract, const Arguments& arguments,
                                    SymbolFinder& symbols) {
  std::vector<Replacement> builds = known_builds(arguments, symbols);
  for (Replacement& build : builds) {
    if (build.contract.empty()) build.contract = contract;
    if (!is_contract_address(build.contract))
      throw Error(fmt::format("'{}' is not a contract's address", build.contract),
                  "One has 56 characters, and starts with C.");
  }
  if (builds.empty()) throw Error("no new build was given", "Name it with --wasm.");
  if (std::ranges::count(builds, contract, &Replacement::contract) == 0)
    throw Error("no build is for " + contract, "Give one as --wasm FILE, with no address.");
  return builds;
}

ExitCode compare_traffic(const Arguments& arguments, const std::string& contract) {
  const CompareView view = chosen_view(arguments);
  for (const char* option : {"--profile", "--profile-format", "--output", "--state-at",
                             "--protocol-version", "--all-frames"}) {
    if (arguments.has(option))
      throw Error(fmt::format("{} is for one call, and --contract compares many", option),
                  "Give one of them by its hash, with --wasm.");
  }
  if (arguments.has("--ledgers") && arguments.has("--ledger-range"))
    throw Error("--ledger-range is for a server, and --ledgers reads files", "Give one of them.");
  SymbolFinder symbols = chosen_symbols(arguments);
  const Profiler profiler = chosen_profiler(arguments, symbols);
  std::vector<Replacement> builds = builds_for(contract, arguments, symbols);
  UpgradeReplayer replayer(profiler, contract, std::move(builds));
  if (arguments.has("--ledgers")) {
    replayer.add_files(file_sources(arguments));
  } else {
    replayer.add_range([&] { return chosen_network(arguments); }, chosen_range(arguments),
                       {.settings = arguments.text("--settings"),
                        .state = arguments.text("--state"),
                        .wasm_folder = arguments.text("--wasm-dir")});
  }
  const UpgradeReplay& replay = replayer.result();
  if (replay.replayed == 0 && replay.left_out.empty())
    throw Error("these ledgers hold no call to " + contract,
                "Check the address, or give other ledgers.");
  if (replay.replayed == 0) {
    throw Error(fmt::format("no call to {} can be replayed. Of the first, {}", contract,
                            replay.left_out[0].remark),
                "Check the new build. Missing entries can be given with --state or with earlier "
                "ledgers, and the deployed code with --wasm-dir.");
  }
  write_file("-", arguments.has("--json")
                      ? to_text(upgrade_replay_json(replay, *view.measure), 2) + "\n"
                      : upgrade_replay_text(replay, view));
  return verdict(arguments, replay.differing.empty());
}

ExitCode compare(Arguments arguments) {
  const std::vector<std::string> subjects = take_subjects(arguments);
  const auto contract = arguments.text("--contract");
  if (contract && subjects.empty()) return compare_traffic(arguments, *contract);
  if (contract || subjects.empty() || subjects.size() > 2 || arguments.has("--ledger-range")) {
    throw Error("it is not clear what to compare",
                "Give two traces or hashes, one of them and --wasm, or --contract and --wasm with "
                "some ledgers.");
  }
  return compare_two(arguments, subjects);
}

Command compare_command() {
  std::vector<Refusal> refusals = erst_refusals();
  refusals.push_back({"--optimize", "`soroprof build` optimises a contract as stellar-cli does."});
  refusals.push_back({"--sim-path", "The hosts are built into soroprof."});
  return {
      "compare",
      "Show what changed between two runs, or what a new build would change",
      "soroprof compare before.trace.json after.trace.json --profile\n"
      "soroprof compare HASH --wasm new.wasm --network testnet\n"
      "soroprof compare --ledgers ledgers/ --contract C… --wasm new.wasm",
      Options{{"before", "HASH|TRACE", "The run before"},
              {"after", "HASH|TRACE", "The run after; or else say what to change in the first"},
              {"--contract", "ADDRESS", "Replay every call to this contract on --wasm"},
              {"--ledger-range", "FIRST..LAST", "A server's ledgers to look for those calls in"},
              {"--check", "", "Exit with 1 if behaviour differs"},
              {"--top", "N", "How many rows of each table to show; 0 for all [10]"},
              {"--profile", "", "Write a differential flamegraph, as NAME.diff.flamegraph.html"},
              {"--profile-format", "FORMAT", "That file's format: html, folded"},
              {"--profile-metric", "METRIC", "What to draw and rank by: cpu, memory, fee"},
              {"-o,--output", "FILE", "Another name for that file; - is standard output"},
              {"--all-frames", "", "Show every frame of core, soroban_sdk and other libraries"},
              {"--json", "", "Print the comparison as JSON, and nothing else"},
              {"--markdown", "", "Print it as Markdown"}} +
          what_if_options() + past_options() + symbol_options() + replay_options() +
          Options{{"-v,--verbose", "", "Say more of what is being done"}},
      compare,
      refusals};
}

const Registration compare_registration(100, compare_command);

}  // namespace
}  // namespace soroprof
