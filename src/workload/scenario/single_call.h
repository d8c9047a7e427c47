// One contract and one call to it, as a command line gives them.
#pragma once

#include "project/cargo/build_request.h"
#include "workload/scenario/scenario.h"

namespace soroprof {

struct SingleCall {
  std::optional<Path> contract;  // A Wasm file or a crate.
  std::string id;                // Of a contract that is deployed already.
  Json constructor = Json::object();
  std::optional<Signer> signer;  // If that contract is an account.
  std::optional<std::string> source_account;
  // The function, and its arguments as stellar-cli takes them.
  std::optional<std::vector<std::string>> words;

  [[nodiscard]] bool is_given() const {
    return contract || !id.empty() || !constructor.empty() || signer || source_account || words;
  }
};

// The call is named after its function. If that is the constructor, the scenario only deploys.
Scenario scenario_of(const SingleCall& call, const BuildRequest& build);

}  // namespace soroprof
