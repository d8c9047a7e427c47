// Ctrl-C, at any moment.
#include <gmock/gmock.h>

#include <csignal>
#include <random>

#include "base/process.h"
#include "support/cli.h"
#include "support/data.h"

namespace soroprof::test {
namespace {

constexpr int interrupted = 128 + SIGINT;

TEST(CtrlC, LeavesEachFileOldOrWhole) {
  const Cli cli;
  const Words demo{"demo", "-o", "page.html", "--trace-output", "trace.json"};
  cli.prepare(demo);
  const std::map<std::string, std::string> whole{{"page.html", cli.read("page.html")},
                                                 {"trace.json", cli.read("trace.json")}};
  // Later and later, until a run gets to its end.
  std::minstd_rand random(11);  // NOLINT(bugprone-random-generator-seed): it must repeat.
  int stopped = 0;
  for (double seconds = 0.002;; seconds *= 1.03 + static_cast<double>(random() % 10) / 100) {
    for (const auto& [name, contents] : whole) cli.write(name, "old");
    const Ran ran = cli.program(Words{"timeout", "--preserve-status", "-s", "INT",
                                      std::to_string(seconds), soroprof_program()} +
                                demo);
    EXPECT_EQ(ran.err, "");
    EXPECT_EQ(files_under(cli.path("")).size(), whole.size());
    for (const auto& [name, contents] : whole)
      EXPECT_TRUE(cli.read(name) == contents || (ran.code != 0 && cli.read(name) == "old")) << name;
    if (ran.code == 0) break;
    ASSERT_EQ(ran.code, interrupted);
    ++stopped;
  }
  EXPECT_GT(stopped, 0);
}

TEST(CtrlC, RemovesTemporaryFolders) {
  Cli cli;
  std::filesystem::create_directory(cli.path("tmp"));
  cli.environment["TMPDIR"] = cli.path("tmp");
  // A job in the background starts with SIGINT ignored.
  const std::string script = R"(env --default-signal=INT "$@" &
    until ls tmp/*/demo.db >/dev/null 2>&1; do kill -0 $! || exit; sleep 0.02; done
    kill -INT $!; wait $!)";
  const Ran ran = cli.program({"bash", "-c", script, "-", soroprof_program(), "demo", "--serve",
                               "--calls", "1000000", "--port", "0"});
  EXPECT_EQ(ran.code, interrupted) << ran.err;
  EXPECT_TRUE(std::filesystem::is_empty(cli.path("tmp")));
}

}  // namespace
}  // namespace soroprof::test
