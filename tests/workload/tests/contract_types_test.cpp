#include "workload/tests/contract_types.h"

#include <gmock/gmock.h>

#include "support/workspace.h"

namespace soroprof::test {
namespace {

FeaturesInWasm with_features(const std::set<std::string>& features) {
  return [=](const CargoPackage& contract) { return std::map{std::pair(contract.name, features)}; };
}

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
    EXPECT_EQ(package_of_type(workspace, type, with_features({})), workspace.packages.data())
        << type;
  for (const char* type :
       {"my_jar::RootMock", "my_jar::test::Mock", "my_jar::checks::Mock", "my_jar::helpers::Mock",
        "my_jar::native::Mock", "my_jar::trial::Local", "my_jar::contract::tests::Jar",
        "maths::Jar", "other::contract::Jar", ""})
    EXPECT_EQ(package_of_type(workspace, type, with_features({})), nullptr) << type;
}

TEST(ContractType, IsRealWhereItsConditionHoldsWhateverThatIsCalled) {
  const Cli cli;
  cli.write("src/lib.rs", R"(
#[cfg(feature = "attestation")] mod contract;
#[cfg(any(test, feature = "mocks"))] mod doubles;
#[cfg(all(
    not(feature = "latest"),
    test
))]
mod old { pub struct Jar; }
#[cfg(test)] mod twice { pub struct Jar; }
#[cfg(not(test))] mod twice { pub struct Jar; }
#[cfg(contest)] mod by_flag { pub struct Jar; }
#[path = "elsewhere/file.rs"] mod moved;
mod r#loop { #[cfg(test)] pub enum Jar {} }
mod half_typed;
)");
  cli.write("src/contract.rs", "pub struct Jar;");
  cli.write("src/doubles.rs", "by_macro!(Jar);");
  cli.write("src/elsewhere/file.rs", "mod beside; #[path = \"file.rs\"] mod again;");
  cli.write("src/elsewhere/beside.rs", "#[cfg_attr(not(test), cfg(false))] struct Jar;");
  cli.write("src/half_typed.rs", "#[cfg(test)] struct Jar; fn (");
  const CargoWorkspace workspace{.packages = {{.name = "jar",
                                               .library = "jar",
                                               .is_contract = true,
                                               .source = cli.path("src/lib.rs")}}};
  const auto is_real = [&](const std::string& module, const std::set<std::string>& features) {
    return package_of_type(workspace, "jar::" + module + "::Jar", with_features(features)) !=
           nullptr;
  };
  for (const char* module : {"contract", "twice", "by_flag", "half_typed"})
    EXPECT_TRUE(is_real(module, {"attestation"})) << module;
  for (const char* module : {"contract", "doubles", "old", "moved::beside", "r#loop"})
    EXPECT_FALSE(is_real(module, {})) << module;
  EXPECT_TRUE(is_real("doubles", {"mocks"}));
}

TEST(ContractType, BehindAFeatureCalledAttestationIsMeasured) {
  Cli cli;
  copy_workspace(cli);
  cli.write("jar/Cargo.toml", cli.read("jar/Cargo.toml") +
                                  "[features]\ndefault = ['attestation']\nattestation = []\n");
  cli.write("jar/src/lib.rs",
            cli.read("jar/src/lib.rs") + "#[cfg(feature = \"attestation\")]\nmod contract;\n");
  cli.write("jar/src/contract.rs", R"(use soroban_sdk::{contract, contractimpl};
#[contract]
pub struct Notary;
#[contractimpl]
impl Notary { pub fn attest() -> u32 { 7 } }
#[test]
fn attests() {
    let env = soroban_sdk::Env::default();
    assert_eq!(NotaryClient::new(&env, &env.register(Notary, ())).attest(), 7);
})");
  const Json report = cli.ok({"test", "-p", "jar", "attests", "--json"}).json();
  EXPECT_EQ(report["result"], "7");
  EXPECT_THAT(to_text(report["lines"]), ::testing::HasSubstr("jar/src/contract.rs"));
  EXPECT_THAT(to_text(report["notes"]), ::testing::Not(::testing::HasSubstr("mock")));
}

}  // namespace
}  // namespace soroprof::test
