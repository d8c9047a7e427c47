// `soroprof build --match`, on code from another compiler. Set-up installs rustc 1.85.0.
#include <gmock/gmock.h>

#include "support/bare_crate.h"
#include "support/workspace.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;

class Match : public ::testing::Test {
 protected:
  void SetUp() override { write_bare_workspace(cli); }

  // The SDK writes this entry. `version` has six letters.
  void name_compiler(const std::string& version) const {
    append_to(cli, "src/lib.rs",
              R"(#[link_section = "contractmetav0"] pub static RUSTC: [u8; 28] = )"
              R"(*b"\0\0\0\0\0\0\0\x05rsver\0\0\0\0\0\0\x06)" +
                  version + R"(\0\0";)");
  }

  Cli cli;
};

TEST_F(Match, FindsTheCompilerAndTheTarget) {
  name_compiler("1.85.0");
  // Only one of the targets has an instruction for this.
  add_function(cli, "widen", "black_box(200u32).wrapping_mul(black_box(3)) as i8 as i32 as u32");
  cli.environment["RUSTUP_TOOLCHAIN"] = "1.85.0";
  cli.prepare({"build", "--no-optimize", "--target", "wasm32-unknown-unknown"});
  cli.environment.erase("RUSTUP_TOOLCHAIN");
  const Words match{"build", "--match", "target/wasm32-unknown-unknown/release/bare.wasm"};
  const Json found = cli.ok(match + Words{"--json"}).json();
  EXPECT_EQ(found["rustc"], "1.85.0");
  EXPECT_EQ(found["target"], "wasm32-unknown-unknown");
  EXPECT_EQ(cli(match + Words{"--target", "wasm32v1-none"}).code, 1);

  replace_in(cli, "src/lib.rs", "200u32", "201u32");
  const Ran edited = cli(match);
  EXPECT_EQ(edited.code, 1);
  EXPECT_THAT(edited.out, AllOf(HasSubstr("The cause is not known"), HasSubstr("For wasm32v1-none"),
                                HasSubstr("For wasm32-unknown-unknown")));
}

TEST_F(Match, NamesAMissingCompilerBeforeItCompiles) {
  name_compiler("1.74.9");
  cli.prepare({"build", "--no-optimize", "--out-dir", "out"});
  replace_in(cli, "src/lib.rs", "7u32", "8u32");
  const Ran ran = cli({"build", "--match", "out/bare.wasm"});
  EXPECT_EQ(ran.code, 1);
  EXPECT_THAT(ran.err.substr(0, ran.err.find("Compiling")),
              HasSubstr("rustup toolchain install 1.74.9 --target wasm32-unknown-unknown"));
}

TEST(SdkMatch, OfAContractFromRustc185ForTheOlderTarget) {
  Cli cli;
  copy_sources(cli, "tests/cases/match");
  EXPECT_THAT(cli.ok({"build", "--match", "deployed.wasm", "--locked"}).out,
              HasSubstr("ratio builds the deployed code, with rustc 1.85.0 for wasm32-unknown"));
}

}  // namespace
}  // namespace soroprof::test
