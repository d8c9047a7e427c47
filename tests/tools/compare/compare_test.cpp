// `soroprof compare`, as a user runs it.
#include <gmock/gmock.h>

#include <regex>

#include "base/process.h"
#include "base/text.h"
#include "formats/trace/trace.h"
#include "ledger/rpc/fake_rpc.h"
#include "stellar/xdr.h"
#include "support/scenarios.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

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
