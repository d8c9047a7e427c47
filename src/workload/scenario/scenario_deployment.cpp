// Deploys a scenario, and makes the calls that set it up, so that some of its calls can recur.
#include <fmt/format.h>

#include <algorithm>

#include "base/crypto.h"
#include "base/lists.h"
#include "base/task.h"
#include "base/text.h"
#include "engine/host/call_summary.h"
#include "workload/scenario/scenario_workload.h"

namespace soroprof {
namespace {

class ScenarioCalls : public DeployedCalls {
 public:
  ScenarioCalls(Scenario written, const LedgerView& view)
      : scenario(std::make_shared<const Scenario>(std::move(written))), state(*scenario, view) {}

  [[nodiscard]] std::unique_ptr<DeployedCalls> fork() const override {
    return std::make_unique<ScenarioCalls>(*this);
  }
  Sandbox& sandbox() override { return state.sandbox(); }
  [[nodiscard]] const ContractNames& names() const override { return state.contract_names(); }

  // `{i}` goes on from the rounds that the set-up has made.
  CallRequest request(std::size_t call, std::uint64_t round) override {
    const ScenarioCall& written = scenario->calls.at(call);
    return state.request(written, round + (call < set_up_calls ? written.repeat : 0));
  }
  void note_result(std::size_t call, const Bytes& value) override {
    if (!scenario->calls.at(call).save.empty()) state.save_result(scenario->calls[call], value);
  }
  [[nodiscard]] std::uint64_t cycle(std::size_t call) const override {
    return cycle_of(Json::array({scenario->calls.at(call).args, scenario->calls[call].source}));
  }

  std::shared_ptr<const Scenario> scenario;
  ScenarioState state;
  std::size_t set_up_calls = 0;
};

std::size_t end_of_set_up(const std::vector<ScenarioCall>& calls,
                          const std::set<std::size_t>& recurring) {
  std::size_t end = 0;
  while (end < calls.size() && calls[end].name.empty()) ++end;
  if (!recurring.empty()) end = *recurring.rbegin();
  for (std::size_t index = end; index < calls.size(); ++index) {
    if (!calls[index].save.empty()) end = index + 1;
  }
  return end;
}

bool names_a_series(const Scenario& scenario, const ScenarioCall& call) {
  const std::string text = to_text(Json::array({call.contract, call.args}));
  return std::ranges::any_of(scenario.contracts, [&](const ScenarioContract& contract) {
    return contract.is_series() &&
           text.find('"' + replaced(contract.name, series_suffix, "{")) != std::string::npos;
  });
}

class ScenarioDeployer {
 public:
  ScenarioDeployer(Scenario scenario, const LedgerView& view, const DeploymentPlan& plan)
      : plan_(plan), calls_(std::make_unique<ScenarioCalls>(std::move(scenario), view)) {}

  Deployment deploy(const std::vector<WorkloadCall>& named) && {
    const Scenario& scenario = *calls_->scenario;
    Sandbox& sandbox = calls_->sandbox();
    const std::uint32_t first_ledger = sandbox.ledger().info.sequence;
    sandbox.on_deployment = [&](const Invocation& invocation, const Outcome& outcome) {
      see_deployment(invocation, outcome);
    };
    calls_->state.deploy_contracts();
    calls_->set_up_calls = end_of_set_up(scenario.calls, plan_.recurring);
    for (std::size_t index = 0; index < calls_->set_up_calls; ++index) {
      if (!scenario.calls[index].trace) set_up(named[index], scenario.calls[index]);
    }
    sandbox.on_deployment = {};
    for (const ScenarioContract& contract : scenario.contracts) {
      if (contract.id.empty()) continue;
      keep(xdr::instance_key(contract.id));
      keep(xdr::code_key(sandbox.wasm_hash_at(contract.id)));
    }
    if (const std::uint64_t days =
            (sandbox.ledger().info.sequence - first_ledger) / ledgers_per_day)
      made_.assumptions.push_back(fmt::format(
          "The set-up lets {} pass. The first day follows them.", counted(days, "day", "days")));
    made_.calls = std::move(calls_);
    return std::move(made_);
  }

 private:
  void keep(const Bytes& key) {
    LocalLedger& ledger = calls_->sandbox().ledger();
    const LedgerEntry entry = ledger.find(key);
    if (is_lasting(entry) && !entry.has_expired(ledger.info.sequence)) made_.keys.insert(key);
  }

  void see(const std::string& name, const Invocation& invocation, const Outcome& outcome) {
    CallInput input{.invocation = invocation, .names = calls_->names()};
    for (const ScenarioContract& contract : calls_->scenario->contracts) {
      if (!contract.code.empty()) input.names.emplace(hash_of(contract), printable(contract.name));
    }
    plan_.see(name, input, outcome);
    for (const EntryChange& change : outcome.changes) {
      if (change.writable) keep(change.key);
    }
  }

  const std::string& hash_of(const ScenarioContract& contract) {
    std::string& hash = hashes_[contract.name];
    if (hash.empty()) hash = to_hex(sha256(contract.code));
    return hash;
  }

  void see_deployment(const Invocation& invocation, const Outcome& outcome) {
    const CallSummary call = summarize_call(invocation.function);
    if (call.kind != HostFunctionKind::upload_wasm) {
      // The contracts of a series have the name of their code.
      const std::string address = created_address(invocation);
      const ContractNames& names = calls_->names();
      return see("deploy " + names.at(names.contains(address) ? address : to_hex(call.wasm_hash)),
                 invocation, outcome);
    }
    // Nobody uploads code that is there already.
    if (invocation.footprint.at(0).exists()) return keep(invocation.footprint[0].key);
    const auto contract =
        std::ranges::find(calls_->scenario->contracts, call.wasm, &ScenarioContract::code);
    see("upload " + printable(contract->name), invocation, outcome);
  }

  void set_up(const WorkloadCall& named, const ScenarioCall& call) {
    ScenarioState& state = calls_->state;
    for (std::uint64_t round = 1; round <= call.repeat; ++round) {
      stop_if_cancelled();
      state.begin_round(call, round, [&](const Invocation& earlier, const Outcome& outcome) {
        see("the calls before " + named.entry_point, earlier, outcome);
      });
      if (call.function.empty()) continue;
      const PreparedCall prepared = state.prepare(call, round);
      const auto [ending, unmet] = state.conclude(call, round, prepared.run());
      if (ending.passes()) {
        see(named.entry_point, prepared.invocation, ending.outcome);
      } else if (!call.expect_error && !named.is_set_up) {
        add_once(made_.assumptions, named.name + " fails in the set-up, and is not counted there.");
      } else if (!call.expect_error) {
        throw Error(fmt::format("{}: {}, which is a part of the set-up, {}", call.origin.table,
                                named.entry_point, ending.text()),
                    "`soroprof run` shows where it stops, if it has a name.");
      }
    }
  }

  const DeploymentPlan& plan_;
  std::unique_ptr<ScenarioCalls> calls_;
  std::map<std::string, std::string> hashes_;  // In hex, by the contract's name.
  Deployment made_;
};

}  // namespace

Deployment ScenarioWorkload::deploy(const DeploymentPlan& plan) {
  if (only_replays()) return Workload::deploy(plan);
  for (const std::size_t index : plan.recurring) {
    if (const ScenarioCall& call = scenario_.calls.at(index);
        !call.before.empty() || names_a_series(scenario_, call))
      throw Error(calls[index].name + " needs set-up each time, which a forecast would not count",
                  "Give it no `before` and no contract of a series, and give those calls rates of "
                  "their own.");
    if (scenario_.calls[index].trace)
      throw Error(calls[index].name + " replays a trace, on a ledger that is not the scenario's",
                  "Write the call out, or put the traces in a scenario of their own.");
  }
  return ScenarioDeployer(with_builds(plan.builds), view, plan).deploy(calls);
}

}  // namespace soroprof
