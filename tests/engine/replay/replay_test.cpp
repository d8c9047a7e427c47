// The replay against the official host of every protocol.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "analysis/gate/judgement.h"
#include "base/json.h"
#include "engine/host/keys.h"
#include "engine/host/log_reader.h"
#include "engine/replay/random_program.h"
#include "formats/json/json_report.h"
#include "formats/text/summary.h"
#include "query/functions.h"
#include "stellar/xdr.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;

std::uint64_t hosts_fuel(const Invocation& invocation) {
  const Recording recording = record(invocation);
  std::uint64_t fuel = 0;
  for (LogReader log(recording.log);; log.advance()) {
    fuel += log.current().count(CostType::wasm_insn_exec);
    if (log.current().kind == StepKind::finish) return fuel;
  }
}

// The host with no hook is the oracle, so this also shows that recording costs nothing.
Profile expect_exact(const Invocation& invocation,
                     const ReplayOptions& options = {.thorough = false}) {
  const Outcome unhooked = run_on_host(invocation);
  Profile profile = profile_of(invocation, options);
  EXPECT_EQ(profile.run.divergence, "");
  EXPECT_EQ(profile.tree.total().cpu, unhooked.cpu);
  EXPECT_EQ(profile.tree.total().memory, unhooked.memory);
  EXPECT_EQ(own_cost(profile, Phase::unattributed), Cost());
  EXPECT_EQ(profile.run.status == Status::success, unhooked.succeeded());
  EXPECT_EQ(profile.failure.has_value(), !unhooked.succeeded());
  return profile;
}

std::string spinner(std::uint32_t rounds) {
  return fmt::format(R"((module {} (func (export "spin") (result i64) (local i32)
    (loop (br_if 0 (i32.lt_u (local.tee 0 (i32.add (local.get 0) (i32.const 1))) (i32.const {}))))
    (call $get_ledger_sequence))))",
                     import_of("get_ledger_sequence"), rounds);
}

class OnEveryHost : public ::testing::TestWithParam<std::uint32_t> {};
INSTANTIATE_TEST_SUITE_P(Replay, OnEveryHost, ::testing::ValuesIn(host_protocols()),
                         ::testing::PrintToStringParamName());

TEST_P(OnEveryHost, RandomControlFlowBurnsTheHostsFuel) {
  const std::uint32_t programs =
      static_cast<std::uint32_t>(std::stoul(environment("SOROPROF_TEST_PROGRAMS").value_or("8")));
  std::map<Status, int> endings;
  for (std::uint32_t seed = GetParam() * 100'000; seed < GetParam() * 100'000 + programs; ++seed) {
    Bench bench(GetParam());
    const std::string contract = bench.deploy(contract_from_wat(random_program(seed)));
    std::mt19937 random(seed);
    for (int function = 0; function < random_functions; ++function) {
      SCOPED_TRACE(fmt::format("seed {}, f{}", seed, function));
      const Invocation call = bench.call(contract, fmt::format("f{}", function));
      const Profile whole = expect_exact(call);
      EXPECT_EQ(guest_fuel(whole).billed, hosts_fuel(call));
      EXPECT_LE(guest_fuel(whole).executed, guest_fuel(whole).billed);
      ++endings[whole.run.status];

      // Most of the cost comes before the guest, so the limits are drawn from near the end.
      Invocation short_of_cpu = call;
      short_of_cpu.declared.instructions = static_cast<std::uint32_t>(
          whole.run.cost.cpu - 1 - random() % (guest_cpu(whole) + 20'000));
      ++endings[expect_exact(short_of_cpu).run.status];
      Invocation short_of_memory = call;
      short_of_memory.settings.max_memory = static_cast<std::int64_t>(
          whole.run.cost.memory - 1 - random() % (whole.run.cost.memory / 2));
      ++endings[expect_exact(short_of_memory).run.status];
    }
  }
  EXPECT_EQ(endings.size(), 3) << "the programs should succeed, trap and run out";
}

TEST_P(OnEveryHost, EndlessRecursionAndLoopsEndInAProfile) {
  Bench bench(GetParam());
  const std::string contract = bench.deploy(contract_from_wat(R"((module
    (func $down (export "down") (result i64) (call $down))
    (func (export "round") (result i64) (loop (br 0)) (i64.const 2))))"));
  EXPECT_EQ(expect_exact(bench.call(contract, "down")).run.status, Status::over_budget);
  Invocation round = bench.call(contract, "round");
  round.declared.instructions = 2'000'000;
  EXPECT_EQ(expect_exact(round).failure->reason(), "out of CPU");
}

TEST_P(OnEveryHost, CallsBetweenContractsKeepTheirOwnMemoryAndKeys) {
  Bench bench(GetParam());
  // 0x2b0e and 0x2c0e are the symbols `f` and `g`.
  const std::string callee = bench.deploy(
      contract_from_wat("(module" + import_of("put_contract_data") + R"((memory (export "memory") 2)
    (func (export "f") (result i64) (call $put_contract_data (i64.const 0x2b0e) (i64.const 4) (i64.const 1)))
    (func (export "g") (result i64) (unreachable))))"),
      "callee");
  const std::string caller = bench.deploy(contract_from_wat(
      "(module" + import_of("call") + import_of("try_call") + import_of("vec_new") + R"(
    (func (export "both") (param i64) (result i64)
      (drop (call $try_call (local.get 0) (i64.const 0x2c0e) (call $vec_new)))
      (call $call (local.get 0) (i64.const 0x2b0e) (call $vec_new)))))"));
  const Invocation call =
      bench.call(caller, "both", {big_endian32(18) + xdr::from_json("ScAddress", callee)});
  const Profile profile = expect_exact(call, {.spans = {100}});
  EXPECT_EQ(profile.run.status, Status::success);
  EXPECT_THAT(profile.tree.frames(),
              ::testing::Contains(::testing::AllOf(
                  ::testing::Field(&Frame::name, "put_contract_data"),
                  ::testing::Field(&Frame::key, ::testing::ResultOf(describe_key, "persistent f")),
                  ::testing::Field(&Frame::contract, callee))));

  // Two pages for each instantiation, of which the first is given back from protocol 28.
  const Cost linear = own_cost(profile, Phase::linear_memory);
  EXPECT_EQ(linear.allocated / 65'536, 4);
  EXPECT_EQ(linear.memory / 65'536, GetParam() >= 28 ? 2 : 4);
}

TEST(Replay, CountsFuelAsWorkedByHand) {
  Bench bench;
  const Profile profile = profile_of(bench.call(bench.deploy(contract_from_wat(R"((module
    (func (export "skip") (result i64)
      (block (br_if 0 (i32.const 1)) (drop (i64.const 1)) (drop (i64.const 1)))
      (i64.const 2))))")),
                                                "skip"));
  // Entering the body, seven instructions and the return; the branch skips four of them.
  EXPECT_EQ(guest_fuel(profile), (Fuel{9, 5}));
}

TEST(Replay, SaysWhereItDivergesAndKeepsTheHostsTotals) {
  Bench bench;
  const Invocation call = bench.call(bench.deploy(contract_from_wat(spinner(100))), "spin");
  const Recording recording = record(call);
  // The interpreter is given other code than the host ran.
  Invocation forged = call;
  for (LedgerEntry& entry : forged.footprint) {
    if (xdr::is_code(entry.key))
      entry.entry = make_code_entry(default_protocol, contract_from_wat(spinner(99)));
  }
  const Profile profile = profile_of(Profiler().profile({.invocation = forged}, {recording}));
  EXPECT_EQ(profile.run.fidelity, Fidelity::differs);
  // A round is 8 fuel, and the rest of the function 69.
  EXPECT_THAT(profile.run.divergence, HasSubstr("::spin, function 1 at offset"));
  EXPECT_THAT(profile.run.divergence,
              HasSubstr("the host burnt 869 fuel but the replay burnt 861"));
  EXPECT_EQ(profile.tree.total().cpu, recording.outcome.cpu);
  EXPECT_EQ(own_cost(profile, Phase::unattributed).cpu, 8 * profile.cpu_per_fuel);

  EXPECT_THAT(summary(profile, cpu_metric(), true).text(), ::testing::Not(HasSubstr("never run")));
  EXPECT_EQ(full_report(profile)["guest"]["fuel"]["executed"], nullptr);
  EXPECT_FALSE(is_known(profile, metric_named("wasted")));
  Aggregate run;
  run.calls.push_back({{"spin"},
                       std::make_shared<MeasuredFigures>(MeasuredFigures{
                           .summary = summarize_costs(profile), .diverged = true})});
  EXPECT_FALSE(judge_calls(baseline_of(run), run, 0)[0].passes());
}

TEST(Replay, NeitherTreeNorTimelineGrowsWithTheInstructionsRun) {
  const auto spin = [](std::uint32_t rounds, const ReplayOptions& options) {
    Bench bench;
    return profile_of(bench.call(bench.deploy(contract_from_wat(spinner(rounds))), "spin"),
                      options);
  };
  const Profile fine = spin(1'000'000, {.sample_rate = 1});
  EXPECT_EQ(fine.tree.nodes().size(), spin(10, {}).tree.nodes().size());
  EXPECT_LE(fine.timeline.points.size(), Timeline::max_points);
  EXPECT_GT(fine.timeline.points.size(), Timeline::max_points / 4);
  EXPECT_EQ(fine.tree.nodes(), spin(1'000'000, {.sample_rate = 1'000'000}).tree.nodes());

  const Profile cut = spin(1'000'000, {.max_fuel = 5'000});
  EXPECT_TRUE(cut.run.cut_short);
  EXPECT_LE(guest_fuel(cut).billed, 5'000);
  EXPECT_EQ(cut.tree.total().cpu, fine.run.cost.cpu);
  EXPECT_GT(own_cost(cut, Phase::not_replayed).cpu, (8'000'000 - 5'000) * cut.cpu_per_fuel);
}

}  // namespace
}  // namespace soroprof::test
