// The baseline file, in each of its versions.
#include "formats/baseline/baseline.h"

#include <gmock/gmock.h>

#include "analysis/comparison.h"
#include "base/crypto.h"
#include "base/files.h"
#include "base/text.h"
#include "formats/changes/changes.h"
#include "model/call_name.h"
#include "support/cases.h"
#include "support/summaries.h"

namespace soroprof::test {
namespace {

using ::testing::ElementsAre;

void expect_same(const Baseline& read, const Baseline& saved) {
  ASSERT_EQ(read.calls.size(), saved.calls.size());
  for (const auto& [name, call] : saved.calls) {
    const CostSummary before = saved.summary_of(name);
    const CostSummary after = read.summary_of(name);
    const Comparison changes = compare_costs(before, after);
    EXPECT_FALSE(changes.has_changes()) << name;
    EXPECT_THAT(changes.conflicts, ElementsAre()) << name;
    EXPECT_EQ(std::tie(after.result, after.auth, after.doubts),
              std::tie(before.result, before.auth, before.doubts));
    EXPECT_EQ(read.calls.at(name).inputs, call.inputs);
    EXPECT_EQ(read.calls.at(name).is_of_earlier_wasm, call.is_of_earlier_wasm);
  }
  EXPECT_EQ(read.code, saved.code);
  EXPECT_EQ(read.wasm, saved.wasm);
}

TEST(BaselineFile, ReadsBackWhatItWroteAsTextOrPacked) {
  const std::vector<std::string> stems{" b ", "#a", "t: c::f", "x #1", "y #02", "z #"};
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    Random random(seed);
    Baseline saved{.code = {{"c", {random() % 1000, 7}}}, .wasm = {{sha256("c"), "c"}}};
    const std::size_t count = seed % 3 == 0 ? 150 : 5;
    while (saved.calls.size() < count) {
      Random few(random() % 40);
      CostSummary call = random_summary(few);
      call.result = std::to_string(random() % 5);
      call.auth = random() % 2 == 0 ? "account" : "";
      call.status = random() % 9 == 0 ? Status::failed : Status::success;
      call.keys = {
          {.name = "persistent " + std::to_string(random() % 9), .cost = {1 + random() % 3}}};
      if (random() % 9 == 0) call.doubts = {"was cut short"};
      const std::string name = CallName{stems[random() % stems.size()], 1 + random() % 40}.name();
      saved.add(name, call, random() % 4 == 0 ? "" : sha256(name).substr(0, 3));
      saved.calls[name].is_of_earlier_wasm = !saved.calls[name].inputs.empty() && random() % 4 == 0;
    }
    const std::string text = baseline_to_text(saved);
    EXPECT_EQ(text.find("\npacked\t") != std::string::npos, count > 100);
    const Baseline read = parse_baseline(replaced(text, "\n", "\r\n"));
    EXPECT_EQ(baseline_to_text(read), text);
    expect_same(read, saved);
  }
}

// A loop in which each call has other inputs, another result and another key, and costs more.
Baseline long_loop(std::uint64_t rounds) {
  Baseline loop;
  Random random(rounds);
  CostSummary call = random_summary(random);
  for (std::uint64_t round = 1; round <= rounds; ++round) {
    call.result = std::to_string(round);
    call.keys = {{.name = "persistent " + std::to_string(round * 300), .cost = {500}}};
    call.host[0].cost.cpu += 24;
    add_totals(call);
    loop.add(CallName{"t: c::f", round}.name(), call, sha256(call.result).substr(0, 3));
  }
  return loop;
}

TEST(BaselineFile, HoldsThirtyThousandCallsInUnder500Kilobytes) {
  const std::string text = baseline_to_text(long_loop(30'000));
  EXPECT_LT(text.size(), 500'000);
  EXPECT_THAT(text, ::testing::HasSubstr("# c::f\t30,000 calls"));
  EXPECT_EQ(parse_baseline(text).summary_of("t: c::f #29999").keys.at(0).name,
            "persistent 8999700");
}

TEST(BaselineFile, RefusesPackedCallsThatWereChangedOrMerged) {
  const std::string text = baseline_to_text(long_loop(101));
  const std::size_t start = text.find("packed\t");
  const std::string line = text.substr(start, text.find('\n', start) + 1 - start);
  EXPECT_THROW(parse_baseline(replaced(text, line, line + line)), Malformed);
  EXPECT_THROW(parse_baseline(replaced(text, line, "")), Malformed);
  for (std::size_t at = start + 8; at < start + line.size() - 8; at += 37) {
    std::string changed = text;
    changed[at] = changed[at] == 'A' ? 'B' : 'A';
    EXPECT_THROW(parse_baseline(changed), Malformed) << at;
  }
}

TEST(BaselineFile, StillReadsVersionFour) {
  const auto sample = [](const char* name) {
    return parse_baseline(read_text(source_folder() / "tests/formats/baseline" / name));
  };
  const Baseline text = sample("version-4.tsv");
  EXPECT_EQ(text.wasm, (std::map<Bytes, std::string>{{Bytes(32, '\x11'), "c"}}));
  EXPECT_EQ(text.calls.at("t: c::f").inputs, "\x01\x02\x03");
  EXPECT_FALSE(text.calls.at("t: c::f").is_of_earlier_wasm);
  EXPECT_TRUE(text.calls.at("t: c::f #2").is_of_earlier_wasm);
  EXPECT_EQ(text.summary_of("t: c::f #2").auth, "stand-in");
  EXPECT_EQ(text.summary_of("t: c::f #2").total(), (Cost{.cpu = 15'000, .memory = 400, .fee = 95}));

  // These are the tests of tests/cases/in-order/dice. Only an odd round of `look` reads a key.
  const Baseline packed = sample("version-4-packed.tsv");
  EXPECT_EQ(packed.calls.size(), 321);
  const CostSummary odd = packed.summary_of("dice::test::loops: dice::look #300");
  EXPECT_EQ(odd.result, "1");
  EXPECT_THAT(mapped(odd.keys, &CostRow::name), ::testing::Contains("temporary 299"));
  EXPECT_EQ(packed.summary_of("dice::test::loops: dice::look #299").result, "()");
  Cost parts;
  for (const CostRow& row : odd.functions) parts += row.cost;
  for (const CostRow& row : odd.host) parts += row.cost;
  EXPECT_EQ(parts, odd.total());
  EXPECT_EQ(parts.cpu, odd.resources.at(Resource::cpu));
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
      before.add(std::to_string(i), billed(work, 50'000));
      after.add(std::to_string(i), billed(work, 50'000 + more));
    }
    const auto old_lines = split(baseline_to_text(before), '\n');
    const auto new_lines = split(baseline_to_text(after), '\n');
    ASSERT_EQ(old_lines.size(), new_lines.size());
    std::size_t changed = 0;
    for (std::size_t i = 0; i < old_lines.size(); ++i)
      changed += old_lines[i] != new_lines[i] ? 1U : 0U;
    EXPECT_EQ(changed, 1) << seed;
    expect_same(parse_baseline(baseline_to_text(after)), after);
  }
}

TEST(BaselineFile, StillReadsVersionThree) {
  const Baseline read =
      parse_baseline(read_text(source_folder() / "tests/formats/baseline/version-3.tsv"));
  EXPECT_EQ(read.code.at("c"), (CodeCost{700, 9000}));
  EXPECT_EQ(read.summary_of("first").total(), (Cost{.cpu = 10'000, .memory = 500, .fee = 73}));
  // 5,000 more instructions at 3 stroops for 10,000 make 5 in place of 3, and it writes for 20
  // more.
  EXPECT_EQ(read.summary_of("second").total(), (Cost{.cpu = 15'000, .memory = 400, .fee = 95}));
  EXPECT_EQ(read.summary_of("second").result, "2");
}

TEST(BaselineFile, StillReadsVersionOneAndRefusesEveryPartOfIt) {
  const std::string text = read_text(source_folder() / "tests/formats/baseline/version-1.tsv");
  const CostSummary summary = parse_baseline(text).summary_of("collect");
  EXPECT_EQ(summary.total(), (Cost{.cpu = 1000, .memory = 500, .fee = 70}));
  EXPECT_EQ(summary.protocol, 29);
  EXPECT_EQ(summary.resources.at(Resource::write_bytes), 96);
  EXPECT_EQ(line_label(summary.lines.at(0)), "src/lib.rs at collect+3");
  EXPECT_EQ(summary.keys.at(0).name, "persistent Items");
  for (std::size_t size = 0; size < trimmed(text).size(); ++size)
    EXPECT_THROW(parse_baseline(text.substr(0, size)), Malformed) << size;
  for (const auto& [from, to] : {std::pair("baseline\t1", "baseline\t5"),
                                 {"cpu\t1000", "cpu\t9000"},
                                 {"\nend", "\n<<<<<<< HEAD\nend"},
                                 {"\t300\t", "\t-300\t"}})
    EXPECT_THROW(parse_baseline(replaced(text, from, to)), Malformed) << to;
}

TEST(BaselineFile, GivesTheHostsRowsTheirKindsBack) {
  const Baseline read = parse_baseline(read_text(case_file("traces/namesakes-1.tsv")));
  std::map<std::string, Phase> phases;
  std::set<std::string> code;
  for (const auto& [name, stored] : read.calls) {
    const CostSummary call = read.summary_of(name);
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
