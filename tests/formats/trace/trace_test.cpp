#include <gmock/gmock.h>

#include <random>

#include "base/text.h"
#include "support/cases.h"
#include "support/cli.h"
#include "support/data.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;
using Traces = OnEachChain;
INSTANTIATE_TEST_SUITE_P(Each, Traces, makers, name_of_maker);

TEST_P(Traces, GiveTheSameReportWhenReadAndWhenRunAgain) {
  const Cli cli;
  const Json report =
      cli.ok(Words{"debug", add.transaction, "--json", "--generate-trace"} + add_stream.options())
          .json();
  const std::string file = add.transaction + ".trace.json";
  EXPECT_EQ(cli.ok({"top", file, "--json"}).json(), report);
  EXPECT_EQ(cli.ok({"debug", file, "--json", "--trace-output", "again.json"}).json(), report);
  EXPECT_EQ(cli.read("again.json"), cli.read(file));
}

using ErstsSample = WithSharedData;

TEST_F(ErstsSample, TakesItsCostFromGasUsed) {
  const Cli cli;
  const Path sample = shared_data() / "formats/erst-trace.json";
  cli.write("free.json", replaced(read_file(sample), "gas_used", "other"));
  EXPECT_THAT(cli.ok({"profile", "-f", "free.json"}).err,
              HasSubstr("warning: This trace has no costs"));

  Json trace = parse_json(read_file(sample));
  trace["states"][0]["host_state"]["gas_used"] = 700;
  trace["states"][1]["host_state"]["gas_used"] = 42;
  cli.write("gas.json", to_text(trace));
  const Json report = cli.ok({"top", "gas.json", "--json"}).json();
  EXPECT_EQ(report["cost"]["cpu"], 15'000 + 742);
  EXPECT_THAT(string_of(report["functions"][1]["name"]), HasSubstr("::initialize"));
  expect_refusal(cli({"debug", "gas.json"}), {"cannot be run again"});
}

// Every version that was released stays here, and must stay readable.
TEST(StoredTrace, OfVersionOneOpensAndRunsAgain) {
  const Cli cli;
  const Path sample = source_folder() / "tests/formats/trace/version-1.trace.json.gz";
  for (const char* command : {"top", "debug"}) {
    const Json report = cli.ok({command, sample, "--json"}).json();
    EXPECT_EQ(report["cost"], (Json{{"cpu", 4'213'578}, {"memory", 1'439'863}})) << command;
    EXPECT_EQ(function_named(report, "scale")["file"], "src/lib.rs") << command;
  }
}

TEST(StoredTrace, WithTypedFramesAndACauseStaysReadable) {
  const Path sample = source_folder() / "tests/formats/trace/with-cause.trace.json.gz";
  for (const char* command : {"top", "debug"}) {
    const Json failure = Cli().ok({command, sample, "--json"}).json()["failure"];
    EXPECT_EQ(failure["kind"], "missing_input") << command;
    EXPECT_EQ(failure["key"], "persistent Row(2)") << command;
    EXPECT_EQ(failure["site"]["line"], 62) << command;
  }
}

// The sample is with-cause.trace.json.gz, saved again.
TEST(StoredTrace, OfVersionTwoGivesTheReportOfTheOneThatItWasSavedFrom) {
  const Cli cli;
  const Path folder = source_folder() / "tests/formats/trace";
  for (const char* command : {"top", "debug"}) {
    EXPECT_EQ(cli.ok({command, folder / "version-2.trace.json.gz", "--json"}).json(),
              cli.ok({command, folder / "with-cause.trace.json.gz", "--json"}).json());
  }
}

TEST(StoredTrace, OfVersionOneLosesNothingWhenItIsSavedAgain) {
  const Cli cli;
  for (const Path& sample : {source_folder() / "tests/formats/trace/version-1.trace.json.gz",
                             case_file("traces/namesakes.trace.json.gz")}) {
    cli.prepare({"profile", sample, "--trace-output", "again.json"});
    EXPECT_EQ(parse_json(cli.read("again.json"))["version"], 2);
    EXPECT_EQ(cli.ok({"top", "again.json", "--json"}).json(),
              cli.ok({"top", sample, "--json"}).json());
  }
}

TEST(StoredTrace, ThatIsDamagedOrNewerIsRefused) {
  const Cli cli;
  cli.prepare({"demo", "--trace-output", "good.json"});
  const std::string good = cli.read("good.json");
  cli.write("cut.json", good.substr(0, good.size() / 2));
  expect_refusal(cli({"top", "cut.json"}), {"cut.json", "not a trace"});
  cli.write("newer.json", replaced(good, R"("version":2)", R"("version":99)"));
  expect_refusal(cli({"top", "newer.json"}), {"version 99", "newer soroprof"});
}

TEST(StoredTrace, WithAnyNumberChangedIsReadOrRefusedButNeverCrashes) {
  const Cli cli;
  cli.prepare({"demo", "--trace-output", "good.json"});
  const std::string good = cli.read("good.json");
  std::mt19937 random(good.empty() ? 0 : 1);
  for (int round = 0; round < 40; ++round) {
    std::string text = good;
    const std::size_t at =
        text.find_first_of("123456789", text.find("\"symbols\"") +
                                            random() % (text.size() - text.find("\"symbols\"")));
    cli.write("changed.json",
              text.insert(std::min(at, text.size()), round % 2 == 0 ? "9" : "77777"));
    EXPECT_THAT(cli({"profile", "changed.json", "--profile-format", "html"}).code,
                ::testing::AnyOf(0, 2))
        << at;
  }
}

}  // namespace
}  // namespace soroprof::test
