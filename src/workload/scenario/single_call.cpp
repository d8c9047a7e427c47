#include "workload/scenario/single_call.h"

#include "stellar/contract_spec.h"

namespace soroprof {

Scenario scenario_of(const SingleCall& call, const BuildRequest& build) {
  // The address comes from the name. With one name for all, two builds differ only in their code.
  constexpr const char* only_contract = "contract";
  if (!call.contract && call.id.empty())
    throw Error(
        "no contract was given",
        "Give a Wasm file or a crate's folder, --id with --network or --state, or --scenario.");
  if (!call.id.empty() && !call.constructor.empty())
    throw Error("the contract at --id is already deployed, so no constructor runs",
                "Leave out --constructor, or --id.");
  ScenarioContract contract{
      .name = only_contract, .id = call.id, .constructor = call.constructor, .signer = call.signer};
  if (call.contract && is_crate(*call.contract)) {
    contract.crate = CrateOptions{*call.contract, build.package, build.features};
  } else {
    contract.wasm = call.contract;
  }
  const std::vector<std::string> words = call.words.value_or(std::vector<std::string>());
  const std::string function = words.empty() ? "" : words[0];
  if (function == constructor_name || (!call.words && !call.constructor.empty())) {
    if (!contract.is_deployed())
      throw Error("the contract at --id is already deployed, so no constructor runs",
                  "Leave out --id.");
    contract.words.emplace(words.begin() + (words.empty() ? 0 : 1), words.end());
    return {.contracts = {std::move(contract)}};
  }
  return {.contracts = {std::move(contract)},
          .calls = {{.name = function,
                     .contract = only_contract,
                     .function = function,
                     .words = std::vector(words.begin() + (words.empty() ? 0 : 1), words.end()),
                     .source = call.source_account.value_or(default_source)}}};
}

}  // namespace soroprof
