#include "lsp/costs/contract_functions.h"

#include <gmock/gmock.h>

namespace soroprof::test {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;

TEST(ContractFunctions, AreThePublicOnesOfAMarkedBlock) {
  EXPECT_THAT(
      contract_functions(R"rust(use soroban_sdk::{contract, contractimpl};
impl Plain { pub fn helper() {} }
// #[contractimpl]
impl Other { pub fn commented() {} }
#[contractimpl]
impl<'a> Pool {
    /// Not } fn this.
    pub fn swap(text: &'a str) { let _ = ("}\"}", '}', '\'', r#"}"}"#); fn inner() {} }
    fn private() {}
    pub(crate) fn of_the_crate() {}
    #[only_owner]
    pub fn
        r#type() { /* } */ }
}
pub fn after() {}
#[soroban_sdk::contractimpl(contracttrait)]
impl Token for Pool { fn balance() {} }
/* /* */ #[contractimpl] impl Nested { pub fn commented() {} } */
#[cfg_attr(feature = "contract", contractimpl)]
impl<T> Pool<T> where for<'a> T: Fn(&'a u8) { fn hidden() {} pub fn open() {} #[cfg(test)] pub fn peek() {} }
)rust"),
      ElementsAre(Pair(8, "swap"), Pair(13, "type"), Pair(17, "balance"), Pair(20, "open")));
}

TEST(ContractFunctions, AreNoneInAFileThatIsCutShort) {
  const std::string source =
      R"rust(#[contractimpl] impl A { pub fn a() { "\""; '\''; r#""#; /**/ } })rust";
  EXPECT_THAT(contract_functions(source), ElementsAre(Pair(1, "a")));
  for (std::size_t size = 0; size < source.size(); ++size)
    EXPECT_THAT(contract_functions(source.substr(0, size)), ElementsAre()) << size;
}

}  // namespace
}  // namespace soroprof::test
