// Which features of a run of tests reach the Wasm.
#include <gmock/gmock.h>

#include "project/cargo/cargo_features.h"
#include "support/bare_crate.h"
#include "support/workspace.h"

namespace soroprof::test {
namespace {

using ::testing::ElementsAre;
using ::testing::UnorderedElementsAre;

// pool uses maths, which uses deep. Only the graph of features matters, so the SDK is a stand-in.
class Features : public ::testing::Test {
 protected:
  void SetUp() override {
    cli.write("Cargo.toml", "[workspace]\nresolver = '2'\nmembers = ['pool']\n");
    add("soroban-sdk", "rlib", "[features]\ntestutils = []");
    add("deep", "rlib", "[features]\nexact = []");
    add("maths", "rlib",
        "[dependencies]\ndeep.path = '../deep'\nsoroban-sdk.path = '../soroban-sdk'\n"
        "[features]\nfast = []\nmocks = ['soroban-sdk/testutils']");
    add("pool", "cdylib",
        "[dependencies]\nmaths.path = '../maths'\n"
        "[features]\ntestnet = []\nattestation = []\nhelpers = ['maths/mocks']");
  }

  void add(const Path& name, const char* type, const char* rest) const {
    cli.write(name / "Cargo.toml", bare_manifest(name, type) + rest);
    cli.write(name / "src/lib.rs", "");
  }

  [[nodiscard]] Words in_wasm(CrateOptions options) const {
    options.path = cli.path("");
    return options_for_tested(options, "pool").features;
  }

  Cli cli;
};

TEST_F(Features, AreLeftOutOnlyIfTheyTurnOnTheSdksTestutils) {
  EXPECT_THAT(in_wasm({.features = {"testnet,helpers"}}), ElementsAre("testnet"));
  EXPECT_THAT(in_wasm({.features = {"pool/attestation"}}), ElementsAre("attestation"));
  EXPECT_THAT(in_wasm({.package = "pool", .all_features = true}),
              UnorderedElementsAre("testnet", "attestation"));
}

TEST_F(Features, OfALibraryReachTheContractOrAreRefused) {
  EXPECT_THAT(in_wasm({.features = {"fast mocks"}}), ElementsAre("maths/fast"));
  EXPECT_THAT(in_wasm({.package = "pool", .features = {"maths/fast"}}), ElementsAre("maths/fast"));
  EXPECT_THROW(static_cast<void>(in_wasm({.features = {"exact"}})), Error);
}

TEST(SharedTarget, AFeatureWithTestInItsNameIsBuiltForTheTests) {
  Cli cli;
  copy_workspace(cli);
  append_to(cli, "jar/Cargo.toml", "[features]\ntestnet = []");
  append_to(cli, "jar/src/lib.rs",
            R"(#[cfg(all(target_family = "wasm", not(feature = "testnet")))]
               compile_error!("the feature is missing");)");
  const Ran ran = cli.ok({"test", "-p", "jar", "--features", "testnet", "--table-json", "-"});
  EXPECT_THAT(ran.err, ::testing::Not(::testing::HasSubstr("the feature is missing")));
  EXPECT_THAT(to_text(ran.json()["functions"]), ::testing::HasSubstr("put"));
}

}  // namespace
}  // namespace soroprof::test
