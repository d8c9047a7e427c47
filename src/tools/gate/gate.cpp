#include "tools/gate/gate.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/task.h"
#include "base/text.h"
#include "base/user_folders.h"
#include "engine/wasm/stack_shortfall.h"
#include "ledger/view/networks.h"
#include "project/cargo/deploy_checks.h"

namespace soroprof {
namespace {

// The gate must not pass a build whose stack was made too small.
void check_stack(Aggregate& run, const WorkloadContract& contract) {
  const wasm::Module module = wasm::decode(contract.wasm);
  // Most builds have the usual stack, and then Cargo need not be asked what the author accepts.
  if (!contract.crate || !wasm::stack_shortfall(module, contract.package)) return;
  const CargoPackage built =
      chosen_packages(read_workspace(contract.crate->path), contract.package).front();
  if (const auto error = refusal_of([&] { require_enough_stack(module, built); }))
    run.failures.push_back(fmt::format("{}. {}", error->what(), error->remedy));
}

// A call's totals do not say how its contract is labelled, so it takes that from the baseline.
void take_entry_points(Aggregate& run, const Aggregate& before) {
  const Diff calls = diff(before, run);
  for (std::size_t i = 0; i < run.calls.size(); ++i) {
    if (calls[i].before == nullptr || run.calls[i].figures->depth >= Depth::tree) continue;
    const auto figures = std::make_shared<MeasuredFigures>(*run.calls[i].figures);
    figures->summary.call = calls[i].before->figures->summary.call;
    figures->summary.entry_point = calls[i].before->figures->summary.entry_point;
    run.calls[i].figures = figures;
  }
}

// Calls that pass and have the same one of these are reported together.
auto movement_of(const GateResult& call) {
  return std::tuple(call.now->entry_point, call.old_result.empty(),
                    mapped(call.comparison.value().resources, [](const ResourceChange& change) {
                      return delta_of(change.before, change.after);
                    }));
}

bool has_open_expectation(const Aggregate& run, const std::vector<std::string>& accepted) {
  return std::ranges::any_of(run.calls, [&](const MeasuredCall& call) {
    Unknowns unknowns = call.figures->unknowns;
    unknowns.accept(accepted);
    return call.has_expectation && unknowns.are_open();
  });
}

}  // namespace

Gate::Gate(GateOptions options, Workload& workload)
    : options_(std::move(options)), workload_(workload) {
  if (options_.check && (options_.save_as || options_.reset))
    throw Error(fmt::format("--check changes no baseline, so it does not go with {}",
                            options_.reset ? "--reset" : "--save-baseline"),
                "Run them one after the other.");
  // This refuses a bad name, and a file of a later version.
  if (options_.save_as && options_.baseline)
    chosen_baseline({.save_as = options_.save_as}, workload.path);
  std::optional<Baseline> baseline = chosen_baseline(options_, workload.path);
  if (!baseline) return;
  before_ = aggregate_of(std::move(*baseline));
  const bool is_held_to_it = options_.check || options_.baseline;
  if (is_held_to_it || (options_.save_as && workload.is_partial)) use_settings_of_baseline();
  checks_only_marks_ = is_held_to_it && !options_.save_as && !before_->calls.empty() &&
                       std::ranges::all_of(before_->calls, [&](const MeasuredCall& call) {
                         return workload.is_mark(call.name);
                       });
  if (checks_only_marks_)
    notes_.emplace_back(
        "The baseline holds only marked calls, so no others are checked. To check them all, save "
        "it again with --save-baseline and no filter.");
}

void Gate::use_settings_of_baseline() {
  const auto was_made_in = [&](const LedgerView& view) {
    return std::ranges::count(
               before_.value().calls, fingerprint_of(view.settings),
               [](const MeasuredCall& call) { return call.figures->summary.settings; }) > 0;
  };
  LedgerOptions& ledger = workload_.options.sources.ledger;
  const LedgerView today = snapshot_view(ledger);
  if (today.default_settings.empty() || was_made_in(today)) return;
  for (const DefaultSettings& defaults : default_settings(mainnet.passphrase)) {
    LedgerOptions earlier = ledger;
    earlier.defaults = &defaults;
    if (!was_made_in(snapshot_view(earlier))) continue;
    notes_.push_back(fmt::format(
        "The baseline was made at the built-in prices of {}, so this run uses those too, and not "
        "{}. To move it to them, save it again with --save-baseline and no filter.",
        defaults.date, today.default_settings));
    ledger = earlier;
    return;
  }
}

Plan Gate::plan(Depth least) const {
  const bool needs_only_totals = options_.check && workload_.has_many_calls && !checks_only_marks_;
  Plan made{.depth = needs_only_totals ? least : std::max(least, Depth::tree)};
  if (checks_only_marks_)
    made.wants = [](const WorkloadCall& call) {
      return call.is_chosen && !call.unmarked_name.empty();
    };
  return made;
}

bool Gate::was_meant_to_run(const std::string& name) const {
  return ran_.contains(name) || workload_.would_choose(name);
}

std::map<std::size_t, std::size_t> Gate::break_down(Aggregate& run) {
  const auto has_only_totals = [](const MeasuredCall& call) {
    return call.figures->depth < Depth::tree;
  };
  if (std::ranges::none_of(run.calls, has_only_totals)) return {};
  take_entry_points(run, before_.value());
  for (const ScopedLimit& limit : options_.limits) add_limit(run, limit);
  const std::vector<GateResult> results = judge_calls(before_, run, options_.tolerance_ppm);

  // Each call that fails is explained. Of those that pass and moved alike, the costliest is.
  std::map<std::size_t, MeasuredCall*> wanted;  // By their index in the workload.
  std::map<decltype(movement_of(results[0])), std::vector<std::size_t>> moved;
  for (std::size_t i = 0; i < run.calls.size(); ++i) {
    if (!has_only_totals(run.calls[i])) continue;
    if (!results[i].passes()) {
      wanted[run.calls[i].index] = &run.calls[i];
    } else if (results[i].comparison.value().has_changes() || !results[i].old_result.empty()) {
      moved[movement_of(results[i])].push_back(i);
    }
  }
  std::map<std::size_t, std::size_t> likes;
  for (const auto& [movement, calls] : moved) {
    const std::size_t costliest =
        std::ranges::max(calls, {}, [&](std::size_t i) { return results[i].now->total().cpu; });
    wanted[run.calls[costliest].index] = &run.calls[costliest];
    for (const std::size_t i : calls) {
      if (i != costliest) likes[i] = costliest;
    }
  }
  const Aggregate deeper = aggregate_calls(
      workload_, {.wants = [&](const WorkloadCall& call) { return wanted.contains(call.index); }});
  for (const MeasuredCall& call : deeper.calls) wanted.at(call.index)->figures = call.figures;
  return likes;
}

void Gate::apply_limits(Aggregate& run) {
  for (const ScopedLimit& limit : options_.limits) {
    if (!add_limit(run, limit)) doubt_idle_limit(run, limit, workload_.is_partial, before_);
  }
  if (options_.check || !options_.limits.empty()) doubt_unfinished_calls(run);
  run.unknowns.accept(workload_.options.accepted);
}

void Gate::save(const BaselineFile& file, const Aggregate& run) const {
  Baseline baseline = baseline_of(run);
  if (workload_.is_partial && file.exists()) {
    // The calls and the code that a filter left out keep their figures.
    Baseline old = file.read();
    std::erase_if(old.calls, [&](const auto& call) { return was_meant_to_run(call.first); });
    baseline.calls.merge(old.calls);
    baseline.code.merge(old.code);
  }
  std::filesystem::create_directories(file.file.parent_path());
  write_file(file.file, baseline_to_text(baseline));
}

void Gate::note_names(const Aggregate& run) {
  for (const MeasuredCall& call : run.calls) {
    if (!ran_.insert(call.name).second)
      throw Error(fmt::format("two calls are named '{}'", call.name),
                  "A baseline knows a call by its name: give each its own.");
    if (!call.unmarked_name.empty()) ran_.insert(call.unmarked_name);
  }
}

void Gate::require_calls(const Aggregate& run) const {
  if (run.calls.empty() && run.failures.empty() && !run.unknowns.are_open() &&
      (!options_.check || before_.value().calls.empty())) {
    const NameFilter& filter = workload_.options.filter;
    throw Error(filter.empty() ? "there is no named call to measure" : "no call " + filter.text(),
                filter.empty() ? "Give a name to each call that is to be measured."
                               : "Leave out the filter to see them all.");
  }
}

std::optional<Path> Gate::keep(const Aggregate& run) const {
  if (options_.save_as && (!run.failures.empty() || run.unknowns.are_open())) {
    warn(run.failures.empty() ? "the baseline was not saved, because the result is unknown"
                              : "the baseline was not saved, because the run failed");
    return std::nullopt;
  }
  if (options_.check || !run.failures.empty() || run.calls.empty()) return std::nullopt;
  std::optional<Path> saved;
  if (options_.save_as) {
    const BaselineFile named = named_baseline(workload_.path, *options_.save_as);
    save(named, run);
    saved = named.file;
  }
  save({writable_cache("bench") / previous_run(workload_.path).file.filename()}, run);
  return saved;
}

BenchReport Gate::conclude(Aggregate run) && {
  const Path& suite = workload_.path;
  if (options_.reset) std::filesystem::remove(previous_run(suite).file);
  for (const WorkloadContract& contract : workload_.contracts) check_stack(run, contract);
  note_names(run);
  const std::map<std::size_t, std::size_t> likes = break_down(run);
  apply_limits(run);
  if (before_)
    std::erase_if(before_->calls,
                  [&](const MeasuredCall& call) { return !was_meant_to_run(call.name); });
  require_calls(run);
  if (const auto differing = static_cast<std::size_t>(std::ranges::count_if(
          run.calls, [](const MeasuredCall& call) { return !call.figures->difference.empty(); })))
    notes_.push_back(fmt::format("{} another result than in the test. The cost table says which.",
                                 counted(differing, "call gives", "calls give")));
  BenchReport report{printable(suite.filename().string()),
                     before_ ? baseline_to_compare(options_, suite).title() : "",
                     options_.check,
                     !options_.limits.empty(),
                     workload_.has_many_calls && !checks_only_marks_,
                     judge_calls(before_, run, options_.tolerance_ppm),
                     judge_code(before_, run, options_.tolerance_ppm),
                     run.failures,
                     notes_,
                     run.unknowns,
                     options_.check || options_.save_as || !options_.limits.empty() ||
                         has_open_expectation(run, workload_.options.accepted)};
  before_.reset();
  std::map<std::size_t, std::shared_ptr<const GateResult>> explained;
  for (const auto& [call, like] : likes) {
    if (!explained.contains(like))
      explained[like] = std::make_shared<GateResult>(report.calls[like]);
    report.calls[call].like = explained[like];
  }
  report.saved = keep(run);
  return report;
}

}  // namespace soroprof
