// Makes a scenario's calls in order.
#include <fmt/format.h>

#include <algorithm>

#include "base/crypto.h"
#include "base/text.h"
#include "engine/profiler/naming.h"
#include "ledger/simulation/simulation.h"
#include "workload/scenario/call_arguments.h"
#include "workload/scenario/saved_call.h"
#include "workload/scenario/scenario_workload.h"

namespace soroprof {
namespace {

Json with_changes(const Json& given, const Json& changes) {
  Json arguments = changes;
  for (const auto& argument : given.items()) {
    const auto is_it = [&](const auto& other) { return same_name(other.key(), argument.key()); };
    const auto changed = changes.items();
    if (std::none_of(changed.begin(), changed.end(), is_it))
      arguments[argument.key()] = argument.value();
  }
  return arguments;
}

}  // namespace

class ScenarioWorkload::Run {
 public:
  Run(ScenarioWorkload& workload, const Scenario& scenario, ScenarioState& state, const Plan& plan,
      const Visit& visit)
      : workload_(workload), scenario_(scenario), state_(state), plan_(plan), visit_(visit) {}

  // It is told of each call that is made from here on.
  StorageHistory* history = nullptr;

  // Makes the calls from `first` up to, and not including, `end`.
  RunReport make_calls(std::size_t first, std::size_t end) {
    for (std::size_t index = first; index < end; ++index) {
      const WorkloadCall& named = workload_.calls[index];
      const ScenarioCall call = as_planned(index);
      const bool is_wanted = visit_ && plan_.wants(named);
      if (call.trace && is_wanted) replay_trace(named, call);
      for (std::uint64_t round = 1; round <= call.repeat; ++round) {
        state_.begin_round(call, round,
                           [&](const Invocation& made, const Outcome&) { note(made); });
        if (!call.function.empty()) make_round(named, call, round, is_wanted);
      }
    }
    if (plan_.unmeasured) show_deployments();
    return report_;
  }

  // Deploys the contracts, makes the calls before `end`, and visits the deployments that are
  // wanted. If nothing else is, it goes only as far as those need, and their failure is an answer.
  RunReport make_all(std::size_t end) && {
    std::vector<const WorkloadCall*> deployments;
    bool wants_calls = false;
    for (const WorkloadCall& call : workload_.calls) {
      if (!visit_ || !plan_.wants(call)) continue;
      if (call.is_deployment && call.is_chosen) deployments.push_back(&call);
      wants_calls = wants_calls || !call.is_deployment;
    }
    const auto was_tried = [&](const WorkloadCall* call) {
      return state_.deployments().contains(workload_.deployed_by(*call).name);
    };
    const auto error = refusal_of([&] {
      if (!workload_.only_replays()) state_.deploy_contracts();
      const bool is_done =
          !wants_calls && !deployments.empty() && std::ranges::all_of(deployments, was_tried);
      make_calls(0, is_done ? 0 : end);
    });
    const bool is_answer =
        !wants_calls && deployments.size() == 1 &&
        workload_.deployed_by(*deployments[0]).name == state_.failed_deployment();
    if (error && !is_answer) throw Error(*error);
    for (const WorkloadCall* call : deployments) {
      if (was_tried(call)) {
        visit_deployment(*call);
      } else {
        ++report_.left_out[{"its constructor waits for a result that was never saved", call->name}];
      }
    }
    return std::move(report_);
  }

 private:
  ScenarioCall as_planned(std::size_t index) {
    ScenarioCall call = scenario_.calls[index];
    if (plan_.changes.empty()) return call;
    // What it should return was written for the call as it was.
    call.expect.reset();
    const auto change = plan_.changes.find(index);
    if (change == plan_.changes.end()) return call;
    call.repeat = change->second.rounds.value_or(call.repeat);
    if (change->second.arguments.empty()) return call;
    call.args = with_changes(
        call.words
            ? arguments_in(state_.spec_of(call.contract).function(call.function), *call.words)
            : call.args,
        change->second.arguments);
    if (call.words)
      call.words = mapped(call.args.items(), [](const auto& argument) {
        return fmt::format("--{}={}", argument.key(), to_text(argument.value()));
      });
    return call;
  }

  static void hand_over(const Visit& visit, const WorkloadCall& named, const ScenarioCall& call,
                        CallResult result) {
    result.fails_unasked = result.call.profile.run.status != Status::success &&
                           call.expect_error.value_or(false) == false;
    visit(std::make_shared<CallResult>(std::move(result)))(named);
  }

  void show_deployments() {
    for (const auto& [contract, deployment] : state_.deployments()) {
      const WorkloadCall named{.name = "the deployment of " + printable(contract),
                               .function = std::string(constructor_name)};
      std::optional<Outcome> outcome;
      hand_over(plan_.unmeasured, named, {},
                run_call(input_in(workload_.view, named.name, deployment), outcome,
                         workload_.run_options(plan_), workload_.symbols));
    }
  }

  void visit_deployment(const WorkloadCall& named) {
    CallInput input = input_in(workload_.view, named.name,
                               state_.deployments().at(workload_.deployed_by(named).name));
    input.names = workload_.file_.empty() ? names_of_files() : state_.contract_names();
    std::optional<Outcome> outcome;
    hand_over(visit_, named, {},
              run_call(std::move(input), outcome, workload_.run_options(plan_), workload_.symbols));
  }

  void replay_trace(const WorkloadCall& named, const ScenarioCall& call) {
    // Only a replay shows whether the saved call is reproduced.
    RunOptions deep_enough = workload_.run_options(plan_);
    deep_enough.depth = std::max(deep_enough.depth, Depth::coverage);
    located(call.origin.of("trace"), [&] {
      CallResult result(
          replay_saved_call(profiler_for(deep_enough, workload_.symbols), scenario_, call),
          deep_enough.depth);
      if (plan_.keeps_behaviour) result.behaviour = behaviour_of(result.call);
      if (const std::string failure = failed_expectation_in(result.call, call); !failure.empty())
        report_.failures.push_back(
            fmt::format("{}: {}: {}", call.origin.table, call.name, failure));
      hand_over(visit_, named, call, std::move(result));
    });
  }

  void note(const Invocation& call) const {
    if (history != nullptr && !has_looked_ahead_) history->add(0, call);
  }

  // Later calls may change an entry or read it, so they are first made on a copy of the state. An
  // error among them is reported when the run itself gets there.
  void add_history(const WorkloadCall& named, ProfiledCall& call) {
    if (history == nullptr || !StorageHistory::matters_to(call.profile)) return;
    if (!std::exchange(has_looked_ahead_, true)) {
      ScenarioState copy(state_);
      const Plan plan{Depth::totals};
      const Visit none;
      Run rest(workload_, scenario_, copy, plan, none);
      rest.history = history;
      refusal_of([&] { rest.make_calls(named.index + 1, scenario_.calls.size()); });
    }
    call.profile.evidence.histories = history->of(call.input.value(), call.profile);
  }

  void make_round(const WorkloadCall& named, const ScenarioCall& call, std::uint64_t round,
                  bool is_wanted) {
    PreparedCall prepared;
    if (const auto error = refusal_of([&] { prepared = state_.prepare(call, round); })) {
      // Another build may lack the function, or take other arguments, and that is an answer.
      if (plan_.builds.empty() || !is_wanted) throw Error(*error);
      ++report_.left_out[{printable(error->what()), named.function}];
      return;
    }
    std::optional<Outcome> outcome = std::move(prepared.outcome);
    note(prepared.invocation);
    const bool is_last = round == call.repeat;
    std::optional<CallResult> result;
    if (is_wanted && (is_last || plan_.unmeasured)) {
      result = run_call(input_of(named, call, std::move(prepared)), outcome,
                        workload_.run_options(plan_), workload_.symbols);
    } else if (!outcome) {
      outcome = run_on_host(prepared.invocation);
    }
    const auto [ending, unmet] = state_.conclude(call, round, std::move(outcome).value());
    if (result && is_last) add_history(named, result->call);
    if (result) hand_over(is_last ? visit_ : plan_.unmeasured, named, call, std::move(*result));
    const bool is_surprise = call.expect_error ? !unmet.empty() : !ending.passes();
    if (is_surprise && plan_.failed) plan_.failed(named, round);
    const auto which = [&] {
      return fmt::format("{}: {}::{}{}", call.origin.table, call.contract, call.function,
                         call.repeat > 1 ? fmt::format(", in round {}", round) : "");
    };
    // On another build, or with other arguments, such a failure is the answer and no mistake.
    const bool is_answer = is_wanted && !(plan_.builds.empty() && plan_.changes.empty());
    if (named.is_set_up && !ending.passes() && !call.expect_error && !call.expect && !is_answer) {
      throw Error(fmt::format("{}: this set-up call {}", which(), ending.text()),
                  ending.outcome.succeeded()
                      ? "Do that work in several calls, as with `repeat`, or raise the limit with "
                        "--settings."
                      : "Give it a name to see where it stops, or expect_error if it should fail.");
    }
    if (!unmet.empty()) report_.failures.push_back(which() + ": " + unmet);
  }

  CallInput input_of(const WorkloadCall& named, const ScenarioCall& call, PreparedCall prepared) {
    const LedgerView& ledger = workload_.view;
    CallInput input = input_in(ledger, named.name, std::move(prepared.invocation));
    append(input.notes, prepared.notes);
    input.names = call.words ? names_of_files() : state_.contract_names();
    if (plan_.depth == Depth::evidence) input.account_names = accounts_named_in(input.invocation);
    if (ledger.risk_ledgers > 0 && plan_.depth == Depth::evidence)
      input.risks = find_risks(input, {.is_declared = false, .find = state_.entries()}, input,
                               ledger.risk_ledgers);
    return input;
  }

  // The accounts among its arguments that have names.
  ContractNames accounts_named_in(const Invocation& call) const {
    ContractNames names;
    const auto add = [&](const Value& part) {
      if (!part.is(ValueKind::address) || part.address().kind != AddressKind::account) return;
      const std::string address = part.address().text();
      if (std::string name = state_.name_of(address); name != address) names[address] = name;
    };
    for (const Value& argument : xdr::decode<xdr::Function>(call.function).arguments)
      for_each_part(argument, add);
    return names;
  }

  // A command line gives its contract no name, and its crate may not be known.
  ContractNames names_of_files() {
    ContractNames names;
    for (const ScenarioContract& contract : scenario_.contracts) {
      if (!contract.wasm ||
          !symbols_of(contract.code, workload_.view.ledger.protocol, workload_.symbols)
               .crate.empty())
        continue;
      const std::string file = contract.wasm->filename().string();
      const std::string stem = file.substr(0, file.find('.'));
      if (!stem.empty() && stem.size() < 2 * hash_size)
        names[to_hex(sha256(contract.code))] = printable(stem);
    }
    return names;
  }

  ScenarioWorkload& workload_;
  const Scenario& scenario_;  // The workload's, with the plan's builds.
  ScenarioState& state_;
  const Plan& plan_;
  const Visit& visit_;
  RunReport report_;
  bool has_looked_ahead_ = false;
};

StorageHistory ScenarioWorkload::storage_history() {
  StorageHistory history;
  ScenarioState state(scenario_, view);
  const Plan plan{Depth::totals};
  const Visit none;
  Run all(*this, scenario_, state, plan, none);
  all.history = &history;
  // The calls up to one that cannot be made are still a history.
  refusal_of([&] { std::move(all).make_all(scenario_.calls.size()); });
  return history;
}

const ScenarioState& ScenarioWorkload::state_before(std::size_t call, const Plan& plan) {
  if (kept_ && kept_->first == call) return kept_->second;
  ScenarioState state(scenario_, view);
  if (!only_replays()) state.deploy_contracts();
  Run(*this, scenario_, state, plan, {}).make_calls(0, call);
  return kept_.emplace(call, state).second;
}

RunReport ScenarioWorkload::run(const Plan& plan, const Visit& visit) {
  Scenario rebuilt = with_builds(plan.builds);
  // This comes first, so that --symbols may be of a contract that only a later call reaches.
  for (const ScenarioContract& contract : rebuilt.contracts) {
    if (!contract.code.empty() && plan.depth >= Depth::tree)
      symbols_of(contract.code, view.ledger.protocol, symbols);
  }
  bool wants_deployment = false;
  for (const WorkloadCall& call : calls) {
    if (!call.is_deployment || !call.is_chosen) continue;
    wants_deployment = wants_deployment || plan.wants(call);
    const auto change = plan.changes.find(call.index);
    if (change == plan.changes.end()) continue;
    ScenarioContract& contract =
        *std::ranges::find(rebuilt.contracts, deployed_by(call).name, &ScenarioContract::name);
    contract.constructor = with_changes(signature_of(call).arguments, change->second.arguments);
    if (contract.words) contract.words->clear();
  }
  std::size_t end = scenario_.calls.size();
  // A constructor may wait for the result of any call.
  while (!plan.changes.empty() && !wants_deployment && end > 0 && !plan.wants(calls[end - 1]))
    --end;
  if (plan.changes.empty() || !plan.builds.empty() || wants_deployment) {
    ScenarioState state(rebuilt, view);
    StorageHistory history;
    Run all(*this, rebuilt, state, plan, visit);
    if (plan.depth == Depth::evidence) all.history = &history;
    return std::move(all).make_all(end);
  }
  const auto first_wanted =
      static_cast<std::size_t>(std::ranges::find_if(calls, plan.wants) - calls.begin());
  const std::size_t first = std::min({first_wanted, plan.changes.begin()->first, end});
  ScenarioState state = state_before(first, plan);
  return Run(*this, scenario_, state, plan, visit).make_calls(first, end);
}

}  // namespace soroprof
