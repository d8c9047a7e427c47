#include <gtest/gtest.h>

#include "engine/symbols/module_names.h"
#include "engine/symbols/source_text.h"

namespace soroprof::test {
namespace {

TEST(Demangle, ShowsTheNameThatTheAuthorWrote) {
  const std::pair<const char*, const char*> cases[] = {
      {"_ZN4pool6supply17h0123456789abcdefE", "pool::supply"},
      {"_RNvCs1a_4pool6supply", "pool::supply"},
      {"_ZN45_$LT$pool..Rate$u20$as$u20$core..ops..Mul$GT$3mul17h0123456789abcdefE",
       "pool::Rate::mul"},
      {"__multi3", "__multi3"},
      {"_RNvCs1a_4po", "_RNvCs1a_4po"},
  };
  for (const auto& [symbol, shown] : cases) EXPECT_EQ(short_name(demangle(symbol)), shown);
}

TEST(SourcePaths, AreRelativeToTheWorkspaceOrToTheirPackage) {
  const std::tuple<const char*, const char*, const char*> cases[] = {
      {"/home/a/amm/pair/src/lib.rs", "pair/src/lib.rs", ""},
      {"/home/a/.cargo/registry/src/index-0123456789abcdef/soroban-sdk-27.0.6/src/vec.rs",
       "soroban-sdk-27.0.6/src/vec.rs", "soroban_sdk"},
      {"/home/a/amm/crates.example-0123456789abcdef/ethnum-1.5.3/src/lib.rs",
       "ethnum-1.5.3/src/lib.rs", "ethnum"},
      {"crates.example-0123456789abcdef/soroban-sdk-27.0.6/crates.example-0123456789abcdef/"
       "ethnum-1.5.3/src/lib.rs",
       "ethnum-1.5.3/src/lib.rs", "ethnum"},
      {"/rustc/0123abcd/library/core/src/num/mod.rs", "library/core/src/num/mod.rs", "core"},
      {"/home/a/maths/src/lib.rs", "../maths/src/lib.rs", ""},
      {"/home/b/work/maths/src/ops/add.rs", "…/maths/src/ops/add.rs", ""},
      {"/var/cache/target/build/pair-01/out/table.rs", "…/out/table.rs", ""},
  };
  for (const auto& [path, shown, library] : cases) {
    EXPECT_EQ(classify_path(path, "/home/a/amm").shown, shown);
    EXPECT_EQ(classify_path(path, "/home/a/amm").library, library);
  }
}

}  // namespace
}  // namespace soroprof::test
