// Holds a call's outcome against what its scenario expects. An empty answer means that it is met.
#pragma once

#include "engine/host/recording.h"
#include "stellar/contract_spec.h"

namespace soroprof {

// stellar-core can fail a call that the host passes.
struct Ending {
  Outcome outcome;
  std::string refusal;  // Why it would, if so.

  [[nodiscard]] bool passes() const { return outcome.succeeded() && refusal.empty(); }
  // "returned 5", or "failed with …".
  [[nodiscard]] std::string text() const;
};

std::string unexpected_result(const Value& expected, const Ending& ending);

// `expected` is false for none, true for any, a contract error's number or name, or the host's text
// for one.
std::string unexpected_error(const Json& expected, const ContractSpec& spec, const Ending& ending);

}  // namespace soroprof
