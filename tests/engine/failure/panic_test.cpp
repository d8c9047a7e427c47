// Real Rust panics, before and after wasm-opt. The lines are those that the contract marks.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/cases.h"
#include "support/contracts.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

Words settle(const char* amount, const char* rate, const char* parts, const char* slot) {
  return {"settle", "--amount", amount, "--rate", rate, "--parts", parts, "--slot", slot};
}

class Panics : public ::testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    allow_builds(cli);
    cli.prepare({"build", crate_folder("panics"), "--out-dir", ".",
                 GetParam() ? "--optimize" : "--no-optimize"});
  }
  Json failure_of(const Words& call) {
    return report_of(cli, {"run", "panics.wasm"}, call)["failure"];
  }

  void expect_each_on_its_own_line();
  void expect_the_same_from_a_trace();
  void expect_lines_of_host_errors();

  Cli cli;
};

void Panics::expect_each_on_its_own_line() {
  const std::string most = "170141183460469231731687303715884105727";
  const struct {
    const char* mark;
    Words call;
    const char* kind;
  } cases[] = {{"panic", settle("1", "2", "1", "0"), "panic"},
               {"assert", settle("8", "7", "1", "0"), "assert"},
               {"overflow", settle("4000000000", "2", "1", "0"), "overflow"},
               {"division", settle("8", "2", "0", "0"), "division"},
               {"index", settle("8", "2", "1", "4"), "index"},
               {"expect", settle("8", "2", "1", "1"), "expect"},
               // wasm-opt leaves only the branch within `get`, which may have failed by itself.
               {"unwrap", settle("99", "2", "1", "0"), GetParam() ? "" : "unwrap"},
               {"helper", settle("8", "2", "1", "0"), "assert"},
               {"wide sum", {"wide", "--a", most, "--b", "1", "--c", "1"}, "overflow"},
               {"wide product", {"wide", "--a", "0", "--b", most, "--c", "1"}, "overflow"},
               {"wide division", {"wide", "--a", "1", "--b", "1", "--c", "0"}, "division"}};
  for (const auto& [mark, call, kind] : cases) {
    SCOPED_TRACE(mark);
    const Json failure = failure_of(call);
    EXPECT_EQ(failure["kind"], "panic");
    EXPECT_EQ(failure["site"]["file"], "panics/src/lib.rs");
    EXPECT_EQ(failure["site"]["line"], line_marked("panics", mark));
    EXPECT_EQ(failure["site"]["certain"], true);
    EXPECT_THAT(to_text(failure["site"]["text"]), HasSubstr(std::string("// ") + mark));
    EXPECT_EQ(failure.value("panic", ""), kind);
    EXPECT_THAT(to_text(failure["stack"]),
                Not(::testing::ContainsRegex("_failed|panic_fmt|panic_const")));
  }
}

void Panics::expect_the_same_from_a_trace() {
  const Json live = report_of(cli, {"run", "panics.wasm", "--trace-output", "t.json"},
                              settle("8", "2", "0", "0"));
  const Json saved = cli.ok({"profile", "t.json", "--json"}).json();
  EXPECT_EQ(saved["failure"]["site"]["line"], line_marked("panics", "division"));
  EXPECT_EQ(saved["failure"]["stack"], live["failure"]["stack"]);
  EXPECT_THAT(cli.ok({"trace", "t.json"}).out,
              HasSubstr(fmt::format("lib.rs:{}, in", line_marked("panics", "division"))));
  EXPECT_EQ(report_of(cli, {"run", "panics.wasm", "--no-source"},
                      settle("8", "2", "0", "0"))["failure"]["site"]["text"],
            nullptr);
}

void Panics::expect_lines_of_host_errors() {
  const Json failure = failure_of({"pick", "--items", "[1]", "--at", "3"});
  EXPECT_EQ(failure["kind"], "host_error");
  EXPECT_THAT(to_text(failure["message"]), HasSubstr("an index was out of bounds"));
  EXPECT_EQ(failure["site"]["line"], line_marked("panics", "host index"));
  EXPECT_EQ(failure_of({"close"})["site"]["line"], line_marked("panics", "closed"));
}

// They are one test, because each test has to build the contract.
TEST_P(Panics, AreFoundOnTheirLines) {
  expect_each_on_its_own_line();
  expect_the_same_from_a_trace();
  expect_lines_of_host_errors();
}

INSTANTIATE_TEST_SUITE_P(Lines, Panics, ::testing::Bool(),
                         [](const auto& it) { return it.param ? "optimized" : "plain"; });

// A crate in the test's own folder, in the workspace's place, so that the SDK is not compiled
// again.
void write_crate(const Cli& cli, const std::string& source) {
  const Path workspace = crate_folder("panics").parent_path();
  const std::string manifest = read_file(workspace / "Cargo.toml");
  cli.write("w/Cargo.toml", "[workspace]\nresolver = \"2\"\nmembers = [\"lean\"]\n" +
                                manifest.substr(manifest.find("[workspace.package]")));
  cli.write("w/Cargo.lock", read_file(workspace / "Cargo.lock"));
  cli.write("w/lean/Cargo.toml", read_file(workspace / "lean/Cargo.toml"));
  cli.write("w/lean/src/lib.rs", read_file(case_file("contracts") / source));
}

TEST(CaseCrate, TellsTheSixPanicsOfOneFunctionApart) {
  Cli cli;
  allow_builds(cli);
  write_crate(cli, "lab.rs");
  cli.prepare({"build", "w", "--out-dir", "."});
  const std::tuple<const char*, const char*, const char*, int> cases[] = {
      {"2", "2", "1", 97},  {"2", "3", "0", 100},          {"2", "3", "4294967295", 105},
      {"8", "3", "1", 110}, {"2", "3", "2000000000", 114}, {"1", "3", "1", 115},
      {"0", "3", "1", 115}};
  for (const auto& [sell, buy, amount, line] : cases) {
    const Json site =
        report_of(cli, {"run", "lean.wasm"},
                  {"quote", "--sell", sell, "--buy", buy, "--amount", amount})["failure"]["site"];
    EXPECT_EQ(site["line"], line);
    EXPECT_EQ(site["certain"], true) << line;
  }
}

TEST(CaseCrate, NamesTheLineThatUsesFloats) {
  Cli cli;
  allow_builds(cli);
  write_crate(cli, "floaty.rs");
  expect_refusal(cli({"build", "w"}),
                 {"floats are not allowed", "with_margin, line 8", "Use integers"});
}

}  // namespace
}  // namespace soroprof::test
