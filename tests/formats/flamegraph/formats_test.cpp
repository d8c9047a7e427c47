// Each output, read back by the tool that it is for where there is one.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/process.h"
#include "base/text.h"
#include "support/cli.h"
#include "support/data.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class Formats : public OnEachChain {
 protected:
  [[nodiscard]] Ran debug(const Words& options) const {
    return cli(Words{"debug", add.transaction} + add_stream.options() + options);
  }
  [[nodiscard]] std::string written(const char* format, const char* metric = "cpu") const {
    return debug({"--profile-format", format, "--profile-metric", metric, "-o", "-"}).out;
  }
  [[nodiscard]] std::string pprof(const Words& options) const {
    const Ran ran = cli.program(Words{"go", "tool", "pprof"} + options);
    EXPECT_EQ(ran.code, 0) << ran.err;
    return ran.out;
  }

  Cli cli;
};
INSTANTIATE_TEST_SUITE_P(Each, Formats, makers, name_of_maker);

TEST_P(Formats, ThePageIsNamedAfterTheHashAndTheSummaryGivesTheFigures) {
  const std::string out = debug({"--profile"}).out;
  const std::string file = add.transaction + ".flamegraph.html";
  for (const std::string& phrase :
       Words{"Generated: " + file, grouped(add.cpu), grouped(add.memory), "exact"})
    EXPECT_THAT(out, HasSubstr(phrase));
  EXPECT_TRUE(cli.has(file));
}

TEST_P(Formats, TheReportSplitsTheGuestByFunction) {
  const Json report = debug({"--json"}).json();
  EXPECT_EQ(function_named(report, "add")["fuel"]["billed"], add_fuel);
  EXPECT_EQ(function_named(report, helper)["fuel"]["billed"], helper_fuel);
}

TEST_P(Formats, FoldedStacksSumToTheChainsFigures) {
  EXPECT_EQ(sum_of_folded(written("folded")), add.cpu);
  EXPECT_EQ(sum_of_folded(written("folded", "memory")), add.memory);
  EXPECT_THAT(split(trimmed(written("folded")), '\n'),
              ::testing::Each(::testing::MatchesRegex("transaction_invoke(;[^;]+)* [0-9]+")));
}

TEST_P(Formats, SpeedscopeWeightsSumToTheChainsFigure) {
  const Json file = parse_json(written("speedscope"));
  const Json& profile = file["profiles"][0];
  std::uint64_t sum = 0;
  for (const Json& weight : profile["weights"]) sum += to_unsigned(weight);
  EXPECT_EQ(sum, add.cpu);
  EXPECT_EQ(profile["samples"].size(), profile["weights"].size());
  for (const Json& sample : profile["samples"])
    EXPECT_LT(to_unsigned(sample.back()), file["shared"]["frames"].size());
}

TEST_P(Formats, TheImageHasNoScriptAndFollowsTheTheme) {
  const std::string svg = written("svg");
  EXPECT_THAT(svg, Not(HasSubstr("<script")));
  EXPECT_THAT(svg, HasSubstr("prefers-color-scheme"));
  EXPECT_THAT(svg, HasSubstr(grouped(add.cpu)));
}

TEST_P(Formats, GoReadsThePprofFile) {
  ASSERT_EQ(debug({"--trace-output", "add.json"}).code, 0);
  cli.prepare({"profile", "add.json"});
  EXPECT_THAT(pprof({"-top", "profile.pb.gz"}), HasSubstr(fmt::format("of {} total", add.cpu)));
  EXPECT_THAT(pprof({"-top", "-sample_index=memory", "-unit=B", "profile.pb.gz"}),
              HasSubstr(fmt::format("of {}B total", add.memory)));
  EXPECT_THAT(pprof({"-tree", "profile.pb.gz"}), HasSubstr("instantiate VM"));
  EXPECT_THAT(pprof({"-raw", "profile.pb.gz"}), HasSubstr(add.transaction));
  EXPECT_THAT(
      pprof({"-top", "-nodefraction=0", "-focus=wasm_func", "profile.pb.gz"}),
      ::testing::AllOf(::testing::ContainsRegex(fmt::format(" {} .*wasm_func", 4 * helper_fuel)),
                       Not(HasSubstr("instantiate VM"))));
  EXPECT_THAT(pprof({"-top", "-base", "profile.pb.gz", "profile.pb.gz"}),
              HasSubstr("accounting for 0,"));
}

TEST_P(Formats, GoServesThePprofFile) {
  cli.write("add.pb.gz", written("pprof"));
  // pprof does not say which port it was given for 0, so free ones are looked for.
  const Ran ran = cli.program({"bash", "-c", R"sh(set -m
    for port in $(shuf -i 20000-60000 -n 20); do (: </dev/tcp/127.0.0.1/$port) 2>/dev/null || break; done
    go tool pprof -no_browser -http=127.0.0.1:$port add.pb.gz >&2 &
    curl -sf --noproxy '*' --retry 60 --retry-delay 1 --retry-connrefused http://127.0.0.1:$port/ui/top
    kill -- -$!)sh"});
  EXPECT_THAT(ran.out, HasSubstr("instantiate VM")) << ran.err;
}

TEST_P(Formats, AFileIsWrittenWholeOrNotAtAll) {
  cli.write("page.html", "the old page");
  const Words limited{"bash", "-c", R"(ulimit -f 4; exec "$@")", "-", soroprof_program()};
  const Ran ran = cli.program(limited + Words{"debug", add.transaction, "-o", "page.html"} +
                              add_stream.options());
  EXPECT_EQ(ran.code, 3) << ran.err;
  EXPECT_EQ(cli.read("page.html"), "the old page");
  EXPECT_EQ(files_under(cli.path("")).size(), 1);
}

TEST_P(Formats, AWrongChoiceListsTheRightOnes) {
  expect_refusal(debug({"--profile-format", "png"}), {"png", "speedscope"});
  expect_refusal(debug({"--profile-metric", "time"}), {"time", "memory"});
  expect_refusal(debug({"--sample-rate", "0"}), {"--sample-rate"});
  expect_refusal(debug({"--json", "-o", "-"}), {"standard output"});
}

}  // namespace
}  // namespace soroprof::test
