// compare, bench and sweep, as a user runs them.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <regex>

#include "base/process.h"
#include "base/text.h"
#include "formats/trace/trace.h"
#include "ledger/rpc/fake_rpc.h"
#include "stellar/xdr.h"
#include "support/contracts.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

std::int64_t sum_of_deltas(const Json& rows, const char* measure = "cpu") {
  std::int64_t sum = 0;
  for (const Json& row : rows) sum += to_signed(row["delta"][measure]);
  return sum;
}

Words aspects_in(const Json& changes) {
  Words aspects;
  for (const Json& change : changes) {
    if (aspects.empty() || change["aspect"] != aspects.back())
      aspects.push_back(string_of(change["aspect"]));
  }
  return aspects;
}

// A copy of the demo contract, to edit and build again.
class EditedPayroll : public ::testing::Test {
 protected:
  void SetUp() override {
    allow_builds(cli);
    std::filesystem::create_directories(cli.path("src"));
    for (const char* file : {"Cargo.toml", "Cargo.lock", "soroprof.toml", "src/lib.rs"})
      cli.write(file, read_file(source_folder() / "examples/payroll" / file));
    original = cli.read("src/lib.rs");
  }

  // Returns the number of the line where `from` was.
  std::int64_t edit(const std::string& from, const std::string& to) const {
    const std::size_t place = original.find(from);
    EXPECT_NE(place, std::string::npos) << from;
    cli.write("src/lib.rs", replaced(original, from, to));
    return std::ranges::count(original.substr(0, place), '\n') + 1;
  }

  [[nodiscard]] Json run_as(const std::string& trace) const {
    return cli.ok({"run", "--no-optimize", "--json", "--trace-output", trace}).json();
  }

  Cli cli;
  std::string original;
};

TEST_F(EditedPayroll, ComparisonSumsRanksTheChangedLineAndAgreesWithPprof) {
  const Json before = run_as("before.json");
  const std::int64_t changed =
      edit("    amount * rate / ONE", "    (amount as i64 * rate as i64 / ONE as i64) as i128");
  cli.write("src/lib.rs", "// Two more\n// lines.\n" + cli.read("src/lib.rs"));
  const Json after = run_as("after.json");
  const Json compared =
      cli.ok({"compare", "before.json", "after.json", "--json", "--check"}).json();

  const std::int64_t saved = to_signed(before["cost"]["cpu"]) - to_signed(after["cost"]["cpu"]);
  EXPECT_GT(saved, 100'000);
  EXPECT_EQ(compared["delta"]["cpu"], -saved);
  for (const char* measure : {"cpu", "memory", "fee"})
    EXPECT_EQ(sum_of_deltas(compared["functions"], measure), compared["delta"][measure]) << measure;
  EXPECT_EQ(compared["delta"]["fee"],
            to_signed(after["fee"]["total"]) - to_signed(before["fee"]["total"]));
  EXPECT_EQ(compared["lines"][0]["line"], changed + 2);
  EXPECT_EQ(compared["lines"][0]["line_before"], changed);
  EXPECT_EQ(compared["behaviour"]["same"], true);
  EXPECT_THAT(string_of(compared["functions"][0]["name"]),
              ::testing::ContainsRegex("__divti3|__muloti4"));
  EXPECT_EQ(compared["functions"][0]["change"], "removed");

  cli.prepare({"profile", "before.json", "-o", "before.pb.gz"});
  cli.prepare({"profile", "after.json", "-o", "after.pb.gz"});
  const Ran pprof = cli.program({"go", "tool", "pprof", "-top", "-nodefraction=0",
                                 "-nodecount=1000", "-base", "before.pb.gz", "after.pb.gz"});
  EXPECT_THAT(pprof.out, HasSubstr("accounting for " + std::to_string(-saved) + ","));
  for (std::size_t rank = 0; rank < 3; ++rank) {
    const Json& row = compared["functions"][rank];
    const std::regex flat("\n *" + to_text(row["delta"]["cpu"]) + " [^\n]*" +
                          string_of(row["name"]));
    EXPECT_TRUE(std::regex_search(pprof.out, flat)) << row << pprof.out;
  }

  std::int64_t folded = 0;
  const std::string stacks =
      cli.ok({"compare", "before.json", "after.json", "--profile-format", "folded", "-o", "-"}).out;
  for (const std::string& stack : split(trimmed(stacks), '\n')) {
    const Words words = split(stack, ' ');
    folded += std::stoll(words.back()) - std::stoll(words[words.size() - 2]);
  }
  EXPECT_EQ(folded, -saved);
}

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

TEST_F(EditedPayroll, SaysWhichPartOfTheBehaviourChanged) {
  static_cast<void>(run_as("before.json"));
  const auto changes_from = [&](const std::string& from, const std::string& to) {
    edit(from, to);
    cli.prepare({"build", "--no-optimize", "--out-dir", "out"});
    const Ran ran =
        cli({"compare", "before.json", "--wasm", "out/payroll.wasm", "--json", "--check"});
    EXPECT_EQ(ran.code, 1) << ran.err;
    return ran.json()["behaviour"]["changes"];
  };
  EXPECT_THAT(aspects_in(changes_from("admin.require_auth();", "let _ = admin;")),
              ElementsAre("auth"));
  EXPECT_THAT(aspects_in(changes_from("storage.set(&key, &employee);", "")), ElementsAre("writes"));
  EXPECT_THAT(aspects_in(changes_from("amounts.push_back(amount);",
                                      "amounts.push_back(0);\nlet amount = amount + 1;")),
              ElementsAre("result", "events"));
}

class HotSuite : public ::testing::Test {
 protected:
  void SetUp() override { write_scenario(10, 100); }

  void write_scenario(int count, int rounds, const std::string& more = "") const {
    cli.write(
        "soroprof.toml",
        "[contracts.hot]\nwasm = '" + debug_build("hot").string() + "'\n" +
            "[[calls]]\nname = 'collect'\ncontract = 'hot'\nfunction = 'collect'\nargs = { count "
            "= " +
            std::to_string(count) + " }\n" +
            "[[calls]]\nname = 'churn'\ncontract = 'hot'\nfunction = 'churn'\nargs = { rounds = " +
            std::to_string(rounds) + " }\n" + more);
  }

  Cli cli;
};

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

TEST_F(HotSuite, CompareWarnsOfWhatDoesNotCompare) {
  cli.prepare({"run", "--generate-trace"});
  cli.prepare(
      {"run", "--call", "churn", "--max-instructions", "100", "--trace-output", "cut.json"});
  EXPECT_THAT(cli.ok({"compare", "collect.trace.json", "churn.trace.json"}).out,
              HasSubstr("different calls"));
  EXPECT_THAT(cli.ok({"compare", "churn.trace.json", "cut.json", "--json"}).err,
              HasSubstr("cut short"));
  EXPECT_THAT(cli.ok({"compare", "churn.trace.json", "churn.trace.json"}).out,
              HasSubstr("No difference"));
  expect_refusal(cli({"compare", "churn.trace.json"}), {"nothing to compare"});
  expect_refusal(cli({"compare", "churn.trace.json", "cut.json", "-o", "x.svg"}),
                 {"html or folded"});
}

TEST_F(HotSuite, TheSweepsLargestSizeSucceedsAndTheNextFails) {
  const std::string wasm = debug_build("hot");
  const Json swept = cli.ok({"sweep", wasm, "--vary", "count=1..5000", "--json", "-o", "chart.svg",
                             "--", "collect"})
                         .json();
  const auto run = [&](std::uint64_t count) {
    return cli.ok({"run", wasm, "--json", "--", "collect", "--count", std::to_string(count)})
        .json();
  };
  const std::uint64_t largest = to_unsigned(swept["largest"]);
  // The result is an ScVal of 12 bytes and 8 for each item, and mainnet allows 16,384.
  EXPECT_EQ(largest, (16'384 - 12) / 8);
  EXPECT_EQ(swept["limit"], "event_bytes");
  EXPECT_EQ(run(largest)["status"], "success");
  EXPECT_EQ(run(largest)["cost"]["cpu"], swept["points"].back()["cost"]["cpu"]);
  EXPECT_EQ(run(largest + 1)["status"], "failed");
  EXPECT_EQ(swept["lines"][0]["line"], line_marked("hot", "pushes"));
  EXPECT_EQ(swept["growth"]["memory"]["order"], "quadratic") << "each push copies the vector";
  EXPECT_THAT(cli.read("chart.svg"), HasSubstr("The largest that fits is 2,046"));

  const Json own_limit =
      cli.ok({"sweep", wasm, "--vary", "amount=0..500", "--json", "--", "withdraw"}).json();
  EXPECT_EQ(own_limit["largest"], 10);
  EXPECT_TRUE(own_limit["limit"].is_null());
  EXPECT_EQ(cli.ok({"sweep", "--call", "churn", "--vary", "rounds=1..2000", "--json"})
                .json()["growth"]["cpu"]["order"],
            "linear");
  expect_refusal(cli({"sweep", wasm, "--vary", "size=1..5", "--", "collect"}),
                 {"no argument 'size'"});
  expect_refusal(cli({"sweep", wasm, "--vary", "count=5..1", "--", "collect"}), {"--vary"});
  expect_refusal(cli({"sweep", "--vary", "count=1..5"}), {"--call"});
}

TEST_F(EditedPayroll, SweepVariesRepeatsAndLengths) {
  edit("    /// Adds someone",
       "    pub fn take(_who: Vec<Address>, _data: soroban_sdk::Bytes) {}\n    /// Adds someone");
  cli.prepare({"build", "--no-optimize", "--out-dir", "out"});
  const std::string scenario =
      replaced(replaced(cli.read("soroprof.toml"), "crate = \".\"", "wasm = 'out/payroll.wasm'"),
               "{i}0", "1");
  cli.write("soroprof.toml", scenario);
  const Json team = cli.ok({"sweep", "--vary", "hire.repeat=30..200", "--json"}).json();
  EXPECT_EQ(team["limit"], "event_bytes");
  for (const std::uint64_t more : {0U, 1U}) {
    cli.write("sized.toml",
              replaced(scenario, "repeat = 6",
                       "repeat = " + std::to_string(to_unsigned(team["largest"]) + more)));
    EXPECT_EQ(cli.ok({"run", "sized.toml", "--json"}).json()["status"],
              more == 0 ? "success" : "failed");
  }
  const auto bytes_added = [&](const std::string& vary, const Words& others) {
    const Json points = cli.ok(Words{"sweep", "out/payroll.wasm", "--constructor",
                                     R"({"admin":"a","token":"b","monthly_raise":1})", "--json",
                                     "--vary", vary, "--", "take"} +
                               others)
                            .json()["points"];
    return to_signed(points.back()["cost"]["transaction_bytes"]) -
           to_signed(points[0]["cost"]["transaction_bytes"]);
  };
  EXPECT_EQ(bytes_added("data=0..400", {"--who", "[]"}), 400);
  EXPECT_EQ(bytes_added("who=0..20", {"--data", "00"}), 20 * 44)
      << "an account's address is an ScVal of 44 bytes";
}

class PastTraffic : public OnEachChain {
 protected:
  void write_builds() const {
    cli.prepare(Words{"debug", add.transaction, "--trace-output", "add.json"} +
                add_stream.options());
    const ProfiledCall trace = read_trace(cli.path("add.json"));
    for (const LedgerEntry& entry : trace.input->invocation.footprint) {
      if (xdr::is_code(entry.key)) cli.write("same.wasm", xdr::wasm_of(entry.entry));
    }
    cli.write("first.wasm",
              contract_from_wat(
                  R"((module (func (export "add") (param i64 i64) (result i64) local.get 0)))"));
  }

  Cli cli;
};
INSTANTIATE_TEST_SUITE_P(Each, PastTraffic, makers, name_of_maker);

TEST_P(PastTraffic, AHashOnANewBuildStartsFromTheChainsFigure) {
  write_builds();
  const Json compared = cli.ok(Words{"compare", add.transaction, "--wasm", "first.wasm", "--json"} +
                               add_stream.options())
                            .json();
  EXPECT_EQ(compared["before"]["cost"]["cpu"], add.cpu);
  EXPECT_EQ(compared["after"]["cost"]["cpu"],
            cli.ok({"debug", "add.json", "--wasm", "first.wasm", "--json"}).json()["cost"]["cpu"]);
  EXPECT_EQ(sum_of_deltas(compared["functions"]), compared["delta"]["cpu"]);
  EXPECT_LT(to_signed(compared["delta"]["fee"]), 0)
      << "what the sender declared must not hide the saving";
  EXPECT_EQ(compared["behaviour"]["same"], false);
  EXPECT_EQ(
      cli.ok(Words{"compare", add.transaction, add.transaction, "--json"} + add_stream.options())
          .json()["delta"]["cpu"],
      0);
}

// On the chain one had too few instructions, and the other lacked the key of its code.
TEST_P(PastTraffic, TheSameBuildDoesNotMendACallThatWasUnderDeclared) {
  write_builds();
  for (const auto& [stream, ledger] :
       {std::pair(short_of_cpu_stream, 9U), {without_code_key_stream, 10U}}) {
    const ExpectedCall call = stream.call_in(ledger);
    ASSERT_FALSE(call.host_succeeded);
    const Words options = Words{"--wasm", "same.wasm", "--json", "--check"} + stream.options();
    const Json one = cli.ok(Words{"compare", call.transaction} + options).json();
    EXPECT_EQ(one["before"]["cost"]["cpu"], add.cpu)
        << "what the chain charges for it when it is declared well";
    EXPECT_EQ(one["delta"]["cpu"], 0);
    const Json all = cli.ok(Words{"compare", "--contract", add_contract} + options).json();
    EXPECT_EQ(all["redeclared"], 1);
    EXPECT_EQ(all["delta"]["cpu"], 0);
  }
}

TEST_P(PastTraffic, ReplaysEveryCallFromFilesAndFromAServer) {
  write_builds();
  const auto replay = [&](const std::string& wasm, const Words& source) {
    return cli(Words{"compare", "--contract", add_contract, "--wasm", wasm, "--json", "--check"} +
               source);
  };
  const Ran same = replay("same.wasm", add_stream.options());
  EXPECT_EQ(same.code, 0) << same.out << same.err;
  EXPECT_EQ(same.json()["delta"]["cpu"], 0);
  EXPECT_GT(to_unsigned(same.json()["calls"]), 0);

  const Ran other = replay("first.wasm", add_stream.options());
  EXPECT_EQ(other.code, 1);
  EXPECT_EQ(other.json()["differing"][0]["transaction"], add.transaction);
  EXPECT_EQ(sum_of_deltas(other.json()["functions"]), other.json()["delta"]["cpu"]);

  const FakeRpc server(add_stream);
  const Ran served = replay("first.wasm", server.flags() + Words{"--ledger-range", "8..9"});
  EXPECT_EQ(served.code, 1) << served.err;
  EXPECT_EQ(served.json()["before"]["cost"]["cpu"], add.cpu);
  const Json result = served.json()["differing"][0]["changes"][0];
  EXPECT_EQ(result["before"], "23") << "the call is add(7, 16)";
  EXPECT_EQ(result["after"], "7");
  EXPECT_EQ(served.json()["differing"][0]["changes"], other.json()["differing"][0]["changes"]);
  expect_refusal(replay("first.wasm", server.flags() + Words{"--ledger-range", "9..8"}),
                 {"--ledger-range"});
  expect_refusal(replay("first.wasm", server.flags() + Words{"--ledger-range", "4..5"}),
                 {"no call to"});
}

}  // namespace
}  // namespace soroprof::test
