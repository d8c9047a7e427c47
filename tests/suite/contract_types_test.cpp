#include "features/tests/contract_types.h"

#include <gmock/gmock.h>

#include "support/cli.h"

namespace soroprof::test {
namespace {

TEST(ContractType, IsInItsCratesBuildUnlessOnlyTestsCompileIt) {
  const Cli cli;
  cli.write("src/lib.rs", R"(#![no_std]
mod contract;
mod test;
#[cfg(test)]
// A comment.

#[allow(unused)]
mod checks;
#[cfg(any(test, feature = "testutils"))] pub mod helpers;
#[cfg(not(test))]
mod live { pub struct Live; }
#[cfg(not(target_family = "wasm"))]
mod native;
pub struct Root;
#[cfg(test)]
#[contract]
struct RootMock;
#[test]
fn trial() { struct Local; }
mod latest;
)");
  cli.write("src/contract/mod.rs", "pub struct Jar;\n#[cfg(test)]\nmod tests {\n  struct Jar;\n}");
  cli.write("src/test.rs", "// Tests.\n#![allow(unused)]\n#![cfg(test)]\nstruct Mock;");
  cli.write("src/latest.rs", "// #![cfg(test)]\npub struct Jar<T>(T);");
  const CargoWorkspace workspace{.packages = {{.name = "my-jar",
                                               .library = "my_jar",
                                               .is_contract = true,
                                               .source = cli.path("src/lib.rs")},
                                              {.name = "maths", .library = "maths"}}};
  for (const char* type : {"my_jar::Root", "my_jar::contract::Jar", "my_jar::live::Live",
                           "my_jar::latest::Jar<my_jar::test::Mock>", "my_jar::by_macro::Jar"})
    EXPECT_EQ(package_of_type(workspace, type), workspace.packages.data()) << type;
  for (const char* type :
       {"my_jar::RootMock", "my_jar::test::Mock", "my_jar::checks::Mock", "my_jar::helpers::Mock",
        "my_jar::native::Mock", "my_jar::trial::Local", "my_jar::contract::tests::Jar",
        "maths::Jar", "other::contract::Jar", ""})
    EXPECT_EQ(package_of_type(workspace, type), nullptr) << type;
}

}  // namespace
}  // namespace soroprof::test
