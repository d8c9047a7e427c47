// No program that soroprof starts goes on without it.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>

#include "support/bare_crate.h"
#include "support/lsp_session.h"
#include "support/signalled.h"
#include "support/workspace.h"

namespace soroprof::test {
namespace {

std::string stalling_script() {
  return fmt::format(
      R"(fn main() {{ std::process::Command::new("sh").args(["-c", r#"{}"#]).status().unwrap(); }})",
      stall);
}

class Children : public ::testing::Test {
 protected:
  void SetUp() override {
    write_bare_workspace(cli);
    cli.write("build.rs", stalling_script());
  }

  Cli cli;
};

TEST_F(Children, EndWithBuild) {
  EXPECT_EQ(signal_when_stalled(cli, "TERM", {"build"}), 128 + SIGTERM);
}

TEST_F(Children, EndWithAProgramThatIsKilled) {
  EXPECT_EQ(signal_when_stalled(cli, "KILL", {"build"}), 128 + SIGKILL);
}

TEST_F(Children, EndWithWatch) {
  EXPECT_EQ(signal_when_stalled(cli, "TERM", {"run", "--watch"}), 128 + SIGTERM);
}

TEST_F(Children, EndWithTheLanguageServer) {
  EXPECT_EQ(signal_when_stalled(cli, "INT", {"lsp"}, start_of_lsp_session()), 128 + SIGINT);
}

TEST_F(Children, IncludeTheOptimiser) {
  std::filesystem::remove(cli.path("build.rs"));
  write_script(cli.path("wasm-opt"), std::string("#!/bin/sh\n") + stall);
  cli.environment["SOROPROF_WASM_OPT"] = cli.path("wasm-opt");
  EXPECT_EQ(signal_when_stalled(cli, "HUP", {"build"}), 128 + SIGHUP);
}

TEST(SharedTarget, ChildrenEndWithTest) {
  Cli cli;
  copy_workspace(cli);
  cli.write("jar/build.rs", stalling_script());
  EXPECT_EQ(signal_when_stalled(cli, "TERM", {"test", "-p", "jar"}), 128 + SIGTERM);
}

}  // namespace
}  // namespace soroprof::test
