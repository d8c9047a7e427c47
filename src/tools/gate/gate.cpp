#include "tools/gate/gate.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/task.h"
#include "base/text.h"
#include "base/user_folders.h"
#include "engine/wasm/stack_shortfall.h"
#include "ledger/view/networks.h"
#include "model/call_name.h"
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

bool has_open_expectation(const Aggregate& run, const std::vector<std::string>& accepted) {
  return std::ranges::any_of(run.calls, [&](const MeasuredCall& call) {
    Unknowns unknowns = call.figures->unknowns;
    unknowns.accept(accepted);
    return call.has_expectation && unknowns.are_open();
  });
}

bool holds_all(const std::map<Bytes, std::string>& all, const std::map<Bytes, std::string>& some) {
  return std::ranges::all_of(some, [&](const auto& wasm) { return all.contains(wasm.first); });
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
  before_ = chosen_baseline(options_, workload.path);
  if (!before_) return;
  const bool is_held_to_it = options_.check || options_.baseline;
  if (is_held_to_it || (options_.save_as && workload.is_partial)) {
    use_settings_of_baseline();
    use_auth_of_baseline();
  }
  checks_only_marks_ = is_held_to_it && !options_.save_as && workload.has_many_calls &&
                       std::ranges::all_of(before_->calls, [](const auto& call) {
                         return test_of_call(call.first).empty();
                       });
  if (checks_only_marks_)
    notes_.emplace_back(
        "The baseline holds only marked calls, so no others are checked. To check them all, save "
        "it again with --save-baseline and no filter.");
}

void Gate::use_settings_of_baseline() {
  const auto was_made_in = [&](const LedgerView& view) {
    return std::ranges::count(before_.value().store.layouts.items, fingerprint_of(view.settings),
                              [](const Layout& layout) { return layout.head.settings; }) > 0;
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

// A baseline that does not say how its auth was priced is from when the stand-in was the default.
void Gate::use_auth_of_baseline() {
  const std::vector<Layout>& layouts = before_.value().store.layouts.items;
  if (!workload_.mocked_auth || workload_.options.mocked_auth || layouts.empty()) return;
  const std::string& saved = layouts.front().head.auth;
  const MockedAuth auth = std::ranges::count(mocked_auth_names, saved) > 0
                              ? enum_named<MockedAuth>(mocked_auth_names, saved)
                              : MockedAuth::stand_in;
  if (std::exchange(workload_.mocked_auth, auth) == auth) return;
  notes_.push_back(fmt::format(
      "The baseline was made with --mocked-auth {}, so this run uses that too. To price calls as "
      "transactions would pay, save it again with --save-baseline and no filter.",
      name_of(auth)));
}

Aggregate Gate::measure(Depth least, Rows rows, const Visit& also) {
  if (!workload_.has_many_calls || checks_only_marks_) rows = Rows::kept;
  Plan plan{.depth =
                options_.check && rows == Rows::dropped ? least : std::max(least, Depth::tree)};
  if (checks_only_marks_)
    plan.wants = [](const WorkloadCall& call) {
      return call.is_chosen && !call.unmarked_name.empty();
    };
  const Visit store = [&](const std::shared_ptr<CallResult>& result) -> Take {
    CostSummary summary = summarize_run(result->call, result->profile());
    if (workload_.mocked_auth) summary.auth = name_of(*workload_.mocked_auth);
    return [this, whole = std::move(summary)](const WorkloadCall& call) {
      now_.add(call.name, whole, call.inputs);
    };
  };
  return aggregate(workload_, plan, options_.check ? also : both(store, also), rows);
}

bool Gate::was_meant_to_run(const std::string& name) const {
  return ran_.contains(name) || workload_.would_choose(name);
}

Explanation Gate::explain(Aggregate& run) {
  Explanation planned =
      plan_explanation(judge_calls(before_, run, options_.cost.tolerance_ppm.value_or(0)));
  take_rows(run, break_down(workload_, planned.indices_in(run)));
  return planned;
}

void Gate::weigh_varying_tests(BenchReport& report) const {
  std::size_t passing = 0;
  std::vector<std::string> tests;
  for (const GateResult& call : report.calls) {
    if (!call.varies) continue;
    const std::string test = test_of_call(call.name).empty() ? call.name : test_of_call(call.name);
    const auto old = before_.value().calls.find(call.name);
    const bool has_same_wasm = holds_all(before_->wasm, workload_.wasm) &&
                               (old == before_->calls.end() || !old->second.is_of_earlier_wasm);
    if (has_same_wasm || !options_.check) {
      ++passing;
      add_once(tests, test);
      continue;
    }
    // `cargo test` knows a test by its path within its crate.
    const std::string path = test.substr(std::min(test.find("::"), test.size() - 2) + 2);
    report.unknowns.add(
        {UnknownKind::varies, test,
         fmt::format("the test {} varies: {} has other inputs than in the baseline. The Wasm has "
                     "changed too, so nothing shows which of the two moved its cost",
                     test, call.name.substr(std::min(call.name.size(), test.size() + 2))),
         fmt::format("`soroprof compare --rev REV --tolerance 0` gives both builds the same calls. "
                     "Or leave the test out with --skip {}. If you changed the test, save the "
                     "baseline again.",
                     path.empty() ? "NAME" : path)});
  }
  report.unknowns.accept(workload_.options.accepted);
  if (passing == 0) return;
  report.notes.push_back(fmt::format(
      "{} other inputs than in {}, and cannot be compared with it.{} The tests that vary: {}.",
      counted(passing, "call has", "calls have"), report.against,
      options_.check ? " Every Wasm is unchanged, so only a limit can fail such a call." : "",
      listed(tests, 5)));
}

void Gate::save(const BaselineFile& file) {
  std::filesystem::create_directories(file.file.parent_path());
  if (!workload_.is_partial || !file.exists()) return write_file(file.file, baseline_to_text(now_));
  // The calls and the code that a filter left out keep their figures.
  Baseline all = file.read();
  std::erase_if(all.calls, [&](const auto& call) { return was_meant_to_run(call.first); });
  if (!holds_all(all.wasm, now_.wasm)) {
    for (auto& [name, call] : all.calls) call.is_of_earlier_wasm = !call.inputs.empty();
    std::erase_if(all.wasm, [&](const auto& wasm) { return now_.code.contains(wasm.second); });
  }
  all.wasm.insert(now_.wasm.begin(), now_.wasm.end());
  for (const auto& [name, code] : now_.code) all.code[name] = code;
  for (const auto& [name, call] : now_.calls) all.add(name, now_.summary_of(name), call.inputs);
  write_file(file.file, baseline_to_text(all));
}

void Gate::note_names(const Aggregate& run) {
  for (const MeasuredCall& measured : run.calls) {
    const WorkloadCall& call = workload_.calls.at(measured.index);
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

std::optional<Path> Gate::keep(const Aggregate& run) {
  if (options_.save_as && (!run.failures.empty() || run.unknowns.are_open())) {
    warn(run.failures.empty() ? "the baseline was not saved, because the result is unknown"
                              : "the baseline was not saved, because the run failed");
    return std::nullopt;
  }
  if (options_.check || !run.failures.empty() || run.calls.empty()) return std::nullopt;
  now_.code = baseline_of_code(run).code;
  now_.wasm = workload_.wasm;
  std::optional<Path> saved;
  if (options_.save_as) {
    const BaselineFile named = named_baseline(workload_.path, *options_.save_as);
    save(named);
    saved = named.file;
  }
  save({writable_cache("bench") / previous_run(workload_.path).file.filename()});
  return saved;
}

// Baselines have not always held constructors. One that has none is no judge of them, so each is
// held only to its limits.
void Gate::pass_over_new_constructors(const Aggregate& run) {
  Baseline& before = before_.value();
  const auto is_constructor = [](const auto& call) {
    return CallName::of(call.first).stem.ends_with(std::string("::") + constructor_name);
  };
  if (std::ranges::any_of(before.calls, is_constructor)) return;
  before.lacks_constructors = true;
  if (std::ranges::any_of(run.calls, &MeasuredCall::is_deployment))
    notes_.emplace_back(
        "The baseline holds no constructor, so those are not compared. To compare them, save it "
        "again with --save-baseline and no filter.");
}

BenchReport Gate::conclude(Aggregate run) && {
  const Path& suite = workload_.path;
  if (options_.reset) std::filesystem::remove(previous_run(suite).file);
  for (const WorkloadContract& contract : workload_.contracts) check_stack(run, contract);
  note_names(run);
  add_limits(run, options_.cost.limits, workload_.is_partial, before_);
  if (options_.check || !options_.cost.limits.empty()) doubt_unfinished_calls(run);
  run.unknowns.accept(workload_.options.accepted);
  if (before_) {
    pass_over_new_constructors(run);
    std::erase_if(before_->calls, [&](const auto& call) { return !was_meant_to_run(call.first); });
  }
  require_calls(run);
  const Explanation explanation = explain(run);
  const std::uint64_t tolerance_ppm = options_.cost.tolerance_ppm.value_or(0);
  if (const auto differing = static_cast<std::size_t>(std::ranges::count_if(
          run.calls, [](const MeasuredCall& call) { return !call.figures->difference.empty(); })))
    notes_.push_back(fmt::format("{} another result than in the test. The cost table says which.",
                                 counted(differing, "call gives", "calls give")));
  BenchReport report{printable(suite.filename().string()),
                     before_ ? baseline_to_compare(options_, suite).title() : "",
                     options_.check,
                     !options_.cost.limits.empty(),
                     workload_.has_many_calls && !checks_only_marks_,
                     judge_calls(before_, run, tolerance_ppm),
                     judge_code(before_, run, tolerance_ppm),
                     run.failures,
                     notes_,
                     run.unknowns,
                     options_.check || options_.save_as || options_.cost.has_limits() ||
                         has_open_expectation(run, workload_.options.accepted)};
  explanation.link(report.calls);
  weigh_varying_tests(report);
  if (const auto& limit = options_.cost.year)
    report.hold_to_yearly_limit(yearly_bill(workload_, rated_calls(workload_, options_.cost.rates)),
                                *limit);
  report.saved = keep(run);
  return report;
}

}  // namespace soroprof
