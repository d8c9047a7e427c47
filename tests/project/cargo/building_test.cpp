// What is known of stellar-cli and of rustc without running either.
#include <gmock/gmock.h>

#include "base/error.h"
#include "engine/wasm/edit.h"
#include "project/cargo/cargo.h"

namespace soroprof::test {
namespace {

TEST(WasmTarget, IsTheOneThatTheCompilerHas) {
  EXPECT_EQ(wasm_target_of("1.74.1"), "wasm32-unknown-unknown");
  EXPECT_EQ(wasm_target_of("1.83.0"), "wasm32-unknown-unknown");
  EXPECT_EQ(wasm_target_of("1.84.0-nightly"), "wasm32v1-none");
  EXPECT_EQ(wasm_target_of("1.100.0"), "wasm32v1-none");
}

// From `get_wasm_target` in stellar-cli, which compares as semver does, and from its tags.
TEST(StellarCliVersions, RefuseSomeCompilers) {
  for (const char* rustc : {"1.82.0", "1.83.0", "1.83.0-beta.1", "1.84.0-nightly", "1.91.0"})
    EXPECT_TRUE(StellarCli().refuses_rustc(rustc)) << rustc;
  for (const char* rustc : {"1.81.0", "1.82.0-nightly", "1.84.0", "1.91.0-beta.2", "1.91.1"})
    EXPECT_FALSE(StellarCli().refuses_rustc(rustc)) << rustc;
  EXPECT_FALSE(StellarCli("22.7.0").refuses_rustc("1.82.0"));
  EXPECT_FALSE(StellarCli("23.1.4").refuses_rustc("1.91.0"));
  EXPECT_TRUE(StellarCli("23.2.0").refuses_rustc("1.91.0"));
}

TEST(StellarCliVersions, WriteTheirOwnMeta) {
  using namespace std::string_literals;
  const auto section = [](const Bytes& entries) {
    return wasm::custom_section("contractmetav0", entries);
  };
  const ContractMeta meta{{"a", "b"}, {"home", ""}};
  const Bytes first = "\0\0\0\0\0\0\0\1a\0\0\0\0\0\0\1b\0\0\0"s;
  const Bytes second = "\0\0\0\0\0\0\0\4home\0\0\0\0"s;
  EXPECT_EQ(StellarCli().meta_sections({}), "");
  EXPECT_EQ(StellarCli("22.8.1").meta_sections(meta), section(first) + section(second));
  EXPECT_EQ(StellarCli("23.1.4").meta_sections(meta), section(first + second));
  EXPECT_EQ(StellarCli("stellar 31.0.0 (f)\nstellar-xdr 31.0.0").meta_sections(meta),
            section("\0\0\0\0\0\0\0\6cliver\0\0\0\0\0\x08"s + "31.0.0#f" + first + second));
  EXPECT_THAT(StellarCli("28.1.0").meta_sections({}), ::testing::HasSubstr("28.1.0#c0f4d0da"));
  EXPECT_FALSE(StellarCli("26.0.0").optimizes_by_default());
  EXPECT_TRUE(StellarCli("26.1.0").optimizes_by_default());
  for (const char* version : {"", "latest", "28", "31.0.0"})
    EXPECT_THROW(StellarCli{version}, Error);
}

}  // namespace
}  // namespace soroprof::test
