#include <gmock/gmock.h>

#include "base/text.h"
#include "support/contracts.h"
#include "support/data.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;

constexpr const char* contracts = R"([contracts.kitchen]
wasm = "kitchen.wasm"
constructor = { admin = "boss" }

[contracts.hot]
wasm = "hot.wasm"
deploy = false

[contracts.usd]
asset = "USD:bank"
balances = { alice = 500, kitchen = "20" }
)";

class Scenarios : public ::testing::Test {
 protected:
  void SetUp() override {
    for (const std::string crate : {"kitchen", "hot"})
      cli.write("shared/" + crate + ".wasm", read_file(debug_build(crate)));
    cli.write("shared/contracts.toml", contracts);
  }

  // The calls start on line 2.
  [[nodiscard]] Ran run(const std::string& calls, const Words& options = {"--json"}) const {
    cli.write("s.toml", "include = \"shared/contracts.toml\"\n" + calls);
    return cli(Words{"run", "--scenario", "s.toml"} + options);
  }

  Cli cli;
};

TEST_F(Scenarios, MakeSetUpBeforeEachRepeatAndDeployASeriesAsItIsNamed) {
  const std::string series = R"(
[contracts."coin{i}"]
asset = "C{i}"

[contracts."kitchen{i}"]
wasm = "shared/kitchen.wasm"
constructor = { admin = "boss{i}" }

[[calls]]
contract = "kitchen{i}"
function = "deposit"
args = { asset = "coin{i}", from = "user{i}", amount = "{10 * i}" }
repeat = 3
before = [{ contract = "coin{i}", function = "mint", args = { to = "user{i}", amount = 25 } }]
)";
  expect_refusal(run(series + "[[calls]]\nname = 'x'\ncontract = 'coin{i}'\nfunction = 'name'"),
                 {"deposit, in round 3"});
  const std::string balance = R"(
[[calls]]
name = "held"
contract = "coin2"
function = "balance"
args = { id = "kitchen2" }
)";
  EXPECT_EQ(run(replaced(series, "= 25", "= 30") + balance).json()["result"], "20");
  expect_refusal(run(replaced(series, "= 25", "= -1") + balance), {"coin{i}::mint, in round 1"});
  expect_refusal(run(replaced(series, "amount = 25 }", "amount = 25 }, repeat = 2") + balance),
                 {"a call in `before` has no key 'repeat'"});
}

TEST_F(Scenarios, KeepStateAndProfileOnlyNamedCalls) {
  const Ran ran = run(R"(calls = [
    { contract = "kitchen", function = "add", args = { who = "alice", amount = "{i}" }, repeat = 4 },
    { name = "add", contract = "kitchen", function = "add", args = { who = "alice", amount = 5 }, expect = 15 },
    { contract = "kitchen", function = "add", args = { who = "alice", amount = 99 }, expect_error = "TooMuch" },
    { name = "deposit", contract = "kitchen", function = "deposit", args = { asset = "usd", from = "alice", amount = "100" } },
    { contract = "usd", function = "balance", args = { id = "$kitchen" }, expect = 120 },
    { contract = "usd", function = "mint", args = { to = "carol", amount = 1 } },
  ])",
                      {"--json", "--profile"});
  ASSERT_EQ(ran.code, 0) << ran.err;
  const auto reports = ran.json_lines();
  ASSERT_EQ(reports.size(), 2);
  EXPECT_EQ(reports[0]["result"], "15");
  EXPECT_EQ(function_named(reports[1], "usd::transfer")["calls"], 1);
  EXPECT_TRUE(cli.has("add.flamegraph.html") && cli.has("deposit.flamegraph.html"));
}

TEST_F(Scenarios, AdvanceTheLedgerAndItsClock) {
  const Ran ran = run(R"(ledger = { sequence = 1000, timestamp = 50 }
  calls = [
    { advance = 10 },
    { name = "now", contract = "kitchen", function = "clock", advance = { ledgers = 1, seconds = 600 }, expect = [1011, 700] },
  ])");
  EXPECT_EQ(ran.code, 0) << ran.err;
  EXPECT_EQ(ran.json()["ledger"], 1011);
}

TEST_F(Scenarios, SetUpAFactoryAndCallWhatItMade) {
  const Ran ran =
      run(R"(contracts.second = { wasm = "shared/kitchen.wasm", constructor = { admin = "$made" } }
  calls = [
    { contract = "kitchen", function = "spawn", args = { hash = "$hot.hash", salt = "01" }, save = "made" },
    { contract = "kitchen", function = "order", args = { order = { owner = "$made", amount = 4 } }, save = "order" },
    { name = "withdraw", contract = "$made", function = "withdraw", args = { amount = "$order.amount" }, expect = 3 },
    { contract = "second", function = "admin", expect = "$order.owner" },
  ])");
  EXPECT_EQ(ran.code, 0) << ran.err;
  EXPECT_EQ(ran.json()["call"], "made::withdraw");
}

TEST_F(Scenarios, GiveAContractAnAddressByItsNameAlone) {
  const auto address = [&](const std::string& source, const std::string& call) {
    return function_named(
        run("contracts.mine = { " + source + " }\ncalls = [{ name = 'it', contract = 'mine', " +
            call + " }]")
            .json(),
        source.find("hot") != std::string::npos ? "mine::churn" : "mine::clock")["contract"];
  };
  EXPECT_EQ(
      address("wasm = 'shared/hot.wasm'", "function = 'churn', args = { rounds = 1 }"),
      address("wasm = 'shared/kitchen.wasm', constructor = { admin = 'a' }", "function = 'clock'"));
}

TEST_F(Scenarios, ExitWithOneWhenAnExpectationIsNotMet) {
  const Ran ran = run(R"([[calls]]
name = "add"
contract = "kitchen"
function = "add"
args = { who = "alice", amount = 5 }
expect = 6

[[calls]]
contract = "kitchen"
function = "admin"
expect_error = 7)");
  EXPECT_EQ(ran.code, 1);
  EXPECT_THAT(ran.err, HasSubstr("s.toml:2: kitchen::add: it should return 6, but returned 5"));
  EXPECT_THAT(ran.err,
              HasSubstr("s.toml:9: kitchen::admin: it should fail with Error(Contract, #7)"));
}

TEST_F(Scenarios, NameTheLineOfEachMistake) {
  const std::string call = "[[calls]]\nname = 'it'\ncontract = 'kitchen'\n";
  const std::pair<std::string, Words> cases[] = {
      {call + "funtion = 'add'", {"s.toml:5", "'funtion'", "function, args"}},
      {call + "function = 'ad'", {"s.toml:5", "'ad'", "admin"}},
      {call + "function = 'add'\nargs = { who = 'a', amount = 'ten' }",
       {"s.toml:6", "amount", "u32"}},
      {call + "function = 'add'\nargs = { who = '$nobody', amount = 1 }",
       {"s.toml:6", "$nobody", "$kitchen"}},
      {call + "function = 'admin'\nrepeat = -1", {"s.toml:6", "repeat"}},
      {call + "function = admin", {"s.toml:5", "not TOML"}},
      {call + "function = 'admin'\n" + call + "function = 'admin'",
       {"s.toml:7", "already a call named 'it'"}},
      {"[[calls]]\nname = 'it'\ncontract = 'kichen'\nfunction = 'f'",
       {"s.toml:4", "'kichen'", "kitchen"}},
      {"[[calls]]\ncontract = 'kitchen'\nfunction = 'add'\nargs = { who = 'a', amount = 200 }\n" +
           call + "function = 'admin'",
       {"s.toml:2", "set-up call failed", "#7"}},
      {"[contracts.x]\nwasm = 'absent.wasm'\n" + call + "function = 'admin'",
       {"s.toml:3", "absent.wasm"}},
      {"[contracts.x]\nwasm = 'a.wasm'\nasset = 'A'", {"s.toml:2", "one source"}},
      {"[=", {"s.toml:2", "not TOML"}},
      {"é = 1", {"s.toml:2", "not TOML"}},
      {"a" + replaced(std::string(100'000, '.'), ".", ".a") + " = 1", {"s.toml", "not TOML"}},
      {"a = " + std::string(100'000, '['), {"s.toml", "not TOML"}},
      {"version = 2", {"s.toml:2", "newer soroprof"}},
      {"", {"no call in the scenario has a name"}},
  };
  for (const auto& [text, phrases] : cases) expect_refusal(run(text), phrases);
  cli.write("shared/contracts.toml", "include = '../s.toml'");
  expect_refusal(run(""), {"include itself"});
}

TEST_F(Scenarios, ReadTheSameAsWindowsSavesThem) {
  const std::string text =
      "include = 'shared\\contracts.toml'\n[[calls]]\nname = 'it'\ncontract = 'kitchen'\nfunction "
      "= 'admin'\n";
  std::string utf16 = "\xff\xfe";
  for (const char letter : replaced(text, "\n", "\r\n")) utf16 += {letter, '\0'};
  cli.write("plain.toml", text);
  cli.write("utf 16.toml", utf16);
  EXPECT_EQ(cli.ok({"run", "--scenario", "utf 16.toml", "--json"}).out,
            cli.ok({"run", "--scenario", "plain.toml", "--json"}).out);
}

// Every version that was released stays here, and must stay readable.
TEST_F(Scenarios, OfVersionOneStillRun) {
  cli.write("shared/version-1.toml",
            read_file(source_folder() / "tests/workload/scenario/version-1.toml"));
  EXPECT_EQ(cli.ok({"run", "--scenario", "shared/version-1.toml", "--json"}).json()["result"], "3");
}

TEST(BlendExample, SuppliesAndBorrowsAcrossSeveralContracts) {
  Cli cli;
  allow_builds(cli);
  const auto reports =
      cli.ok({"run", "--scenario", source_folder() / "examples/blend/soroprof.toml", "--json"})
          .json_lines();
  ASSERT_EQ(reports.size(), 2);
  for (const Json& report : reports) {
    EXPECT_EQ(report["status"], "success");
    EXPECT_EQ(report["divergence"], nullptr);
  }
  EXPECT_EQ(function_named(reports[0], "XLM::transfer")["calls"], 1);
  EXPECT_EQ(function_named(reports[1], "USDC::transfer")["calls"], 1);
  EXPECT_EQ(function_named(reports[1], "oracle::lastprice")["calls"], 2);
}

}  // namespace
}  // namespace soroprof::test
