#include <gmock/gmock.h>

#include "base/files.h"
#include "support/contracts.h"
#include "workload/scenario/scenario_state.h"

namespace soroprof::test {
namespace {

// A wallet's signer looks names up in the state, so a copy must not use the original's.
TEST(ScenarioStates, GoOnFromACopyAsTheOriginalDoes) {
  Scenario scenario = parse_scenario(R"(
    [contracts.wallet]
    wasm = 'passkey.wasm'
    constructor = { key = '$wallet.public_key' }
    signer = 'webauthn'
    [[calls]]
    contract = 'wallet'
    function = 'act')",
                                     "soroprof.toml");
  scenario.contracts[0].code = read_file(debug_build("passkey"));
  const auto act = [&](ScenarioState& state) {
    state.advance({.ledgers = 10});
    const PreparedCall prepared = state.prepare(scenario.calls[0], 1);
    EXPECT_TRUE(state.conclude(scenario.calls[0], 1, prepared.run()).ending.passes());
    return prepared.invocation;
  };
  auto original = std::make_unique<ScenarioState>(scenario, snapshot_view());
  original->deploy_contracts();
  act(*original);
  ScenarioState copy = *original;
  const Invocation expected = act(*original);
  original.reset();
  const Invocation found = act(copy);
  EXPECT_EQ(found.ledger.sequence, expected.ledger.sequence);
  EXPECT_EQ(found.seed, expected.seed);
  EXPECT_TRUE(found.footprint == expected.footprint);
}

}  // namespace
}  // namespace soroprof::test
