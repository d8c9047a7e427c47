// Code that only the table holds: finding it, pricing it, and naming the lines that pull it in.
#include "engine/wasm/dead_code.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "base/text.h"
#include "support/bare_crate.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

// `$held` is in the table, and has five instructions with its `end`. It calls `$helper`, which has
// two, and `$shared`, which the export calls too.
Bytes with_table(const std::string& in_export) {
  return contract_from_wat(fmt::format(R"((module (type $t (func (result i64))) (type $other (func))
    (table 2 funcref) (elem (i32.const 1) $held)
    (func $shared (result i64) i64.const 2)
    (func $helper (result i64) i64.const 2)
    (func $held (result i64) call $shared call $helper i64.add nop)
    (func (export "f") (result i64) {} call $shared)))",
                                       in_export));
}

Json size_of(const Bytes& wasm) {
  const Cli cli;
  cli.write("c.wasm", wasm);
  return cli.ok({"size", "c.wasm", "--json"}).json();
}

TEST(DeadCode, IsWhatOnlyTheTableHolds) {
  const Json size = size_of(with_table(""));
  EXPECT_EQ(size["dead_code"]["functions"], 2);
  EXPECT_EQ(size["dead_code"]["instructions"], 7);
  const Json without =
      size_of(contract_from_wat(R"((module (type $t (func (result i64))) (type $other (func))
    (func $shared (result i64) i64.const 2) (func (export "f") (result i64) call $shared)))"));
  EXPECT_EQ(without["dead_code"]["rent"], 0);
  const double saved = size["rent"].get<double>() - without["rent"].get<double>();
  EXPECT_NEAR(size["dead_code"]["rent"].get<double>(), saved, saved * 0.05);
}

TEST(DeadCode, IsNoneWhereAnExportCanCallThroughTheTable) {
  for (const char* call : {"(drop (call_indirect (type $t) (i32.const 1)))",
                           "(call_indirect (type $other) (i32.const 1))"})
    EXPECT_EQ(size_of(with_table(call))["dead_code"]["instructions"], 0) << call;
}

TEST(DeadCode, HasTheSameYearWhateverTheTtlOfAnUpload) {
  const Cli cli;
  cli.write("c.wasm", with_table(""));
  cli.prepare({"settings", "-o", "settings.json"});
  const auto saved = [&] {
    const Json year =
        cli.ok({"forecast", "c.wasm", "--settings", "settings.json", "--json"}).json();
    EXPECT_EQ(year["advice"].at(0)["kind"], "dead_code");
    return year["advice"][0]["xlm_per_year"];
  };
  const Json usual = saved();
  replace_in(cli, "settings.json", R"("min_persistent_ttl": 2073600)",
             R"("min_persistent_ttl": 0)");
  EXPECT_EQ(saved(), usual);
}

struct RandomGraph {
  std::string text;
  std::vector<std::uint32_t> dead;
};

// Each function calls some later ones, so one pass in their order finds what can be reached.
RandomGraph random_graph(std::mt19937& random) {
  constexpr std::uint32_t count = 8;
  const auto in_table = static_cast<std::uint32_t>(random() % count);
  std::vector<bool> is_live(count);
  std::vector<bool> is_held(count);
  is_live[0] = is_held[in_table] = true;
  bool needs_table = false;
  std::string functions;
  for (std::uint32_t caller = 0; caller < count; ++caller) {
    functions += "(func";
    for (std::uint32_t callee = caller + 1; callee < count; ++callee) {
      if (random() % 5 != 0) continue;
      functions += fmt::format(" call {}", callee);
      is_live[callee] = is_live[callee] || is_live[caller];
      is_held[callee] = is_held[callee] || is_held[caller];
    }
    const bool is_indirect = random() % 8 == 0;
    functions += is_indirect ? " (call_indirect (i32.const 0)))" : ")";
    needs_table = needs_table || (is_indirect && is_live[caller]);
  }
  RandomGraph graph{
      fmt::format(R"((module (table 1 funcref) (elem (i32.const 0) {}) {} (export "f" (func 0))))",
                  in_table, functions)};
  for (std::uint32_t function = 0; function < count && !needs_table; ++function) {
    if (is_held[function] && !is_live[function]) graph.dead.push_back(function);
  }
  return graph;
}

TEST(DeadCode, AgreesWithRandomCallGraphs) {
  std::mt19937 random(32);  // NOLINT(bugprone-random-generator-seed): a failure must come again.
  int with_dead_code = 0;
  for (int round = 0; round < 40; ++round) {
    const auto [text, dead] = random_graph(random);
    EXPECT_EQ(wasm::Liveness(wasm::decode(contract_from_wat(text))).dead, dead) << text;
    with_dead_code += dead.empty() ? 0 : 1;
  }
  EXPECT_GT(with_dead_code, 5);
}

// With no LTO, the compiler cannot see that a panic's message is never printed.
class DeadCodeOfACrate : public ::testing::Test {
 protected:
  void SetUp() override {
    write_bare_workspace(cli);
    replace_in(cli, "Cargo.toml", "lto = true", "lto = false");
    first_line = split(cli.read("src/lib.rs"), '\n').size();
    add_function(cli, "plain", "black_box(Some(1u32)).unwrap()");
    add_function(cli, "of_result", "black_box(Ok::<u32, u32>(1)).unwrap()");
    add_function(cli, "of_index", "[1u32, 2][black_box(1usize)]");
  }

  [[nodiscard]] Json lines() const {
    return {fmt::format("src/lib.rs:{}", first_line + 1),
            fmt::format("src/lib.rs:{}", first_line + 2)};
  }

  Cli cli;
  std::size_t first_line = 0;
};

TEST_F(DeadCodeOfACrate, NamesItsLinesAndGoesWithThem) {
  const Json before = cli.ok({"size", "--json"}).json();
  const Json& dead = before["dead_code"];
  EXPECT_EQ(Json(mapped(dead["lines"], [](const Json& it) { return it["line"]; })), lines());
  EXPECT_THAT(cli.ok({"size"}).out,
              AllOf(HasSubstr("Dead code: "), HasSubstr(string_of(lines()[1]))));
  const Json year = cli.ok({"forecast", "--json"}).json();
  ASSERT_EQ(year["advice"].at(0)["kind"], "dead_code");
  EXPECT_EQ(year["advice"][0]["line"], lines()[0]);

  replace_in(cli, "src/lib.rs", "(1)).unwrap()", "(1)).ok().unwrap()");
  replace_in(cli, "src/lib.rs", "[1u32, 2][black_box(1usize)]",
             "*[1u32, 2].get(black_box(1usize)).unwrap()");
  EXPECT_THAT(cli.ok({"size"}).out, Not(HasSubstr("Dead code")));
  const double saved =
      year["total"].get<double>() - cli.ok({"forecast", "--json"}).json()["total"].get<double>();
  EXPECT_NEAR(year["advice"][0]["xlm_per_year"].get<double>() * 1e7, saved, saved * 0.15);
}

TEST_F(DeadCodeOfACrate, OptimizeMeasuresItsRemoval) {
  const Json dead = cli.ok({"size", "--json"}).json()["dead_code"];
  // In no time it tries only the stack, and so does not come to LTO.
  const Json found = cli.ok({"optimize", "--json", "--time-limit", "0"}).json();
  const Json& without = found["without_dead_code"];
  EXPECT_EQ(without["lines"], lines());
  const double saved =
      found["after"]["code_rent"].get<double>() - without["code_rent"].get<double>();
  EXPECT_NEAR(dead["rent"].get<double>(), saved, saved * 0.05);
  EXPECT_LT(without["cpu"], found["after"]["cpu"]);
}

}  // namespace
}  // namespace soroprof::test
