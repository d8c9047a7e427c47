// The imports that a workspace's source has.
#include <gmock/gmock.h>

#include "project/cargo/wasm_imports.h"
#include "support/cli.h"

namespace soroprof::test {
namespace {

CargoWorkspace one_contract_in(const Cli& cli) {
  return {.packages = {{.name = "jar",
                        .manifest = cli.path("jar/Cargo.toml"),
                        .library = "jar",
                        .is_contract = true,
                        .source = cli.path("jar/src/lib.rs")}}};
}

TEST(WasmImports, AreForTestsOnlyWhereTheWasmLacksThem) {
  const Cli cli;
  cli.write("jar/src/lib.rs", R"(
#[cfg(test)]
mod tests { contractimport!(file = "../wasm32v1-none/release/inline.wasm"); }
mod after { soroban_sdk::contractimport!(file = "../wasm32v1-none/release/after.wasm"); }
mod test_net;
#[cfg(test)] mod checks;
#[cfg(feature = "on")] const ON: &[u8] = include_bytes!(
    "../../wasm32v1-none/release/on.wasm"
);
#[cfg(any(test, feature = "off"))]
const OFF: &[u8] = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/../wasm32v1-none/release/off.wasm"));
macro_rules! load { () => { include_bytes!("../../wasm32v1-none/release/rules.wasm") }; }
/* "../wasm32v1-none/release/comment.wasm" */
#[doc = "../wasm32v1-none/release/doc.wasm"] struct Jar;
)");
  const auto import = [](const std::string& name) {
    return "contractimport!(file = \"../wasm32v1-none/release/" + name + ".wasm\");";
  };
  cli.write("jar/src/test_net.rs", import("named"));
  cli.write("jar/src/checks.rs", "mod deeper;");
  cli.write("jar/src/checks/deeper.rs", import("deeper"));
  cli.write("jar/src/half_typed.rs", import("half") + "fn (");
  cli.write("jar/tests/whole.rs", import("outside"));
  std::map<std::string, bool> by_test;
  for (const WasmImport& found : imports_in(one_contract_in(cli), [](const CargoPackage&) {
         return std::map<std::string, std::set<std::string>>{{"jar", {"on"}}};
       })) {
    EXPECT_EQ(found.file.parent_path(), cli.path("wasm32v1-none/release"));
    by_test[found.library] = found.by_test;
  }
  EXPECT_EQ(by_test, (std::map<std::string, bool>{{"inline", true},
                                                  {"after", false},
                                                  {"named", false},
                                                  {"deeper", true},
                                                  {"on", false},
                                                  {"off", true},
                                                  {"rules", false},
                                                  {"outside", true}}));
}

}  // namespace
}  // namespace soroprof::test
