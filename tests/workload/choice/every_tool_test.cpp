// Each tool takes each kind of workload, and chooses it in the same way.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/text.h"
#include "support/cases.h"
#include "support/wat.h"
#include "support/workspace.h"

namespace soroprof::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

// `set` stores a number, after `extra` instructions, and `get` returns what is stored.
Bytes keeper(std::uint64_t number, const std::string& extra = "") {
  return contract_with_spec({"set", "get", "idle"},
                            fmt::format(R"((module {} {}
        (func (export "set") (result i64) {}
          (call $put_contract_data (i64.const 4) (i64.const {}) (i64.const 1)))
        (func (export "get") (result i64) (call $get_contract_data (i64.const 4) (i64.const 1)))
        (func (export "idle") (result i64) (i64.const 2))))",
                                        import_of("put_contract_data"),
                                        import_of("get_contract_data"), extra, (number << 32) + 4));
}

// Its constructor stores `first` under a key that nothing reads. `count` stores how often it has
// been called, and returns 0, or 1 in the round `odd`.
Bytes counter(std::uint64_t first, std::uint64_t odd) {
  const auto u32 = [](std::uint64_t number) {
    return fmt::format("(i64.const {})", (number << 32) + 4);
  };
  return contract_with_spec(
      {"count"}, fmt::format(R"((module {} {}
        (func (export "__constructor") (result i64)
          (drop (call $put_contract_data {one} {first} (i64.const 1)))
          (call $put_contract_data {zero} {zero} (i64.const 1)))
        (func (export "count") (result i64) (local $round i64)
          (local.set $round (i64.add (call $get_contract_data {zero} (i64.const 1))
                                     (i64.const 0x100000000)))
          (drop (call $put_contract_data {zero} (local.get $round) (i64.const 1)))
          (if (i64.eq (local.get $round) {odd}) (then (return {one})))
          {zero})))",
                             import_of("put_contract_data"), import_of("get_contract_data"),
                             fmt::arg("zero", u32(0)), fmt::arg("one", u32(1)),
                             fmt::arg("first", u32(first)), fmt::arg("odd", u32(odd))));
}

Words names_of(const Json& calls) {
  return mapped(calls, [](const Json& call) { return string_of(call["name"]); });
}

class ScenarioAsWorkload : public ::testing::Test {
 protected:
  void SetUp() override {
    cli.write("c.wasm", keeper(5));
    cli.write("soroprof.toml", R"(contracts.c.wasm = "c.wasm"
calls = [{contract = "c", function = "set"}, {name = "read", contract = "c", function = "get"},
         {name = "write", contract = "c", function = "set"}])");
  }

  Cli cli;
};

TEST_F(ScenarioAsWorkload, CompareGivesEachBuildItsOwnState) {
  cli.write("six.wasm", keeper(6));
  const Ran ran = cli({"compare", "--wasm", "six.wasm", "--check", "--json"});
  EXPECT_EQ(ran.code, 1) << ran.err;
  const Json compared = ran.json();
  EXPECT_EQ(compared["format"], "soroprof-workload-comparison");
  // `get` has the same code in both, and the second `set` changes nothing in either.
  EXPECT_THAT(names_of(compared["differing"]), ElementsAre("set at soroprof.toml:2", "read"));
  EXPECT_EQ(compared["differing"][1]["changes"][0]["before"], "5");
  EXPECT_EQ(compared["differing"][1]["changes"][0]["after"], "6");
  EXPECT_EQ(compared["coverage"][0]["uncalled"], Json::array({"idle"}));
}

TEST_F(ScenarioAsWorkload, CompareSeesAChangeInAConstructorOrInAnyRound) {
  struct Case {
    std::uint64_t first, odd, repeat;
    Words differing;
  };
  const Case cases[] = {{5, 9, 3, {}},
                        {6, 0, 3, {"the deployment of c"}},
                        {5, 1, 3, {"n, in round 1"}},
                        {5, 2, 3, {"n, in round 2"}},
                        {5, 3, 3, {"n"}},
                        {5, 1001, 1003, {"n, after round 1,000"}},
                        {5, 1004, 1003, {}}};
  cli.write("c.wasm", counter(5, 0));
  for (const auto& [first, odd, repeat, differing] : cases) {
    SCOPED_TRACE(odd);
    cli.write("soroprof.toml", fmt::format(R"(contracts.c.wasm = "c.wasm"
calls = [{{name = "n", contract = "c", function = "count", repeat = {}}}])",
                                           repeat));
    cli.write("new.wasm", counter(first, odd));
    const Ran ran = cli({"compare", "--wasm", "new.wasm", "--check", "--json"});
    EXPECT_EQ(ran.code, differing.empty() ? 0 : 1) << ran.err;
    EXPECT_EQ(names_of(ran.json()["differing"]), differing);
  }
}

TEST_F(ScenarioAsWorkload, CompareCountsTheCodeThatAnEarlierRoundRan) {
  cli.write("c.wasm", counter(5, 0));
  cli.write("soroprof.toml", R"(contracts.c.wasm = "c.wasm"
calls = [{name = "n", contract = "c", function = "count", repeat = 3}])");
  const auto not_run = [&](std::uint64_t odd) {
    cli.write("new.wasm", counter(5, odd));
    const Json compared = cli.ok({"compare", "--wasm", "new.wasm", "--json"}).json();
    return compared["coverage"][0]["not_run"].get<int>();
  };
  // The branch has a constant and a `return`, and wasmi bills each.
  EXPECT_EQ(not_run(9) - not_run(1), 2);
}

TEST_F(ScenarioAsWorkload, CompareHasTheCostsThatRunGives) {
  const auto cpu_of_write = [&] {
    return cli.ok({"run", "--call", "write", "--json"}).json()["cost"]["cpu"];
  };
  const Bytes slower = keeper(5, "(drop (i64.const 0))");
  cli.write("slower.wasm", slower);
  const Json compared = cli.ok({"compare", "--scenario", "soroprof.toml", "--filter", "write",
                                "--wasm", "c=slower.wasm", "--check", "--json"})
                            .json();
  EXPECT_EQ(compared["behaviour"]["same"], true);
  EXPECT_EQ(compared["before"]["cost"]["cpu"], cpu_of_write());
  cli.write("c.wasm", slower);
  EXPECT_EQ(compared["after"]["cost"]["cpu"], cpu_of_write());
  EXPECT_NE(compared["before"], compared["after"]);
}

TEST_F(ScenarioAsWorkload, CompareRefusesABuildThatReplacesNothingOrNeverRuns) {
  cli.write("six.wasm", keeper(6));
  expect_refusal(cli({"compare", "--wasm", "d=six.wasm"}), {"'d'", "CONTRACT=FILE", ": c."});
  cli.write("d.wasm", keeper(7));
  cli.write("soroprof.toml", "contracts.d.wasm = 'd.wasm'\n" + cli.read("soroprof.toml"));
  expect_refusal(cli({"compare", "--wasm", "six.wasm"}), {"which contract", "d, c"});
  expect_refusal(cli({"compare", "--wasm", "d=six.wasm", "--check"}), {"no call", "runs d"});
}

TEST_F(ScenarioAsWorkload, BenchTakesSeveralFilters) {
  const auto measured = [&](const Words& words) {
    return names_of(cli.ok(Words{"bench", "--json", "--reset"} + words).json()["calls"]);
  };
  EXPECT_THAT(measured({"rea", "wri"}), ElementsAre("read", "write"));
  EXPECT_THAT(measured({"--skip", "rea"}), ElementsAre("write"));
  expect_refusal(cli({"bench", "rea", "--skip", "ad"}), {"has 'rea'", "lacks 'ad'"});
  cli.prepare({"run", "--call", "read", "--trace-output", "read.json"});
  expect_refusal(cli({"bench", "--traces", "read.json"}), {"no workspace", "--manifest-path"});
}

TEST_F(ScenarioAsWorkload, EveryToolRefusesTwoWorkloadsOrNone) {
  const Cli empty;
  for (const Words& tool : {Words{"bench"}, Words{"optimize"}, Words{"sweep", "--vary", "n=1..2"},
                            Words{"compare", "--wasm", cli.path("c.wasm")}}) {
    expect_refusal(cli(tool + Words{"--scenario", "soroprof.toml", "--tests"}),
                   {"more than one workload"});
    expect_refusal(cli(tool + Words{"--mocked-auth", "account"}), {"--mocked-auth", "--tests"});
    expect_refusal(empty(tool), {"soroprof.toml", "--manifest-path"});
  }
}

// tests/workspace has no scenario, so its tests are every tool's workload.
class TestsAsWorkload : public ::testing::Test {
 protected:
  void SetUp() override { copy_workspace(cli); }

  void edit(const std::string& from, const std::string& to) const {
    ASSERT_THAT(cli.read("jar/src/lib.rs"), HasSubstr(from));
    cli.write("jar/src/lib.rs", replaced(cli.read("jar/src/lib.rs"), from, to));
  }

  Cli cli;
};

TEST_F(TestsAsWorkload, ServeBenchAndCompare) {
  const Words chosen{"-p", "jar", "puts_and", "pays", "extends", "--skip", "extends"};
  const Json saved = cli.ok(Words{"bench", "--save-baseline", "main", "--json"} + chosen).json();
  EXPECT_THAT(names_of(saved["calls"]),
              AllOf(::testing::Contains("jar::test::pays: jar::pay"),
                    ::testing::Contains("jar::test::puts_and_takes: jar::total"),
                    ::testing::Each(Not(HasSubstr("extends")))));
  // This check needs only totals, and no tolerance, so they are just those of the saved trees.
  EXPECT_THAT(cli.ok(Words{"test", "--check"} + chosen).out,
              AllOf(HasSubstr("no change"), HasSubstr("Check passed")));

  const std::string source = cli.read("jar/src/lib.rs");
  edit("set(&who, &total); // write", "set(&who, &(total + 1));");
  cli.prepare({"build", "-p", "jar", "--out-dir", "new"});
  cli.write("jar/src/lib.rs", source);
  const Ran ran = cli({"compare", "-p", "jar", "--filter", "puts_and", "--wasm", "new/jar.wasm",
                       "--check", "--json"});
  EXPECT_EQ(ran.code, 1) << ran.err;
  const Json second_put = ran.json()["differing"][1];
  EXPECT_EQ(second_put["name"], "jar::test::puts_and_takes: jar::put #2");
  // It adds 7 to what the first call stored, which is 6 on the new build.
  EXPECT_EQ(second_put["changes"][0]["before"], "12");
  EXPECT_EQ(second_put["changes"][0]["after"], "13");
}

TEST_F(TestsAsWorkload, FailOnANewBuildThatLacksAFunction) {
  const std::string source = cli.read("jar/src/lib.rs");
  edit("pub fn total(", "fn total(");
  cli.prepare({"build", "-p", "jar", "--out-dir", "new"});
  cli.write("jar/src/lib.rs", source);
  const Ran ran = cli({"compare", "-p", "jar", "--filter", "puts_and", "--filter", "asks_a_mock",
                       "--wasm", "new/jar.wasm", "--check", "--json"});
  EXPECT_EQ(ran.code, 1) << ran.err;
  // The first `ask` goes to a real mock, and the second to a jar.
  EXPECT_THAT(names_of(ran.json()["differing"]),
              ElementsAre("jar::test::asks_a_mock_and_a_jar: jar::ask #2"));
  EXPECT_EQ(ran.json()["removed_functions"], Json::array({"jar::total"}));
  EXPECT_THAT(names_of(ran.json()["left_out"]),
              ElementsAre("jar::test::puts_and_takes: jar::total"));
}

TEST_F(TestsAsWorkload, ACheckFromTotalsReportsWhatOneFromTreesDoes) {
  const Words test{"test", "-p", "jar", "puts_and", "needs_auth"};
  cli.prepare(test + Words{"--save-baseline", "main"});
  cli.prepare(
      {"run", "jar", "--trace-output", "put.json", "--", "put", "--who", "a", "--amount", "5"});
  const Words traces{"bench", "--traces", "put.json", "-p", "jar"};
  cli.prepare(traces + Words{"--save-baseline", "main"});
  // Every call pays for the larger Wasm, and only `put` and `take` for the second write.
  edit("// write", "\n env.storage().persistent().set(&who, &total);");
  for (const char* tolerance : {"0", "50"}) {
    const Words check = test + Words{"--check", "--tolerance", tolerance};
    const Ran from_totals = cli(check);
    EXPECT_EQ(from_totals.code, tolerance == std::string("0") ? 1 : 0) << from_totals.err;
    EXPECT_THAT(from_totals.out, AllOf(HasSubstr("jar/src/lib.rs:"), HasSubstr("with the size")));
    // The site needs the tree of every call.
    EXPECT_EQ(from_totals.out, cli(check + Words{"--profile"}).out);
  }
  const Ran replayed = cli(traces + Words{"--check"});
  EXPECT_EQ(replayed.code, 1) << replayed.err;
  EXPECT_THAT(replayed.out, HasSubstr("put.json (jar::put): regressed"));
}

TEST_F(TestsAsWorkload, DoNotPayForAKeyThatOnlyTheirNativeCodeReads) {
  const Words table{"test", "-p", "jar", "puts_and", "--table-json", "-"};
  const Json plain = cli.ok(table).json();
  const std::string read = "env.storage().persistent().get(&who)";
  edit(read, "#[cfg(test)] env.storage().temporary().has(&7); " + read);
  EXPECT_EQ(cli.ok(table).json()["functions"], plain["functions"]);
}

TEST_F(TestsAsWorkload, DoNotPayForAnAssetsKeyOrForAuthThatOnlyTheirNativeCodeNeeds) {
  const Words table{"test", "-p", "jar", "pays", "--table-json", "-"};
  const Json simulated = cli.ok(table + Words{"--simulate"}).json();
  const std::string source = cli.read("jar/src/lib.rs");
  for (const std::string call :
       {"token.balance(&env.current_contract_address());", "token.transfer(&who, &who, &0);"}) {
    edit("token.balance(&who)", "#[cfg(test)] " + call + " token.balance(&who)");
    EXPECT_EQ(cli.ok(table).json()["functions"], simulated["functions"]) << call;
    cli.write("jar/src/lib.rs", source);
  }
}

TEST_F(TestsAsWorkload, AreMissedEvenWithAnEmptyFilter) {
  cli.prepare({"test", "--save-baseline", "main"});
  cli.write("jar/src/test.rs",
            replaced(cli.read("jar/src/test.rs"), "fn pays()", "#[ignore]\nfn pays()"));
  const Ran ran = cli({"test", "", "--check"});
  EXPECT_EQ(ran.code, 1) << ran.err;
  EXPECT_THAT(ran.out, HasSubstr("missing from this run"));
}

TEST_F(TestsAsWorkload, ServeSweep) {
  const auto swept = [&](const Words& words) {
    return cli.ok(Words{"sweep", "-p", "jar", "--filter", "puts_and", "--json"} + words).json();
  };
  // The test has put in 5 and then 7.
  const Json amounts = swept({"--call", "take", "--vary", "amount=1..100"});
  EXPECT_EQ(amounts["largest"], 12);
  // It then takes 2 at a time, so the seventh take fails.
  const Json takes = swept({"--call", "total", "--vary", "take.repeat=1..100"});
  EXPECT_EQ(takes["largest"], 6);
  EXPECT_THAT(to_text(takes), HasSubstr("jar::take, in round 7"));
  expect_refusal(cli({"sweep", "-p", "jar", "--filter", "puts_and", "--vary", "amount=1..9"}),
                 {"--call", "jar::put #2"});
}

}  // namespace
}  // namespace soroprof::test
