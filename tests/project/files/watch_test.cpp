// --watch runs again after a change to any file that the build read.
#include <gmock/gmock.h>

#include "base/process.h"
#include "base/task.h"
#include "support/bare_crate.h"
#include "support/lsp_session.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;

void stop(Process& process) {
  const Task cancelled{.is_cancelled = [] { return true; }};
  const TaskScope scope(cancelled);
  process.wait();
}

class Watch : public ::testing::Test {
 protected:
  void SetUp() override {
    write_bare_workspace(cli);
    replace_in(cli, "soroprof.toml", "function = 'go'", "function = 'value'");
  }

  // What it prints at first, and then after each file is written.
  [[nodiscard]] Words runs_around(const std::vector<std::pair<Path, std::string>>& edits) const {
    Process watching(
        {{"sh", "-c", R"(exec timeout --foreground 300 "$0" run --watch --no-optimize 2>&1)",
          soroprof_program()},
         cli.environment,
         cli.path("")});
    Words runs;
    for (std::size_t i = 0; i <= edits.size(); ++i) {
      if (i > 0) cli.write(edits[i - 1].first, edits[i - 1].second);
      std::string& printed = runs.emplace_back();
      for (std::optional<std::string> line;
           (line = watching.read_line()) && !line->starts_with("Watching");)
        printed += *line + "\n";
    }
    stop(watching);
    return runs;
  }

  Cli cli;
};

TEST_F(Watch, SeesWhatMacrosScriptsAndDistantCratesRead) {
  append_to(cli, "Cargo.toml", "[dependencies]\nnear.path = '../near'");
  cli.write("../near/Cargo.toml",
            bare_manifest("near", "rlib") + "[dependencies]\nfar.path = '../far'");
  cli.write("../near/src/lib.rs", "#![no_std] pub use far::*;");
  cli.write("../far/Cargo.toml", bare_manifest("far", "rlib"));
  cli.write("../far/src/lib.rs", R"(#![no_std] pub const FAR: u32 = include!("../../far away");)");
  cli.write("../far away", "1");
  cli.write("table.bin", "1");
  cli.write("build.rs", R"(fn main() { println!("cargo::rerun-if-changed=rates"); })");
  cli.write("rates/usd.csv", "1");
  add_function(cli, "value", R"(near::FAR + include_bytes!("../table.bin")[0] as u32)");
  const Words runs = runs_around({{"table.bin", "2"},
                                  {"../far away", "not Rust"},
                                  {"../far away", "2"},
                                  {"rates/usd.csv", "2"},
                                  {"../.cargo/config.toml", "build.rustflags = '--cfg a'"}});
  for (const std::string& printed : runs) EXPECT_THAT(printed, HasSubstr("Compiling"));
  EXPECT_THAT(runs[2], HasSubstr("could not build"));
}

TEST_F(Watch, SeesAnyFileOfAPackageWhoseScriptNamesNone) {
  cli.write("build.rs", "fn main() {}");
  cli.write("rates.csv", "1");
  add_function(cli, "value", "1");
  EXPECT_THAT(runs_around({{"rates.csv", "2"}})[1], HasSubstr("Compiling"));
}

TEST_F(Watch, OfTheLanguageServerSeesThoseFilesToo) {
  cli.write("table.bin", "1");
  add_function(cli, "value", R"(include_bytes!("../table.bin")[0])");
  Process server({{"timeout", "--foreground", "300", soroprof_program(), "lsp"},
                  cli.environment,
                  cli.path(""),
                  cli.path("../log")});
  server.send(start_of_lsp_session());
  const auto finishes_a_run = [&] {
    for (std::optional<std::string> line; (line = server.read_line());) {
      if (line->find("Drawing the flamegraphs") != std::string::npos) return true;
    }
    return false;
  };
  ASSERT_TRUE(finishes_a_run());
  cli.write("table.bin", "2");
  // The first run says that twice, as progress and in the log.
  for (int i = 0; i < 2; ++i) EXPECT_TRUE(finishes_a_run());
  stop(server);
  EXPECT_NE(cli.read("../log").find("Compiling"), cli.read("../log").rfind("Compiling"));
}

}  // namespace
}  // namespace soroprof::test
