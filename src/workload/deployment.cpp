// Deploys a workload that is no story of one ledger, such as the tests or saved traces. Each
// recurring call starts from the entries that it had in its own run.
#include "workload/deployment.h"

#include <fmt/format.h>

#include "base/crypto.h"
#include "base/lists.h"
#include "base/text.h"
#include "engine/host/call_summary.h"
#include "engine/wasm/module.h"
#include "stellar/renaming.h"
#include "workload/workload.h"

namespace soroprof {
namespace {

class RecordedCalls : public DeployedCalls {
 public:
  explicit RecordedCalls(Sandbox start) : ledger(std::move(start)) {}

  [[nodiscard]] std::unique_ptr<DeployedCalls> fork() const override {
    return std::make_unique<RecordedCalls>(*this);
  }
  Sandbox& sandbox() override { return ledger; }
  [[nodiscard]] const ContractNames& names() const override { return contract_names; }
  CallRequest request(std::size_t call, std::uint64_t /*round*/) override {
    return requests.at(call);
  }

  Sandbox ledger;
  ContractNames contract_names;
  std::map<std::size_t, CallRequest> requests;
};

struct FirstRun {
  WorkloadCall call;
  CallInput input;
};

class RecordedDeployer {
 public:
  RecordedDeployer(Workload& workload, const DeploymentPlan& plan)
      : workload_(workload), plan_(plan) {}

  Deployment deploy() && {
    record_calls();
    LedgerView start = workload_.view;
    for (const auto& [call, input] : recurring_) {
      if (&call == &recurring_.front().call ||
          input.invocation.ledger.close_time > start.ledger.close_time) {
        start.ledger = input.invocation.ledger;
        start.settings = input.invocation.settings;
      }
    }
    // A test may have had to run with its own limits on TTLs, and the network has its own.
    if (workload_.has_many_calls) start.settings = workload_.view.settings;
    calls_ = std::make_unique<RecordedCalls>(Sandbox(start.ledger, start.settings));
    for (const WorkloadContract& contract : workload_.contracts) upload(contract);
    for (const FirstRun& recorded : recurring_) lay_down(recorded);
    for (const WorkloadContract& contract : workload_.contracts) create(contract);
    if (!only_uploaded_.empty())
      made_.assumptions.push_back(
          "These have no instance, since no call shows what their constructors take: " +
          listed(only_uploaded_) + ".");
    if (!recurring_.empty())
      made_.assumptions.emplace_back(
          "Each call repeats its arguments, and starts from the entries that it had in " +
          printable(workload_.title) + ". The calls that made those entries are not counted.");
    made_.calls = std::move(calls_);
    return std::move(made_);
  }

 private:
  [[nodiscard]] const Bytes& wasm_of(const WorkloadContract& contract) const {
    const auto other = plan_.builds.find(sha256(contract.wasm));
    return other == plan_.builds.end() ? contract.wasm : other->second;
  }

  // Of the deployments of one contract, the first stands for all.
  void record_calls() {
    std::set<std::string> functions;
    std::set<std::size_t> wanted = plan_.recurring;
    for (const WorkloadCall& call : workload_.calls) {
      if (call.is_deployment && call.is_chosen && functions.insert(call.entry_point).second)
        wanted.insert(call.index);
    }
    const RunReport report = workload_.run(
        {.depth = Depth::totals,
         .wants = [&](const WorkloadCall& call) { return wanted.contains(call.index); },
         .builds = plan_.builds},
        in_order([&](const WorkloadCall& call, const CallResult& result) {
          (call.is_deployment ? deployments_ : recurring_)
              .push_back({call, result.call.input.value()});
        }));
    made_.unknowns = report.unknowns;
    if (recurring_.size() < plan_.recurring.size())
      throw Error(
          fmt::format("{} cannot be made, because {}", report.left_out.begin()->first.second,
                      report.left_out.begin()->first.first),
          "Give the rate to another call, or write this one in a scenario.");
  }

  void upload(const WorkloadContract& contract) {
    const Bytes& wasm = wasm_of(contract);
    calls_->contract_names[to_hex(sha256(wasm))] = contract.name;
    if (!made_.keys.insert(xdr::code_key(sha256(wasm))).second) return;
    calls_->ledger.on_deployment = [&](const Invocation& invocation, const Outcome& outcome) {
      plan_.see("upload " + contract.name, {.invocation = invocation, .names = calls_->names()},
                outcome);
    };
    calls_->ledger.upload_within_limits(wasm, contract.name);
    calls_->ledger.on_deployment = {};
  }

  // Two tests use the same addresses for different things, so each but the first gets new ones.
  Renaming renaming_for(const FirstRun& recorded) {
    const std::size_t sequence = recorded.call.sequence;
    Renaming renaming;
    if (sequence == recurring_.front().call.sequence) return renaming;
    for (const auto& [call, input] : recurring_) {
      for (const LedgerEntry& entry : input.invocation.footprint) {
        if (call.sequence != sequence || !xdr::is_instance(entry.key)) continue;
        const std::string contract = xdr::owner_of(entry.key);
        renaming.add(Address::of(contract),
                     {AddressKind::contract, sha256(contract + big_endian64(sequence))});
      }
    }
    add_once(made_.assumptions,
             std::string("No one test makes all the calls, so each test has instances of its own. "
                         "They share their code."));
    return renaming;
  }

  void lay_down(const FirstRun& recorded) {
    const Invocation& invocation = recorded.input.invocation;
    const Renaming renaming = renaming_for(recorded);
    LocalLedger& ledger = calls_->ledger.ledger();
    std::set<std::string> own_contracts;
    for (const LedgerEntry& entry : invocation.footprint) {
      if (!xdr::is_instance(entry.key) || !entry.exists()) continue;
      const Bytes code = xdr::code_key(xdr::wasm_hash_in(entry.entry));
      if (!made_.keys.contains(code)) continue;
      own_contracts.insert(xdr::owner_of(entry.key));
      instantiated_.insert(code);
    }
    for (const LedgerEntry& entry : invocation.footprint) {
      if (!entry.exists() || xdr::is_nonce(entry.key) || entry.auth_stands_in ||
          (xdr::is_code(entry.key) && made_.keys.contains(entry.key)))
        continue;
      const Bytes renamed = renaming.entry(entry.entry);
      const Bytes key = xdr::key_of(renamed);
      const bool is_own = is_lasting(entry) && own_contracts.contains(xdr::owner_of(entry.key));
      if (is_own) made_.keys.insert(key);
      const std::uint32_t left =
          xdr::is_temporary(key)
              ? entry.live_until - std::min(entry.live_until, invocation.ledger.sequence)
              : ledger.lifetime - 1;
      ledger.put_entry(renamed, xdr::has_ttl(key) ? ledger.info.sequence + left : 0);
    }
    for (const auto& [address, name] : recorded.input.names) {
      calls_->contract_names.emplace(
          is_address(address) ? renaming.address(Address::of(address)).text() : address, name);
    }
    for (const Diagnostic& each : recorded.input.notes) {
      if (each.kind == &note::native_mock) add_once(made_.assumptions, each.text());
    }
    calls_->requests[recorded.call.index] = {renaming.function(invocation.function),
                                             account_text(invocation.source), "the source account",
                                             MissingCheckAuth::stand_in};
  }

  // A contract that a recurring call reaches has its instance already, so its deployment is only
  // priced.
  void create(const WorkloadContract& contract) {
    const Bytes& wasm = wasm_of(contract);
    const bool is_needed = instantiated_.insert(xdr::code_key(sha256(wasm))).second;
    const auto recorded = std::ranges::find_if(deployments_, [&](const FirstRun& it) {
      return summarize_call(it.input.invocation.function).wasm_hash == sha256(wasm);
    });
    CallInput input;
    if (recorded != deployments_.end()) {
      input = recorded->input;
    } else if (!wasm::decode(wasm).exported(constructor_name)) {
      input = {.invocation =
                   calls_->ledger.prepare_deployment(contract.name, sha256(wasm), {}).invocation,
               .names = calls_->names()};
    }
    const Outcome outcome = input.invocation.function.empty() ? Outcome{.error = HostError()}
                                                              : run_on_host(input.invocation);
    if (!outcome.succeeded()) return only_uploaded_.push_back(contract.name);
    plan_.see("deploy " + contract.name, input, outcome);
    LocalLedger& ledger = calls_->ledger.ledger();
    for (const EntryChange& change : outcome.changes) {
      if (!xdr::is_code(change.key) || !made_.keys.contains(change.key)) continue;
      LedgerEntry code = ledger.find(change.key);
      code.live_until +=
          std::max(change.new_live_until, change.old_live_until) - change.old_live_until;
      ledger.put(std::move(code));
    }
    if (!is_needed) return;
    const std::string address = created_address(input.invocation);
    calls_->contract_names[address] = contract.name;
    for (const EntryChange& change : outcome.changes) {
      if (xdr::owner_of(change.key) != address || xdr::is_temporary(change.key) ||
          change.entry.empty())
        continue;
      made_.keys.insert(change.key);
      ledger.put_entry(change.entry, ledger.info.sequence + change.new_live_until -
                                         input.invocation.ledger.sequence);
    }
  }

  Workload& workload_;
  const DeploymentPlan& plan_;
  std::vector<FirstRun> recurring_;
  std::vector<FirstRun> deployments_;
  std::unique_ptr<RecordedCalls> calls_;
  std::set<Bytes> instantiated_;  // The keys of the code that has an instance.
  std::vector<std::string> only_uploaded_;
  Deployment made_;
};

}  // namespace

Deployment Workload::deploy(const DeploymentPlan& plan) {
  return RecordedDeployer(*this, plan).deploy();
}

bool is_lasting(const LedgerEntry& entry) {
  if (!entry.exists() || !xdr::has_ttl(entry.key) || xdr::is_temporary(entry.key)) return false;
  return !xdr::is_instance(entry.key) ||
         xdr::executable_in(entry.entry).type != xdr::ExecutableType::asset;
}

}  // namespace soroprof
