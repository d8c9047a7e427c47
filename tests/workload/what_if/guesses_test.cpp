// A changed call that reads an entry which no source shows has an unknown result.
#include <gmock/gmock.h>

#include "analysis/behaviour_changes.h"
#include "base/crypto.h"
#include "chain/chain_writer.h"
#include "ledger/history/reproduce.h"
#include "ledger/view/ledger_view.h"
#include "stellar/xdr.h"
#include "support/cli.h"
#include "support/wat.h"
#include "workload/what_if/what_if.h"

namespace soroprof::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* has_flag = "(call $has_contract_data (i64.const 0x100000004) (i64.const 1))";

// `on` sets the persistent key 1, and `go` does `body`.
Bytes flag_contract(const std::string& body) {
  return contract_with_spec({"on", "go"}, "(module" + import_of("put_contract_data") +
                                              import_of("has_contract_data") + R"(
      (func (export "on") (result i64)
        (call $put_contract_data (i64.const 0x100000004) (i64.const 1) (i64.const 1)))
      (func (export "go") (result i64) )" + body +
                                              " (i64.const 2)))");
}

// The flag is set, and the old `go` never reads it, so its trace does not hold it.
class UnseenFlag : public ::testing::Test {
 protected:
  void SetUp() override {
    cli.write("old.wasm", flag_contract(""));
    cli.write("slower.wasm", flag_contract("(drop (i64.const 7))"));
    cli.write("new.wasm", flag_contract(std::string("(if (i64.eq ") + has_flag +
                                        " (i64.const 1)) (then unreachable))"));
    cli.write("old.toml", R"(contracts.c.wasm = "old.wasm"
      calls = [{ name = "on", contract = "c", function = "on" }, { name = "go", contract = "c", function = "go" }])");
    cli.prepare({"run", "old.toml", "--generate-trace"});
  }

  const Words compare{"compare", "go.trace.json", "--check", "--wasm"};
  Cli cli;
};

TEST_F(UnseenFlag, MakesAComparisonUnknownUntilItIsAcceptedByName) {
  const Ran text = cli(compare + Words{"new.wasm"});
  EXPECT_EQ(text.code, 1);
  EXPECT_THAT(text.out, AllOf(HasSubstr("Behaviour is unknown"), HasSubstr("persistent 1 of C"),
                              HasSubstr("--state"), Not(HasSubstr("is the same"))));
  const Json report = cli(compare + Words{"new.wasm", "--json"}).json();
  EXPECT_EQ(report["verdict"], "unknown");
  EXPECT_TRUE(report["behaviour"]["same"].is_null());
  ASSERT_EQ(report["unknowns"].size(), 1);
  const std::string name = string_of(report["unknowns"][0]["name"]);
  EXPECT_THAT(name, ::testing::MatchesRegex("guess:C[A-Z2-7]{7}/persistent-1"));

  const Json accepted = cli.ok(compare + Words{"new.wasm", "--json", "--accept", name}).json();
  EXPECT_EQ(accepted["verdict"], "passes");
  EXPECT_TRUE(accepted["behaviour"]["same"].is_null());
  EXPECT_EQ(cli(compare + Words{"new.wasm", "--accept", name + "0"}).code, 1);
  expect_refusal(cli(compare + Words{"new.wasm", "--accept", "all"}), {"'all'", "guess:"});
  EXPECT_EQ(cli.ok(compare + Words{"slower.wasm", "--json"}).json()["behaviour"]["same"], true);
}

TEST_F(UnseenFlag, IsSettledByASnapshotThatHoldsIt) {
  Bench bench;
  const std::string contract = bench.deploy(cli.read("old.wasm"), "c");
  const Outcome set = run_on_host(bench.call(contract, "on"));
  bench.sandbox().ledger().commit(set);
  LedgerView view = snapshot_view();
  view.find = [&](const Bytes& key) { return bench.sandbox().ledger().find(key); };
  const auto flag = std::ranges::find(set.changes, true, &EntryChange::writable);
  save_state(cli.path("flag.json"), view, {flag->key});

  const Ran ran = cli(compare + Words{"new.wasm", "--json", "--state", "flag.json"});
  EXPECT_EQ(ran.code, 1);
  EXPECT_EQ(ran.json()["verdict"], "fails");
  EXPECT_EQ(ran.json()["behaviour"]["same"], false);
  EXPECT_EQ(ran.json()["after"]["status"], "failed");
}

TEST_F(UnseenFlag, MeetsNoExpectationAndMakesNoBaseline) {
  const std::string scenario = R"(contracts.c.wasm = "new.wasm"
    calls = [{ name = "incident", trace = "go.trace.json", expect_error = false }])";
  cli.write("soroprof.toml", scenario);
  for (const Words& command :
       {Words{"run"}, Words{"bench"}, Words{"bench", "--limit", "cpu=999999"},
        Words{"bench", "--save-baseline", "main"}}) {
    const Ran ran = cli(command);
    EXPECT_EQ(ran.code, 1) << command.back();
    EXPECT_THAT(ran.out + ran.err, HasSubstr("--accept guess:"));
  }
  EXPECT_FALSE(cli.has("baselines"));
  const Json report = cli({"bench", "--json"}).json();
  EXPECT_EQ(report["passed"], false);
  cli.write("soroprof.toml",
            "accept = [" + to_text(report["unknowns"][0]["name"]) + "]\n" + scenario);
  cli.prepare({"run"});
  cli.prepare({"bench", "--save-baseline", "main"});
  EXPECT_THAT(cli.ok({"bench", "--check"}).out, HasSubstr("Accepted as guess:"));
  cli.write("soroprof.toml", scenario);
  EXPECT_EQ(cli({"bench", "--check", "--json"}).json()["verdict"], "unknown");
}

TEST_F(UnseenFlag, StaysUnknownInAWhatIfThatIsSavedUnderItsOwnName) {
  const std::string saved = cli.read("go.trace.json");
  EXPECT_THAT(cli.ok({"debug", "go.trace.json", "--wasm", "new.wasm", "--generate-trace"}).out,
              HasSubstr("unknown; on a guess, success"));
  EXPECT_EQ(cli.read("go.trace.json"), saved);
  EXPECT_EQ(cli({"compare", "go.trace.json", "go.what-if.trace.json", "--json"}).json()["verdict"],
            "unknown");
  cli.prepare({"debug", "go.trace.json", "--generate-trace"});
  EXPECT_TRUE(cli.has("go-2.trace.json"));
}

// `go` reads a key that was never written. `burn` calls a contract that was deployed before the
// first of the ledgers, so that call cannot be replayed.
class PartlyKnownTraffic : public ::testing::Test {
 protected:
  static Bytes pool(int stake, const std::string& in_go = "") {
    return contract_from_wat("(module" + import_of("has_contract_data") + import_of("call") +
                             import_of("vec_new") + R"((func (export "go") (result i64))" + in_go +
                             has_flag + R"()
      (func (export "burn") (param i64) (result i64)
        (drop (call $call (local.get 0) (i64.const 0x2b0e) (call $vec_new)))
        (i64.const 0x)" + std::to_string(stake) +
                             R"(00000004))))");
  }

  void SetUp() override {
    ChainWriter chain(27, snapshot_view({27}).settings);
    const std::string token = chain.deploy(chain.upload(
        contract_from_wat(R"((module (func (export "f") (result i64) i64.const 2)))")));
    const std::size_t start = chain.stream().size();
    chain.vote_on_settings();
    contract = chain.deploy(chain.upload(pool(10)));
    chain.close({chain.draft(contract, "go", Json::array())});
    cli.write("go.xdr", chain.stream().substr(start));
    chain.close({chain.draft(contract, "burn", Json::array({{{"address", token}}}))});
    cli.write("late.xdr", chain.stream().substr(start));
    cli.write("all.xdr", chain.stream());
  }

  [[nodiscard]] Ran replay(const Bytes& wasm, const char* ledgers, const Words& more = {}) const {
    cli.write("new.wasm", wasm);
    return cli(Words{"compare", "--contract", contract, "--wasm", "new.wasm", "--check", "--json",
                     "--ledgers", ledgers} +
               more);
  }

  std::string contract;
  Cli cli;
};

TEST_F(PartlyKnownTraffic, CannotApproveCodeThatRunsOnlyInCallsThatWereLeftOut) {
  const Ran ran = replay(pool(20), "late.xdr");
  EXPECT_EQ(ran.code, 1) << ran.err;
  EXPECT_EQ(ran.json()["verdict"], "unknown");
  EXPECT_TRUE(ran.json()["behaviour"]["same"].is_null());
  EXPECT_EQ(ran.json()["unknowns"][0]["name"], "left-out:burn");
  EXPECT_EQ(replay(pool(20), "late.xdr", {"--accept", "left-out:burn"}).code, 0);
  EXPECT_EQ(replay(pool(10), "late.xdr").code, 0) << "no code has changed";
  EXPECT_EQ(replay(pool(20), "all.xdr").json()["verdict"], "fails");
}

TEST_F(PartlyKnownTraffic, PassesOnAGuessThatTheChainConfirmsAndSaysWhatNeverRan) {
  const Ran ran = replay(pool(20), "go.xdr");
  EXPECT_EQ(ran.code, 0) << ran.out << ran.err;
  EXPECT_EQ(ran.json()["behaviour"]["same"], true);
  const Json coverage = ran.json()["coverage"][0];
  EXPECT_EQ(coverage["uncalled"], Json::array({"burn"}));
  // A function is billed for its entry and its end. Between them `go` has three instructions, and
  // `burn` has six.
  EXPECT_EQ(coverage["instructions"], 5 + 8);
  EXPECT_EQ(coverage["not_run"], 8);

  const std::string other =
      "(drop (call $has_contract_data (i64.const 0x200000004) (i64.const 1)))";
  EXPECT_EQ(replay(pool(10, other), "go.xdr").json()["verdict"], "unknown");
}

// On the chain the call lacked its key, so nothing shows what the old code would have found there.
TEST_F(PartlyKnownTraffic, IsUnknownWhereOnlyTheOldCodeReadsAGuess) {
  ChainWriter chain(27, snapshot_view({27}).settings);
  chain.vote_on_settings();
  contract = chain.deploy(chain.upload(pool(10)));
  Draft call = chain.draft(contract, "go", Json::array());
  std::erase_if(call.read_only,
                [](const Bytes& key) { return !xdr::is_code(key) && !xdr::is_instance(key); });
  chain.close({call});
  cli.write("short.xdr", chain.stream());
  // Its loop needs more than was declared, so both builds are given what they need.
  const Bytes never_asks = contract_from_wat(R"((module (func (export "go") (result i64) (local i32)
    (loop (br_if 0 (i32.ne (local.tee 0 (i32.add (local.get 0) (i32.const 1))) (i32.const 100000))))
    i64.const 0)))");
  const Json report = replay(never_asks, "short.xdr").json();
  EXPECT_EQ(report["redeclared"], 1);
  EXPECT_EQ(report["differing"], Json::array());
  EXPECT_EQ(report["verdict"], "unknown");
}

// The chain shows that a TTL was over the old threshold, and not whether it is over a higher one.
TEST(GuessedTtl, MattersOnlyIfTheNewCodeAsksForAnotherExtension) {
  const auto extender = [](const std::string& threshold, const std::string& more = "") {
    return contract_from_wat("(module" +
                             import_of("extend_current_contract_instance_and_code_ttl") +
                             R"((func (export "f") (result i64))" + more +
                             "(call $extend_current_contract_instance_and_code_ttl (i64.const 0x" +
                             threshold + "00000004) (i64.const 0x100000000004))))");
  };
  Bench bench;
  PastCall call{.invocation = bench.call(bench.deploy(extender("64")), "f")};
  const auto& footprint = call.invocation.footprint;
  const auto instance = std::ranges::find_if(footprint, xdr::is_instance, &LedgerEntry::key);
  call.unknowns = {{static_cast<std::size_t>(instance - footprint.begin()), {{"long"}}}};
  const Outcome outcome = run_on_host(call.invocation);
  call.chain = {OperationResult::success,
                sha256(outcome.value + xdr::list_of(outcome.events)),
                hash_of_writes({}),
                std::nullopt,
                {{"cpu_insn", outcome.cpu}, {"mem_byte", outcome.memory}}};
  const PastTransaction past{profile_past_call(Profiler(), call)};
  const auto verdict_with = [&](const Bytes& wasm) {
    return compare_behaviour(past.call, what_if(Profiler(), past, {{{"", wasm, "new"}}}).value())
        .verdict();
  };
  EXPECT_EQ(verdict_with(extender("64", "(drop (i64.const 1))")), Verdict::passes);
  EXPECT_EQ(verdict_with(extender("c8")), Verdict::unknown);
}

}  // namespace
}  // namespace soroprof::test
