// The gate's arithmetic, with no contract run.
#include <gmock/gmock.h>

#include "base/text.h"
#include "formats/gate/bench_report.h"
#include "support/summaries.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;

Aggregate run_of(const CostSummary& call, const CodeCost& code = {}) {
  Aggregate run;
  run.calls.push_back({{"f"}, std::make_shared<MeasuredFigures>(MeasuredFigures{call})});
  run.code.push_back({"c", {.bytes = code.wasm_bytes, .rent = code.code_rent}});
  return run;
}

TEST(Gate, PassesJustTheTolerance) {
  const std::optional baseline = baseline_of(run_of(costing({1000, 2000, 0, 300})));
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

// Each call is "NAME=INPUTS", and costs `cpu`. Its test is what comes before the first colon.
Aggregate calls_of(const std::vector<std::string>& calls, std::uint64_t cpu) {
  Aggregate run;
  for (const std::string& call : calls) {
    const std::vector<std::string> parts = split(call, '=');
    const std::size_t sequence = static_cast<unsigned char>(call[0]);
    run.calls.push_back(
        {{.name = parts[0], .index = run.calls.size(), .sequence = sequence, .inputs = parts[1]},
         std::make_shared<MeasuredFigures>(MeasuredFigures{costing({cpu})})});
  }
  return run;
}

TEST(Gate, ComparesNoCallOfATestFromTheFirstThatHasOtherInputs) {
  struct Case {
    std::vector<std::string> before, after;
    const char* verdicts;  // For each call: it fails, or it varies.
  };
  const Case cases[] = {
      {{"a: c::f=1", "a: c::g=2"}, {"a: c::f=1", "a: c::g=2"}, "ff"},
      // The third has the same short hash by chance, and the other test is judged by itself.
      {{"a: c::f=1", "a: c::g=2", "a: c::h=3", "b: c::f=1"},
       {"a: c::f=1", "a: c::g=9", "a: c::h=3", "b: c::f=1"},
       "fvvf"},
      {{"a: c::f=1"}, {"a: c::f=1", "a: c::f #2=2"}, "fv"},
      {{"a: c::f=1", "a: c::f #2=2"}, {"a: c::f=1"}, "fv"},
      {{"a: c::f=1", "a: c::g=2"}, {"a: c::f=9", "a: c::h=2"}, "vvv"},
      // A test that is new or gone is no variation, and nor is a call to another function.
      {{"a: c::f=1", "b: c::f=1"}, {"a: c::f=1", "a: c::g=2"}, "fff"},
      // A baseline of version 3 has no inputs.
      {{"a: c::f=", "a: c::f #2="}, {"a: c::f=1"}, "ff"}};
  for (const auto& [before, after, verdicts] : cases) {
    std::string found;
    for (const GateResult& call :
         judge_calls(baseline_of(calls_of(before, 100)), calls_of(after, 200), 0)) {
      EXPECT_NE(call.varies, !call.passes()) << call.name;
      EXPECT_FALSE(call.varies && call.comparison) << "no line may be blamed";
      found += call.varies ? 'v' : 'f';
    }
    EXPECT_EQ(found, verdicts) << joined(after, ", ");
  }
}

TEST(Gate, HoldsACallThatVariesToItsLimit) {
  Aggregate now = calls_of({"a: c::f=2"}, 200);
  now.calls[0].limit = {{Resource::cpu, 199}};
  const GateResult call = judge_calls(baseline_of(calls_of({"a: c::f=1"}, 100)), now, 0).at(0);
  EXPECT_TRUE(call.varies);
  EXPECT_THAT(call.past_limits, ::testing::ElementsAre(HasSubstr("past its limit of 199")));
}

TEST(Gate, FailsASavingThatWasBoughtWithCodeRent) {
  const std::optional baseline =
      baseline_of(run_of(costing({1000, 2000, 0, 300}), {4000, 60'000'000}));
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
    const std::optional baseline = baseline_of(run_of(call_with(100, 50)));
    return bench_comment({.against = "main", .calls = judge_calls(baseline, run_of(now), 0)}, 5)
        .markdown();
  };
  EXPECT_THAT(comment_on(call_with(100, 60)), HasSubstr("only with the size"));
  EXPECT_THAT(comment_on(call_with(90'000, 60)), ::testing::Not(HasSubstr("only with the size")));
}

}  // namespace
}  // namespace soroprof::test
