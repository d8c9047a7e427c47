#include "cli/suite.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/crypto.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/messages.h"
#include "cli/output.h"
#include "engine/profiler/profiler.h"
#include "features/compare/comparison_json.h"
#include "features/compare/run_summary.h"
#include "features/gate/baseline.h"
#include "features/gate/bench_text.h"
#include "state/ledger/networks.h"

namespace soroprof {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view suffix = ".tsv";
constexpr std::size_t default_rows = 5;

struct BaselineFile {
  Path file;
  std::string name;  // Empty for the previous run.

  [[nodiscard]] bool exists() const { return fs::exists(file); }
  [[nodiscard]] std::string title() const {
    return name.empty() ? "the previous run" : "the baseline " + name;
  }
  [[nodiscard]] Baseline read() const {
    try {
      return parse_baseline(read_text(file));
    } catch (const Malformed& failure) {
      throw Error(fmt::format("{} in {} is damaged: {}", title(), file.string(), failure.what()),
                  name.empty() ? "--reset forgets it."
                               : "Restore the file, or save it anew with --save-baseline " + name +
                                     " and no filter.");
    }
  }
};

Path folder_of(const Path& suite) { return suite.parent_path() / "baselines"; }

BaselineFile named_baseline(const Path& suite, const std::string& name) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter == '.';
  };
  if (name.empty() || name.size() > 100 || !std::ranges::all_of(name, is_plain))
    throw Error(fmt::format("a baseline cannot be named '{}'", name),
                "Use up to 100 letters, digits, dots, - and _.");
  return {folder_of(suite) / fmt::format("{}.{}{}", suite.filename().string(), name, suffix), name};
}

// It is this machine's own, so it stays out of the repository.
BaselineFile previous_run(const Path& suite) {
  const std::string whole = fs::weakly_canonical(fs::absolute(suite)).string();
  return {cache_folder() / "bench" / (to_hex(sha256(whole)) + std::string(suffix))};
}

std::vector<std::string> saved_names(const Path& suite) {
  std::vector<std::string> names;
  if (!fs::is_directory(folder_of(suite))) return names;
  const std::string prefix = suite.filename().string() + ".";
  for (const Path& file : files_under(folder_of(suite))) {
    const std::string stem = file.stem().string();
    if (file.extension() == suffix && stem.starts_with(prefix))
      names.push_back(stem.substr(prefix.size()));
  }
  return names;
}

BaselineFile baseline_to_compare(const Arguments& arguments, const Path& suite) {
  for (const char* option : {"--baseline", "--save-baseline"}) {
    if (const auto name = arguments.text(option)) return named_baseline(suite, *name);
  }
  const std::vector<std::string> names = saved_names(suite);
  if (!arguments.has("--check") || names.empty()) return previous_run(suite);
  if (names.size() == 1) return named_baseline(suite, names[0]);
  if (std::ranges::count(names, "main") > 0) return named_baseline(suite, "main");
  throw Error("there are several baselines to check against: " + listed(names),
              "Name one with --baseline.");
}

std::optional<Baseline> chosen_baseline(const Arguments& arguments, const Path& suite) {
  const BaselineFile baseline_file = baseline_to_compare(arguments, suite);
  const bool is_needed = arguments.has("--check") || arguments.has("--baseline");
  if (baseline_file.name.empty() && arguments.has("--reset")) return std::nullopt;
  if (!baseline_file.exists() && is_needed) {
    const std::vector<std::string> names = saved_names(suite);
    throw Error(baseline_file.name.empty()
                    ? "there is no baseline to check against"
                    : fmt::format("there is no baseline '{}': {} is missing", baseline_file.name,
                                  baseline_file.file.string()),
                fmt::format("Save one with --save-baseline {}, and commit it.{}",
                            baseline_file.name.empty() ? "main" : baseline_file.name,
                            names.empty() ? "" : " Those saved are " + listed(names) + "."));
  }
  if (!baseline_file.exists()) return std::nullopt;
  try {
    return baseline_file.read();
  } catch (const Error&) {
    if (is_needed || baseline_file.name.empty()) throw;
    return std::nullopt;  // It is about to be saved anew.
  }
}

std::uint64_t chosen_tolerance(const Arguments& arguments) {
  constexpr std::size_t places = 4;
  constexpr std::uint64_t most = 1000 * parts_per_million;
  const std::string given = arguments.text("--tolerance").value_or("0");
  std::vector<std::string> parts =
      split(given.ends_with('%') ? given.substr(0, given.size() - 1) : given, '.');
  if (parts.size() == 1) parts.emplace_back();
  const bool is_decimal =
      parts.size() == 2 && parts[1].size() <= places && !(parts[0] + parts[1]).empty();
  const auto ppm =
      is_decimal ? parse_unsigned(parts[0] + parts[1] + std::string(places - parts[1].size(), '0'))
                 : std::nullopt;
  if (!ppm || *ppm > most)
    throw Error(fmt::format("--tolerance cannot be '{}'", given),
                "Give a percentage such as 2 or 0.5, with four decimals at most.");
  return *ppm;
}

void drop_unless(Baseline& baseline, const Suite& suite, bool meant_to_run) {
  std::erase_if(baseline, [&](const auto& item) {
    const bool is_meant = suite.is_partial
                              ? std::ranges::count(suite.calls, item.first, &SuiteCall::name) > 0
                              : item.first.find(printable(suite.filter)) != std::string::npos;
    return is_meant != meant_to_run;
  });
}

void save(const BaselineFile& baseline_file, const std::vector<MeasuredCall>& calls,
          const Suite& suite) {
  Baseline baseline;
  if ((suite.is_partial || !suite.filter.empty()) && baseline_file.exists())
    baseline = baseline_file.read();
  drop_unless(baseline, suite, false);
  for (const MeasuredCall& call : calls) baseline[call.name] = call.summary;
  fs::create_directories(baseline_file.file.parent_path());
  write_file(baseline_file.file, baseline_to_text(baseline));
}

std::vector<MeasuredCall> measure(const Suite& suite) {
  std::vector<MeasuredCall> calls;
  for (const SuiteCall& call : suite.calls) {
    require_tree(call.trace.profile.run);
    const std::string name = printable(call.name);
    if (std::ranges::count(calls, name, &MeasuredCall::name) > 0)
      throw Error(fmt::format("two calls are named '{}'", name),
                  "A baseline knows a call by its name: give each its own.");
    calls.push_back({name, summarize_costs(call.trace, named_profile(call.trace)), call.limit,
                     !call.trace.profile.run.divergence.empty()});
  }
  return calls;
}

void print(const Arguments& arguments, const BenchReport& report) {
  const std::size_t rows = arguments.number("--top").value_or(default_rows);
  if (const auto file = arguments.text("--markdown-output"))
    write_file(*file, bench_markdown(report, rows));
  if (!arguments.has("--json"))
    return write_file("-",
                      (arguments.has("--markdown") ? bench_markdown : bench_text)(report, rows));
  Json json{{"format", "soroprof-bench"},
            {"version", 1},
            {"against", report.against.empty() ? Json() : Json(report.against)},
            {"passed", report.passes()},
            {"failures", report.failures},
            {"notes", report.notes},
            {"calls", Json::array()}};
  for (const GateResult& call : report.calls) json["calls"].push_back(gate_result_json(call));
  write_file("-", to_text(json, 2) + "\n");
}

}  // namespace

Options suite_options() {
  return {{"--save-baseline", "NAME",
           "Compare with this baseline if there is one, then save the run as it"},
          {"--baseline", "NAME", "Compare with this baseline, and not with the previous run"},
          {"--reset", "", "Forget the previous run first"},
          {"--check", "", "Exit with 1 on a regression, a missing call, or a call past its limit"},
          {"--tolerance", "PERCENT", "The rise in CPU, memory or fee that is no regression [0]"},
          {"--top", "N", "How many rows of each table to show; 0 for all [5]"},
          {"--markdown", "", "Print a pull-request comment or a job summary"},
          {"--markdown-output", "FILE", "Write that to a file, whatever is printed"},
          {"--json", "", "Print the results as JSON, and nothing else"}};
}

void check_suite_options(const Arguments& arguments, const Path& suite) {
  for (const char* option : {"--save-baseline", "--reset"}) {
    if (arguments.has("--check") && arguments.has(option))
      throw Error(fmt::format("--check changes no baseline, so it does not go with {}", option),
                  "Run them one after the other.");
  }
  if (arguments.has("--json") && arguments.has("--markdown"))
    throw Error("only one of --json and --markdown can have standard output",
                "Use --markdown-output FILE.");
  if (const auto name = arguments.text("--save-baseline")) named_baseline(suite, *name);
  static_cast<void>(arguments.number("--top"));
  chosen_tolerance(arguments);
  chosen_baseline(arguments, suite);
}

const DefaultSettings* defaults_of_baseline(
    const Arguments& arguments, Suite& suite,
    const std::function<World(const DefaultSettings*)>& world_with) {
  const bool is_merged =
      arguments.has("--save-baseline") && (suite.is_partial || !suite.filter.empty());
  if (!arguments.has("--check") && !arguments.has("--baseline") && !is_merged) return nullptr;
  const std::optional<Baseline> baseline = chosen_baseline(arguments, suite.path);
  if (!baseline) return nullptr;
  const auto was_made_in = [&](const World& world) {
    return std::ranges::any_of(*baseline, [&](const auto& call) {
      return call.second.settings == fingerprint_of(world.settings);
    });
  };
  const World today = world_with(nullptr);
  if (today.default_settings.empty() || was_made_in(today)) return nullptr;
  for (const DefaultSettings& defaults : default_settings(mainnet.passphrase)) {
    if (!was_made_in(world_with(&defaults))) continue;
    suite.notes.push_back(
        fmt::format("The baseline was made at the built-in prices of {}, so this run uses those "
                    "too, and not {}. "
                    "To move it to them, save it again with --save-baseline and no filter.",
                    defaults.date, today.default_settings));
    return &defaults;
  }
  return nullptr;
}

ExitCode conclude_suite(const Arguments& arguments, const Suite& suite) {
  check_suite_options(arguments, suite.path);
  if (arguments.has("--reset")) fs::remove(previous_run(suite.path).file);
  const std::vector<MeasuredCall> calls = measure(suite);
  std::optional<Baseline> baseline = chosen_baseline(arguments, suite.path);
  if (baseline) drop_unless(*baseline, suite, true);
  if (calls.empty() && suite.failures.empty() &&
      (!arguments.has("--check") || baseline.value().empty())) {
    throw Error(suite.filter.empty() ? "there is no named call to measure"
                                     : fmt::format("no call has '{}' in its name", suite.filter),
                suite.filter.empty() ? "Give a name to each call that is to be measured."
                                     : "Leave out the filter to see them all.");
  }
  const BenchReport report{printable(suite.path.filename().string()),
                           baseline ? baseline_to_compare(arguments, suite.path).title() : "",
                           arguments.has("--check"),
                           judge_calls(calls, baseline, chosen_tolerance(arguments)),
                           suite.failures,
                           suite.notes};
  print(arguments, report);
  for (const std::string& failure : suite.failures) tell("failed: " + failure);
  const auto name = arguments.text("--save-baseline");
  if (name && !suite.failures.empty()) warn("the baseline was not saved, because the run failed");
  if (report.is_check || !suite.failures.empty())
    return report.passes() ? ExitCode::done : ExitCode::check_failed;
  if (name) {
    save(named_baseline(suite.path, *name), calls, suite);
    tell("Saved: " + named_baseline(suite.path, *name).file.string());
  }
  save(previous_run(suite.path), calls, suite);
  return ExitCode::done;
}

}  // namespace soroprof
