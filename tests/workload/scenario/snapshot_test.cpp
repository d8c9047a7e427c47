// Calls on snapshots as stellar-cli writes them.
#include <gmock/gmock.h>

#include "base/text.h"
#include "formats/trace/trace.h"
#include "monitor/store/stored_call.h"
#include "support/cases.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class Snapshots : public ::testing::Test {
 protected:
  void SetUp() override {
    cli.prepare({"settings", "--protocol-version", "26", "-o", "june.json"});
  }

  [[nodiscard]] Json run(const char* state, const Words& call, const Words& options = {}) const {
    return report_of(
        cli,
        Words{"run", "--state", case_file(state), "--id", lab_address, "--settings", "june.json"} +
            options,
        call);
  }

  Cli cli;
  const Words keep_alive{"keep_alive", "--id", "1"};
  const Words read{"read", "--id", "1"};
};

TEST_F(Snapshots, WithPlaceholdersForTtlsGiveTheRangeOfTheFee) {
  constexpr std::uint64_t true_fee = 135'018'314;
  const Json known = run("states/true-ttl.json", keep_alive);
  EXPECT_EQ(known["fee"]["total"], true_fee);
  EXPECT_EQ(known["fee"]["range"], nullptr);

  const Json unknown = run("states/placeholder-ttl.json", keep_alive);
  const Json& range = unknown["fee"]["range"];
  EXPECT_THAT(notes_of(unknown),
              AllOf(HasSubstr("TTLs of 3 entries are unknown"), HasSubstr("2,073,599"),
                    HasSubstr(grouped(to_unsigned(range["most"])))));
  const auto fee_with = [&](const char* ttl) {
    return run("states/placeholder-ttl.json", keep_alive, {"--assume-ttl", ttl})["fee"]["total"];
  };
  EXPECT_EQ(fee_with("2,000,000"), true_fee);
  EXPECT_EQ(fee_with("0"), range["most"]);
  EXPECT_EQ(fee_with("3,000,000"), range["least"]);

  const Json simulated = report_of(cli, {"simulate", case_file("envelopes/keep-alive.xdr"),
                                         "--state", case_file("states/placeholder-ttl.json")});
  EXPECT_THAT(notes_of(simulated), HasSubstr("are unknown"));
  EXPECT_THAT(notes_of(run("states/placeholder-ttl.json", read)), HasSubstr("The fee is the same"));
}

TEST_F(Snapshots, WithNoTimeSaySo) {
  const Words age{"age", "--since", "1700000000"};
  EXPECT_THAT(notes_of(run("states/zeros.json", age)), HasSubstr("The snapshot's time is 0"));
  const Json timed = run("states/zeros.json", age, {"--timestamp", "1700000005"});
  EXPECT_EQ(timed["result"], "5");
  EXPECT_THAT(notes_of(timed), Not(HasSubstr("time is 0")));
}

TEST_F(Snapshots, SayWhichProtocolTheyRanOn) {
  EXPECT_THAT(
      notes_of(run("states/expires-soon.json", read)),
      HasSubstr("protocol 29, which is the default, though the snapshot is of protocol 27"));
  const Words simulate{"simulate", case_file("envelopes/read.xdr"), "--state",
                       case_file("states/expires-soon.json")};
  EXPECT_THAT(notes_of(report_of(cli, simulate)),
              HasSubstr("protocol 27, because that is the snapshot's"));
  const Json moved = report_of(cli, simulate + Words{"--protocol-version", "29"});
  EXPECT_EQ(moved["default_settings"], "mainnet's settings of 2026-10-26");
  EXPECT_THAT(notes_of(moved), Not(HasSubstr("It ran on protocol")));
}

TEST_F(Snapshots, MayNameCodeByATag) {
  const Words saved{"--trace-output", "read.json"};
  const Json report = run("states/by-reference.json", read, saved);
  EXPECT_EQ(report["result"], "1");
  EXPECT_EQ(report["divergence"], nullptr);
  EXPECT_THAT(to_text(report["storage"]), HasSubstr("executable tag"));

  cli.write(
      "five.wasm",
      contract_from_wat(
          R"((module (func (export "read") (param i64) (result i64) (i64.const 0x500000004))))"));
  EXPECT_EQ(
      run("states/by-reference.json", {"read", "--arg1", R"({"u32": 1})"}, {"five.wasm"})["result"],
      "5");
  for (const std::string& build :
       {std::string("five.wasm"), lab_address + std::string("=five.wasm")}) {
    const Json changed = report_of(cli, {"debug", "read.json", "--wasm", build});
    EXPECT_EQ(changed["result"], "5");
    EXPECT_THAT(to_text(changed["storage"]), HasSubstr("executable tag"));
  }
  EXPECT_EQ(report_of(cli, {"debug", "read.json", "--wasm", case_file("wasm/lab.wasm")})["cost"],
            report["cost"]);

  // An upgrade is seen by the code that a stored call ran, whether or not it could be replayed.
  ProfiledCall trace = read_trace(cli.path("read.json"));
  const std::string hash = to_hex(sha256(read_file(case_file("wasm/lab.wasm"))));
  EXPECT_EQ(stored_call(trace, "").series.code.at(lab_address), hash);
  trace.profile.tree = {};
  trace.profile.run.fidelity = Fidelity::incomplete;
  EXPECT_EQ(stored_call(trace, "").series.code.at(lab_address), hash);
}

}  // namespace
}  // namespace soroprof::test
