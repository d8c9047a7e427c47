// Calls that the chain has not applied: `simulate`, `run` on a network, and what-ifs.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/text.h"
#include "engine/billing/limits.h"
#include "engine/billing/usage.h"
#include "engine/host/call_summary.h"
#include "ledger/history/file_history.h"
#include "ledger/rpc/fake_rpc.h"
#include "stellar/xdr.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class Tried : public OnEachChain {
 protected:
  [[nodiscard]] Json report(const Words& words) const {
    return cli.ok(words + Words{"--json"}).json();
  }
  // Simulates on the state that the ledger `end` left.
  [[nodiscard]] Json simulate(const Json& envelope, const Stream& stream, int end) const {
    return report(Words{"simulate", base64(envelope)} + FakeRpc(stream, {{"end", end}}).flags());
  }
  static std::string base64(const Json& envelope) {
    return encode_xdr("TransactionEnvelope", envelope);
  }
  static Json envelope_in(const Stream& stream, std::uint32_t ledger) {
    return FakeRpc(stream).envelope_of(stream.call_in(ledger).transaction);
  }
  [[nodiscard]] Json code_key() const {
    const Json envelope = envelope_in(add_stream, 9);
    const Json& keys = envelope["tx"]["tx"]["ext"]["v1"]["resources"]["footprint"]["read_only"];
    return keys[keys[0].contains("contract_code") ? 0 : 1];
  }
  // As `--build-only` leaves it.
  static Json bare(Json envelope) {
    envelope["tx"]["signatures"] = Json::array();
    envelope["tx"]["tx"]["ext"] = "v0";
    envelope["tx"]["tx"]["operations"][0]["body"]["invoke_host_function"]["auth"] = Json::array();
    return envelope;
  }

  // A contract that exports `function`, of two arguments.
  void build(const std::string& file, const std::string& function, const std::string& body) const {
    const std::string imports =
        import_of("put_contract_data") + import_of("vec_get") + import_of("require_auth_for_args");
    cli.write(
        file,
        contract_from_wat(fmt::format(
            R"((module {} (func (export "{}") (param $a i64) (param $b i64) (result i64) (local $n i32) {})))",
            imports, function, body)));
  }

  Cli cli;
};
INSTANTIATE_TEST_SUITE_P(Each, Tried, makers, name_of_maker);

using StellarCoresChecks = WithSharedData;

TEST_F(StellarCoresChecks, GiveTheChainsResult) {
  std::map<std::string, int> results;
  for (const int protocol : {23, 26}) {
    const Stream all = core_stream("", protocol);
    const auto check = [&](const FoundCall& found) {
      const PastCall& call = found.call;
      if (!call.default_settings.empty() || !call.unknowns.empty()) return;
      std::string failure = check_declaration(call.invocation) + check_entries(call.invocation);
      if (failure.empty()) {
        const Outcome outcome = run_on_host(call.invocation);
        failure =
            outcome.succeeded() ? check_effects(call.invocation, outcome) : outcome.error->text();
        if (failure.empty() && !summarize_call(call.invocation.function).is_ttl_operation()) {
          const auto& metrics = call.chain.metrics;
          EXPECT_EQ(disk_read_bytes(call.invocation), metrics.at("ledger_read_byte"));
          EXPECT_EQ(write_bytes(outcome), metrics.at("ledger_write_byte"));
          EXPECT_EQ(event_bytes(outcome), metrics.at("emit_event_byte"));
        }
      }
      EXPECT_EQ(failure.empty(), call.chain.succeeded())
          << found.file << to_hex(call.hash) << failure;
      ++results[name_of(call.chain.result)];
    };
    for_each_call({{all.file}, {all.passphrase}, all.settings}, check, [](std::uint32_t) {});
  }
  for (const char* result :
       {"Success", "Trapped", "ResourceLimitExceeded", "InsufficientRefundableFee"}) {
    EXPECT_GT(results[result], 0) << result;
  }
}

TEST_P(Tried, SimulationPredictsWhatTheChainThenCharged) {
  // An upload, a deployment, a call, a write, and a call that two kinds of account have signed.
  const std::pair<Stream, std::uint32_t> cases[] = {
      {add_stream, 7}, {add_stream, 8}, {add_stream, 9}, {storage_stream, 12}, {auth_stream, 19}};
  for (const auto& [stream, ledger] : cases) {
    const Json found = simulate(envelope_in(stream, ledger), stream, static_cast<int>(ledger) - 1);
    EXPECT_EQ(found["cost"], stream.call_in(ledger).figures());
    EXPECT_EQ(found["transaction"], stream.call_in(ledger).transaction);
    EXPECT_EQ(found["fidelity"], "unchecked");
    EXPECT_EQ(found["trial"]["as_declared"]["passes"], true);
  }
}

TEST_P(Tried, AnEnvelopeComesAsTextOrAFileOrStandardInput) {
  const std::string text = base64(envelope_in(add_stream, 9));
  cli.write("tx.txt", text.substr(0, 76) + "\r\n" + text.substr(76) + "\r\n");
  cli.write("tx.xdr", from_base64(text).value());
  const FakeRpc server(add_stream, {{"end", 8}});
  for (const Words& words : {Words{"simulate", "tx.txt"},
                             {"simulate", "tx.xdr"},
                             {"simulate", "-"},
                             {"simulate"},
                             {"profile", "--xdr", text}}) {
    const Ran ran = cli(words + server.flags(), text + "\n");
    EXPECT_THAT(ran.out, AllOf(HasSubstr(grouped(add.cpu)), HasSubstr("2,000,000"),
                               HasSubstr(grouped(add.cpu + 50'000))))
        << ran.err;
  }
  for (const Json& request : server.requests())
    EXPECT_THAT(string_of(request["method"]), ::testing::StartsWith("get"));

  Json classic = bare(envelope_in(add_stream, 9));
  classic["tx"]["tx"]["operations"][0]["body"] = "inflation";
  const std::pair<std::string, const char*> bad[] = {
      {text.substr(0, 100), "not a transaction envelope"},
      {"tx.missing", "nor a file"},
      {add.transaction, "soroprof debug"},
      {base64(classic), "classic"}};
  for (const auto& [given, phrase] : bad)
    expect_refusal(cli(Words{"simulate", given} + server.flags()), {phrase});
  EXPECT_EQ(server.requests().size(), 0);
}

TEST_P(Tried, ABareEnvelopeGetsItsFootprintAndAuth) {
  for (const std::uint32_t ledger : {7U, 8U, 9U}) {
    const Json found =
        simulate(bare(envelope_in(add_stream, ledger)), add_stream, static_cast<int>(ledger) - 1);
    EXPECT_EQ(found["status"], "success");
    EXPECT_EQ(found["trial"]["as_declared"], nullptr);
    EXPECT_EQ(found["trial"]["within_limits"]["passes"], true);
    // Only the order of the footprint differs from the chain's.
    EXPECT_NEAR(found["cost"]["cpu"].get<double>(),
                static_cast<double>(add_stream.call_in(ledger).cpu), 1000);
  }
  const Json unsigned_auth = simulate(bare(envelope_in(auth_stream, 19)), auth_stream, 18);
  EXPECT_EQ(unsigned_auth["status"], "success");
  EXPECT_EQ(unsigned_auth["trial"]["needs_signatures"], true);
  EXPECT_THAT(to_text(unsigned_auth["notes"]), HasSubstr("Auth was skipped"));
}

TEST_P(Tried, WhatWasMeasuredIsJustEnoughToDeclare) {
  Json envelope = envelope_in(storage_stream, 12);
  envelope["tx"]["signatures"] = Json::array();
  const Json measured = simulate(envelope, storage_stream, 11)["trial"]["resources"];
  Json& data = envelope["tx"]["tx"]["ext"]["v1"];
  const auto verdict = [&](const std::string& short_of) {
    for (const auto& [name, row] : measured.items()) {
      (name == "resource_fee" ? data : data["resources"])[name] =
          to_signed(row["measured"]) - (name == short_of ? 1 : 0);
    }
    const Json found = simulate(envelope, storage_stream, 11);
    EXPECT_EQ(found["cost"], storage_stream.call_in(12).figures());
    EXPECT_EQ(found["trial"]["within_limits"]["passes"], true);
    return to_text(found["trial"]["as_declared"]["failure"]);
  };
  EXPECT_EQ(verdict(""), "null");
  EXPECT_THAT(
      verdict("instructions"),
      HasSubstr("more than the " + grouped(storage_stream.call_in(12).cpu - 1) + " instructions"));
  EXPECT_THAT(verdict("write_bytes"), HasSubstr("it writes"));
  EXPECT_THAT(verdict("resource_fee"), HasSubstr("rent"));
}

TEST_P(Tried, RunCallsALiveContractAndCanSaveWhatItFetched) {
  const Words call{"--json", "--", "add", "--a", "7", "--b", "16"};
  cli.environment["STELLAR_CONFIG_HOME"] = cli.path("config");
  cli.write("config/contract-ids/adder.json",
            to_text({{"ids", {{add_stream.passphrase, add_contract}}}}));
  Json live;
  {
    const FakeRpc server(add_stream);
    cli.write("config/network/core.toml", fmt::format("rpc_url = '{}'\nnetwork_passphrase = '{}'\n",
                                                      server.url(), add_stream.passphrase));
    live =
        cli.ok(Words{"run", "--id", "adder", "-n", "core", "--save-state", "s.json"} + call).json();
    expect_refusal(cli(Words{"run", "--id", "nobody", "-n", "core"} + call), {"alias"});
  }
  EXPECT_EQ(live["result"], "23");
  EXPECT_EQ(live["network"], "core");
  EXPECT_EQ(live["guest"]["cpu"], add.guest_cpu);
  EXPECT_EQ(cli.ok(Words{"run", "--id", "adder", "--state", "s.json"} + call).json()["cost"],
            live["cost"]);
  EXPECT_EQ(report({"simulate", base64(envelope_in(add_stream, 9)), "--state", "s.json"})["cost"],
            add.figures());
}

// `first` is written in ledgers 12 and 16, and `second` in 14.
TEST(LiveEntries, AreAllOfOneLedger) {
  const Cli cli;
  const Stream stream = own_stream("storage.xdr");
  const Json second = FakeRpc(stream).envelope_of(
      stream.call_in(14)
          .transaction)["tx"]["tx"]["ext"]["v1"]["resources"]["footprint"]["read_write"][0];
  cli.write("both.toml", fmt::format(R"(contracts.registry.id = {}
    calls = [{{contract = 'registry', function = 'get', args = {{key = 'first'}}}},
             {{name = 'second', contract = 'registry', function = 'get', args = {{key = 'second'}}}}])",
                                     to_text(second["contract_data"]["contract"])));
  const auto run_if_it_moves_to = [&](int end) {
    const FakeRpc server(
        stream, {{"end", 13}, {"later", {{"key", encode_xdr("LedgerKey", second)}, {"end", end}}}});
    return cli.ok(Words{"run", "both.toml", "--json"} + server.flags());
  };
  EXPECT_EQ(run_if_it_moves_to(15).json()["ledger"], 14) << "nothing that it read has changed";
  const Ran again = run_if_it_moves_to(16);
  EXPECT_THAT(again.err, AllOf(HasSubstr("ledgers 13 to 16"), HasSubstr("persistent first")));
  EXPECT_EQ(again.json()["ledger"], 17);
}

TEST_P(Tried, TheSameBuildCostsTheSame) {
  const FakeRpc server(add_stream);
  const Json key = code_key();
  const Json reply = server.call("getLedgerEntries", {{"keys", {encode_xdr("LedgerKey", key)}}});
  const Json code = decode_xdr("LedgerEntryData", string_of(reply["result"]["entries"][0]["xdr"]));
  cli.write("same.wasm", hex_bytes(code["contract_code"]["code"]));
  const Json found =
      report(Words{"debug", add.transaction, "--wasm", "same.wasm"} + server.flags());
  EXPECT_EQ(found["cost"], add.figures());
  EXPECT_EQ(found["trial"]["as_declared"]["passes"], true);
}

TEST_P(Tried, ANewBuildsKeysAreFoundFromEverySource) {
  build("writes.wasm", "add",
        "(drop (call $put_contract_data (local.get $a) (local.get $b) (i64.const 1))) (local.get "
        "$b)");
  const FakeRpc server(add_stream);
  cli.prepare(Words{"debug", add.transaction, "--trace-output", "t.json"} + server.flags());
  std::set<Json> costs;
  for (const Words& source : {Words{add.transaction} + server.flags(),
                              Words{add.transaction} + add_stream.options(), Words{"t.json"}}) {
    const Json found = report(Words{"debug"} + source + Words{"--wasm", "writes.wasm"});
    const Json& simulation = found["trial"];
    EXPECT_EQ(found["result"], "16");
    EXPECT_EQ(found["fidelity"], "differs");
    EXPECT_THAT(string_of(simulation["as_declared"]["failure"]), HasSubstr("footprint"));
    EXPECT_EQ(simulation["within_limits"]["passes"], true);
    EXPECT_EQ(simulation["new_keys"],
              Json::array({fmt::format("persistent 7 of {} (to write)", add_contract)}));
    // Five words, an address, and two values of two words each.
    EXPECT_EQ(simulation["resources"]["write_bytes"]["measured"], 5 * 4 + 36 + 2 * 8);
    costs.insert(found["cost"]);
  }
  EXPECT_EQ(costs.size(), 1);
  const Ran ran = cli.ok({"debug", "t.json", "--wasm", "writes.wasm", "--trace-output", "w.json"});
  EXPECT_THAT(ran.out, AllOf(HasSubstr("As declared, the call fails"),
                             HasSubstr("limits, the call passes"), HasSubstr("too low")));
  EXPECT_EQ(report({"debug", "w.json"})["trial"]["within_limits"]["passes"], true);
}

TEST_P(Tried, ANewBuildIsHeldAgainstTheDeclarationAndTheNetworksLimits) {
  build("slow.wasm", "add",
        "(loop (br_if 0 (i32.lt_u (local.tee $n (i32.add (local.get $n) (i32.const 1))) (i32.const "
        "100000)))) (local.get $a)");
  build("endless.wasm", "add", "(loop (br 0)) (local.get $a)");
  const Words debug = Words{"debug", add.transaction} + add_stream.options();
  const Json slow = report(debug + Words{"--wasm", add_contract + "=slow.wasm"});
  EXPECT_EQ(slow["status"], "success");
  EXPECT_THAT(string_of(slow["trial"]["as_declared"]["failure"]),
              HasSubstr("the 2,000,000 instructions that it declares"));
  EXPECT_EQ(slow["trial"]["within_limits"]["passes"], true);
  const Json endless =
      report(debug + Words{"--wasm", string_of(code_key()["contract_code"]["hash"]).substr(0, 8) +
                                         "=endless.wasm"});
  EXPECT_EQ(endless["status"], "over_budget");
  EXPECT_THAT(string_of(endless["trial"]["within_limits"]["failure"]),
              HasSubstr("that the network allows"));

  cli.write("no_meta.wasm", Bytes("\0asm\1\0\0\0", 8));
  expect_refusal(cli(debug + Words{"--wasm", "no_meta.wasm"}), {"no_meta.wasm"});
  expect_refusal(cli(debug + Words{"--wasm", "pool=slow.wasm"}), {"'pool'", add_contract});
  expect_refusal(cli(debug + Words{"--wasm", "slow.wasm", "--wasm", "endless.wasm"}),
                 {"two builds"});
}

TEST_P(Tried, SaysWhenTheOldSignaturesDoNotCoverANewBuild) {
  build(
      "other_args.wasm", GetParam() == Maker::core ? "tree_fn" : "approve",
      "(call $require_auth_for_args (call $vec_get (local.get $a) (i64.const 4)) (local.get $a))");
  const Json found =
      report(Words{"debug", auth_stream.call_in(19).transaction, "--wasm", "other_args.wasm"} +
             FakeRpc(auth_stream).flags());
  EXPECT_THAT(string_of(found["trial"]["as_declared"]["failure"]), HasSubstr("Error(Auth"));
  EXPECT_EQ(found["trial"]["needs_signatures"], true);
  EXPECT_EQ(found["trial"]["within_limits"]["passes"], true);
}

// The temporary entry that ledger 15 wrote had expired when ledger 31 read it.
TEST_P(Tried, AnEarlierLedgerShowsWhySimulationPassed) {
  const Words debug{"debug", expiry_stream.call_in(31).transaction};
  const FakeRpc server(expiry_stream);
  for (const Words& source : {server.flags(), expiry_stream.options()}) {
    const Json found = report(debug + source + Words{"--state-at", "20"});
    EXPECT_EQ(found["status"], "success");
    EXPECT_EQ(found["ledger"], 21);
    EXPECT_EQ(found["fidelity"], "differs");
    // Ledger 35 makes the same read, of an entry that is there.
    EXPECT_EQ(found["cost"], expiry_stream.call_in(35).figures());
    EXPECT_THAT(to_text(found["trial"]["changed_entries"]),
                AllOf(HasSubstr("temporary"), HasSubstr("expired")));
    EXPECT_EQ(report(debug + source + Words{"--state-at", "30"})["cost"],
              expiry_stream.call_in(31).figures());
    expect_refusal(cli(debug + source + Words{"--state-at", "31"}), {"not before"});
  }
  expect_refusal(cli(debug + server.flags() + Words{"--state-at", "20", "--search-ledgers", "5"}),
                 {"--search-ledgers 11"});
}

// It is a transfer of XLM by the account that pays for it.
TEST_F(StellarCoresChecks, TakeTheFeeOnTheStateOfAnEarlierLedgerToo) {
  const Stream stream = core_stream("221f1cad327fb891.xdr");
  const Words debug{"debug", stream.call_in(16).transaction, "--state-at", "15", "--json"};
  EXPECT_EQ(Cli().ok(debug + stream.options()).json()["fidelity"], "exact");
}

using ArchivedEntries = WithSharedData;

// The code and the instance were archived when ledger 32 called them. The code was then restored.
TEST_F(ArchivedEntries, FailACallThatPassedEarlier) {
  const Cli cli;
  const auto report = [&](const Words& words) { return cli.ok(words + Words{"--json"}).json(); };
  const FakeRpc server(core_stream("0706b7146a33b84a.xdr"));
  const Words debug =
      Words{"debug", "ca7d508927bd11af7a2390f163b31615a402d985278eea46771acba7d5147a4d"} +
      server.flags();
  const std::string instance =
      "instance of CAA3QKIP2SNVXUJTB4HKOGF55JTSSMQGED3FZYNHMNSXYV3DRRMAWA3Y";
  for (const char* reach : {"0", "100"}) {
    const Words search{"--search-ledgers", reach};
    const Json found = report(debug + search);
    EXPECT_EQ(found["result"], "EntryArchived");
    const char* code = search[1] == "0" ? "is a guess" : "does not restore: code fc644715";
    EXPECT_THAT(to_text(found["notes"]), AllOf(HasSubstr(instance), HasSubstr(code)));
    const Json simulation = report(debug + search + Words{"--protocol-version", "28"})["trial"];
    EXPECT_THAT(string_of(simulation["as_declared"]["failure"]), HasSubstr("archived"));
    EXPECT_EQ(simulation["new_keys"].back(), instance + " (to restore)");
  }
  const Json earlier = report(debug + Words{"--state-at", "12"})["trial"];
  EXPECT_EQ(earlier["as_declared"]["passes"], true);
  EXPECT_THAT(to_text(earlier["changed_entries"]), HasSubstr(instance + " (archived)"));
}

TEST_P(Tried, ReplaysAtOtherPricesAndOnAnotherHost) {
  const Path own = add_stream.settings;
  Json settings = parse_json(read_file(own));
  settings["updated_entry"][0].front()[0]["const_term"] = 5;
  cli.write("dearer.json", to_text(settings));
  const FakeRpc server(add_stream);
  const Words debug = Words{"debug", add.transaction} + server.flags();
  EXPECT_EQ(report(debug + Words{"--settings", own, "--protocol-version", "27"})["fidelity"],
            "exact");
  const Json dearer = report(debug + Words{"--settings", "dearer.json"});
  EXPECT_EQ(dearer["cost"]["cpu"],
            add.cpu + add_fuel + helper_fuel);  // One more for each unit of its fuel.
  EXPECT_THAT(string_of(dearer["cause"]), HasSubstr("dearer.json"));
  const Json later = report(debug + Words{"--protocol-version", "28"});
  EXPECT_EQ(later["protocol"], 28);
  EXPECT_EQ(later["result"], "23");
}

}  // namespace
}  // namespace soroprof::test
