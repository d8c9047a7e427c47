// Which limit a call met, when no figure is over its budget.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "query/cause.h"
#include "query/post_mortem.h"
#include "support/cases.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;

TEST(Shortage, OfRoomForACalleesVmIsOfMemory) {
  const Cli cli;
  for (const auto& [scenario, protocol] :
       {std::pair("desk/hog.toml", "29"), {"desk/hog.toml", "23"}, {"desk/fan-out.toml", "27"}}) {
    const Json report =
        report_of(cli, {"run", "--scenario", case_file(scenario), "--protocol-version", protocol});
    EXPECT_EQ(report["failure"]["kind"], "out_of_memory") << scenario;
    EXPECT_EQ(report["limit"], "memory");
    EXPECT_THAT(to_text(report["post_mortem"]), HasSubstr("while a callee's VM was set up"));
  }
}

// 40 MiB are 640 pages. Each of hog's two VMs starts with 17, and the host needs a few itself.
TEST(Shortage, EndsASweepAtTheLimitOnMemory) {
  const Cli cli;
  const Json hog = report_of(cli, {"sweep", "--scenario", case_file("desk/hog.toml"), "--call",
                                   "hold", "--vary", "n=590..615"});
  EXPECT_EQ(hog["limit"], "memory");
  EXPECT_THAT(hog["largest"].get<int>(), ::testing::AllOf(::testing::Gt(600), ::testing::Lt(606)));
  EXPECT_EQ(report_of(cli, {"sweep", "--scenario", case_file("desk/fan-out.toml"), "--call", "fan",
                            "--vary", "times=1..40", "--protocol-version", "27"})["limit"],
            "memory");
}

class Shortages : public ::testing::TestWithParam<std::uint32_t> {
 protected:
  // The verdict must not need the second run with raised limits, nor the replay of the guest.
  static void expect_kind(const Invocation& call, CauseKind kind) {
    for (const ReplayOptions& options :
         {ReplayOptions{.thorough = false}, ReplayOptions{.max_fuel = 1, .thorough = false}})
      EXPECT_STREQ(name_of(cause_of(profile_of(call, options))->kind), name_of(kind))
          << options.max_fuel;
  }
  Invocation call_of(const std::string& memory, const std::string& body) {
    return bench.call(
        bench.deploy(
            contract_from_wat(fmt::format(
                R"((module (memory {}) (func $go (export "go") (result i64) {} i64.const 2)))",
                memory, body)),
            memory + body),
        "go");
  }

  Bench bench{GetParam()};
};

TEST_P(Shortages, AreToldApartWithNoFigureOverItsLimit) {
  Invocation spins = call_of("1", "(loop (br 0))");
  spins.declared.instructions = 2'000'000;
  expect_kind(spins, CauseKind::out_of_cpu);
  expect_kind(call_of("1", "(drop (memory.grow (i32.const 700)))"), CauseKind::out_of_memory);
  expect_kind(call_of("1", "(drop (call $go))"), CauseKind::host_limit);
  Invocation large = call_of("100", "");
  large.settings.max_memory = 99 * std::int64_t{65'536};
  expect_kind(large, CauseKind::out_of_memory);
  EXPECT_THAT(joined(post_mortem(profile_of(large)), " "),
              HasSubstr("while the contract's VM was set up"));
}

TEST_P(Shortages, AreNotGuessedWhereNothingShowsThem) {
  const Invocation call = call_of("1 2", "(drop (memory.grow (i32.const 5)))");
  EXPECT_EQ(cause_of(profile_of(call, {.thorough = false}))->kind, CauseKind::host_limit);
  const Profile unreplayed = profile_of(call, {.max_fuel = 1, .thorough = false});
  EXPECT_EQ(binding_limit(unreplayed), std::nullopt);
  EXPECT_THAT(cause_of(unreplayed)->message, HasSubstr("nothing shows which"));
}

INSTANTIATE_TEST_SUITE_P(EachHost, Shortages, ::testing::ValuesIn(host_protocols()));

}  // namespace
}  // namespace soroprof::test
