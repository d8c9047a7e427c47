// What `optimize --apply` leaves in the user's files, and what it leaves alone.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>

#include "engine/wasm/stack.h"
#include "support/bare_crate.h"
#include "support/signalled.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class OptimizeApply : public ::testing::Test {
 protected:
  void SetUp() override { write_bare_workspace(cli); }

  [[nodiscard]] Json apply() const { return cli.ok(stack_only + Words{"--json"}).json(); }
  void expect_applied() const {
    const Json found = apply();
    EXPECT_EQ(found["applied"], true) << found["candidates"];
    EXPECT_EQ(cli.ok({"run", "--json", "--no-optimize"}).json()["cost"]["cpu"],
              found["after"]["cpu"]);
    EXPECT_EQ(built_stack(), found["stack"]["after"]);
    EXPECT_LT(built_stack(), 65536);
  }
  [[nodiscard]] std::uint32_t built_stack(const std::string& name = "bare") const {
    cli.prepare({"build", "--no-optimize", "-p", name});
    return wasm::stack_size_of(
        wasm::decode(cli.read("target/wasm32v1-none/release/" + name + ".wasm")));
  }
  [[nodiscard]] Json result_of(const std::string& function) const {
    return cli.ok({"run", ".", "--no-optimize", "--json", "--", function}).json()["result"];
  }

  const Words stack_only{"optimize", "--no-optimize", "--apply", "--time-limit", "0"};
  Cli cli;
};

TEST_F(OptimizeApply, BuildFailsOnceALaterEditOutgrowsTheStack) {
  expect_applied();
  const Bytes deployable = cli.read("target/wasm32v1-none/release/bare.wasm");
  replace_in(cli, "src/lib.rs", "9000", "40000");
  expect_refusal(cli({"build"}), {"stack of bare", "32,768", "40,0", "build.rs"});
  EXPECT_EQ(cli.read("target/wasm32v1-none/release/bare.wasm"), deployable);
}

TEST_F(OptimizeApply, KeepsTheCargoFolderOutOfTheWasm) {
  const Path crate = cli.path("../home/registry/src/index/helper").lexically_normal();
  cli.environment["CARGO_HOME"] = cli.path("../home").lexically_normal();
  cli.write(crate / "Cargo.toml", bare_manifest("helper", "rlib"));
  cli.write(crate / "src/lib.rs",
            "#![no_std] pub fn place() -> &'static str { core::panic::Location::caller().file() }");
  append_to(cli, "Cargo.toml", "[dependencies]\nhelper.path = '" + crate.string() + "'");
  add_function(cli, "place", "black_box(helper::place()).len()");
  expect_applied();
  EXPECT_THAT(cli.read("target/wasm32v1-none/release/bare.wasm"),
              AllOf(HasSubstr("index/helper/src/lib.rs"), Not(HasSubstr("home/registry"))));

  // This is what the first releases wrote.
  cli.write(".cargo/config.toml",
            "[target.wasm32v1-none]\nrustflags = ['-Clink-arg=-zstack-size=32768']");
  expect_refusal(cli({"build", "--no-optimize"}), {"home folder", "Remove the -zstack-size in"});
}

TEST_F(OptimizeApply, TurnsOnNoFlagThatWasOff) {
  cli.write(".cargo/config.toml", R"([build]
rustflags = ["--cfg", "local_dev"]
[target.'cfg(target_arch = "wasm32")']
rustflags = ["--cfg", "on_chain"])");
  add_function(cli, "flags", "cfg!(local_dev) as u32 + 2 * cfg!(on_chain) as u32");
  expect_applied();
  EXPECT_EQ(result_of("flags"), "2");
}

TEST_F(OptimizeApply, LeavesConfigFilesAsTheyAre) {
  namespace fs = std::filesystem;
  const std::pair<Path, const char*> configs[] = {
      {"../.cargo/config.toml", R"(build.rustflags = ["--cfg", 'who="a b"', "-L", "/private"])"},
      {"../.cargo/config.toml", R"(target.wasm32v1-none.rustflags = '--cfg who="a"')"},
      {".cargo/config.toml", R"(build.rustflags = ["--cfg", 'who="a b"'])"},
      {".cargo/config.toml", R"(build.rustflags = ["--cfg", 'who="a"', "-Clink-arg=--export=go",
                                                   "-Clink-arg=--export=__heap_base"])"}};
  add_function(cli, "flag", R"(cfg!(any(who = "a", who = "a b")))");
  const std::string manifest = cli.read("Cargo.toml");
  const fs::perms owner_only = fs::perms::owner_read | fs::perms::owner_write;
  for (const auto& [file, text] : configs) {
    cli.write(file, text);
    fs::permissions(cli.path(file), owner_only);
    expect_applied();
    EXPECT_EQ(result_of("flag"), "1") << text;
    EXPECT_EQ(cli.read(file), text);
    EXPECT_EQ(fs::status(cli.path(file)).permissions(), owner_only);
    EXPECT_EQ(cli.read("Cargo.toml"), manifest);
    fs::remove_all(cli.path(file).parent_path());
    EXPECT_FALSE(cli.has(".cargo"));
    fs::remove(cli.path("build.rs"));
  }
}

TEST_F(OptimizeApply, AddsToABuildScriptOfTheUsers) {
  replace_in(cli, "Cargo.toml", "[lib]", "build = 'tools/make.rs'\n[lib]");
  cli.write("tools/make.rs", "fn main() {\n    println!(\"cargo:rustc-cfg=made\");\n}\n");
  add_function(cli, "made", "cfg!(made)");
  expect_applied();
  EXPECT_EQ(result_of("made"), "1");
  EXPECT_FALSE(cli.has("build.rs"));
}

TEST_F(OptimizeApply, OverridesAStackThatWasSetBefore) {
  cli.write(".cargo/config.toml",
            "[target.wasm32v1-none]\nrustflags = ['-Clink-arg=-zstack-size=524288']");
  EXPECT_THAT(to_text(apply()["notes"]), HasSubstr("config.toml sets the stack"));
  EXPECT_EQ(built_stack(), 32768);
  replace_in(cli, "build.rs", "32768", "262144");
  expect_applied();
}

TEST_F(OptimizeApply, SaysWhatToDoByHandWhereNoScriptCanBeWritten) {
  replace_in(cli, "Cargo.toml", "[lib]", "build = false\n[lib]");
  const Json found = apply();
  EXPECT_EQ(found["applied"], false);
  EXPECT_THAT(to_text(found["candidates"][1]["rejection"]),
              AllOf(HasSubstr("build = false"), HasSubstr("-zstack-size=32768")));
}

TEST_F(OptimizeApply, LeavesTheStackOfAContractThatDependsOnTheMeasuredOne) {
  replace_in(cli, "Cargo.toml", "['cdylib']",
             "['cdylib', 'rlib']\n[workspace]\nmembers = ['user']");
  cli.write("user/Cargo.toml", bare_manifest("user") + "[dependencies]\nbare.path = '..'");
  cli.write("user/src/lib.rs", "#![no_std] #[no_mangle] pub fn again() -> u64 { bare::go() }");
  expect_applied();
  EXPECT_EQ(built_stack("user"), wasm::default_stack_size);
}

TEST_F(OptimizeApply, IsUndoneIfItIsInterrupted) {
  write_script(
      cli.path("../wrapper"),
      fmt::format("#!/bin/sh\nif grep -qs link-arg build.rs; then {}; fi\nexec \"$@\"\n", stall));
  cli.environment["RUSTC_WRAPPER"] = cli.path("../wrapper");
  EXPECT_EQ(signal_when_stalled(cli, "INT", stack_only), 128 + SIGINT);
  EXPECT_FALSE(cli.has("build.rs"));
  cli.write("build.rs", "fn main() {}");
  EXPECT_EQ(signal_when_stalled(cli, "TERM", stack_only), 128 + SIGTERM);
  EXPECT_EQ(cli.read("build.rs"), "fn main() {}");
}

TEST_F(OptimizeApply, IsUndoneIfAPlainBuildGivesOtherCode) {
  cli.environment["CARGO_PROFILE_RELEASE_OPT_LEVEL"] = "z";
  const std::string manifest = cli.read("Cargo.toml");
  expect_refusal(cli({"optimize", "--no-optimize", "--apply", "--goal", "cpu"}),
                 {"not the code that was measured"});
  EXPECT_EQ(cli.read("Cargo.toml"), manifest);
  EXPECT_FALSE(cli.has("build.rs"));
}

}  // namespace
}  // namespace soroprof::test
