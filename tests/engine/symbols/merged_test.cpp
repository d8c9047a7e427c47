// Functions whose code is the same, of which the compiler or the optimiser keeps one.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>

#include "base/text.h"
#include "engine/symbols/binaryen.h"
#include "engine/wasm/edit.h"
#include "support/cases.h"
#include "support/contracts.h"

namespace soroprof::test {
namespace {

using ::testing::AnyOf;
using ::testing::Contains;
using ::testing::Each;
using ::testing::HasSubstr;
using ::testing::Not;

std::set<std::uint64_t> lines_in(const Json& report, const std::string& file) {
  std::set<std::uint64_t> lines;
  for (const Json& line : report["lines"]) {
    if (line["file"] == file) lines.insert(to_unsigned(line["line"]));
  }
  return lines;
}

// In crate/src/desk.rs, the block starts at line 59, `weigh` at 70 and `tally` at 74.
class MergedExports : public ::testing::Test {
 protected:
  void SetUp() override {
    allow_builds(cli);
    std::filesystem::copy(case_file("desk/crate"), cli.path(""),
                          std::filesystem::copy_options::recursive);
  }

  [[nodiscard]] Json weigh(const Words& contract) const {
    return report_of(cli, Words{"run"} + contract, {"weigh", "--weights", "{}"});
  }

  Cli cli;
  Path debug = case_file("desk/desk-profiling.wasm");
  Words deployed{case_file("desk/desk.wasm"), "--symbols", debug};
};

TEST_F(MergedExports, EachHaveTheirOwnLines) {
  for (const Words& contract : {Words{debug}, deployed}) {
    const Json report = weigh(contract);
    EXPECT_THAT(lines_in(report, "src/desk.rs"), Contains(71));
    EXPECT_THAT(lines_in(report, "src/desk.rs"), Each(AnyOf(59, 70, 71)));
    EXPECT_THAT(to_text(report["functions"]), Not(HasSubstr("tally")));
    const Json other = report_of(cli, Words{"run"} + contract, {"tally", "--votes", "{}"});
    EXPECT_THAT(lines_in(other, "src/desk.rs"), Contains(75));
    EXPECT_THAT(to_text(other["functions"]), Not(HasSubstr("weigh")));
    EXPECT_EQ(report["guest"], other["guest"]);
  }
}

TEST_F(MergedExports, KeepTheirLinesInATrace) {
  const Json report = weigh(deployed + Words{"--trace-output", "t.json"});
  const Cli elsewhere;
  EXPECT_EQ(report_of(elsewhere, {"debug", cli.path("t.json")})["lines"], report["lines"]);
}

TEST_F(MergedExports, HaveOnlyTheirFirstLineIfTheyAreWrittenOtherwise) {
  cli.write("src/desk.rs", replaced(cli.read("src/desk.rs"), "weights.len()", "{ weights }.len()"));
  EXPECT_THAT(lines_in(weigh(deployed), "src/desk.rs"),
              ::testing::AllOf(Contains(70), Each(AnyOf(59, 70))));
}

TEST_F(MergedExports, HaveNoLinesWhereTheSourceIsGoneOrHasMoved) {
  cli.write("src/desk.rs", "\n\n\n\n\n\n" + cli.read("src/desk.rs"));
  EXPECT_THAT(lines_in(weigh(deployed), "src/desk.rs"), ::testing::IsEmpty());
  std::filesystem::remove(cli.path("src/desk.rs"));
  const Json report = weigh(deployed);
  EXPECT_THAT(lines_in(report, "src/desk.rs"), ::testing::IsEmpty());
  EXPECT_THAT(to_text(report["functions"]), Not(HasSubstr("tally")));
}

TEST_F(MergedExports, GoByTheirOwnNamesWithNoSymbols) {
  const Words run{"run", case_file("desk/desk.wasm")};
  EXPECT_THAT(to_text(report_of(cli, run, {"weigh", "--weights", "{}"})["functions"]),
              Not(HasSubstr("tally")));
  EXPECT_THAT(to_text(report_of(cli, run, {"tally", "--votes", "{}"})["functions"]),
              Not(HasSubstr("weigh")));
}

constexpr const char* alike_source = R"(#![no_std]
use core::hint::black_box;
#[panic_handler] fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }
#[link_section = "contractenvmetav0"] pub static META: [u8; 12] = [0, 0, 0, 0, 0, 0, 0, 23, 0, 0, 0, 0];
)";

// Each export has its own ten lines, from 10 on, and runs no line outside them.
TEST(MergedFunctions, NeverTakeEachOthersLines) {
  Cli cli;
  allow_builds(cli);
  // The first two exports are alike, and all the helpers are.
  const std::vector<std::string> fruits = {"apple", "pear", "plum"};
  std::string source = alike_source + std::string(5, '\n');
  for (const std::string& fruit : fruits) {
    source += fmt::format(R"(#[no_mangle] pub extern "C" fn {0}() -> u64 {{
    black_box(peel_{0}(black_box({1})));
    black_box(peel_{0}(black_box(5)));
    2
}}
#[inline(never)] fn peel_{0}(size: u32) -> u32 {{
    let half = black_box(size / 3);
    black_box(half ^ size)
}}

)",
                          fruit, fruit == "plum" ? 9 : 7);
  }
  cli.write("alike.rs", source);
  cli.write("Cargo.toml", "");
  // At level 1 the compiler merges nothing, and leaves that to wasm-opt.
  for (const std::string level : {"z", "1"}) {
    const Ran built =
        cli.program({"rustc", "alike.rs", "--crate-type=cdylib", "--target=wasm32v1-none",
                     "-Cdebuginfo=line-tables-only", "-Copt-level=" + level});
    ASSERT_EQ(built.code, 0) << built.err;
    cli.write("small.wasm", wasm::stripped(wasm::decode(cli.read("alike.wasm"))));
    ASSERT_EQ(cli.program(Words{wasm_opt(), "small.wasm", "-o", "small.wasm"} +
                          Binaryen::stellar_options())
                  .code,
              0);
    const wasm::Module merged = wasm::decode(cli.read(level == "z" ? "alike.wasm" : "small.wasm"));
    ASSERT_EQ(merged.exported("apple"), merged.exported("pear")) << "nothing was merged";
    for (const Words& contract :
         {Words{"alike.wasm"}, Words{"small.wasm", "--symbols", "alike.wasm"}}) {
      for (std::uint64_t i = 0; i < fruits.size(); ++i) {
        SCOPED_TRACE(level + " " + contract[0] + " " + fruits[i]);
        const Json report = report_of(cli, Words{"run"} + contract, {fruits[i]});
        const std::set<std::uint64_t> lines = lines_in(report, "alike.rs");
        const std::uint64_t first = 10 * (i + 1);
        EXPECT_THAT(lines, ::testing::IsSupersetOf({first + 1, first + 2, first + 6, first + 7}));
        EXPECT_THAT(lines, Each(::testing::AllOf(::testing::Ge(first), ::testing::Lt(first + 10))));
        EXPECT_THAT(to_text(report["functions"]), HasSubstr("peel_" + fruits[i]));
      }
    }
  }
}

}  // namespace
}  // namespace soroprof::test
