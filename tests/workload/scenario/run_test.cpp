// `soroprof run` with a call on the command line.
#include <gmock/gmock.h>

#include "base/crypto.h"
#include "base/text.h"
#include "engine/host/call_summary.h"
#include "formats/trace/trace.h"
#include "ledger/sandbox/local_ledger.h"
#include "ledger/view/snapshot.h"
#include "stellar/xdr.h"
#include "support/cases.h"
#include "support/contracts.h"
#include "support/data.h"
#include "support/wat.h"
#include "workload/scenario/scenario.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

Ran kitchen(const Words& call, const Words& options = {}) {
  return Cli()(Words{"run", debug_build("kitchen"), "--json", "--constructor", "admin=boss"} +
               options + Words{"--"} + call);
}

std::string short_address(const char* name) { return abbreviated(address_of(key_for(name))); }

TEST(Run, TakesArgumentsAsStellarCliDoes) {
  const std::pair<Words, std::string> cases[] = {
      {{"numbers", "--small", "-5", "--wide=-170141183460469231731687303715884105728", "--huge",
        "0x10", "--at", "9"},
       "[-5, -170141183460469231731687303715884105728, 16, 9]"},
      {{"texts", "--name", "hi", "--text", "$5 {i}", "--data", "00ff", "--is-on"},
       R"(hi("$5 {i}", 0x00ff, true))"},
      {{"texts", "--name", "\"hi\"", "--text", "12", "--data", "[1, 2]"},
       R"(hi("12", 0x0102, false))"},
      {{"order", "--order", R"({"owner": "alice", "amount": "7"})"},
       "{amount: 7, memo: (), owner: " + short_address("alice") + "}"},
      {{"shapes", "--shapes", R"(["Empty", {"Circle": 1}, {"Rectangle": [2, 3]}])", "--side", "2",
        "--range", R"({"0": 1, "1": -1})"},
       "[[Empty, Circle(1), Rectangle(2, 3)], 2, [1, -1]]"},
      {{"shares", "--shares", R"({"bob": 3})", "--extra", R"({"u32": 4})"},
       "[{" + short_address("bob") + ": 3}, 4]"},
      {{"admin"}, short_address("boss")},
  };
  for (const auto& [call, result] : cases) {
    const Ran ran = kitchen(call);
    ASSERT_EQ(ran.code, 0) << ran.err;
    EXPECT_EQ(ran.json()["result"], result);
    EXPECT_EQ(ran.json()["protocol"], 29);
    EXPECT_EQ(ran.json()["fidelity"], "unchecked");
  }
}

TEST(Run, NamesWhatIsWrongAndWhatIsAccepted) {
  const std::pair<Words, Words> cases[] = {
      {{"ad"}, {"no function 'ad'", "admin", "numbers"}},
      {{}, {"no function was given", "add --who <Address> --amount <u32>"}},
      {{"add", "--who", "alice"}, {"'amount'", "amount: u32"}},
      {{"add", "--whom", "alice"}, {"'whom'", "who: Address"}},
      {{"add", "--who", "alice", "--amount", "-1"}, {"amount", "u32", "whole number"}},
      {{"add", "--who", "alice", "--amount", "1.5"}, {"amount", "u32"}},
      {{"add", "--who", "alice", "--amount"}, {"--amount has no value"}},
      {{"add", "--who", address_of(key_for("alice")).substr(0, 55), "--amount", "1"},
       {"not a valid address"}},
      {{"order", "--order", R"({"owner": "a", "amount": 1, "meno": "x"})"},
       {"no field 'meno'", "memo"}},
      {{"order", "--order", R"({"owner": "a", "amount": 100000000000000000000000})"},
       {"order.amount", "quotes"}},
      {{"shapes", "--shapes", R"(["Square"])", "--side", "1", "--range", "[1, 1]"},
       {"shapes[0]", "Rectangle"}},
      {{"shapes", "--shapes", "[]", "--side", "3", "--range", "[1, 1]"}, {"side", "2 (Sell)"}},
      {{"shapes", "--shapes", "[]", "--side", "1", "--range", "[1]"}, {"range", "2 values"}},
  };
  for (const auto& [call, phrases] : cases) expect_refusal(kitchen(call), phrases);
  expect_refusal(Cli()({"run", debug_build("kitchen"), "--", "admin"}),
                 {"constructor", "'admin'", "--constructor"});
}

TEST(Run, TakesATaggedValueForAnyTypeAndForOneThatTheSpecLacks) {
  const Words lab{"run", case_file("wasm/lab.wasm")};
  const std::pair<Words, std::string> cases[] = {
      {{"crew", "--crew_config",
        R"({"quorum": {"u32": 1}, "members": {"vec": []}, "delay": {"u64": 1}})"},
       "{delay: 1, members: [], quorum: 1}"},
      {{"signed", "--n", R"({"i128": "-5"})"}, "-5"},
      {{"plain", "--to", R"({"address": "carol"})"}, short_address("carol")},
      {{"text", "--s", R"({"string": "a"})"}, R"("{"string": "a"}")"},
      {{"aliased", "--n", R"({"i128": "5"})"}, "5"},
  };
  for (const auto& [call, result] : cases) EXPECT_EQ(report_of(Cli(), lab, call)["result"], result);
  expect_refusal(Cli()(lab + Words{"--", "aliased", "--n", "5"}),
                 {"Amount", "does not define", "i128"});
}

TEST(Run, ThatRunsOutOfCpuIsNotSaidToNeedMemoryOrToWrite) {
  const Cli cli;
  cli.prepare({"settings", "-o", "small.json"});
  cli.write("small.json", replaced(cli.read("small.json"), "400000000", "20000000"));
  const Json report =
      report_of(cli, {"run", case_file("wasm/lab.wasm"), "--settings", "small.json"},
                {"curve", "--rounds", "3000000"});
  EXPECT_EQ(report["limit"], "cpu");
  EXPECT_THAT(
      to_text(report["post_mortem"]),
      ::testing::AllOf(HasSubstr("instructions, where we stopped it"), Not(HasSubstr("memory"))));
  ASSERT_EQ(report["storage"].size(), 2);
  for (const Json& key : report["storage"]) EXPECT_EQ(key["writable"], false);
}

TEST(CommandLine, TakesAnOptionsValueForNoCommand) {
  const Cli cli;
  const Stream stream = own_stream("add.xdr");
  std::filesystem::create_directory(cli.path("build"));
  const Words debug = Words{"debug", stream.call_in(9).transaction, "--json"} + stream.options();
  EXPECT_EQ(cli.ok(Words{"--wasm-dir", "build", "--profile"} + debug).json()["fidelity"], "exact");
}

TEST(Scenario, WithNoNamedCallIsRefusedBeforeAnythingIsBuilt) {
  const Cli cli;
  cli.write("soroprof.toml",
            "contracts.a.crate = 'nowhere'\ncalls = [{contract = 'a', function = 'f'}]");
  expect_refusal(cli({"run"}), {"has a name"});
  expect_refusal(cli({"bench"}), {"has a name"});
}

TEST(Scenario, MayHaveADotInAName) {
  EXPECT_EQ(report_of(Cli(), {"run", case_file("scenarios/dotted-name.toml")})["call"],
            "lab.v2::put");
}

TEST(Size, PricesAContractAtTheNetworksLimit) {
  const Cli cli;
  std::string body;
  for (int count = 0; count < 128'000; ++count) body += "nop ";
  cli.write("large.wasm", contract_from_wat(R"((module (func (export "f") (result i64) )" + body +
                                            "(i64.const 2)))"));
  const Json size = cli.ok({"size", "large.wasm", "--json"}).json();
  EXPECT_THAT(to_text(size), HasSubstr(std::to_string(cli.read("large.wasm").size())));
}

TEST(Run, ListsTheFunctions) {
  const std::string help = Cli().ok({"run", debug_build("kitchen"), "--", "--help"}).out;
  for (const char* phrase : {"add --who <Address> --amount <u32>  -> u32",
                             "Returns what it is given.", "--constructor admin=<Address>"})
    EXPECT_THAT(help, HasSubstr(phrase));
}

TEST(Run, SaysWhyAWasmIsRejected) {
  const Cli cli;
  cli.write("text.wasm", "(module)");
  expect_refusal(cli({"run", "text.wasm", "--", "f"}), {"text.wasm", "not a Wasm module"});
  cli.write(
      "foreign.wasm",
      contract_from_wat(
          R"((module (import "wasi" "exit" (func)) (func (export "f") (result i64) (i64.const 2))))"));
  expect_refusal(cli({"run", "foreign.wasm", "--", "f"}),
                 {"rejects foreign.wasm", "wasm32v1-none"});
}

TEST(Run, ChecksASignatureUnlessTheSourceAccountAuthorises) {
  const Words call{"add", "--who", "alice", "--amount", "1"};
  const Json signed_for = kitchen(call).json();
  EXPECT_EQ(signed_for["status"], "success");
  EXPECT_EQ(function_named(signed_for, "verify_sig_ed25519")["calls"], 1);
  EXPECT_THAT(to_text(signed_for["notes"]), Not(HasSubstr("skipped")));
  EXPECT_EQ(signed_for, kitchen(call).json());

  const Json as_source = kitchen(call, {"--source", "alice"}).json();
  EXPECT_EQ(as_source["status"], "success");
  EXPECT_THAT(to_text(as_source["functions"]), Not(HasSubstr("verify_sig_ed25519")));
}

TEST(Run, SaysWhoseAuthWasSkipped) {
  const std::string contract =
      string_of(xdr::to_json("ScAddress", big_endian32(1) + sha256("a wallet")));
  for (const std::string& stranger : {address_of(SigningKey(sha256("a stranger"))), contract}) {
    const Json report = kitchen({"add", "--who", stranger, "--amount", "1"}).json();
    EXPECT_EQ(report["status"], "success");
    EXPECT_THAT(to_text(report["notes"]), HasSubstr("Auth was skipped for " + stranger));
  }
}

TEST(Run, ProfilesAFailureThatComesAfterAuth) {
  const Json report = kitchen({"add", "--who", "alice", "--amount", "101"}).json();
  EXPECT_EQ(report["result"], "Error(Contract, #7)");
  EXPECT_EQ(function_named(report, "verify_sig_ed25519")["calls"], 1);
}

using RunOnState = OnEachChain;
INSTANTIATE_TEST_SUITE_P(Each, RunOnState, makers, name_of_maker);

TEST_P(RunOnState, CostsWhatTheChainChargedForTheSameCall) {
  const Cli cli;
  cli.prepare(Words{"debug", add.transaction, "--trace-output", "add.json"} + add_stream.options());
  const Invocation past = read_trace(cli.path("add.json")).input.value().invocation;
  Json entries = Json::array();
  for (const LedgerEntry& entry : past.footprint)
    entries.push_back(
        {{"entry", xdr::to_json("LedgerEntry", entry.entry)}, {"live_until", entry.live_until}});
  cli.write("state.json", to_text({{"protocol_version", 27},
                                   {"sequence_number", past.ledger.sequence},
                                   {"timestamp", 0},
                                   {"network_id", to_hex(past.ledger.network_id)},
                                   {"base_reserve", 1},
                                   {"ledger_entries", entries}}));
  const Json report =
      cli.ok({"run", "--json", "--state", "state.json", "--id",
              summarize_call(past.function).contract, "--protocol-version", "27", "--settings",
              add_stream.settings, "--", "add", "--a", "7", "--b", "16"})
          .json();
  EXPECT_EQ(report["result"], "23");
  EXPECT_EQ(report["cost"], add.figures());
}

using SdkSnapshots = WithSharedData;

TEST_F(SdkSnapshots, OfEveryLayoutCanBeCalledInto) {
  const Cli cli;
  const std::vector<Path> files = files_under(shared_data() / "snapshots");
  ASSERT_GE(files.size(), 5);
  for (const Path& file : files) {
    std::size_t called = 0;
    for (const auto& [key, stored] : read_snapshot(file).entries) {
      if (!xdr::is_instance(key)) continue;
      const std::string id = string_of(xdr::to_json("LedgerKey", key)["contract_data"]["contract"]);
      const Words state{"run", "--json", "--state", file, "--id", id};
      const bool is_asset = xdr::wasm_hash_in(stored.entry).empty();
      const Ran ran =
          cli(state + (is_asset ? Words{"--", "decimals"}
                                : Words{debug_build("hot"), "--", "withdraw", "--amount", "2"}));
      ASSERT_EQ(ran.code, 0) << file << ran.err;
      EXPECT_EQ(ran.json()["result"], is_asset ? "7" : "4") << file;
      ++called;
    }
    EXPECT_GT(called, 0) << file;
  }
}

}  // namespace
}  // namespace soroprof::test
