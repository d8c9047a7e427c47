// The edits that --apply makes to files as people write them.
#include <gmock/gmock.h>

#include "tools/optimize/changes.h"

namespace soroprof::test {
namespace {

const SettingChange level_change{"Cargo.toml", {"profile", "release", "opt-level"}, "3"};
const SettingChange stack_change{"build.rs", {stack_key}, "8192"};

TEST(SettingsFile, KeepsCommentsAndLineEndings) {
  EXPECT_EQ(with_change("# Ours.\n[profile.release]\nopt-level = \"z\"  # small\nlto = true\n",
                        level_change),
            "# Ours.\n[profile.release]\nopt-level = 3  # small\nlto = true\n");
  EXPECT_EQ(with_change("[profile.release]\r\nlto = true # whole\r\n", level_change),
            "[profile.release]\r\nlto = true # whole\r\nopt-level = 3\r\n");
  EXPECT_EQ(with_change("profile.release = { opt-level = 's' }\n", level_change),
            "profile.release = { opt-level = 3 }\n");
}

TEST(SettingsFile, ReplacesOnlyTheNumberInAScriptThatSetsAStack) {
  EXPECT_EQ(with_change(R"(fn main() { println!("cargo:rustc-link-arg=-zstack-size=65536"); })",
                        stack_change),
            R"(fn main() { println!("cargo:rustc-link-arg=-zstack-size=8192"); })");
  EXPECT_THAT(with_change("// Once stack-size=5, in fn main() {\nfn main() {}", stack_change),
              ::testing::StartsWith("// Once stack-size=5, in fn main() {\nfn main() {\n"));
  const std::string ours = with_change("", stack_change);
  EXPECT_EQ(with_change(with_change("", {"build.rs", {stack_key}, "16"}), stack_change), ours);
}

TEST(SettingsFile, PutsTheStackFirstInAScriptAndKeepsItsLineEndings) {
  const std::string start = "fn other() {}\r\nfn main() -> Result<(), ()>\r\n{";
  const std::string rest = "\r\n    return Ok(());\r\n}\r\n";
  const std::string edited = with_change(start + rest, stack_change);
  EXPECT_THAT(edited, AllOf(::testing::StartsWith(start), ::testing::EndsWith(rest),
                            ::testing::HasSubstr("-zstack-size=8192")));
  EXPECT_EQ(std::ranges::count(edited, '\n'), std::ranges::count(edited, '\r'));
}

TEST(SettingsFile, RefusesAScriptThatItCannotEditSafely) {
  for (const char* script :
       {R"(fn main() { println!("cargo:rustc-link-arg=-zstack-size={}", 1 << 16); })",
        "#[cfg(unix)] fn main() {}\n#[cfg(windows)] fn main() {}", R"(include!("other.rs");)"})
    EXPECT_THROW(with_change(script, stack_change), Error) << script;
}

TEST(SettingsFile, RefusesAFileThatIsNotToml) {
  EXPECT_THROW(with_change("[profile", level_change), Error);
  EXPECT_THROW(with_change("profile = 1", level_change), Error);
}

TEST(BreakEven, IsTheCallsThatRepayDearerCode) {
  const auto build = [](std::uint64_t rent, std::uint64_t fee) {
    return Measurement{.calls = {{.times = 2}}, .cost = {.fee = 2 * fee}, .code_rent = rent};
  };
  using enum BreakEven::Kind;
  EXPECT_EQ(break_even(build(1000, 50), build(1100, 47)).kind, after);
  EXPECT_EQ(break_even(build(1000, 50), build(1100, 47)).calls, 34);
  EXPECT_EQ(break_even(build(1000, 50), build(900, 52)).kind, until);
  EXPECT_EQ(break_even(build(1000, 50), build(900, 52)).calls, 50);
  EXPECT_EQ(break_even(build(1000, 50), build(1000, 49)).kind, always);
  EXPECT_EQ(break_even(build(1000, 50), build(1001, 50)).kind, never);
}

}  // namespace
}  // namespace soroprof::test
