// A check holds only for today's source, built as it can be deployed.
#include <gmock/gmock.h>

#include "support/bare_crate.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;

class OptimizedCrate : public ::testing::Test {
 protected:
  void SetUp() override { write_bare_workspace(cli); }

  Cli cli;
};

TEST_F(OptimizedCrate, FailsTheGateOnceAnEditOutgrowsItsStack) {
  cli.prepare({"optimize", "--goal", "memory", "--apply", "--time-limit", "0"});
  cli.prepare({"bench", "--save-baseline", "main"});
  replace_in(cli, "src/lib.rs", "[1u8; 9000]", "[1u8; 90000]");
  const Ran checked = cli({"bench", "--check", "--tolerance", "100"});
  EXPECT_EQ(checked.code, 1);
  EXPECT_THAT(checked.err, HasSubstr("the stack of bare was made"));
  EXPECT_EQ(cli({"bench", "--save-baseline", "main"}).code, 1);
}

TEST_F(OptimizedCrate, IsNotReplacedByTheBundleOfItsSymbols) {
  cli.prepare({"build", "--out-dir", "."});
  const std::string wasm = cli.read("bare.wasm");
  expect_refusal(cli({"symbols", "export", "bare.wasm"}), {"bare.wasm", "a Wasm module"});
  EXPECT_EQ(cli.read("bare.wasm"), wasm);
}

TEST_F(OptimizedCrate, IsStaleAsAFileOnceItsSourceBuildsToOtherCode) {
  const std::string file = "target/wasm32v1-none/release/bare.wasm";
  const auto save = [&](const std::string& from, const std::string& to) {
    replace_in(cli, "src/lib.rs", from, to);
    std::filesystem::last_write_time(
        cli.path(file), std::filesystem::file_time_type::clock::now() - std::chrono::hours(1));
  };
  cli.prepare({"build"});
  replace_in(cli, "soroprof.toml", "crate = '.'", "wasm = '" + file + "'");
  cli.prepare({"bench", "--save-baseline", "main"});
  cli.prepare({"run", "--generate-trace"});
  const Words check{"bench", "--check", "--json"};
  save("#[no_mangle]\npub fn go", "// A comment.\n#[no_mangle]\npub fn go");
  EXPECT_EQ(cli.ok(check).json()["verdict"], "passes");

  save("[7u32; 500]", "[7u32; 900]");
  for (const Words& command :
       {check, Words{"compare", "go.trace.json", "--wasm", file, "--check", "--json"}}) {
    const Ran ran = cli(command);
    EXPECT_EQ(ran.code, 1) << command[0];
    EXPECT_EQ(ran.json()["unknowns"][0]["name"], "stale:bare") << command[0];
  }
  save("fn mix", "fn fn mix");
  EXPECT_EQ(cli(check).json()["unknowns"][0]["name"], "not-built:bare");
}

}  // namespace
}  // namespace soroprof::test
