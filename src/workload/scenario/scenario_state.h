// A scenario as it runs: what its names stand for, and the ledger that its calls have left.
#pragma once

#include <map>
#include <memory>
#include <set>

#include "ledger/sandbox/sandbox.h"
#include "stellar/typed_value.h"
#include "workload/arithmetic.h"
#include "workload/deployment.h"
#include "workload/scenario/expectation.h"
#include "workload/scenario/scenario.h"

namespace soroprof {

class ScenarioState {
 public:
  // The scenario's code must be loaded. It must outlive this.
  ScenarioState(const Scenario& scenario, const LedgerView& view);
  // A copy goes on from the same state on a fork of the sandbox, so it is cheap, and may be used on
  // another thread.
  ScenarioState(const ScenarioState& other);
  ScenarioState& operator=(const ScenarioState&) = delete;

  // Deploys each contract, but for those whose constructor waits for a result to be saved.
  void deploy_contracts();
  // The spec of a contract, which need not be deployed yet.
  const ContractSpec& spec_of(const std::string& contract);

  void advance(const Advance& by) { sandbox_.age(by.ledgers, by.seconds); }
  // Lets the call's time pass, and makes the calls of its `before`. Throws an Error if one fails.
  // `round` counts the call's repeats from 1.
  void begin_round(const ScenarioCall& call, std::uint64_t round,
                   const std::function<void(const Invocation&, const Outcome&)>& see = {});
  CallRequest request(const ScenarioCall& call, std::uint64_t round);
  PreparedCall prepare(const ScenarioCall& call, std::uint64_t round,
                       Failures failures = Failures::explained);
  struct Conclusion {
    Ending ending;
    std::string unmet;  // How that goes against the call's `expect` or `expect_error`, if it does.
  };
  // Of the call that was last prepared. If the network would pass it, this commits it and saves its
  // result.
  Conclusion conclude(const ScenarioCall& call, std::uint64_t round, Outcome outcome);

  // Of the call that was last requested.
  void save_result(const ScenarioCall& call, const Bytes& value);

  Sandbox& sandbox() { return sandbox_; }
  FindEntry entries() { return sandbox_.ledger().source(); }
  // By address, or by Wasm hash.
  [[nodiscard]] const ContractNames& contract_names() const { return names_; }
  // It deploys nothing, so a contract need not be there yet.
  std::string address_named(const std::string& name) {
    return addresses_.contains(name) ? addresses_.at(name) : address(name);
  }
  // What the scenario calls that address. It is the address itself if it has no name.
  [[nodiscard]] std::string name_of(const std::string& address) const;
  // The calls that have deployed Wasm so far, or have tried to, by the name of the contract.
  [[nodiscard]] const std::map<std::string, Invocation>& deployments() const {
    return deployments_;
  }
  // The contract whose deployment has thrown an Error, if any.
  [[nodiscard]] const std::string& failed_deployment() const { return failed_deployment_; }

 private:
  [[nodiscard]] const ScenarioContract* contract_named(const std::string& name) const;
  // The name in "$name.field.0", and then each part.
  [[nodiscard]] std::vector<std::string> steps_of(const std::string& reference) const;
  [[nodiscard]] bool waits_for_result(const Json& value) const;
  void add_signer(const ScenarioContract& contract);
  std::string place(const ScenarioContract& contract);
  void place_asset(const ScenarioContract& contract);
  void place_code(const ScenarioContract& contract);
  PreparedCall prepare_deployment(const ScenarioContract& contract);
  // The address of a contract of a series, which is deployed first. Empty for any other name.
  std::string place_in_series(const std::string& name);
  [[nodiscard]] MissingCheckAuth missing_check_auth() const {
    return scenario_.mocks_auth ? MissingCheckAuth::stand_in : MissingCheckAuth::refuse;
  }
  Round round_of(std::uint64_t number);
  xdr::Asset asset_of(const ScenarioContract& contract);

  std::string address(const std::string& name);
  std::string contract_address(const std::string& name);
  std::optional<Json> reference(const std::string& text);
  Names names(bool with_references);
  const ContractSpec& spec_for(const Bytes& wasm);
  const ContractSpec& spec_at(const std::string& contract);

  const Scenario& scenario_;
  Sandbox sandbox_;
  decltype(LedgerView::known_address) known_address_;
  std::map<std::string, std::string> addresses_;  // Of the scenario's contracts, by name.
  std::set<std::string> placed_;
  // These two may have thousands of items, and a copy of the state must stay cheap.
  ForkingMap<std::string> in_series_;    // Addresses, by name.
  ForkingMap<std::string> other_names_;  // Of accounts and of those contracts, by address.
  std::map<std::string, Invocation> deployments_;
  std::string failed_deployment_;
  std::map<std::string, Json> saved_;
  ContractNames names_;
  std::map<Bytes, std::shared_ptr<const ContractSpec>> specs_;  // By Wasm hash.
  // Of the call that was last prepared: a call can replace its own contract's code.
  const ContractSpec* called_spec_ = nullptr;
  Invocation called_;
};

}  // namespace soroprof
