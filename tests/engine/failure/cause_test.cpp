// Each kind of cause, on the official host.
#include "query/cause.h"

#include <gmock/gmock.h>

#include "engine/profiler/profiler.h"
#include "support/cases.h"
#include "support/contracts.h"
#include "support/data.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

Cause cause_in(const Invocation& call) {
  return cause_of(profile_of(Profiler().profile({.invocation = call}))).value();
}

std::string words_of(const Cause& cause) {
  return cause.message + joined(cause.details, " ") + cause.remedy;
}

Bytes scval(const Json& json) { return xdr::from_json("ScVal", json); }

class Causes : public ::testing::TestWithParam<std::uint32_t> {
 protected:
  std::string deploy_asset() { return bench.sandbox().deploy_asset({xdr::AssetType::native}); }
  Invocation transfer(const std::string& amount) {
    LocalLedger& ledger = bench.sandbox().ledger();
    return bench.call(deploy_asset(), "transfer",
                      {scval({{"address", ledger.account("alice")}}),
                       scval({{"address", ledger.account("bob")}}), scval({{"i128", amount}})});
  }
  static void edit_auth(Invocation& call, const std::function<void(Json&)>& edit) {
    Json entry = xdr::to_json("SorobanAuthorizationEntry", call.auth.at(0));
    edit(entry);
    call.auth[0] = xdr::from_json("SorobanAuthorizationEntry", entry);
  }

  Bench bench{GetParam()};
};

TEST_P(Causes, OfAuthSayHowItDiffersFromWhatWasSigned) {
  const Invocation good = transfer("5");
  Invocation call = good;
  call.function = transfer("6").function;
  EXPECT_THAT(words_of(cause_in(call)),
              AllOf(HasSubstr("has not authorised XLM::transfer("),
                    HasSubstr("argument 3 was signed as 5, and is now 6")));
  EXPECT_EQ(cause_in(call).address, bench.sandbox().ledger().account("alice"));

  call = good;
  call.auth.clear();
  EXPECT_THAT(words_of(cause_in(call)), HasSubstr("no authorisation entry"));
  call = good;
  call.ledger.sequence += 101;
  EXPECT_THAT(words_of(cause_in(call)), HasSubstr("was valid until ledger 60000100"));
  call = good;
  call.ledger.network_id = sha256("another network");
  EXPECT_THAT(words_of(cause_in(call)), HasSubstr("Its signatures were refused"));
  call = good;
  edit_auth(call, [](Json& entry) {
    entry["root_invocation"]["function"]["contract_fn"]["function_name"] = "burn";
  });
  EXPECT_THAT(words_of(cause_in(call)), HasSubstr("It signed only XLM::burn("));
  EXPECT_EQ(cause_in(call).kind, CauseKind::auth);
}

TEST_P(Causes, OfAnAssetContractHaveItsErrorsName) {
  const Cause cause = cause_in(transfer("-1"));
  EXPECT_EQ(cause.kind, CauseKind::contract_error);
  EXPECT_EQ(cause.error_name, "NegativeAmountError");
}

TEST_P(Causes, OfArgumentsNameThem) {
  const std::string asset = deploy_asset();
  EXPECT_THAT(cause_in(bench.call(asset, "balance")).message,
              HasSubstr("takes 1 argument, and was given 0"));
  const Cause mistyped = cause_in(bench.call(asset, "balance", {u32_value(4)}));
  EXPECT_EQ(mistyped.argument, "id");
  EXPECT_THAT(mistyped.message, HasSubstr("is the u32 4, and must be an Address"));
  EXPECT_EQ(cause_in(bench.call(asset, "balanse")).kind, CauseKind::missing_function);

  Invocation call = bench.call(asset, "balance", {u32_value(4)});
  call.function =
      invoke_function(asset, "balance", {u32_value(4), scval({{"symbol", "not a symbol"}})});
  EXPECT_THAT(cause_in(call).message, HasSubstr("cannot take argument 2"));
}

TEST_P(Causes, OfAContractOrCodeThatIsNotThere) {
  const std::string nowhere = bench.sandbox().address_for("nowhere");
  const Cause cause = cause_in(bench.call(nowhere, "go"));
  EXPECT_EQ(cause.kind, CauseKind::missing_contract);
  EXPECT_EQ(cause.contract, nowhere);
  bench.sandbox().ledger().put(instance_data(nowhere, sha256("never uploaded")));
  EXPECT_EQ(cause_in(bench.call(nowhere, "go")).kind, CauseKind::missing_code);
}

TEST_P(Causes, OfAnUploadNameTheFunction) {
  const Bytes wasm =
      contract_from_wat(R"((func (export "half") (result i64) (i64.trunc_f64_s (f64.const 0.5))))");
  const Cause cause = cause_in(bench.sandbox().prepare_upload(wasm));
  EXPECT_EQ(cause.kind, CauseKind::invalid_wasm);
  EXPECT_THAT(cause.message, HasSubstr("floats are not allowed, at half"));
}

INSTANTIATE_TEST_SUITE_P(EachHost, Causes, ::testing::ValuesIn(host_protocols()));

TEST(Cause, OutsideTheFootprintNamesTheKeyAndItsNeighbour) {
  Bench bench;
  const std::string lab = bench.deploy(read_file(case_file("wasm/lab.wasm")));
  Invocation call = bench.call(lab, "put", {u32_value(160261)});
  const Invocation declared = call;
  call.function = invoke_function(lab, "put", {u32_value(160262)});
  const Cause undeclared = cause_in(call);
  EXPECT_EQ(undeclared.kind, CauseKind::outside_footprint);
  EXPECT_EQ(undeclared.key, "persistent Row(160262)");
  EXPECT_EQ(undeclared.nearest_key, "persistent Row(160261)");
  EXPECT_FALSE(undeclared.is_read_only);

  call = declared;
  for (LedgerEntry& entry : call.footprint) entry.writable = false;
  EXPECT_TRUE(cause_in(call).is_read_only);
  EXPECT_EQ(cause_in(call).key, "persistent Row(160261)");
}

TEST(Cause, OfAnArgumentIsFoundInsideAStructOrAnEnum) {
  Bench bench;
  const std::string lab = bench.deploy(read_file(case_file("wasm/lab.wasm")));
  const Json via{{"symbol", "Via"}};
  const Json one{{"u32", 1}};
  const std::tuple<const char*, Json, const char*> cases[] = {
      {"tier", {{"u32", 2}}, "t"},
      {"route", {{"vec", Json::array({via, one})}}, "r"},
      {"pair", {{"vec", Json::array({one, via})}}, "p"},
      {"set_code", {{"bytes", "00"}}, "code_hash"},
      {"maybe", one, "s"},
      {"crew", {{"map", Json::array()}}, "crew_config"}};
  for (const auto& [function, value, name] : cases)
    EXPECT_EQ(cause_in(bench.call(lab, function, {scval(value)})).argument, name) << function;
}

TEST(Cause, OfAContractsErrorIsFromTheContractThatRaisedIt) {
  const Cli cli;
  const std::string wasm = debug_build("panics");
  const auto call = [](const char* function, const char* more) {
    return fmt::format("[[calls]]\nname = '{0}'\ncontract = 'front'\nfunction = '{0}'\n{1}\n",
                       function, more);
  };
  cli.write("s.toml",
            fmt::format("contracts.front.wasm = '{0}'\ncontracts.back.wasm = '{0}'\n", wasm) +
                call("relay", "args.other = 'back'") + call("retry", "args.other = 'back'") +
                call("remember", "") + call("recall", "advance.ledgers = 20000"));
  const std::vector<Json> reports = cli.ok({"run", "--scenario", "s.toml", "--json"}).json_lines();
  EXPECT_EQ(reports.at(0)["failure"]["message"], "back raised its error Closed (#7).");
  EXPECT_EQ(reports[0]["failure"]["error_doc"], "The market does not trade at night.");
  EXPECT_EQ(reports.at(1)["failure"]["message"], "front raised its error Empty (#8).");
  EXPECT_THAT(to_text(reports[1]["failure"]["details"]),
              HasSubstr("its error was caught. back raised its error Closed (#7)"));
  EXPECT_FALSE(reports.at(2).contains("failure"));
  EXPECT_EQ(reports.at(3)["failure"]["kind"], "expired");
  EXPECT_EQ(reports[3]["failure"]["key"], "temporary note");
}

TEST(Cause, OfTheCases) {
  const Cli cli;
  const Json auth =
      cli.ok({"run", "--scenario", case_file("scenarios/forgotten-auth.toml"), "--json"})
          .json_lines()
          .at(1)["failure"];
  EXPECT_EQ(auth["kind"], "auth");
  EXPECT_THAT(to_text(auth), AllOf(HasSubstr("usd::transfer("),
                                   HasSubstr("lab did not call authorize_as_current_contract")));

  const Json muxed = report_of(
      cli, {"run", case_file("wasm/lab.wasm")},
      {"plain", "--to", "MA7QYNF7SOWQ3GLR2BGMZEHXAVIRZA4KVWLTJJFC7MGXUA74P7UJUAAAAAAAAAAAACJUQ"});
  EXPECT_THAT(to_text(muxed["failure"]["message"]),
              HasSubstr("'to' of lab::plain does not fit its type: to takes no muxed address"));

  const Ran wide = cli({"run", case_file("wasm/wide-index.wasm"), "--", "go"});
  expect_refusal(wide, {"built with reference types", "wasm32v1-none"});
  EXPECT_THAT(wide.err, Not(HasSubstr("{")));

  const Json lacking =
      report_of(cli, {"run", "--state", case_file("states/true-ttl.json"), "--id", lab_address},
                {"read", "--id", "2"});
  EXPECT_EQ(lacking["failure"]["kind"], "missing_input");
  EXPECT_EQ(lacking["failure"]["key"], "persistent Row(2)");
}

TEST(Summary, FitsAScreenAndStartsWithTheCause) {
  const Cli cli;
  const Words call{"--", "quote", "--sell", "9", "--buy", "3", "--amount", "1"};
  const Ran brief = cli.ok(
      Words{"run", "--state", case_file("states/true-ttl.json"), "--id", lab_address} + call);
  EXPECT_LE(std::ranges::count(brief.out + brief.err, '\n'), 24);
  EXPECT_EQ(std::ranges::count(brief.err, '\n'), 1);
  EXPECT_LT(brief.out.find("Closed (#7)"), brief.out.find("CPU"));
  EXPECT_THAT(brief.out, Not(::testing::ContainsRegex("unchecked|Limits:")));
  EXPECT_THAT(cli.ok(Words{"run", case_file("wasm/lab.wasm"), "--explain"} + call).out,
              AllOf(HasSubstr("It stopped here"), HasSubstr("Limits:")));
  const std::string demo = cli.ok({"demo"}).out;
  EXPECT_LE(std::ranges::count(demo, '\n'), 24);
  EXPECT_THAT(demo, AllOf(HasSubstr("The costliest lines"), HasSubstr("Advice")));
}

TEST(Cause, AndItsTraceSurviveAReplayThatIsCutShort) {
  const Cli cli;
  const Json report = report_of(
      cli,
      {"run", case_file("wasm/lab.wasm"), "--max-instructions", "1", "--trace-output", "t.json"},
      {"read", "--id", "1"});
  EXPECT_EQ(report["failure"]["kind"], "panic");
  EXPECT_EQ(cli.ok({"demo", "--max-instructions", "1", "--trace-output", "t.json", "--json"})
                .json()["cut_short"],
            true);
}

class RealCauses : public WithSharedData {};

TEST_F(RealCauses, AreInWordsAndHaveARemedyForEveryFailure) {
  std::vector<Words> commands;
  for (const int protocol : {23, 26, 27})
    commands.push_back(Words{"verify"} + core_stream("", protocol).options());
  for (const char* ledgers : {"mainnet", "mainnet-27"})
    commands.push_back({"verify", "--ledgers", shared_data() / ledgers});
  for (const Path& reply : files_under(shared_data() / "replies"))
    commands.push_back({"debug", reply});
  std::map<std::string, int> kinds;
  for (const Words& command : commands) {
    const Ran ran = Cli().ok(command + Words{"--json"});
    for (const Json& report : command[0] == "debug" ? std::vector{ran.json()} : ran.json_lines()) {
      if (report["status"] == "success") continue;
      ++kinds[report["failure"]["kind"]];
      EXPECT_THAT(to_text(report["failure"]["message"]), Not(HasSubstr("no more is known")))
          << report["transaction"];
      EXPECT_THAT(to_text(report["failure"]["remedy"]),
                  Not(::testing::ContainsRegex("^null|Check the values|Replay it")))
          << report["transaction"];
    }
  }
  for (const char* kind : {"auth", "archived", "outside_footprint", "contract_error", "expired",
                           "argument", "out_of_cpu", "limit_exceeded"})
    EXPECT_GT(kinds[kind], 0) << kind;
}

// 6,655,897 of 400,000,000.
TEST_F(RealCauses, SayToDeclareMoreWhereTheNetworkAllowsIt) {
  const Json report = report_of(Cli(), {"debug", shared_data() / "replies/reply-out-of-cpu.json"});
  EXPECT_THAT(to_text(report["failure"]["remedy"]),
              HasSubstr("Declare more instructions: it had used 1.7%"));
}

// The ledgers lack its code, but they have the host's diagnostics.
TEST_F(RealCauses, NameTheKeyThatMainnetsCallDidNotDeclare) {
  const Json report =
      report_of(Cli(), {"debug", "12defef313e13d04e78202a733d046e9c71c5e970b17c47c0c2406f20c19b57d",
                        "--ledgers", shared_data() / "mainnet"});
  EXPECT_EQ(report["failure"]["key"], "Pail(GD7U…MA3D, 160262)");
  EXPECT_EQ(report["failure"]["footprint"], "undeclared");
  EXPECT_EQ(report["failure"]["nearest_key"], "temporary Pail(GD7U…MA3D, 160261)");
}

}  // namespace
}  // namespace soroprof::test
