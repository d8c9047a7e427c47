// Causes in terms of the user's own data. Where a remedy gives a figure, the call is made again
// with that figure, on the official host.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/first_where.h"
#include "query/cause.h"
#include "stellar/misfit.h"
#include "stellar/random_xdr.h"
#include "support/cases.h"
#include "support/stellar_xdr.h"
#include "support/wat.h"
#include "workload/what_if/what_if.h"

namespace soroprof::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

std::string said_of(const Json& report) {
  const Json& failure = report.at("failure");
  return fmt::format("{} {} {}", string_of(failure["message"]),
                     joined(mapped(failure["details"], string_of), " "),
                     string_of(failure["remedy"]));
}

Json desk_call(const char* scenario, const char* call) {
  return report_of(Cli(), {"run", "--scenario", desk_file(scenario), "--call", call});
}

// The last call of a scenario that has the asset `usd`, of which alice holds 5.
Json last_asset_call(const std::string& calls) {
  const Cli cli;
  cli.write("s.toml", "[contracts]\nusd = { asset = 'USD', balances = { alice = 5 } }\n" + calls);
  return cli.ok({"run", "--scenario", "s.toml", "--json"}).json();
}

std::string asset_call(const char* function, const char* arguments, bool is_last = true) {
  return fmt::format("[[calls]]\n{}contract = 'usd'\nfunction = '{}'\nargs = {{ {} }}\n",
                     is_last ? "name = 'last'\n" : "", function, arguments);
}

// The account has 3 XLM, two subentries, and a base reserve of 0.5 XLM.
TEST(AssetCause, SaysWhatTheReserveLeavesToSend) {
  const Cli cli;
  const Json reserve = simulated_on_desk(cli, "reserve.xdr", "assets.json");
  EXPECT_EQ(reserve["failure"]["address"],
            "GDYEP3FV25R5MY7YOOMRXFYXYWUF6L6CGGHPH5AUTM55KXP7Z6XAVFIU");
  EXPECT_EQ(reserve["failure"]["error_name"], "BalanceError");
  EXPECT_THAT(said_of(reserve), AllOf(HasSubstr("must keep 20,000,000 for its reserve"),
                                      HasSubstr("can send 9,999,900"), HasSubstr("resource fee")));

  // This one declares its fee of 20,100, so the figure is the very last that passes.
  EXPECT_THAT(said_of(simulated_on_desk(cli, "send-max.xdr", "assets.json")),
              HasSubstr("Send no more than 9,979,900"));
  const auto passes_with = [&](const char* amount) {
    Json envelope =
        parse_json(replaced(read_file(desk_file("saved/decoded.json")), "10000000", amount));
    envelope["tx"]["signatures"] = Json::array();
    return report_of(cli, {"simulate", to_text(envelope), "--state",
                           desk_file("assets.json")})["trial"]["as_declared"]["passes"];
  };
  EXPECT_EQ(passes_with("9979900"), true);
  EXPECT_EQ(passes_with("9979901"), false);
}

TEST(AssetCause, SaysWhoseBalanceOrAllowanceIsShort) {
  EXPECT_THAT(said_of(desk_call("try-call.toml", "plain")),
              HasSubstr("alice has 5 of usd, so it can send 5, and the call takes 6"));
  EXPECT_THAT(
      said_of(last_asset_call(
          asset_call("approve",
                     "from = 'alice', spender = 'bob', amount = 2, expiration_ledger = 60000100",
                     false) +
          asset_call("transfer_from", "spender = 'bob', from = 'alice', to = 'bob', amount = 3"))),
      HasSubstr("allowance of usd that alice has given to bob is 2, and the call takes 3"));
  EXPECT_THAT(said_of(last_asset_call(asset_call("mint", "to = 'alice', amount = -1"))),
              HasSubstr("an amount of 0 or more"));
}

class OnAnAsset : public ::testing::TestWithParam<std::uint32_t> {
 protected:
  // Alice holds 50 and sends 10 to Bob, once `edit` has changed or emptied his trustline.
  Cause cause_with(const std::function<void(LedgerEntry&, xdr::TrustlineEntry&)>& edit) {
    LocalLedger& ledger = bench.sandbox().ledger();
    const auto asset = xdr::Asset::issued("USD", Address::of(ledger.account("issuer")));
    const std::string usd = bench.sandbox().deploy_asset(asset);
    ledger.set_balance(asset, usd, ledger.account("alice"), 50);
    const auto value = [&](const char* name) {
      return xdr::encode(Value::of_address(Address::of(ledger.account(name))));
    };
    Invocation call = bench.call(
        usd, "transfer",
        {value("alice"), value("bob"), xdr::encode(Value::of_number(ValueKind::i128, "10"))});
    const Bytes key = xdr::encode(xdr::LedgerKey{.type = xdr::EntryType::trustline,
                                                 .owner = Address::of(ledger.account("bob")),
                                                 .asset = asset});
    LedgerEntry& entry = *std::ranges::find(call.footprint, key, &LedgerEntry::key);
    auto line = xdr::decode<xdr::TrustlineEntry>(entry.entry);
    edit(entry, line);
    if (entry.exists()) entry.entry = xdr::encode(line);
    Cause cause = cause_of(profile_of(call)).value();
    EXPECT_EQ(cause.address, ledger.account("bob"));
    return cause;
  }

  Bench bench{GetParam()};
};

TEST_P(OnAnAsset, TheCauseNamesTheTrustline) {
  EXPECT_THAT(cause_with([](auto&, auto& line) { line.balance = 3, line.limit = 7; }).message,
              HasSubstr("has 3 of USD, and its limit lets it hold 7, so it can receive 4"));
  EXPECT_THAT(cause_with([](auto&, auto& line) { line.flags = 0; }).message,
              HasSubstr("The issuer has not authorised"));
  EXPECT_THAT(cause_with([](auto& entry, auto&) { entry.entry = Bytes(); }).message,
              HasSubstr("has no trustline to USD"));
}

INSTANTIATE_TEST_SUITE_P(EachHost, OnAnAsset, ::testing::ValuesIn(host_protocols()));

TEST(WalletCause, IsThePolicysOwnError) {
  const Json report = desk_call("policy.toml", "over-cap");
  EXPECT_EQ(report["failure"]["kind"], "auth");
  // The wallet's own error 2 is called Locked.
  EXPECT_EQ(report["failure"]["error_name"], "OverCap");
  EXPECT_THAT(said_of(report), AllOf(HasSubstr("policy raised its error OverCap (#2), within the "
                                               "__check_auth of wallet"),
                                     Not(HasSubstr("Sign"))));
}

TEST(WalletCause, NamesTheGuardiansMissingEntryWhichRunSigns) {
  const Cli cli;
  EXPECT_EQ(desk_call("policy.toml", "guarded")["status"], "success");
  EXPECT_EQ(simulated_on_desk(cli, "guardian-signed.xdr", "wallets.json")["status"], "success");
  const Json signed_envelope = decode_xdr(
      "TransactionEnvelope", std::string(trimmed(read_file(desk_file("guardian-signed.xdr")))));
  const Json& auth =
      signed_envelope["tx"]["tx"]["operations"][0]["body"]["invoke_host_function"]["auth"];
  const Json missing = simulated_on_desk(cli, "guardian-missing.xdr", "wallets.json");
  EXPECT_EQ(missing["failure"]["address"], auth[1]["credentials"]["address"]["address"]);
  EXPECT_THAT(said_of(missing),
              AllOf(HasSubstr("::__check_auth("), HasSubstr("Add an authorisation entry of G")));
}

TEST(StoredValueCause, SaysWhatIsThereAndWhatTheCodeReads) {
  const Json fields = desk_call("old-struct.toml", "added-field");
  EXPECT_EQ(fields["failure"]["kind"], "stored_value");
  EXPECT_EQ(fields["failure"]["key"], "persistent Terms(1)");
  EXPECT_THAT(said_of(fields), HasSubstr("has 2 fields, and the code reads 3: it lacks fee_bps"));
  EXPECT_THAT(said_of(desk_call("old-struct.toml", "wider-number")),
              HasSubstr("Rate is the u32 25, and the code reads a u64"));
}

// `read_terms` takes {amount: i128, days: u32, fee_bps: u32}, and `drip` takes a u32.
TEST(StoredValueCause, IsFoundInAFieldAndNeverBlamesAGoodValue) {
  Bench bench;
  const std::string desk = bench.deploy(read_file(desk_file("desk.wasm")));
  const auto store = [&](const std::vector<Value>& key, const Value& value) {
    bench.sandbox().ledger().put({Address::of(desk), Value::of_vec(key), value});
  };
  store({Value::of_symbol("Terms"), Value::of_u32(1)},
        Value::of_struct({{"amount", Value::of_number(ValueKind::i128, "5")},
                          {"days", Value::of_u32(1)},
                          {"fee_bps", Value::of_number(ValueKind::i64, "30")}}));
  const Cause field = cause_of(profile_of(bench.call(desk, "read_terms", {u32_value(1)}))).value();
  EXPECT_EQ(field.path, "Terms(1).fee_bps");
  EXPECT_THAT(field.message, HasSubstr("is the i64 30, and the code reads a u32"));

  // One more than this overflows, just after it is read.
  store({Value::of_symbol("Drip")}, Value::of_u32(UINT32_MAX));
  EXPECT_EQ(cause_of(profile_of(bench.call(desk, "drip"))).value().kind, CauseKind::panic);
}

TEST(ArgumentCause, GivesThePathAndBothTypes) {
  const Cli cli;
  const Json field = simulated_on_desk(cli, "field-type.xdr", "desk.json");
  EXPECT_EQ(field["failure"]["path"], "terms.amount");
  EXPECT_THAT(said_of(field), HasSubstr("terms.amount is the u64 5, and must be an i128"));
  EXPECT_THAT(
      said_of(simulated_on_desk(cli, "string-keys.xdr", "desk.json")),
      HasSubstr("has strings for keys, such as \"amount\", and a struct's must be symbols"));
  EXPECT_THAT(said_of(simulated_on_desk(cli, "unsorted.xdr", "desk.json")),
              HasSubstr("Zinc goes before gold"));
  EXPECT_THAT(said_of(simulated_on_desk(cli, "unsorted-enum-keys.xdr", "desk.json")),
              HasSubstr("Device(0x0100) goes before Device(0x02)"));
}

TEST(ArgumentCause, FindsAFlawInJustTheValuesThatTheHostRefuses) {
  Bench bench;
  const std::string contract = bench.deploy(contract_from_wat(
      R"((module (func (export "take") (param i64) (result i64) (i64.const 2))))"));
  Invocation call = bench.call(contract, "take", {u32_value(1)});
  RandomXdr random(33);
  int refused = 0;
  for (int round = 0; round < 600; ++round) {
    const Bytes bytes = xdr::from_json("ScVal", random.value());
    const auto value = xdr::decode<Value>(bytes);
    // Whether a host takes a tag depends on its protocol.
    if (any_part(value, [](const Value& part) { return part.is(ValueKind::executable_tag); }))
      continue;
    call.function = invoke_function(contract, "take", {bytes});
    const bool is_refused = !run_on_host(call).succeeded();
    refused += is_refused ? 1 : 0;
    EXPECT_EQ(find_flaw(value, "value").has_value(), is_refused)
        << to_text(xdr::to_json("ScVal", bytes));
  }
  EXPECT_GT(refused, 50);
}

TEST(CaughtCause, IsExplainedAsIfItHadEndedTheCall) {
  EXPECT_THAT(said_of(desk_call("try-call.toml", "wrapped")),
              AllOf(HasSubstr("NotPaid (#20)"), HasSubstr("alice has 5 of usd"),
                    HasSubstr("BalanceError (#10)"), HasSubstr("Send no more than 5")));
  EXPECT_THAT(said_of(desk_call("try-call.toml", "swallowed-then-panic")),
              HasSubstr("well raised its error Dry (#1)"));
  EXPECT_THAT(said_of(desk_call("try-call.toml", "account-as-contract")),
              AllOf(HasSubstr("used the account alice as a contract"),
                    HasSubstr("`try_` call does not catch this")));
  // The host's own note of a failed frame is not something that a contract logged.
  EXPECT_FALSE(desk_call("try-call.toml", "swallowed").contains("log"));
}

TEST(LoggedCause, HasTheLogAndNoWordOfCargo) {
  const Cli cli;
  const Ran ran = cli.ok({"run", desk_file("logged.wasm"), "--explain", "--trace-output", "t.json",
                          "--", "take", "--n", "0"});
  const char* line = "runtime_error: stock is empty in shop.sol:12:9-38";
  EXPECT_THAT(ran.out, HasSubstr(std::string("logged \"") + line));
  EXPECT_THAT(ran.out + ran.err, Not(::testing::ContainsRegex("soroprof build|[Cc]argo|build.rs")));
  EXPECT_EQ(std::ranges::count(ran.err, '\n'), 1);
  EXPECT_THAT(cli.ok({"trace", "t.json"}).out, HasSubstr(line));
  EXPECT_EQ(cli.ok({"profile", "t.json", "--json"}).json()["log"][0]["text"], line);
}

TEST(LoggedCause, StaysTextAndIsKeptForACallThatPasses) {
  const Cli cli;
  // Its 20 pages are never touched, which Rust code would be told to mend in build.rs.
  cli.write("noisy.wasm", contract_from_wat(fmt::format(
                              R"((module {} (memory (export "memory") 20)
      (data (i32.const 0) "\1b[2J\0d\e2\80\ae<b>\ff")
      (func (export "go") (result i64)
        (call $log_from_linear_memory (i64.const 4) (i64.const 0xc00000004) (i64.const 4) (i64.const 4)))))",
                              import_of("log_from_linear_memory"))));
  const std::string summary =
      cli.ok({"run", "noisy.wasm", "--explain", "--trace-output", "t.json", "--", "go"}).out;
  EXPECT_THAT(summary, AllOf(HasSubstr("Have its compiler give it less"), Not(HasSubstr("argo"))));
  for (const std::string& shown : {summary, cli.ok({"trace", "t.json"}).out}) {
    EXPECT_THAT(shown, AllOf(HasSubstr("[2J"), HasSubstr("<b>")));
    for (const char* control : {"\x1b", "\r", "\x80\xae", "\xff"})
      EXPECT_THAT(shown, Not(HasSubstr(control)));
  }
}

// Five pages of 32,096 bytes are over the 132,096 that a call may write, and four are not.
TEST(RestorationCause, NamesWhatToRestoreFirst) {
  const Cli cli;
  const Json report = simulated_on_desk(cli, "scan.xdr", "archived.json");
  EXPECT_THAT(said_of(report), HasSubstr("Restore 1 entry first"));
  EXPECT_EQ(report["trial"]["resources"], Json::object());
  EXPECT_EQ(simulated_on_desk(cli, "scan-four.xdr", "archived.json")["status"], "success");

  Json restored = Json::array();
  const Json snapshot = parse_json(read_file(desk_file("archived.json")));
  for (Json item : snapshot["ledger_entries"]) {
    const Json& key = item["entry"]["data"]["contract_data"]["key"];
    if (to_text(key) != R"({"vec":[{"symbol":"Page"},{"u32":0}]})") continue;
    item["live_until"] = 66'000'000;
    restored.push_back(item);
  }
  ASSERT_EQ(report["failure"]["key"], "persistent Page(0)");
  cli.write("restored.json", to_text({{"ledger_entries", restored}}));
  EXPECT_EQ(simulated_on_desk(cli, "scan.xdr", "archived.json",
                              {"--override", "restored.json"})["status"],
            "success");
}

// Each function writes under a key that it takes from somewhere else than its arguments.
class MovedKey : public ::testing::Test {
 protected:
  static Cause cause_of_call(const Invocation& call) { return cause_of(profile_of(call)).value(); }

  Bench bench;
  std::string contract = bench.deploy(contract_from_wat(fmt::format(
      R"((module {}
        (func $put (param i64 i64) (result i64) (call $put_contract_data (local.get 0) (local.get 1) (i64.const 1)))
        (func (export "set") (param i64) (result i64) (call $put (i64.const 1) (local.get 0)))
        (func (export "by_entry") (result i64)
          (call $put (call $get_contract_data (i64.const 1) (i64.const 1)) (i64.const 2)))
        (func (export "by_number") (result i64) (call $put (call $get_ledger_sequence) (i64.const 2)))
        (func (export "by_time") (result i64) (call $put (call $get_ledger_timestamp) (i64.const 2)))
        (func (export "by_chance") (result i64)
          (call $put (i64.or (i64.shl (call $prng_u64_in_inclusive_range (i64.const 0) (i64.const 0xffffffff))
            (i64.const 32)) (i64.const 4)) (i64.const 2)))))",
      import_of("put_contract_data") + import_of("get_contract_data") +
          import_of("get_ledger_sequence") + import_of("get_ledger_timestamp") +
          import_of("prng_u64_in_inclusive_range"))));
};

TEST_F(MovedKey, IsTracedToTheClockOrToChance) {
  Invocation call = bench.call(contract, "by_number");
  call.ledger.sequence += 4;
  EXPECT_EQ(cause_of_call(call).moved_by, KeyMover::clock);
  EXPECT_THAT(cause_of_call(call).details.back(), HasSubstr("number as it was 4 ledgers earlier"));
  call = bench.call(contract, "by_time");
  call.ledger.close_time += 10;
  EXPECT_THAT(cause_of_call(call).details.back(), HasSubstr("time as it was 2 ledgers earlier"));
  call = bench.call(contract, "by_chance");
  call.seed = sha256("the ledger's own");
  EXPECT_EQ(cause_of_call(call).moved_by, KeyMover::chance);
}

TEST_F(MovedKey, IsTracedToAnotherCallsWrite) {
  LocalLedger& ledger = bench.sandbox().ledger();
  ledger.commit(run_on_host(bench.call(contract, "set", {u32_value(7)})));
  Invocation call = bench.call(contract, "by_entry");
  LocalLedger before = ledger;
  ledger.commit(run_on_host(bench.call(contract, "set", {u32_value(8)})));
  for (LedgerEntry& entry : call.footprint) entry.entry = ledger.find(entry.key).entry;

  // The write was two ledgers before the call's own, and nothing shows what was before that.
  const std::uint32_t written = call.ledger.sequence - 2;
  PastTransaction past{
      Profiler().profile({.invocation = call}), [&](std::optional<std::uint32_t> after) {
        if (after < written - 1) throw Error("the ledgers start later", "");
        return LedgerView{.ledger = call.ledger,
                          .find = after < written ? before.source() : ledger.source()};
      }};
  EXPECT_EQ(past.call.profile.run.failure_cause->moved_by, KeyMover::unknown);
  find_earlier_write(past);
  const Cause& cause = past.call.profile.run.failure_cause.value();
  EXPECT_EQ(cause.moved_by, KeyMover::write);
  EXPECT_THAT(cause.details.back(), AllOf(HasSubstr(fmt::format("ledger {} left", written - 1)),
                                          HasSubstr("wrote persistent true of")));
}

TEST(FirstWhere, FindsEveryThreshold) {
  for (std::uint32_t most = 0; most < 40; ++most) {
    for (std::uint32_t first = 1; first < 45; ++first) {
      EXPECT_EQ(first_where(most, [&](std::uint32_t it) { return it >= first; }),
                first <= most ? std::optional(first) : std::nullopt);
    }
  }
}

}  // namespace
}  // namespace soroprof::test
