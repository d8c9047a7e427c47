// `soroprof bench`, as a user runs it.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/process.h"
#include "base/text.h"
#include "support/scenarios.h"

namespace soroprof::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

TEST_F(EditedPayroll, GateFailsOnOneLineAndPassesOnceItIsUndone) {
  const Words check{"bench", "--no-optimize", "--check"};
  cli.prepare({"bench", "--no-optimize", "--save-baseline", "main"});
  const std::string baseline = cli.read("baselines/soroprof.main.tsv");
  EXPECT_THAT(baseline, Not(HasSubstr("crates.io")));

  const std::string raise = "    employee.months += 1;";
  const std::int64_t added =
      edit(raise, "    env.crypto().sha256(&soroban_sdk::Bytes::new(env));\n" + raise);
  const Ran failed = cli(check + Words{"--json", "--markdown-output", "comment.md"});
  EXPECT_EQ(failed.code, 1) << failed.err;
  const Json worst = failed.json()["calls"][0]["lines"][0];
  EXPECT_EQ(worst["line"], added);
  EXPECT_EQ(worst["change"], "new");
  EXPECT_THAT(
      cli.read("comment.md"),
      AllOf(HasSubstr("regressed"), HasSubstr("`src/lib.rs:" + std::to_string(added) + "`")));
  EXPECT_EQ(cli(check + Words{"--tolerance", "50"}).code, 0);
  EXPECT_EQ(cli.read("baselines/soroprof.main.tsv"), baseline);

  cli.write("src/lib.rs", original);
  EXPECT_THAT(cli.ok(check).out, AllOf(HasSubstr("no change"), HasSubstr("Check passed")));

  cli.write("src/lib.rs", "\n\n" + replaced(original, raise, "\n    // Moved.\n\n" + raise));
  EXPECT_THAT(cli.ok(check).out, HasSubstr("no change"));
}

TEST_F(HotSuite, RunsWithAWarningWhereNoCacheCanBeWritten) {
  const Json calls = cli.ok({"bench", "--json"}).json()["calls"];
  const auto expect_warning = [&](const std::string& cause) {
    const Ran ran = cli.ok({"bench", "--json"});
    EXPECT_EQ(ran.json()["calls"], calls);
    EXPECT_THAT(ran.err, AllOf(HasSubstr(cause), HasSubstr("Set SOROPROF_CACHE")));
  };
  // Permissions do not stop root, but no one can make a folder inside a file.
  cli.environment["SOROPROF_CACHE"] = cli.path("soroprof.toml/cache");
  expect_warning("cannot write to");
  for (const char* name : {"SOROPROF_CACHE", "XDG_CACHE_HOME", "HOME"}) cli.environment[name] = "";
  expect_warning("HOME is not set");
  EXPECT_FALSE(cli.has(".cache"));
}

TEST_F(HotSuite, ComparesWithThePreviousRunUntilItIsForgotten) {
  const Json first = cli.ok({"bench", "--json"}).json();
  EXPECT_TRUE(first["against"].is_null());
  std::uint64_t phases = 0;
  for (const char* phase : {"load", "instantiate", "execute", "encode"}) {
    EXPECT_GT(to_unsigned(first["calls"][0]["phases"][phase]["cpu"]), 0) << phase;
    phases += to_unsigned(first["calls"][0]["phases"][phase]["cpu"]);
  }
  EXPECT_EQ(phases, cli.ok({"run", "--call", "collect", "--json"}).json()["cost"]["cpu"]);
  write_scenario(20, 50);
  EXPECT_THAT(cli.ok({"bench"}).out,
              AllOf(HasSubstr("collect): regressed"), HasSubstr("churn): improved")));
  EXPECT_THAT(cli.ok({"bench"}).out, HasSubstr("collect): no change"));
  EXPECT_THAT(cli.ok({"bench", "--reset"}).out, HasSubstr("no earlier run"));
  EXPECT_FALSE(cli.has("baselines"));
}

TEST_F(HotSuite, ABaselineOfOlderBuiltInPricesIsCheckedAtThose) {
  cli.prepare({"settings", "--protocol-version", "26", "-o", "june.json"});
  cli.prepare({"bench", "--save-baseline", "main", "--settings", "june.json"});
  EXPECT_THAT(cli.ok({"bench", "--check"}).out,
              AllOf(HasSubstr("collect): no change"), HasSubstr("built-in prices of 2026-06-18")));
  cli.prepare({"bench", "coll", "--save-baseline", "main"});
  EXPECT_EQ(cli.ok({"bench", "--check", "--json"}).json()["notes"].size(), 1);
  write_scenario(11, 100);
  EXPECT_EQ(cli({"bench", "--check"}).code, 1);
  cli.prepare({"bench", "--save-baseline", "main"});
  EXPECT_EQ(cli.ok({"bench", "--check", "--json"}).json()["notes"].size(), 0);
}

TEST_F(HotSuite, AFilteredSaveKeepsTheOtherCalls) {
  cli.prepare({"bench", "--save-baseline", "main"});
  write_scenario(20, 200);
  cli.prepare({"bench", "coll", "--save-baseline", "main"});
  EXPECT_EQ(cli({"bench", "coll", "--check"}).code, 0);
  const Ran all = cli({"bench", "--check"});
  EXPECT_EQ(all.code, 1);
  EXPECT_THAT(all.out, AllOf(HasSubstr("collect): no change"), HasSubstr("churn): regressed")));
  expect_refusal(cli({"bench", "nothing", "--check"}), {"no call has 'nothing'"});
}

TEST_F(HotSuite, GateFailsOnAMissingCallALimitAnExpectationOrAnotherProtocol) {
  const auto expect_failure = [&](const Words& more, const std::string& phrase) {
    const Ran ran = cli(Words{"bench", "--check"} + more);
    EXPECT_EQ(ran.code, 1) << phrase;
    EXPECT_THAT(ran.out + ran.err, HasSubstr(phrase));
  };
  const std::string cpu = to_text(
      cli.ok({"bench", "--save-baseline", "main", "--json"}).json()["calls"][1]["cost"]["cpu"]);
  expect_failure({"--protocol-version", "27", "--tolerance", "900"},
                 "protocol 29 before and on 27 after");
  write_scenario(10, 100, "limit = { cpu = " + cpu + " }");
  EXPECT_EQ(cli({"bench", "--check"}).code, 0);
  write_scenario(10, 100, "limit = { cpu = " + std::to_string(std::stoll(cpu) - 1) + " }");
  expect_failure({}, "lib.rs:" + std::to_string(line_marked("hot", "hot")));
  write_scenario(10, 100, "expect = 1");
  expect_failure({}, "did not do what was expected");
  cli.write("soroprof.toml", replaced(replaced(cli.read("soroprof.toml"), "expect = 1", ""),
                                      "name = 'churn'", "name = 'other'"));
  expect_failure({}, "missing from this run");
  expect_failure({"other"}, "missing from the baseline");
}

TEST_F(HotSuite, AnyResourceAndTheCodeCanHaveALimit) {
  const Json saved = cli.ok({"bench", "--save-baseline", "main", "--json"}).json();
  for (const auto& [name, used] : saved["calls"][1]["cost"].items()) {
    const auto code_with = [&](std::uint64_t most) {
      write_scenario(10, 100, fmt::format("limit = {{ {} = {} }}", name, most));
      return cli({"bench", "--check"}).code;
    };
    EXPECT_EQ(code_with(to_unsigned(used)), 0) << name;
    if (used > 0) {
      EXPECT_EQ(code_with(to_unsigned(used) - 1), 1) << name;
    }
  }
  write_scenario(10, 100);
  const Json size = cli.ok({"size", debug_build("hot"), "--json"}).json();
  for (const auto& [name, figure] : {std::pair("wasm_bytes", "bytes"), {"code_rent", "rent"}}) {
    const std::uint64_t used = to_unsigned(size[figure]);
    EXPECT_EQ(cli({"bench", "--limit", fmt::format("{}={}", name, used)}).code, 0);
    EXPECT_EQ(cli({"bench", "--limit", fmt::format("hot.{}={}", name, used - 1)}).code, 1);
  }
  expect_refusal(cli({"bench", "--limit", "gas=1"}), {"gas=1", "write_bytes"});
  expect_refusal(cli({"bench", "--limit", "hto.cpu=1"}), {"'hto'"});
  cli.write("soroprof.toml",
            replaced(cli.read("soroprof.toml"), "wasm =", "limit = { wasm_bytes = 9 }\nwasm ="));
  EXPECT_THAT(cli({"bench", "--check"}).out, HasSubstr("bytes of Wasm, past its limit of 9"));
}

TEST_F(HotSuite, AMissingOrDamagedBaselineIsNeverAPass) {
  expect_refusal(cli({"bench", "--check"}), {"no baseline", "--save-baseline"});
  expect_refusal(cli({"bench", "--baseline", "main"}), {"no baseline 'main'"});
  expect_refusal(cli({"bench", "--save-baseline", "../x"}), {"cannot be named"});
  expect_refusal(cli({"bench", "--tolerance", "-1"}), {"--tolerance"});
  cli.prepare({"bench", "--save-baseline", "main"});
  const std::string file = "baselines/soroprof.main.tsv";
  const std::string whole = cli.read(file);
  cli.write(file, "\xEF\xBB\xBF" + replaced(whole, "\n", "\r\n"));
  EXPECT_EQ(cli({"bench", "--check"}).code, 0);
  cli.write(file, whole.substr(0, whole.rfind("\ncall\t")));
  expect_refusal(cli({"bench", "--check"}), {"damaged", file});
  EXPECT_EQ(cli({"bench", "churn", "--save-baseline", "main"}).code, 2);
  cli.prepare({"bench", "--save-baseline", "main"});
  EXPECT_EQ(cli.read(file), whole);
}

TEST_F(HotSuite, TheActionsCheckReportsAndExitsAsTheGateDoes) {
  const Path built = this_program().parent_path();
  cli.environment.insert({{"RUNNER_TEMP", "."},
                          {"GITHUB_STEP_SUMMARY", "summary"},
                          {"GITHUB_OUTPUT", "outputs"},
                          {"SCENARIO", "soroprof.toml"},
                          {"BASELINE", "main"},
                          {"TOLERANCE", "0"},
                          {"FILTER", "coll"}});
  cli.environment["PATH"] = built.string() + ":" + environment("PATH").value_or("");
  const auto expect_result = [&](int code, const std::string& result, const std::string& phrase) {
    const Ran ran = cli.program({source_folder() / "action/check.sh"});
    EXPECT_EQ(ran.code, code) << ran.out;
    EXPECT_THAT(cli.read("outputs"), HasSubstr("result=" + result));
    EXPECT_THAT(cli.read("summary"), HasSubstr(phrase));
  };
  expect_result(2, "error", "could not be made");
  cli.prepare({"bench", "--save-baseline", "main"});
  expect_result(0, "passed", "Check passed: 1 call");
  write_scenario(11, 100);
  expect_result(1, "failed", "regressed");
  cli.environment["GITHUB_WORKSPACE"] = source_folder();
  EXPECT_THAT(
      cli.program({source_folder() / "action/check.sh"}).out,
      ::testing::ContainsRegex("\n::[0-9a-f]+::\n::warning file=tests/contracts/hot/src/lib.rs,"));
}

}  // namespace
}  // namespace soroprof::test
