// The edits that --apply makes to files as people write them.
#include <gmock/gmock.h>

#include "features/optimize/apply.h"

namespace soroprof::test {
namespace {

const SettingChange level_change{"Cargo.toml", {"profile", "release", "opt-level"}, "3"};
const SettingChange stack_change{
    "config.toml", {"target", "wasm32v1-none", "rustflags"}, "-Clink-arg=-zstack-size=8192"};

TEST(SettingsFile, KeepsCommentsAndLineEndings) {
  EXPECT_EQ(with_change("# Ours.\n[profile.release]\nopt-level = \"z\"  # small\nlto = true\n",
                        level_change),
            "# Ours.\n[profile.release]\nopt-level = 3  # small\nlto = true\n");
  EXPECT_EQ(with_change("[profile.release]\r\nlto = true # whole\r\n", level_change),
            "[profile.release]\r\nlto = true # whole\r\nopt-level = 3\r\n");
  EXPECT_EQ(with_change("profile.release = { opt-level = 's' }\n", level_change),
            "profile.release = { opt-level = 3 }\n");
}

TEST(SettingsFile, AddsAFlagOrReplacesItsNumber) {
  const std::string table = "[target.wasm32v1-none]\nrustflags = ";
  const std::pair<const char*, const char*> cases[] = {
      {R"(["--cfg=a"] # ours)", R"(["--cfg=a", "-Clink-arg=-zstack-size=8192"] # ours)"},
      {R"(["-C", "link-arg=-zstack-size=65536"])", R"(["-C", "link-arg=-zstack-size=8192"])"},
      {R"("--cfg a")", R"("--cfg a -Clink-arg=-zstack-size=8192")"},
      {R"("-C link-args=-zstack-size=65536 -g")", R"("-C link-args=-zstack-size=8192 -g")"}};
  for (const auto& [before, after] : cases)
    EXPECT_EQ(with_change(table + before + "\n", stack_change), table + after + "\n");
  EXPECT_EQ(with_change("", stack_change), table + "[\"-Clink-arg=-zstack-size=8192\"]\n");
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
