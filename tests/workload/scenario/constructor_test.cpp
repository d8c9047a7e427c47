// A deployment as a call. The tree's constructor writes two entries for each level of its depth.
#include <gmock/gmock.h>

#include "base/text.h"
#include "support/cases.h"

namespace soroprof::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

// `simulate` gives 9,267,520 for an envelope that deploys the tree with a depth of 20. Of that, 42
// pay for a margin of instructions, and 35 for the envelope's time bounds.
constexpr std::uint64_t deployment_fee = 9'267'520 - 42 - 35;

class Constructors : public ::testing::Test {
 protected:
  void SetUp() override {
    cli.write("tree.wasm", read_file(case_file("desk/tree.wasm")));
    cli.write("soroprof.toml", read_file(case_file("desk/tree.toml")));
  }

  Cli cli;
};

TEST_F(Constructors, HaveARowAndAProfile) {
  EXPECT_THAT(cli.ok({"run"}).out, HasSubstr("tree::__constructor     " + grouped(deployment_fee)));
  EXPECT_EQ(cli.ok({"run", "--json"}).json()["name"], "insert");
  const Json report = cli.ok({"run", "--call", "__constructor", "--json"}).json();
  EXPECT_EQ(report["call"], "tree::__constructor");
  EXPECT_EQ(report["fee"]["total"], deployment_fee);
  for (const Words& words :
       {Words{"--constructor", "depth=20"}, {"--", "__constructor", "--depth", "20"}})
    EXPECT_EQ(cli.ok(Words{"run", "tree.wasm", "--json"} + words).json()["fee"]["total"],
              deployment_fee);
}

TEST_F(Constructors, AreProfiledPastALimit) {
  const Json report = cli.ok({"run", "tree.wasm", "--constructor", "depth=120", "--json"}).json();
  EXPECT_EQ(report["status"], "failed");
  EXPECT_EQ(report["limit"], "write_entries");
}

TEST_F(Constructors, AreSwept) {
  // A depth of 120 writes 243 entries, so 98 writes 199 of the 200 that are allowed.
  const Words vary{"sweep", "--vary", "depth=1..200", "--json"};
  EXPECT_EQ(cli.ok(vary + Words{"tree.wasm", "--", "__constructor"}).json()["largest"], 98);
  EXPECT_EQ(cli.ok(vary + Words{"--call", "tree::__constructor"}).json()["largest"], 98);
}

TEST_F(Constructors, AreHeldToTheirOwnLimitsAndToTheBaseline) {
  cli.prepare({"bench", "--save-baseline", "main", "--limit", "fee=50000"});
  EXPECT_EQ(cli({"bench", "--limit", "tree::__constructor.fee=9267443"}).code, 0);
  EXPECT_EQ(cli({"bench", "--limit", "tree::__constructor.fee=9267442"}).code, 1);
  const std::string scenario = cli.read("soroprof.toml");
  cli.write("soroprof.toml",
            replaced(scenario, "depth = 20 }", "depth = 20 }\nlimit = { write_entries = 42 }"));
  EXPECT_THAT(cli({"bench", "--check"}).out, HasSubstr("43 entries written, past its limit of 42"));
  cli.write("soroprof.toml", replaced(scenario, "depth = 20", "depth = 21"));
  const Ran deeper = cli({"bench", "constructor", "--check"});
  EXPECT_EQ(deeper.code, 1);
  EXPECT_THAT(deeper.out, HasSubstr("tree::__constructor"));
}

TEST_F(Constructors, AreNotMissedByABaselineThatHasNone) {
  cli.prepare({"bench", "--save-baseline", "main", "--skip", "constructor"});
  EXPECT_THAT(cli.ok({"bench", "--check"}).out,
              AllOf(HasSubstr("holds no constructor"), HasSubstr("Check passed")));
}

}  // namespace
}  // namespace soroprof::test
