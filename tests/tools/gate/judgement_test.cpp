// The gate's arithmetic, with no contract run.
#include <gmock/gmock.h>

#include "formats/gate/bench_report.h"
#include "support/summaries.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;

Aggregate run_of(const CostSummary& call, const CodeCost& code = {}) {
  return aggregate_of({{{"f", call}}, {{"c", code}}});
}

TEST(Gate, PassesJustTheTolerance) {
  const Aggregate baseline = run_of(costing({1000, 2000, 0, 300}));
  const auto passes = [&](const Cost& now, std::uint64_t ppm) {
    return judge_calls(baseline, run_of(costing(now)), ppm)[0].passes();
  };
  EXPECT_TRUE(passes({1000, 2000, 0, 300}, 0));
  EXPECT_FALSE(passes({1001, 2000, 0, 300}, 0));
  EXPECT_TRUE(passes({1010, 2020, 0, 303}, 10'000));
  EXPECT_FALSE(passes({1011, 2000, 0, 300}, 10'000));
  EXPECT_FALSE(passes({10, 2021, 0, 300}, 10'000));
  EXPECT_FALSE(passes({10, 20, 0, 304}, 10'000));
  CostSummary trapped = costing({10, 20, 0, 3});
  trapped.status = Status::failed;
  EXPECT_FALSE(judge_calls(baseline, run_of(trapped), 0)[0].passes())
      << "a call that fails early is no saving";
}

TEST(Gate, FailsASavingThatWasBoughtWithCodeRent) {
  const Aggregate baseline = run_of(costing({1000, 2000, 0, 300}), {4000, 60'000'000});
  const Aggregate now = run_of(costing({900, 2000, 0, 298}), {5500, 82'900'000});
  const auto report_with = [&](std::uint64_t tolerance_ppm) {
    return BenchReport{.against = "main",
                       .is_check = true,
                       .calls = judge_calls(baseline, now, tolerance_ppm),
                       .code = judge_code(baseline, now, tolerance_ppm)};
  };
  EXPECT_FALSE(report_with(10'000).passes());
  EXPECT_THAT(bench_comment(report_with(0), 5).markdown(),
              ::testing::AllOf(HasSubstr("rose by 22,900,000 stroops"),
                               ::testing::Not(HasSubstr("improved"))));
  EXPECT_TRUE(report_with(400'000).passes());
}

TEST(Gate, DoesNotTakeAFunctionNamedRoundingForTheSizeOfTheWasm) {
  const auto call_with = [](std::uint64_t guest, std::uint64_t code) {
    CostSummary summary = costing({1'000'000});
    summary.functions = {{{"c"}, "src/lib.rs", "rounding", 0, "", {guest}}};
    summary.host.push_back({.name = "decode code", .cost = {code}, .phase = Phase::decode_code});
    summary.keys = {{.name = "code", .cost = {code}, .is_code = true}};
    add_totals(summary);
    return summary;
  };
  const auto comment_on = [&](const CostSummary& now) {
    const Aggregate baseline = run_of(call_with(100, 50));
    return bench_comment({.against = "main", .calls = judge_calls(baseline, run_of(now), 0)}, 5)
        .markdown();
  };
  EXPECT_THAT(comment_on(call_with(100, 60)), HasSubstr("only with the size"));
  EXPECT_THAT(comment_on(call_with(90'000, 60)), ::testing::Not(HasSubstr("only with the size")));
}

}  // namespace
}  // namespace soroprof::test
