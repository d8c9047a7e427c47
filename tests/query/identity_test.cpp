// Things that only look alike. The figures are those of the cases' own notes, or are worked by
// hand.
#include <gmock/gmock.h>

#include "base/compression.h"
#include "formats/baseline/baseline.h"
#include "monitor/store/databases.h"
#include "support/cases.h"

namespace soroprof::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::UnorderedElementsAre;

Words run_case(const char* scenario) {
  return {"run", "--scenario", case_file("scenarios") / scenario};
}

TEST(Identity, TwoContractsLinesAreTwoRows) {
  const Cli cli;
  const Json report = report_of(cli, run_case("same-line.toml"));
  std::vector<std::pair<std::string, std::uint64_t>> rows;
  for (const Json& line : report["lines"]) {
    if (line["file"] == "src/lib.rs" && line["line"] == 10)
      rows.emplace_back(string_of(line["function"]), to_unsigned(line["guest_cpu"]));
  }
  EXPECT_THAT(rows, ElementsAre(std::pair("work", 1'400'020), std::pair("go", 28'560)));
  EXPECT_THAT(cli.ok(run_case("same-line.toml")).out,
              AllOf(HasSubstr("alpha/src/lib.rs:10"), HasSubstr("beta/src/lib.rs:10")));
}

TEST(Identity, InstanceKeysOfTwoTypesGetNoAdvice) {
  const Cli cli;
  for (const char* call : {"set", "get"}) {
    const Json report = report_of(cli, run_case("five.toml") + Words{"--call", call});
    EXPECT_THAT(to_text(report["advice"]), Not(HasSubstr("repeated_")));
    EXPECT_THAT(to_text(report["functions"]),
                AllOf(HasSubstr("instance 5u32"), HasSubstr("instance 5u64")));
  }
}

TEST(Identity, AContractsKeyCalledNonceIsNoNonce) {
  const Cli cli;
  const Json report = report_of(cli, {"run", case_file("wasm/nonce.wasm")}, {"go"});
  Words keys;
  for (const Json& row : report["storage"]) {
    if (row["writable"] == true && row["reads"] == 1 && row["writes"] == 1)
      keys.push_back(string_of(row["key"]));
  }
  EXPECT_THAT(keys, UnorderedElementsAre("temporary nonce", "temporary nonces", "temporary other"));
}

TEST(Identity, EachCallGetsItsOwnFile) {
  const Cli cli;
  cli.prepare(run_case("names.toml") + Words{"--profile-format", "folded"});
  for (const auto& [file, function] : {std::pair("swap_in", "put"),
                                       {"swap_in-2", "read"},
                                       {"______", "put"},
                                       {"______-2", "read"}})
    EXPECT_THAT(read_file(cli.path(std::string(file) + ".folded")),
                HasSubstr(std::string("lab::") + function));
}

// In namesakes.trace.json.gz, which the first release's format holds, one call pays out of two
// tokens that are both called USDC. The baseline is of the same call.
class Namesakes : public ::testing::Test {
 protected:
  Namesakes() {
    cli.write("t.json", decompressed(read_file(case_file("traces/namesakes.trace.json.gz"))));
    cli.write("s.toml", "calls = [{ name = 'pay', trace = 't.json' }]");
    const Json report = cli.ok({"top", "t.json", "--json"}).json();
    for (const Json& function : report["functions"]) {
      if (function["kind"] == "contract" && !function.contains("wasm"))
        labels.push_back("USDC (" + abbreviated(string_of(function["contract"])) + ")");
    }
  }

  void expect_both_in(const std::string& text, const std::string& what) const {
    EXPECT_THAT(text, AllOf(HasSubstr(labels.at(0)), HasSubstr(labels.at(1)))) << what;
  }

  Cli cli;
  Words labels;
};

TEST_F(Namesakes, AreToldApartInEveryOutput) {
  ASSERT_EQ(labels.size(), 2);
  ASSERT_NE(labels[0], labels[1]);
  for (const Words& command :
       {Words{"top", "t.json", "-n", "0"}, Words{"top", "t.json", "--explain"},
        Words{"top", "t.json", "--json"}, Words{"trace", "t.json"}})
    expect_both_in(cli.ok(command).out, command.back());
  for (const std::string format : {"html", "svg", "folded", "speedscope", "pprof"}) {
    cli.prepare({"profile", "t.json", "--profile-format", format, "-o", "out"});
    expect_both_in(decompressed(read_file(cli.path("out"))), format);
  }
  cli.prepare({"compare", "t.json", "--protocol-version", "28", "-o", "diff.html"});
  expect_both_in(read_file(cli.path("diff.html")), "compare");
  cli.prepare({"ingest", "--db", "s.db", "t.json"});
  expect_both_in(to_text(api_json(cli.path("s.db"), "viewer")), "the store's tree");
  expect_both_in(to_text(api_json(cli.path("s.db"), "store")), "the store's contracts");
}

TEST_F(Namesakes, PassAgainstBaselinesOfBothVersions) {
  std::filesystem::create_directory(cli.path("baselines"));
  for (const std::string version : {"1", "2"}) {
    const std::string saved = read_file(case_file("traces") / ("namesakes-" + version + ".tsv"));
    ASSERT_TRUE(saved.starts_with("soroprof-baseline\t" + version));
    cli.write("baselines/s.main.tsv", saved);
    EXPECT_THAT(cli.ok({"bench", "s.toml", "--check"}).out, HasSubstr("no change")) << version;
  }
  cli.prepare({"bench", "s.toml", "--save-baseline", "main"});
  // Later versions have the same rows, with rent and the price of instructions besides.
  const Baseline saved = parse_baseline(cli.read("baselines/s.main.tsv"));
  Baseline as_before;
  for (const auto& [name, stored] : saved.calls) {
    CostSummary call = saved.summary_of(name);
    call.resources.erase(Resource::rent);
    call.fee_per_10k_instructions = 0;
    as_before.add(name, call);
  }
  EXPECT_EQ(baseline_to_text(as_before),
            baseline_to_text(parse_baseline(read_file(case_file("traces/namesakes-2.tsv")))));
}

TEST(Labels, AddressesWithTheSameEndsAreShownWhole) {
  const std::string one = "CAAA" + std::string(48, 'B') + "ZZZZ";
  const std::string other = "CAAA" + std::string(48, 'C') + "ZZZZ";
  EXPECT_EQ(label_contracts({one}, {}).at(one).text(), "CAAA…ZZZZ");
  EXPECT_EQ(label_contracts({one, other}, {}).at(one).qualifier, one);
}

// The XDR's own names are the oracle.
TEST(HostErrors, ReadAsTheXdrNamesThem) {
  for (std::uint32_t type = 1; type < 10; ++type) {
    for (std::uint32_t code = 0; code < 10; ++code) {
      const Bytes value = big_endian32(2) + big_endian32(type) + big_endian32(code);
      const HostError error = xdr::error_in(value).value();
      const Json named = xdr::to_json("ScVal", value)["error"];
      EXPECT_EQ(lowercase(error.text()),
                replaced("error(" + named.begin().key() + ", " + string_of(named.front()) + ")",
                         "_", ""));
      EXPECT_EQ(HostError::parse(error.text()), error);
    }
  }
  EXPECT_EQ(HostError::parse("Error(Contract, #3)").value().text(), "Error(Contract, #3)");
  EXPECT_EQ(HostError::parse("Error(Contract)"), std::nullopt);
}

}  // namespace
}  // namespace soroprof::test
