// Savings of memory, against the official host's figures for the call with the change made.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "analysis/advice/advice.h"
#include "support/cases.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

std::uint64_t memory_saved(const Json& report, const char* kind, const char* contract) {
  for (const Json& advice : report["advice"]) {
    if (advice["kind"] == kind && to_text(advice["finding"]).find(contract) == 1)
      return advice["resources"].value("memory", std::uint64_t{0});
  }
  throw std::logic_error(std::string("there is no ") + kind + " in " + to_text(report["advice"]));
}

// `lab` calls `leaf` once, or ten times. The leaf has 16 pages and needs one.
TEST(MemorySavings, FromProtocol28AreOfThePeak) {
  const Cli cli;
  const auto run = [&](const char* call, const char* protocol) {
    return report_of(cli, {"run", "--scenario", case_file("scenarios/fan-in.toml"), "--call", call,
                           "--protocol-version", protocol});
  };
  const Json ten = run("ten", "29");
  EXPECT_EQ(to_unsigned(ten["cost"]["memory"]) - to_unsigned(run("once", "29")["cost"]["memory"]),
            685'269);
  EXPECT_NEAR(static_cast<double>(memory_saved(ten, "repeated_instantiation", "l1")), 685'269,
              1'000);
  EXPECT_EQ(memory_saved(ten, "untouched_memory", "l1"), 983'055);

  const Json summed = run("ten", "27");
  const double saved =
      summed["cost"]["memory"].get<double>() - run("once", "27")["cost"]["memory"].get<double>();
  EXPECT_NEAR(static_cast<double>(memory_saved(summed, "repeated_instantiation", "l1")), saved,
              saved / 100);
}

// The caller runs one leaf and then another, each of that many pages, which it never touches.
Profile two_leaves(int first_pages, int second_pages) {
  Bench bench;
  const auto leaf = [&](int pages, int result) {
    const std::string address =
        bench.deploy(contract_from_wat(fmt::format(
                         R"((module (memory {}) (func (export "a") (result i64) i64.const {})))",
                         pages, result)),
                     std::to_string(result));
    return xdr::from_json("ScVal", {{"address", address}});
  };
  // 0x260e is the symbol `a`.
  const std::string caller = bench.deploy(contract_from_wat(
      "(module" + import_of("call") + import_of("vec_new") +
      R"((func $run (param i64) (drop (call $call (local.get 0) (i64.const 0x260e) (call $vec_new))))
         (func (export "go") (param i64 i64) (result i64)
           (call $run (local.get 0)) (call $run (local.get 1)) i64.const 2)))"));
  return profile_of(bench.call(caller, "go", {leaf(first_pages, 0), leaf(second_pages, 1)}));
}

TEST(MemorySavings, EndWhereAnotherVmBecomesThePeak) {
  for (const auto& [first, second] : {std::pair(16, 16), {16, 40}, {40, 16}, {40, 1}, {1, 40}}) {
    const Profile before = two_leaves(first, second);
    int pieces = 0;
    for (const Advice& advice : advice_for(before)) {
      if (advice.kind != "untouched_memory") continue;
      const bool is_first =
          before.tree.frame_of(advice.nodes.at(0)).contract == Bench().sandbox().address_for("0");
      const Profile after = is_first ? two_leaves(1, second) : two_leaves(first, 1);
      const std::uint64_t saved = before.run.cost.memory - after.run.cost.memory;
      SCOPED_TRACE(fmt::format("{} and {} pages, less in the {}", first, second,
                               is_first ? "first" : "second"));
      // Its share of the allocation's constant part is 16 bytes at most.
      EXPECT_LE(advice.saved(Resource::memory), saved + 16);
      // What the second VM holds besides its pages is not known to come after the first.
      EXPECT_GE(advice.saved(Resource::memory) + 100'000, saved);
      ++pieces;
    }
    EXPECT_EQ(pieces, std::min(first, second) == 1 ? 1 : 2);
  }
}

}  // namespace
}  // namespace soroprof::test
