// Matching, the gate's arithmetic, the baseline file and the sweep's search, with no contract run.
#include <gmock/gmock.h>

#include <random>

#include "analysis/alignment.h"
#include "base/text.h"
#include "support/cases.h"
#include "support/data.h"
#include "tools/compare/reports.h"
#include "tools/gate/bench_report.h"
#include "tools/sweep/sweep.h"

namespace soroprof::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Random = std::mt19937_64;

CostRow line(std::int64_t offset, const std::string& callees, std::uint64_t cpu) {
  return {{"c"}, "src/lib.rs", "f", offset, callees, {cpu}};
}

void add_totals(CostSummary& summary) {
  Cost total;
  for (const CostRow& row : summary.functions) total += row.cost;
  for (const CostRow& row : summary.host) total += row.cost;
  summary.phases = {{.name = "load"},
                    {.name = "instantiate"},
                    {.name = "execute", .cost = total},
                    {.name = "encode"}};
  summary.resources = {
      {Resource::cpu, total.cpu}, {Resource::memory, total.memory}, {Resource::fee, total.fee}};
}

CostSummary costing(const Cost& cost) {
  CostSummary summary{.call = "c::f",
                      .entry_point = "c::f",
                      .protocol = 29,
                      .settings = "s",
                      .host = {{.name = "all", .cost = cost}}};
  add_totals(summary);
  return summary;
}

CostSummary random_summary(Random& random) {
  const std::vector<std::string> callees{"", "get", "set", "vec_new vec_len", "# \\x \"é\" |"};
  const auto cost = [&] { return Cost{1 + (random() % 5 * 600), random() % 3, 0, random() % 3}; };
  CostSummary summary = costing(cost());
  for (std::int64_t i = 0; i < 12; ++i) {
    const std::string& calls = callees[random() % callees.size()];
    if (random() % 3 != 0)
      summary.functions.push_back(
          {{"c"}, "", "wasm_func[" + std::to_string(i) + "]", i, calls, cost(), true});
    if (random() % 3 != 0)
      summary.lines.push_back({{"c"}, "src/lib.rs", "f", i - 2, calls, cost()});
  }
  add_totals(summary);
  return summary;
}

std::int64_t sum_of(const RowChanges& changes) {
  std::int64_t sum = 0;
  for (const RowChange& change : changes) sum += change.delta(cost_metrics[0]);
  return sum;
}

TEST(Alignment, FollowsLinesThatMovedChangedOrSwapped) {
  const CostRows before{line(1, "get", 900), line(2, "", 8), line(3, "set", 700), line(4, "", 8)};
  EXPECT_THAT(align_rows(before, {line(1, "sha256", 5000), line(2, "get", 900), line(3, "", 8),
                                  line(4, "set", 750), line(5, "", 8)}),
              ElementsAre(std::nullopt, 0, 1, 2, 3));
  EXPECT_THAT(align_rows(before, {line(1, "set", 700), line(2, "", 8), line(3, "get", 900),
                                  line(4, "", 8)}),
              ElementsAre(2, 1, 0, 3));
  EXPECT_THAT(
      align_rows(before, {line(1, "get", 900), line(2, "", 8), line(3, "put", 50), line(4, "", 8)}),
      ElementsAre(0, 1, 2, 3));
}

TEST(Comparison, ShowsNothingWhenOnlyNumbersMove) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const CostSummary before = random_summary(random);
    CostSummary after = before;
    std::int64_t shift = 0;
    for (CostRow& row : after.lines) row.offset += shift += static_cast<std::int64_t>(random() % 3);
    shift = 0;
    for (CostRow& row : after.functions) {
      row.offset += shift += static_cast<std::int64_t>(random() % 3);
      row.name = "wasm_func[" + std::to_string(row.offset) + "]";
    }
    EXPECT_FALSE(compare_costs(before, after).has_changes()) << seed;
  }
}

TEST(Comparison, LosesNoCostHoweverRowsArePaired) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const CostSummary before = random_summary(random);
    const CostSummary after = random_summary(random);
    EXPECT_EQ(sum_of(compare_costs(before, after).functions),
              delta_of(before.total().cpu, after.total().cpu))
        << seed;
  }
}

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

TEST(BaselineFile, ReadsBackWhatItWrote) {
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    Random random(seed);
    const Baseline saved{{{" b ", random_summary(random)}, {"#a", random_summary(random)}},
                         {{"c", {random() % 1000, 7}}}};
    const std::string text = baseline_to_text(saved);
    const Baseline read = parse_baseline(replaced(text, "\n", "\r\n"));
    EXPECT_EQ(baseline_to_text(read), text);
    for (const auto& [name, call] : saved.calls)
      EXPECT_FALSE(compare_costs(read.calls.at(name), call).has_changes());
    EXPECT_EQ(read.code, saved.code);
  }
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

// The network's fee for instructions is rounded up, and the `rounding` row takes what is left.
CostSummary billed(std::uint64_t work, std::uint64_t instantiation) {
  const std::uint64_t fee = ((work + instantiation) * 3 + 9999) / 10'000;
  CostSummary summary = costing({});
  summary.fee_per_10k_instructions = 3;
  summary.host = {
      {.name = "InstantiateWasmInstructions", .cost = {instantiation}, .phase = Phase::vm_step},
      {.name = "rounding", .cost = {.fee = fee}, .phase = Phase::rounding},
      {.name = "work", .cost = {work}}};
  add_totals(summary);
  return summary;
}

TEST(BaselineFile, ChangesInOneLineWhenEveryCallOfAFunctionPaysForMoreCode) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random(seed);
    Baseline before;
    Baseline after;
    const std::uint64_t more = 1 + random() % 5000;
    for (int i = 0; i < 100; ++i) {
      const std::uint64_t work = 1 + random() % 1'000'000;
      before.calls[std::to_string(i)] = billed(work, 50'000);
      after.calls[std::to_string(i)] = billed(work, 50'000 + more);
    }
    const auto old_lines = split(baseline_to_text(before), '\n');
    const auto new_lines = split(baseline_to_text(after), '\n');
    ASSERT_EQ(old_lines.size(), new_lines.size());
    std::size_t changed = 0;
    for (std::size_t i = 0; i < old_lines.size(); ++i)
      changed += old_lines[i] != new_lines[i] ? 1U : 0U;
    EXPECT_EQ(changed, 1) << seed;
    const Baseline read = parse_baseline(baseline_to_text(after));
    for (const auto& [name, call] : read.calls)
      EXPECT_FALSE(compare_costs(call, after.calls.at(name)).has_changes()) << seed;
  }
}

TEST(BaselineFile, StillReadsVersionThree) {
  const Baseline read =
      parse_baseline(read_text(source_folder() / "tests/formats/baseline/version-3.tsv"));
  EXPECT_EQ(read.code.at("c"), (CodeCost{700, 9000}));
  EXPECT_EQ(read.calls.at("first").total(), (Cost{.cpu = 10'000, .memory = 500, .fee = 73}));
  // 5,000 more instructions at 3 stroops for 10,000 make 5 in place of 3, and it writes for 20
  // more.
  EXPECT_EQ(read.calls.at("second").total(), (Cost{.cpu = 15'000, .memory = 400, .fee = 95}));
  EXPECT_EQ(read.calls.at("second").result, "2");
}

TEST(BaselineFile, StillReadsVersionOneAndRefusesEveryPartOfIt) {
  const std::string text = read_text(source_folder() / "tests/formats/baseline/version-1.tsv");
  const CostSummary summary = parse_baseline(text).calls.at("collect");
  EXPECT_EQ(summary.total(), (Cost{.cpu = 1000, .memory = 500, .fee = 70}));
  EXPECT_EQ(summary.protocol, 29);
  EXPECT_EQ(summary.resources.at(Resource::write_bytes), 96);
  EXPECT_EQ(line_label(summary.lines.at(0)), "src/lib.rs at collect+3");
  EXPECT_EQ(summary.keys.at(0).name, "persistent Items");
  for (std::size_t size = 0; size < trimmed(text).size(); ++size)
    EXPECT_THROW(parse_baseline(text.substr(0, size)), Malformed) << size;
  for (const auto& [from, to] : {std::pair("baseline\t1", "baseline\t4"),
                                 {"cpu\t1000", "cpu\t9000"},
                                 {"\nend", "\n<<<<<<< HEAD\nend"},
                                 {"\t300\t", "\t-300\t"}})
    EXPECT_THROW(parse_baseline(replaced(text, from, to)), Malformed) << to;
}

TEST(BaselineFile, GivesTheHostsRowsTheirKindsBack) {
  const auto calls = parse_baseline(read_text(case_file("traces/namesakes-1.tsv"))).calls;
  std::map<std::string, Phase> phases;
  std::set<std::string> code;
  for (const auto& [name, call] : calls) {
    for (const CostRow& row : call.host) phases[row.name] = row.phase;
    for (const CostRow& row : call.keys) {
      if (row.is_code) code.insert(row.name);
    }
  }
  EXPECT_EQ(phases.at("decode entry"), Phase::load_entry);
  EXPECT_EQ(phases.at("transaction size"), Phase::transaction_fee);
  EXPECT_EQ(phases.at("InstantiateWasmExports"), Phase::vm_step);
  EXPECT_EQ(phases.at("vec_new"), Phase::other);
  EXPECT_THAT(code, ElementsAre("code"));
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

TEST(Growth, NamesTheOrderBehindAFixedCost) {
  const auto order = [](auto cost) {
    std::vector<Sample> samples;
    for (const std::uint64_t size : {1U, 64U, 128U, 256U, 512U, 768U, 1024U})
      samples.push_back({size, 5'000'000 + cost(size)});
    return growth_of(samples);
  };
  EXPECT_EQ(order([](std::uint64_t) { return 0U; }).order, "constant");
  EXPECT_EQ(order([](std::uint64_t n) { return 90 * std::bit_width(n); }).order, "logarithmic");
  EXPECT_EQ(order([](std::uint64_t n) { return 7 * n; }).exponent, 1);
  EXPECT_EQ(order([](std::uint64_t n) { return 7 * n; }).slope, 7);
  EXPECT_EQ(order([](std::uint64_t n) { return n * n; }).order, "quadratic");
  EXPECT_EQ(order([](std::uint64_t n) { return n * n * n; }).order, "cubic");
  EXPECT_EQ(order([](std::uint64_t n) { return n % 500; }).order, "irregular");
}

TEST(SizeSearch, FindsWhatTryingEverySizeFinds) {
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    Random random(seed);
    const std::uint64_t linear = random() % 50;
    const std::uint64_t square = random() % 3;
    const std::uint64_t allowed = 1 + (random() % 200'000);
    const SizeRange range{random() % 20, 20 + (random() % 20'000)};
    // A contract may refuse a size for reasons of its own, with no limit to steer by.
    const std::uint64_t refused = seed % 3 == 0 ? random() % 9000 : UINT64_MAX;
    const auto used = [&](std::uint64_t n) { return 100 + (linear * n) + (square * n * n); };
    const auto fits = [&](std::uint64_t n) { return used(n) <= allowed && n < refused; };
    int runs = 0;
    const Sweep found = search_sizes(range, [&](std::uint64_t n, bool) {
      ++runs;
      return SweepPoint{
          n, fits(n) ? "" : "no", std::nullopt, {{Resource::cpu, used(n), {}, allowed}}};
    });
    std::uint64_t next = range.first;
    while (next <= range.last && fits(next)) ++next;
    EXPECT_EQ(found.next ? found.next->size : range.last + 1, next) << seed;
    EXPECT_EQ(found.points.empty() ? range.first : found.points.back().size + 1, next) << seed;
    EXPECT_LE(runs, 45) << seed;
  }
}

TEST(SizeSearch, StopsAtAFailureThatItHadSteppedOver) {
  const Sweep found = search_sizes({0, 1600}, [](std::uint64_t n, bool) {
    return SweepPoint{n, n > 700 && n < 900 ? "no" : ""};
  });
  EXPECT_EQ(found.points.back().size, 700);
  EXPECT_THAT(found.notes, ElementsAre(HasSubstr("larger sizes fit")));
}

}  // namespace
}  // namespace soroprof::test
