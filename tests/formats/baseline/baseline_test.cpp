// The baseline file, in each of its versions.
#include "formats/baseline/baseline.h"

#include <gmock/gmock.h>

#include "analysis/comparison.h"
#include "base/files.h"
#include "base/text.h"
#include "formats/changes/changes.h"
#include "support/cases.h"
#include "support/summaries.h"

namespace soroprof::test {
namespace {

using ::testing::ElementsAre;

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

}  // namespace
}  // namespace soroprof::test
