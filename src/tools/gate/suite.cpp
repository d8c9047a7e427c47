#include "tools/gate/suite.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/crypto.h"
#include "base/json.h"
#include "base/task.h"
#include "base/text.h"
#include "base/user_folders.h"
#include "ledger/view/networks.h"
#include "tools/compare/compare_calls.h"
#include "tools/gate/gate.h"

namespace soroprof {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view suffix = ".tsv";

struct DamagedBaseline : Error {
  using Error::Error;
};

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
    } catch (const LaterBaseline& failure) {
      throw Error(
          fmt::format("{} in {} is from a later soroprof: {}", title(), file.string(),
                      failure.what()),
          name.empty() ? "--reset forgets it." : "Use that soroprof, or save under another name.");
    } catch (const Malformed& failure) {
      throw DamagedBaseline(
          fmt::format("{} in {} is damaged: {}", title(), file.string(), failure.what()),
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

BaselineFile baseline_to_compare(const GateOptions& options, const Path& suite) {
  if (const auto& name = options.baseline ? options.baseline : options.save_as)
    return named_baseline(suite, *name);
  const std::vector<std::string> names = saved_names(suite);
  if (!options.check || names.empty()) return previous_run(suite);
  if (names.size() == 1) return named_baseline(suite, names[0]);
  if (std::ranges::count(names, "main") > 0) return named_baseline(suite, "main");
  throw Error("there are several baselines to check against: " + listed(names),
              "Name one with --baseline.");
}

std::optional<Baseline> chosen_baseline(const GateOptions& options, const Path& suite) {
  const BaselineFile baseline_file = baseline_to_compare(options, suite);
  const bool is_needed = options.check || options.baseline;
  if (baseline_file.name.empty() && options.reset) return std::nullopt;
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
  } catch (const DamagedBaseline&) {
    if (is_needed || baseline_file.name.empty()) throw;
    return std::nullopt;  // It is about to be saved anew.
  }
}

// Leaves the calls that were meant to run, or else the others.
void keep_calls(Baseline& baseline, const Suite& suite, const std::set<std::string>& ran,
                bool meant_to_run) {
  std::erase_if(baseline.calls, [&](const auto& item) {
    const bool is_meant = suite.is_partial
                              ? ran.contains(item.first)
                              : item.first.find(printable(suite.filter)) != std::string::npos;
    return is_meant != meant_to_run;
  });
}

void save(const BaselineFile& baseline_file, const BenchReport& report, const Suite& suite,
          const std::set<std::string>& ran) {
  Baseline baseline;
  if ((suite.is_partial || !suite.filter.empty()) && baseline_file.exists())
    baseline = baseline_file.read();
  keep_calls(baseline, suite, ran, false);
  for (const GateResult& call : report.calls) {
    if (call.now) baseline.calls[call.name] = *call.now;
  }
  for (const CodeResult& code : report.code) baseline.code[code.name] = code.now;
  fs::create_directories(baseline_file.file.parent_path());
  write_file(baseline_file.file, baseline_to_text(baseline));
}

std::set<std::string> names_of_calls(const Suite& suite) {
  std::set<std::string> names;
  for (const MeasuredCall& call : suite.calls) {
    if (!names.insert(call.name).second)
      throw Error(fmt::format("two calls are named '{}'", call.name),
                  "A baseline knows a call by its name: give each its own.");
  }
  return names;
}

std::vector<std::string> scopes_of(const std::string& name, const CostSummary& call) {
  const std::string& function = call.entry_point;
  return {name, function, function.substr(0, function.rfind("::"))};
}

bool has_scope(const Baseline& baseline, const std::string& scope) {
  return baseline.code.contains(scope) ||
         std::ranges::any_of(baseline.calls, [&](const auto& call) {
           return std::ranges::count(scopes_of(call.first, call.second), scope) > 0;
         });
}

// Where a call has two limits on one thing, the lower holds.
void add_limit(Suite& suite, const ScopedLimit& limit, const std::optional<Baseline>& baseline) {
  bool is_used = false;
  const auto add = [&](UserLimits& limits, const std::vector<std::string>& scopes) {
    if (!limit.scope.empty() && std::ranges::count(scopes, limit.scope) == 0) return;
    std::uint64_t& most = limits.try_emplace(limit.name, limit.most).first->second;
    most = std::min(most, limit.most);
    is_used = true;
  };
  if (std::ranges::count(code_limit_names(), limit.name) > 0) {
    for (MeasuredCode& code : suite.code) add(code.limit, {code.name});
  } else {
    for (MeasuredCall& call : suite.calls) add(call.limit, scopes_of(call.name, call.summary));
  }
  if (is_used || !suite.failures.empty()) return;
  const bool is_filtered = suite.is_partial || !suite.filter.empty();
  // A filter may leave out what a limit is set on, and the baseline shows that it is no mistake.
  if (is_filtered && baseline && has_scope(*baseline, limit.scope)) return;
  const std::string cause =
      limit.scope.empty()
          ? fmt::format("--limit is set on {}, and nothing was measured that has it", limit.name)
          : fmt::format("--limit is set on '{}', and nothing of that name was measured",
                        printable(limit.scope));
  const std::string remedy = "Name a contract, a function as contract::function, or a call.";
  if (!is_filtered && suite.unknowns.empty()) throw Error(cause, remedy);
  suite.unknowns.add({UnknownKind::left_out, limit.scope.empty() ? limit.name : limit.scope, cause,
                      is_filtered ? "Leave out the filter, or that limit." : remedy});
}

// A call that stops early is cheap, and that says nothing of what the whole call would cost.
void add_unfinished_calls(Suite& suite, const GateOptions& options) {
  if (!options.check && options.limits.empty()) return;
  for (const MeasuredCall& call : suite.calls) {
    if (!call.fails_unasked || call.limit.empty()) continue;
    suite.unknowns.add(
        {UnknownKind::left_out, call.summary.entry_point,
         fmt::format("{} has a limit, and failed before the end of its work, with {}", call.name,
                     call.summary.result),
         "Mend the call. If a scenario's call is meant to fail, give it expect_error."});
  }
}

}  // namespace

MeasuredCall measure_call(const std::string& name, const ProfiledCall& call,
                          const Profile& profile) {
  require_tree(profile.run);
  MeasuredCall measured{
      printable(name), summarize_run(call, profile), {}, !profile.run.divergence.empty()};
  for (const Frame& frame : profile.tree.frames()) {
    const auto table = call.symbols().find(frame.wasm);
    if (frame.kind == FrameKind::contract && table != call.symbols().end())
      measured.workspaces[profile.labels.contract_label(frame.contract).name] =
          table->second.workspace;
  }
  return measured;
}

void check_gate_options(const GateOptions& options, const Path& suite) {
  if (options.check && (options.save_as || options.reset))
    throw Error(fmt::format("--check changes no baseline, so it does not go with {}",
                            options.reset ? "--reset" : "--save-baseline"),
                "Run them one after the other.");
  // This refuses a bad name, and a file of a later version.
  if (options.save_as) chosen_baseline({.save_as = options.save_as}, suite);
  chosen_baseline(options, suite);
}

LedgerOptions options_of_baseline(const GateOptions& options, Suite& suite, LedgerOptions ledger) {
  const bool is_merged = options.save_as && (suite.is_partial || !suite.filter.empty());
  if (!options.check && !options.baseline && !is_merged) return ledger;
  const std::optional<Baseline> baseline = chosen_baseline(options, suite.path);
  if (!baseline) return ledger;
  const auto was_made_in = [&](const LedgerView& view) {
    return std::ranges::any_of(baseline->calls, [&](const auto& call) {
      return call.second.settings == fingerprint_of(view.settings);
    });
  };
  const LedgerView today = snapshot_view(ledger);
  if (today.default_settings.empty() || was_made_in(today)) return ledger;
  for (const DefaultSettings& defaults : default_settings(mainnet.passphrase)) {
    LedgerOptions earlier = ledger;
    earlier.defaults = &defaults;
    if (!was_made_in(snapshot_view(earlier))) continue;
    suite.notes.push_back(
        fmt::format("The baseline was made at the built-in prices of {}, so this run uses those "
                    "too, and not {}. "
                    "To move it to them, save it again with --save-baseline and no filter.",
                    defaults.date, today.default_settings));
    return earlier;
  }
  return ledger;
}

std::optional<std::pair<std::string, Baseline>> saved_baseline(
    const Path& suite, const std::optional<std::string>& name) {
  if (!name && saved_names(suite).empty()) return std::nullopt;
  const GateOptions options{.baseline = name, .check = true};
  return std::pair(baseline_to_compare(options, suite).name,
                   chosen_baseline(options, suite).value());
}

BenchReport conclude_suite(const GateOptions& options, Suite suite) {
  check_gate_options(options, suite.path);
  if (options.reset) fs::remove(previous_run(suite.path).file);
  const std::set<std::string> ran = names_of_calls(suite);
  std::optional<Baseline> baseline = chosen_baseline(options, suite.path);
  for (const ScopedLimit& limit : options.limits) add_limit(suite, limit, baseline);
  add_unfinished_calls(suite, options);
  suite.unknowns.accept(options.accepted);
  if (baseline) keep_calls(*baseline, suite, ran, true);
  if (ran.empty() && suite.failures.empty() && !suite.unknowns.are_open() &&
      (!options.check || baseline.value().calls.empty())) {
    throw Error(suite.filter.empty() ? "there is no named call to measure"
                                     : fmt::format("no call has '{}' in its name", suite.filter),
                suite.filter.empty() ? "Give a name to each call that is to be measured."
                                     : "Leave out the filter to see them all.");
  }
  BenchReport report{
      printable(suite.path.filename().string()),
      baseline ? baseline_to_compare(options, suite.path).title() : "",
      options.check,
      !options.limits.empty(),
      suite.has_many_calls,
      judge_calls(std::move(suite.calls), baseline, options.tolerance_ppm),
      judge_code(suite.code, baseline, options.tolerance_ppm),
      suite.failures,
      suite.notes,
      suite.unknowns,
      options.check || options.save_as || !options.limits.empty() || suite.has_open_expectation};
  baseline.reset();
  if (options.save_as && (!suite.failures.empty() || suite.unknowns.are_open())) {
    warn(suite.failures.empty() ? "the baseline was not saved, because the result is unknown"
                                : "the baseline was not saved, because the run failed");
    return report;
  }
  if (report.is_check || !suite.failures.empty() || ran.empty()) return report;
  if (options.save_as) {
    const BaselineFile named = named_baseline(suite.path, *options.save_as);
    save(named, report, suite, ran);
    report.saved = named.file;
  }
  save({writable_cache("bench") / previous_run(suite.path).file.filename()}, report, suite, ran);
  return report;
}

}  // namespace soroprof
