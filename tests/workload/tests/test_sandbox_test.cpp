// A test's calls, made in order. The expected values are worked out by hand from the contracts in
// tests/cases/in-order, whose counts rise by 1 natively and by 100 as Wasm.
#include "workload/tests/test_sandbox.h"

#include <gmock/gmock.h>

#include <cstdlib>

#include "base/process.h"
#include "base/text.h"
#include "stellar/describe.h"
#include "stellar/structures.h"
#include "support/cases.h"
#include "support/workspace.h"

namespace soroprof::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class TestsInOrder : public ::testing::Test {
 protected:
  void SetUp() override {
    copy_workspace(cli);
    copy_sources(cli, "tests/cases/in-order");
    cli.write("leaf.wasm", read_file(case_file("wasm/leaf.wasm")));
    cli.write("Cargo.toml",
              replaced(cli.read("Cargo.toml"), R"("wallet")", R"("wallet", "paged", "shelf")"));
  }

  // By the test's name, and then by the call's.
  [[nodiscard]] std::map<std::string, std::map<std::string, Json>> shelf_reports(
      const Words& more = {}) const {
    std::map<std::string, std::map<std::string, Json>> reports;
    for (const Json& report : cli.ok(Words{"test", "-p", "shelf", "--json"} + more).json_lines()) {
      const std::string name = replaced(string_of(report["name"]), "shelf::test::", "");
      const std::size_t colon = name.find(':');
      reports[name.substr(0, colon)][name.substr(name.rfind(':') + 1)] = report;
    }
    return reports;
  }

  // Runs Cargo from this process, with the variables that the command line would have.
  [[nodiscard]] TestRun run_shelf(const NameFilter& filter) const {
    std::map<std::string, std::optional<std::string>> before;
    for (const auto& [name, value] : cli.environment) {
      before[name] = environment(name.c_str());
      setenv(name.c_str(), value.c_str(), 1);
    }
    const CrateOptions crate{.path = cli.path(""), .package = "shelf"};
    TestRun run = run_sdk_tests(read_workspace(crate.path), crate, {.filter = filter});
    for (const auto& [name, value] : before)
      value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
    return run;
  }

  Cli cli;
};

TEST_F(TestsInOrder, CostWhatAScenarioOfTheSameCallsDoes) {
  const Json table = cli.ok({"test", "-p", "paged", "--table-json", "-"}).json();
  std::map<std::string, double> most;
  for (const Json& report : cli.ok({"run", "--scenario", "paged.toml", "--json"}).json_lines()) {
    double& cpu = most[split(string_of(report["call"]), ':').back()];
    cpu = std::max(cpu, report["cost"]["cpu"].get<double>());
  }
  ASSERT_EQ(table["functions"].size(), 2);
  for (const Json& row : table["functions"]) {
    const double in_scenario = most.at(string_of(row["function"]));
    EXPECT_NEAR(row["cpu"]["most"].get<double>(), in_scenario, in_scenario * 0.02) << row;
  }
  // One page holds 0 to 99, where the test's last holds only 95 to 99.
  ASSERT_EQ(table["differing"].size(), 1);
  EXPECT_EQ(table["differing"][0]["difference"],
            "In the test the call returned 485, but here it returns 4950.");
}

TEST_F(TestsInOrder, SeeWhatTheWasmWroteWithWhatTheTestChangedOnTop) {
  struct Case {
    const char *test, *call, *result, *why;
  };
  constexpr Case cases[] = {
      {"adds", "get", "200", "the constructor and `add` both ran as Wasm"},
      {"edits", "get", "7", "the test set a key of the instance"},
      {"edits", "get #2", "200", "that left the other key alone"},
      {"edits", "get #3", "()", "the test removed a key"},
      {"edits", "get #4", "5", "the test set the key that the call before it wrote"},
      {"has_two_envs", "get", "100", "the other Env has a state of its own"},
      {"has_two_envs", "get #2", "200", "the first Env kept its state meanwhile"},
      {"has_a_mock", "balance", "15", "the mock paid, though its stand-in cannot"},
      {"has_a_mock", "get", "200", "the caller of the mock wrote as Wasm"},
      {"has_a_mock", "get #2", "3", "a call to a mock leaves what it wrote natively"},
      {"fails", "get", "9", "so does a call that fails only as Wasm"},
      {"fails", "get #2", "100", "a call that fails both ways leaves nothing"},
      {"ages", "noted", "100", "a temporary entry is the Wasm's"},
      {"ages", "noted #2", "()", "it expires when the test's does"},
      {"draws", "redeem", "()", "the ticket is the one that the test drew"},
      {"upgrades", "next", "2", "an upgrade lasts"},
  };
  for (const Words& options : {Words{}, Words{"--mocked-auth", "account"}}) {
    auto reports = shelf_reports(options);
    for (const auto& [test, call, result, why] : cases)
      EXPECT_EQ(reports[test][call]["result"], result) << why;
    EXPECT_EQ(reports["adds"].size(), 3);
    EXPECT_EQ(reports["adds"]["__constructor"]["call"], "shelf::__constructor");
    EXPECT_GT(reports["adds"]["__constructor"]["fee"]["rent"], 0) << "it makes an instance";
    EXPECT_THAT(notes_of(reports["draws"]["redeem"]), HasSubstr("ledger that it had in the test"));
    // Its constructor ran 50 million ledgers earlier, and it is not taken for archived.
    EXPECT_EQ(reports["ages"]["noted"]["fee"]["rent"], 0);
    EXPECT_LT(reports["ages"]["note"]["fee"]["rent"], 100'000);
    // The Wasm extended the TTL to mainnet's longest, which is half of the test's.
    EXPECT_EQ(reports["keeps"]["keep #2"]["fee"]["rent"], 0);
    EXPECT_GT(reports["keeps"]["keep #3"]["fee"]["rent"], 0);
  }
}

TEST_F(TestsInOrder, CanBeRepeatedVariedPassedOverAndMadeOnOtherWasm) {
  const TestRun run =
      run_shelf({.only = {"adds", "edits", "has_", "upgrades", "waits"}, .skipped = {"has_"}});
  ASSERT_THAT(mapped(run.tests, &CapturedTest::name),
              ElementsAre("test::adds", "test::edits", "test::upgrades", "test::waits"));
  const CallReplayer replayer(run, {});
  const auto count_after = [&](const std::function<void(TestSandbox&)>& first) {
    TestSandbox sandbox(replayer, run.tests[0]);
    first(sandbox);
    return describe_value(sandbox.make(1, "get").outcome.value);
  };
  const std::vector three{xdr::encode(Value::of_u32(3))};
  EXPECT_EQ(count_after([&](TestSandbox& sandbox) { sandbox.make(0, "add", &three); }), "400");
  EXPECT_EQ(count_after([](TestSandbox& sandbox) {
              EXPECT_NE(sandbox.make(0, "add").fingerprint, sandbox.make(0, "add").fingerprint);
            }),
            "300");
  EXPECT_EQ(count_after([](TestSandbox&) {}), "2");
  const std::vector unsendable{Bytes()};
  EXPECT_EQ(count_after([&](TestSandbox& sandbox) {
              EXPECT_THROW(sandbox.make(0, "add", &unsendable), Error);
            }),
            "2");

  // With these arguments it calls a contract that it did not call in the test.
  const std::vector onward{run.tests[3].calls[0].arguments[0], three[0]};
  TestSandbox waiting(replayer, run.tests[3]);
  EXPECT_TRUE(waiting.make(0, "pass_on", &onward).outcome.succeeded());
  EXPECT_EQ(describe_value(waiting.make(1, "get").outcome.value), "400");

  const auto first_call = [&](const CallReplayer& with, std::size_t test) {
    return TestSandbox(with, run.tests[test]).make(0, "first");
  };
  EXPECT_EQ(first_call(replayer, 0).fingerprint, first_call(replayer, 1).fingerprint);

  // A custom section makes other Wasm that does the same.
  const Bytes leaf = cli.read("leaf.wasm");
  const Bytes other = leaf + '\0' + sized(sized("other"));
  const CallReplayer renewed(run, {.builds = {{sha256(leaf), other}}});
  EXPECT_NE(first_call(renewed, 2).fingerprint, first_call(replayer, 2).fingerprint);
  TestSandbox sandbox(renewed, run.tests[2]);
  EXPECT_FALSE(sandbox.make(0, "upgrade").difference);
  const TestReplay next = sandbox.make(1, "next");
  EXPECT_FALSE(next.difference);
  EXPECT_EQ(xdr::wasm_of(next.input.invocation.entry_at(xdr::code_key(sha256(other)))), other);
}

TEST_F(TestsInOrder, HaveTheirConstructorsCompared) {
  const std::string source = cli.read("shelf/src/lib.rs");
  const auto differing = [&](const std::string& statement) {
    const std::string auth = "owner.require_auth();";
    cli.write("shelf/src/lib.rs", replaced(source, auth, statement));
    cli.prepare({"build", "-p", "shelf", "--out-dir", "new"});
    cli.write("shelf/src/lib.rs", source);
    return cli
        .ok({"compare", "--tests", "-p", "shelf", "--filter", "adds", "--wasm", "new/shelf.wasm",
             "--json"})
        .json()["differing"];
  };
  EXPECT_EQ(differing("owner.require_auth(); env.ledger().sequence();"), Json::array());
  // No later call can tell that the owner was not asked.
  const Json unasked = differing("drop(owner);");
  ASSERT_EQ(unasked.size(), 1) << unasked;
  EXPECT_THAT(string_of(unasked[0]["name"]), HasSubstr("adds: shelf::__constructor at C"));
  EXPECT_EQ(unasked[0]["changes"][0]["aspect"], "auth");
}

TEST_F(TestsInOrder, SayThatWasmWithAContractsNameIsNotItsBuild) {
  cli.write("target/wasm32v1-none/release/leaf.wasm", cli.read("leaf.wasm"));
  std::filesystem::rename(cli.path("leaf.wasm"), cli.path("paged.wasm"));
  cli.write("shelf/src/test.rs", replaced(cli.read("shelf/src/test.rs"), "leaf.", "paged."));
  auto reports = shelf_reports({"upgrades", "--table-json", "table.json"});
  EXPECT_THAT(notes_of(reports["upgrades"]["next"]),
              HasSubstr("paged.wasm, which is not today's build of paged"));
  Json rows = parse_json(cli.read("table.json"))["functions"];
  ASSERT_EQ(rows.size(), 3);
  EXPECT_FALSE(rows[1].contains("not_build_of"));
  EXPECT_EQ(rows[2]["contract"], "paged.wasm");
  EXPECT_EQ(rows[2]["not_build_of"], "paged");
  EXPECT_THAT(cli.ok({"test", "-p", "shelf", "upgrades"}).out,
              HasSubstr("paged.wasm, which is not today's build of paged\n"));
}

TEST(Captures, OfTheFirstCrateAreRefusedWithTheWayToUpgrade) {
  const ScratchFolder folder;
  write_file(folder / "1-0.call", "soroprof-capture 1\nname swap\n");
  const auto error = refusal_of([&] { read_captures(folder.path()); });
  ASSERT_TRUE(error);
  EXPECT_THAT(error->what(), HasSubstr("first version of the soroprof crate"));
  EXPECT_THAT(error->remedy, HasSubstr("cargo update soroprof"));
}

}  // namespace
}  // namespace soroprof::test
