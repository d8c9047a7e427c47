// Contract accounts in a local call.
#include <gmock/gmock.h>

#include "engine/host/auth_stand_in.h"
#include "engine/wasm/edit.h"
#include "stellar/xdr.h"
#include "support/cases.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;

TEST(ContractAccounts, AuthoriseTheirOwnCalls) {
  const Json report =
      report_of(Cli(), {"run", case_file("wasm/wallet.wasm")}, {"add_signer", "--id", "1"});
  EXPECT_EQ(report["status"], "success");
  EXPECT_EQ(function_named(report, "wallet::__check_auth (stand-in)")["calls"], 1);
  EXPECT_THAT(notes_of(report), HasSubstr("its own __check_auth is missing"));
}

TEST(ContractAccounts, AreStoodInForOnlyWhileTheyHaveNotSigned) {
  const auto simulated = [](const char* envelope) {
    return report_of(Cli(),
                     {"simulate", case_file(envelope), "--state", case_file("states/wallet.json")});
  };
  const Json with_signature = simulated("envelopes/wallet-signed.xdr");
  EXPECT_EQ(with_signature["cost"]["cpu"], 581'283);
  EXPECT_THAT(to_text(with_signature["functions"]), ::testing::Not(HasSubstr("stand-in")));
  const Json without = simulated("envelopes/wallet-unsigned.xdr");
  EXPECT_EQ(without["status"], "success");
  EXPECT_THAT(to_text(without["functions"]), HasSubstr("__check_auth (stand-in)"));
}

TEST(ContractAccounts, AreNotMadeOfAContractThatForgotToAuthorise) {
  const auto reports =
      Cli().ok({"run", case_file("scenarios/forgotten-auth.toml"), "--json"}).json_lines();
  ASSERT_EQ(reports.size(), 2);
  EXPECT_EQ(reports[0]["status"], "success");
  EXPECT_EQ(reports[1]["result"], "Error(Auth, InvalidAction)");
  EXPECT_THAT(notes_of(reports[1]), HasSubstr("authorize_as_current_contract"));
}

class AuthStandIn : public ::testing::TestWithParam<std::uint32_t> {};
INSTANTIATE_TEST_SUITE_P(Each, AuthStandIn, ::testing::ValuesIn(host_protocols()),
                         ::testing::PrintToStringParamName());

// The oracle is the real code, whose check is two instructions longer than the stand-in's.
TEST_P(AuthStandIn, ChangesNoCostButThatOfTheCheck) {
  constexpr std::uint64_t cpu_of_two_instructions = 8;
  const Bytes wasm = contract_from_wat("(module" + import_of("require_auth") +
                                       import_of("get_current_contract_address") + R"((memory 3)
    (func (export "go") (result i64) (call $require_auth (call $get_current_contract_address)))
    (func (export "__check_auth") (param i64 i64 i64) (result i64) (drop (i64.const 1)) (i64.const 2))))") +
                     wasm::custom_section("contractspecv0", Bytes(130, '\0'));
  Bench bench(GetParam());
  Invocation call = bench.call(bench.deploy(wasm), "go");
  LedgerEntry& code = *std::ranges::find(call.footprint, true, &LedgerEntry::auth_stands_in);
  EXPECT_EQ(xdr::wasm_of(with_auth_stand_in(code.entry)).size(), wasm.size());
  for (const bool cached : {true, false}) {
    code.cached = cached;
    code.auth_stands_in = true;
    const Profile stood_in = profile_of(call);
    code.auth_stands_in = false;
    const Outcome real = run_on_host(call);
    ASSERT_EQ(real.error, std::nullopt);
    EXPECT_EQ(stood_in.run.cost, (Cost{real.cpu - cpu_of_two_instructions, real.memory}));
    EXPECT_EQ(stood_in.run.divergence, "");
  }
}

}  // namespace
}  // namespace soroprof::test
