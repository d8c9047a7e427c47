// Scenarios on the contract tests/contracts/policies, for the tests of forecasts.
#pragma once

#include <fmt/format.h>

#include "support/cli.h"
#include "support/contracts.h"

namespace soroprof::test {

inline std::string policies_contracts() {
  return fmt::format(
      "[contracts]\nUSDC = {{ asset = 'USDC', balances = {{ alice = 100 }} }}\n"
      "app = {{ wasm = '{}', constructor = {{ token = 'USDC' }} }}\n",
      debug_build("policies").string());
}

// A call by alice, which is named after its function. `more` has further keys.
inline std::string app_call(const std::string& function, const std::string& arguments = "",
                            const std::string& more = "") {
  return fmt::format(
      "[[calls]]\nname = '{0}'\ncontract = 'app'\nfunction = '{0}'\nsource = 'alice'\n"
      "args = {{ {1} }}\n{2}\n",
      function, arguments, more);
}

inline double figure(const Json& json, const char* name) { return json.at(name).get<double>(); }

}  // namespace soroprof::test
