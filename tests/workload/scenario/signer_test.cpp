// The wallets of tests/contracts check each signature on the official host, so a call that succeeds
// was signed rightly.
#include <gmock/gmock.h>

#include "support/contracts.h"

namespace soroprof::test {
namespace {

Ran act_as(const std::string& wallet, const std::string& constructor, const std::string& signer) {
  const Cli cli;
  cli.write("soroprof.toml", "[contracts.w]\nwasm = '" + debug_build(wallet).string() +
                                 "'\nconstructor = { " + constructor + " }\nsigner = " + signer +
                                 "\n[[calls]]\nname = 'act'\ncontract = 'w'\nfunction = "
                                 "'act'\nrepeat = 12\nexpect_error = false\n");
  return cli({"run", "--json"});
}

void expect_checks(const Ran& ran, const std::string& host_function, int times) {
  ASSERT_EQ(ran.code, 0) << ran.err;
  EXPECT_EQ(function_named(ran.json(), host_function)["calls"], times);
  EXPECT_THAT(to_text(ran.json()["notes"]), ::testing::Not(::testing::HasSubstr("stand-in")));
}

TEST(WalletSigner, SignsWithEachEd25519KeyInOrder) {
  expect_checks(act_as("multisig", "keys = '$w.public_keys'",
                       "{ kind = 'ed25519', keys = ['a', 'b', 'c', 'd'] }"),
                "verify_sig_ed25519", 4);
  EXPECT_EQ(act_as("multisig", "keys = ['" + std::string(64, '1') + "']", "'ed25519'").code, 1)
      << "the wallet does not know its key";
}

TEST(WalletSigner, MakesAPasskeysAssertion) {
  expect_checks(act_as("passkey", "key = '$w.public_key'", "'webauthn'"),
                "verify_sig_ecdsa_secp256r1", 1);
  const Cli cli;
  expect_checks(cli({"run", debug_build("passkey"), "--json", "--signer", "passkey",
                     "--constructor", "key=$public_key", "--", "act"}),
                "verify_sig_ecdsa_secp256r1", 1);
}

TEST(WalletSigner, FillsInALayout) {
  expect_checks(act_as("passkey", "key = '$w.public_key'",
                       "{ kind = 'secp256r1', layout = { signature = '$signature', "
                       "authenticator_data = '', client_data_json = '$payload' } }"),
                "verify_sig_ecdsa_secp256r1", 1);
}

TEST(WalletSigner, SaysWhatIsWrongAndWhere) {
  const std::string key = "key = '$w.public_key'";
  expect_refusal(act_as("passkey", key, "'rsa'"), {"soroprof.toml:4", "rsa", "webauthn"});
  expect_refusal(act_as("passkey", key, "{ kind = 'webauthn', key = 'a' }"), {"no field 'key'"});
  expect_refusal(act_as("passkey", key, "{ kind = 'webauthn', keys = ['a', 'b'] }"),
                 {"soroprof.toml:4", "several keys"});
  expect_refusal(act_as("passkey", key, "{ kind = 'webauthn', layout = { sig = '$signature' } }"),
                 {"no field 'sig'"});
}

}  // namespace
}  // namespace soroprof::test
