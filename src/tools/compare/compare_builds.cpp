#include "tools/compare/compare_builds.h"

#include <fmt/format.h>

#include "analysis/diff.h"
#include "analysis/storage_layouts.h"
#include "base/crypto.h"
#include "base/task.h"
#include "base/text.h"
#include "project/cargo/stale_wasm.h"
#include "tools/compare/cost_check.h"
#include "tools/compare/untested_edit.h"
#include "workload/builds.h"
#include "workload/revision/old_builds.h"

namespace soroprof {
namespace {

Builds builds_in(Workload& workload, const std::vector<NewBuild>& files) {
  Builds builds;
  for (const NewBuild& build : files) {
    Bytes wasm = workload.symbols.load_contract(build.file);
    const WorkloadContract& old = contract_replaced_by(workload, build.contract, wasm);
    if (!builds.emplace(sha256(old.wasm), std::move(wasm)).second)
      throw Error("two builds are given for " + old.name, "Give one --wasm for each contract.");
  }
  return builds;
}

void add_functions_only_of(std::vector<std::string>& names, const std::string& contract,
                           const Bytes& wasm, const Bytes& other) {
  const std::set<std::string> others = wasm::decode(other).contract_functions();
  for (const std::string& function : wasm::decode(wasm).contract_functions()) {
    // The SDK exports `_` for the linker's sake.
    if (!others.contains(function) && function != "_")
      names.push_back(contract + "::" + printable(function));
  }
}

class Comparer {
 public:
  Comparer(Workload& workload, const BuildsRequest& request)
      : workload_(workload), request_(request) {}

  BuildComparison compare() && {
    made_ = {.workload = printable(workload_.title),
             .has_many_calls = workload_.has_many_calls,
             .checks_behaviour = request_.checks_behaviour};
    // A mistake in its name is found before the tests are run.
    if (request_.revision) made_.revision = revision_for(workload_, *request_.revision);
    // A filter must not hide an edit to a contract that none of its tests calls.
    workload_.options.builds_uncalled = made_.revision.has_value();
    workload_.load();
    require_contracts();
    made_.revision ? take_old_builds() : take_files();
    made_.has_same_wasm = before_.builds.empty() && after_.builds.empty();
    made_.has_same_wasm ? make_calls_once() : make_calls_on_both();
    compare_calls();
    add_unknowns();
    std::erase_if(before_.run.code,
                  [&](const MeasuredCode& code) { return is_one_sided(code.name); });
    made_.code = judge_code(baseline_of_code(before_.run), after_.run, 0);
    if (request_.cost.tolerance_ppm || request_.cost.has_limits()) gate_costs();
    compare_years();
    // These say nothing against the costs that were measured, so they come after that gate.
    if (made_.revision) find_untested(made_, workload_, changed_, edit_, before_, after_);
    made_.calls.unknowns.accept(workload_.options.accepted);
    return std::move(made_);
  }

 private:
  void require_contracts() {
    contracts_ = workload_.contracts;
    if (!contracts_.empty() || !workload_.has_many_calls) return;
    const RunReport report =
        workload_.run({.wants = [](const WorkloadCall&) { return false; }}, {});
    if (!report.unknowns.empty())
      throw Error(report.unknowns.all()[0].reason, report.unknowns.all()[0].remedy);
    if (!report.failures.empty())
      throw Error("today's tests did not pass, and called no contract",
                  "Cargo's message is above.");
  }

  void take_files() {
    after_.builds = builds_in(workload_, request_.files);
    for (const NewBuild& build : request_.files)
      made_.calls.unknowns.add(unknowns_of_file(build.file));
  }

  void take_old_builds() {
    OldBuilds old = build_revision(workload_, made_.revision.value());
    before_.builds = std::move(old.builds);
    append(contracts_, old.imports);
    edit_ = std::move(old.edit);
    made_.new_functions = std::move(old.new_contracts);
    made_.removed_functions = std::move(old.removed_contracts);
    made_.notes = std::move(old.notes);
    made_.calls.unknowns = std::move(old.unknowns);
  }

  // `name` is that of a contract, or of its function.
  [[nodiscard]] bool is_one_sided(const std::string& name) const {
    const auto is_it = [&](const std::string& listed) {
      return name == listed || name.starts_with(listed + "::");
    };
    return std::ranges::any_of(made_.new_functions, is_it) ||
           std::ranges::any_of(made_.removed_functions, is_it);
  }

  [[nodiscard]] bool ends_alike(const Side& other, const WorkloadCall& call,
                                const CostSummary& totals) const {
    const MeasuredCall* there = find_call(other.run, call);
    return there != nullptr && there->figures->summary.status == totals.status &&
           !is_one_sided(totals.entry_point);
  }

  // The host is deterministic, so the same Wasm does the same.
  void make_calls_once() {
    if (request_.needs_paths) {
      after_.make_calls(workload_, keys_, [&](const WorkloadCall&, const CostSummary& totals) {
        return !is_one_sided(totals.entry_point);
      });
    } else {
      after_.run = aggregate(workload_, plan_to_compare(workload_, Depth::totals, {}));
    }
    before_.run = after_.run;
    before_.sum = after_.sum;
  }

  void make_calls_on_both() {
    for (const WorkloadContract& contract : contracts_) {
      if (!before_.builds.contains(sha256(contract.wasm)) &&
          !after_.builds.contains(sha256(contract.wasm)))
        continue;
      add_functions_only_of(made_.new_functions, contract.name, after_.wasm_of(contract),
                            before_.wasm_of(contract));
      add_functions_only_of(made_.removed_functions, contract.name, before_.wasm_of(contract),
                            after_.wasm_of(contract));
      const auto is_twin = [&](const WorkloadContract* other) {
        return other->wasm == contract.wasm;
      };
      if (std::ranges::any_of(changed_, is_twin)) continue;
      changed_.push_back(&contract);
      before_.watch(workload_, contract);
      after_.watch(workload_, contract);
    }
    // The workload's own builds go first, so that a fault of its own is not blamed on the others.
    Side& own = made_.revision ? after_ : before_;
    Side& other = made_.revision ? before_ : after_;
    std::size_t counted = 0;
    own.make_calls(workload_, keys_, [&](const WorkloadCall&, const CostSummary& totals) {
      return !is_one_sided(totals.entry_point) && ++counted > 0;
    });
    const std::string builds =
        made_.revision ? "the builds of " + made_.revision->title : "the new builds";
    tell("Making the calls on " + builds + ".");
    if (const auto error = refusal_of([&] {
          other.make_calls(workload_, keys_,
                           [&](const WorkloadCall& call, const CostSummary& totals) {
                             return ends_alike(own, call, totals) && counted-- > 0;
                           });
        }))
      throw Error(fmt::format("on {}, {}", builds, error->what()), error->remedy);
    // A call that fails early on one side is no saving, so it must come out of the first sum again.
    if (counted > 0)
      own.sum_again(workload_, keys_, [&](const WorkloadCall& call, const CostSummary& totals) {
        return ends_alike(other, call, totals);
      });
    for (const Coverage& build : after_.coverage) {
      if (!made_.revision && build.is_whole() &&
          build.instructions_not_run() == build.instructions())
        throw Error(fmt::format("no call of {} runs {}", workload_.title, build.name()),
                    "Give a workload that calls that contract.");
    }
    made_.calls.coverage = after_.coverage;
  }

  void compare_calls() {
    UpgradeReplay& replay = made_.calls;
    if (!made_.has_same_wasm) {
      for (const UnmeasuredChange& call : unmeasured_changes(before_.run, after_.run)) {
        const auto is_its = [&](const std::string& name) {
          return name.ends_with("::" + call.function);
        };
        if (std::ranges::none_of(made_.new_functions, is_its) &&
            std::ranges::none_of(made_.removed_functions, is_its))
          replay.differing.push_back(
              {.call = call.function, .behaviour = call.changes, .name = call.name});
      }
    }
    for (const CallDiff& call : diff(before_.run, after_.run)) add_call(call);
    if (!made_.has_same_wasm) {
      const StorageLayouts layouts(before_.run, after_.run);
      for (ReplayedCall& call : replay.differing) layouts.classify(call.behaviour);
    }
    made_.sums = compare_sums(before_.sum, after_.sum);
    replay.take_rows(made_.sums.costs);
  }

  void add_call(const CallDiff& call) {
    UpgradeReplay& replay = made_.calls;
    const MeasuredCall& either = *(call.after != nullptr ? call.after : call.before);
    const MeasuredFigures& figures = *either.figures;
    // What a constructor does is compared among the unmeasured calls, and here only its cost.
    if (either.is_deployment && (call.before == nullptr || call.after == nullptr)) return;
    ReplayedCall listed_call{.call = figures.summary.entry_point, .name = call.name()};
    if (is_one_sided(figures.summary.entry_point)) {
      listed_call.remark = "Only one side has its function.";
      return replay.left_out.push_back(std::move(listed_call));
    }
    if (call.before == nullptr || call.after == nullptr) {
      listed_call.remark = call.after == nullptr ? "It can be made only on the old build."
                                                 : "It can be made only on the new build.";
      return replay.differing.push_back(std::move(listed_call));
    }
    const MeasuredFigures& old = *call.before->figures;
    ++replay.replayed;
    if (old.summary.status == figures.summary.status)
      replay.add_totals(figures.summary.entry_point, old.summary.total(), figures.summary.total());
    if (made_.has_same_wasm || either.is_deployment) return;
    listed_call.behaviour = call.behaviour();
    listed_call.rests_on_guess = !old.unknowns.empty() || !figures.unknowns.empty();
    if (!listed_call.behaviour.empty()) replay.differing.push_back(std::move(listed_call));
  }

  void add_unknowns() {
    UpgradeReplay& replay = made_.calls;
    const Aggregate& own = (made_.revision ? after_ : before_).run;
    const Aggregate& other = (made_.revision ? before_ : after_).run;
    replay.unknowns.add(after_.run.unknowns);
    replay.unknowns.add_missing(before_.run.unknowns);
    // A test that fails stops early, and so the calls after that point were never made.
    for (const std::string& failure : own.failures)
      replay.unknowns.add({UnknownKind::left_out, "workload",
                           printable("the workload fails on its own builds: " + failure),
                           "Mend it, so that it makes all its calls."});
    // A call that the filter leaves out is not compared, but its expectation may show a change.
    if (replay.differing.empty() && own.failures.empty() && !other.failures.empty())
      replay.differing.push_back(
          {.remark = printable(other.failures[0]), .name = "an expectation"});
  }

  void compare_years() {
    const CostGate& cost = request_.cost;
    if (cost.rates.empty() && workload_.rates.empty() && !cost.year) return;
    const RatedCalls rated = rated_calls(workload_, cost.rates);
    YearlyBill before;
    YearlyBill after;
    // The calls that differ say more than this error would.
    if (const auto error =
            refusal_of([&] { after = yearly_bill(workload_, rated, after_.builds); })) {
      if (cost.year) throw Error(*error);
      return made_.notes.push_back(
          printable(fmt::format("There is no yearly bill: {}.", error->what())));
    }
    if (cost.year) made_.cost_gate.value().hold_to_yearly_limit(after, *cost.year);
    if (const auto error = refusal_of([&] {
          before = made_.has_same_wasm ? after : yearly_bill(workload_, rated, before_.builds);
        }))
      return made_.notes.push_back(
          printable(fmt::format("The old builds have no yearly bill: {}.", error->what())));
    for (const Unknown& unknown : before.unknowns.all())
      made_.notes.push_back("In the year before, " + unknown.reason + ".");
    for (const Unknown& unknown : after.unknowns.all())
      made_.notes.push_back("In the year after, " + unknown.reason + ".");
    made_.year = {before, after};
  }

  void gate_costs() {
    BenchReport& gate =
        made_.cost_gate.emplace(check_costs(workload_, before_, after_, request_.cost));
    gate.suite = made_.workload;
    gate.against = made_.revision ? made_.revision->title : "the old builds";
    gate.unknowns.add_missing(made_.calls.unknowns);
    gate.unknowns.accept(workload_.options.accepted);
  }

  Workload& workload_;
  const BuildsRequest& request_;
  BuildComparison made_;
  Side before_;
  Side after_;
  std::vector<WorkloadContract>
      contracts_;  // The workload's, and the changed Wasm that it imports.
  std::vector<const WorkloadContract*> changed_;  // One for each pair of builds that differ.
  SourceEdit edit_;
  NamedKeys keys_;
};

}  // namespace

BuildComparison compare_builds(Workload& workload, const BuildsRequest& request) {
  return Comparer(workload, request).compare();
}

}  // namespace soroprof
