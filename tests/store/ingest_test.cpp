// `soroprof ingest`, against the figures that are in the ledgers.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <chrono>
#include <future>
#include <random>
#include <set>

#include "base/process.h"
#include "base/text.h"
#include "chain/chain_writer.h"
#include "engine/wasm/edit.h"
#include "monitor/store/schema.h"
#include "rpc/fake_rpc.h"
#include "state/ledger/default_settings.h"
#include "state/ledger/networks.h"
#include "store/databases.h"
#include "support/contracts.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;
using Costs = std::multiset<std::tuple<std::string, std::uint64_t, std::uint64_t>>;

Costs costs_by_chain(const Stream& stream, std::uint32_t last_ledger = UINT32_MAX) {
  Costs costs;
  for (const ExpectedCall& call : stream.calls) {
    if (call.ledger <= last_ledger) costs.emplace(call.transaction, call.cpu, call.memory);
  }
  return costs;
}

// Also checks that the roll-ups and the trees agree with the single calls.
Costs stored_costs(const std::string& address, const Stream& stream) {
  // Those before are set-up, which stellar-core's table does not list.
  const std::uint32_t first = stream.calls.at(0).ledger;
  const Json events = api_json(address, "events?limit=1000");
  EXPECT_EQ(events["total"], events["items"].size());
  EXPECT_EQ(events["total"],
            open_store(address, DatabaseAccess::read)->number("SELECT count(*) FROM calls"));
  Costs costs;
  std::uint64_t in_trees = 0;
  for (const Json& report : events["items"]) {
    const std::uint64_t cpu = to_unsigned(report["cost"]["cpu"]);
    in_trees += report["event"]["has_profile"] == true ? cpu : 0;
    if (report["ledger"] < first || cpu == 0) continue;
    EXPECT_EQ(report["fidelity"], "exact") << report["cause"];
    costs.emplace(report["transaction"], cpu, report["cost"]["memory"]);
  }
  EXPECT_EQ(api_json(address, "viewer")["report"]["cost"]["cpu"], in_trees);
  return costs;
}

// The database and the ledgers' maker do not bear on each other, so each is varied alone.
// NOLINTNEXTLINE(misc-multiple-inheritance): the stories are data, for more than one fixture.
class Ingest : public OnEachDatabase, public WithStories {
 protected:
  void SetUp() override {
    read_stories(std::string_view(GetParam()).ends_with("core") ? Maker::core : Maker::own);
  }

  [[nodiscard]] Words ingest() const { return {"ingest", "--db", address}; }
  [[nodiscard]] Words backfill(const FakeRpc& server) const {
    return ingest() + server.flags() + Words{"--from-ledger", "7", "--share", "2"};
  }
  [[nodiscard]] Json api(const std::string& request) const { return api_json(address, request); }

  std::string address = new_address();
};

INSTANTIATE_TEST_SUITE_P(Each, Ingest, ::testing::Values("sqlite", "postgres", "sqlite_core"),
                         name_of_kind);

TEST_P(Ingest, StoresTheChainsFiguresOnceHoweverOftenItIsRun) {
  const Words words = ingest() + storage_stream.options() + Words{"--release", "v1"};
  EXPECT_THAT(cli.ok(words).err, HasSubstr("calls a second"));
  EXPECT_THAT(cli.ok(words).err, HasSubstr("Stored 0 calls"));
  EXPECT_EQ(stored_costs(address, storage_stream), costs_by_chain(storage_stream));

  // The same call from a trace is the same call.
  const std::string hash = std::get<0>(*costs_by_chain(storage_stream).begin());
  cli.prepare(Words{"debug", hash, "--trace-output", "one.trace.json"} + storage_stream.options());
  EXPECT_THAT(cli.ok(ingest() + Words{"one.trace.json"}).err, HasSubstr("1 was there already"));
  const Json found = api("events?hash=" + hash.substr(0, 9))["items"];
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(found[0]["event"]["release"], "v1");
  EXPECT_FALSE(found[0].contains("functions"));
}

TEST_P(Ingest, KeepsTheChainsTotalsUntilACallCanBeReplayed) {
  const Words files = add_stream.options();
  Json settings = parse_json(read_file(files[3]));
  for (Json& entry : settings["updated_entry"]) {
    if (entry.contains("contract_cost_params_cpu_instructions"))
      entry.front()[0]["const_term"] = "5";
  }
  cli.write("other prices.json", to_text(settings));
  const Ran first = cli.ok(
      ingest() + Words{files[0], files[1], files[2], "other prices.json", files[4], files[5]});
  EXPECT_THAT(first.err, HasSubstr("could not be replayed"));
  const Json report = api("events?hash=" + add.transaction)["items"][0];
  EXPECT_EQ(report["fidelity"], "incomplete");
  EXPECT_EQ(report["cost"], add.figures());
  EXPECT_THAT(string_of(report["cause"]), HasSubstr("the settings or the entries"));
  EXPECT_EQ(api("functions?call=" + string_of(report["event"]["call"]))["items"].size(), 0);
  const Json before = api("transactions")["all"];

  cli.prepare(ingest() + files);
  EXPECT_EQ(stored_costs(address, add_stream), costs_by_chain(add_stream));
  EXPECT_EQ(api("transactions")["all"]["cpu"], before["cpu"]);
  EXPECT_EQ(api("transactions")["all"]["fee"], before["fee"]);
}

TEST_P(Ingest, TwoWorkersShareABackfill) {
  const FakeRpc server(storage_stream);
  const Cli other;
  auto second = std::async(std::launch::async, [&] { return other.ok(backfill(server)); });
  cli.prepare(backfill(server));
  second.get();
  EXPECT_EQ(stored_costs(address, storage_stream), costs_by_chain(storage_stream));
  static_cast<void>(server.requests());
  cli.prepare(backfill(server));
  for (const Json& request : server.requests()) EXPECT_NE(request["method"], "getLedgers");
}

TEST_P(Ingest, ResumesAfterSigkillAtAnyPoint) {
  const FakeRpc server(storage_stream);
  const auto start = std::chrono::steady_clock::now();
  cli.prepare(backfill(server));
  const std::chrono::duration<double> whole = std::chrono::steady_clock::now() - start;
  std::seed_seq seed{3};
  std::mt19937 random(seed);
  for (int round = 0; round < 3; ++round) {
    address = new_address();
    for (int kills = 0; kills < 5; ++kills) {
      const double delay = std::uniform_real_distribution(0.02, 0.5)(random) * whole.count();
      const Ran ran = cli.program(Words{"timeout", "--foreground", "-s", "KILL",
                                        fmt::format("{:.3f}", 0.001 + delay), soroprof_program()} +
                                  backfill(server));
      EXPECT_THAT(ran.code, ::testing::AnyOf(0, 124, 137)) << ran.err;
    }
    cli.prepare(backfill(server));
    EXPECT_EQ(stored_costs(address, storage_stream), costs_by_chain(storage_stream));
  }
}

TEST_P(Ingest, FollowsFromWhereItStopped) {
  const auto follow_until = [&](const FakeRpc& server, const Words& more, std::uint32_t last) {
    Process follower({Words{"sh", "-c", R"("$@" 2>&1 & read -r _; kill -KILL $!; wait)", "sh",
                            soroprof_program()} +
                          ingest() + server.flags() + Words{"--follow"} + more,
                      cli.environment});
    const std::string wanted = fmt::format("Ledger {}:", last);
    std::string line;
    while (!line.starts_with(wanted) && !line.starts_with("error"))
      line = follower.read_line().value();
    follower.read_to_end();
    EXPECT_THAT(line, HasSubstr("0 ledgers behind, lag"));
  };
  follow_until(FakeRpc(storage_stream, {{"end", 12}}), {"--from-ledger", "7"}, 12);
  EXPECT_EQ(stored_costs(address, storage_stream), costs_by_chain(storage_stream, 12));
  const FakeRpc later(storage_stream, {{"end", 18}});
  follow_until(later, {}, 18);
  EXPECT_EQ(stored_costs(address, storage_stream), costs_by_chain(storage_stream, 18));
}

// These do not depend on the kind of database.
class IngestFile : public OnEachChain {
 protected:
  Cli cli;
  Words ingest{"ingest", "--db", "calls.db"};
  std::string address = cli.path("calls.db");
};
INSTANTIATE_TEST_SUITE_P(Each, IngestFile, makers, name_of_maker);

TEST_P(IngestFile, AsksAServerOnlyForWhatItHasNeverSeen) {
  for (const Stream& stream : {storage_stream, expiry_stream, auth_stream}) {
    SCOPED_TRACE(stream.file);
    const FakeRpc server(stream);
    const std::string file = cli.path(stream.file.filename());
    cli.prepare(Words{"ingest", "--db", file, "--from-ledger", "7", "--no-cache"} + server.flags());
    EXPECT_EQ(stored_costs(file, stream), costs_by_chain(stream));
    std::multiset<std::string> keys;
    for (const Json& request : server.requests()) {
      if (request["method"] != "getLedgerEntries") continue;
      for (const Json& key : request["params"]["keys"]) keys.insert(string_of(key));
    }
    // One setting is also how it learns of the latest ledger.
    for (const std::string& key : keys)
      EXPECT_LE(keys.count(key), key == "AAAACAAAAAA=" ? 2 : 1) << key;
  }
}

TEST_P(IngestFile, SaysWhatIsWrongWithARange) {
  const FakeRpc server(storage_stream, {{"oldest", 12}, {"end", 18}});
  const auto refusal = [&](const Words& words, const Words& phrases) {
    expect_refusal(cli(ingest + server.flags() + words), phrases);
  };
  refusal({"--from-ledger", "9"}, {"does not have ledger 9", "archive"});
  refusal({"--from-ledger", "19"}, {"has not closed yet", "--follow"});
  refusal({"--from-ledger", "14", "--to-ledger", "13"}, {"is before"});
  refusal({}, {"--from-ledger N"});
  refusal({"--follow", "--contract", "CNOT"}, {"not a contract's address"});
  refusal({"--follow", "--webhook", "hooks"}, {"--webhook is not a URL"});
  cli.write("notes.txt", std::string(5000, 'x'));
  expect_refusal(cli({"ingest", "--db", "notes.txt"}), {"not a database"});
  expect_refusal(cli({"serve", "--db", "absent.db"}), {"there is no store", "soroprof ingest"});
}

TEST_P(IngestFile, ResumesOnceAFullDiskHasRoom) {
  const FakeRpc server(storage_stream);
  const Words words =
      ingest + server.flags() + Words{"--from-ledger", "7", "--share", "2", "--no-cache"};
  int failures = 0;
  for (const char* blocks : {"100", "500", "700", "900"}) {
    const Ran ran = cli.program(
        Words{"sh", "-c", R"(ulimit -f "$0" && exec "$@")", blocks, soroprof_program()} + words);
    if (ran.code == 0) break;
    ++failures;
    EXPECT_EQ(ran.code, 3);
    EXPECT_THAT(ran.err, HasSubstr("disk has room"));
  }
  EXPECT_GE(failures, 2);
  cli.prepare(words);
  EXPECT_EQ(stored_costs(address, storage_stream), costs_by_chain(storage_stream));
}

// See receiver.js.
class Receiver {
 public:
  explicit Receiver(const Path& log)
      : log_(log), node_({{"node", source_folder() / "tests/store/receiver.js", log}}) {
    write_file(log, "");
    url = node_.read_line().value();
  }

  [[nodiscard]] std::vector<Json> posts() const { return Ran{.out = read_file(log_)}.json_lines(); }

  std::string url;

 private:
  Path log_;
  Process node_;
};

TEST_P(IngestFile, PostsEachAlertOnceEvenIfTheHookWasDown) {
  const Receiver hook(cli.path("posts"));
  const Ran down =
      cli(ingest + budget_stream.options() + Words{"--webhook", hook.url + "/down/s3cret"});
  EXPECT_EQ(down.code, 3);
  EXPECT_THAT(down.err, HasSubstr("HTTP 503"));
  EXPECT_THAT(down.err, ::testing::Not(HasSubstr("s3cret")));
  for (int round = 0; round < 2; ++round) cli.prepare(ingest + Words{"--webhook", hook.url});

  const Ran listed = cli({"alerts", "--db", "calls.db", "--json"});
  EXPECT_EQ(listed.code, 1);
  const Json alerts = listed.json()["items"];
  ASSERT_EQ(hook.posts().size(), alerts.size());
  EXPECT_EQ(hook.posts().at(0)["body"]["alert"], alerts[0]);
  EXPECT_EQ(alerts[0]["kind"], "budget_failure");
  EXPECT_EQ(api_json(address, "events?outcome=over_budget")["total"], 2);
}

TEST_P(IngestFile, PushesLabelledPprofToPyroscope) {
  const Receiver pyroscope(cli.path("posts"));
  const Words words =
      ingest + add_stream.options() +
      Words{"--pyroscope-url", pyroscope.url + "/", "--release", "v2", "--contract", add_contract};
  cli.prepare(words);
  cli.prepare(words);
  std::uint64_t pushed = 0;
  int calls_of_contract = 0;
  for (const Json& post : pyroscope.posts()) {
    EXPECT_EQ(post["path"], "/push.v1.PusherService/Push");
    EXPECT_EQ(post["type"], "application/json");
    for (const Json& series : post["body"]["series"]) {
      EXPECT_THAT(to_text(series["labels"]), HasSubstr(R"({"name":"release","value":"v2"})"));
      // The call that made the contract is stored too, and has no contract of its own.
      EXPECT_THAT(
          to_text(series["labels"]),
          ::testing::AnyOf(HasSubstr(add_contract),
                           HasSubstr(GetParam() == Maker::own ? "create contract" : add_contract)));
      calls_of_contract +=
          to_text(series["labels"]).find(add_contract) != std::string::npos ? 1 : 0;
      for (const Json& sample : series["samples"]) {
        cli.write("pushed.pb.gz", base64_bytes(sample["rawProfile"]));
        const std::string top =
            cli.program({"go", "tool", "pprof", "-top", "-symbolize=none", "pushed.pb.gz"}).out;
        pushed += std::stoull(top.substr(top.find("% of ") + 5));
      }
    }
  }
  EXPECT_EQ(calls_of_contract, 1);
  EXPECT_GE(pushed, add.cpu);
  EXPECT_EQ(api_json(address, "transactions")["all"]["cpu"]["total"], pushed);
}

TEST_P(IngestFile, SaysWhyPyroscopeRefuses) {
  const Receiver pyroscope(cli.path("posts"));
  const Ran ran =
      cli(ingest + add_stream.options() + Words{"--pyroscope-url", pyroscope.url + "/recent"});
  EXPECT_EQ(ran.code, 3);
  EXPECT_THAT(ran.err, AllOf(HasSubstr("HTTP 400"), HasSubstr("outside of ingestion window")));
}

// Each function of a pair calls both of the next pair, so a long function is on 64 paths. Its
// counts alone take 58 MB.
TEST(IngestMemory, ACallThatExhaustsItIsStoredWithThatReason) {
  constexpr int depth = 6;
  std::string long_body;
  for (int count = 0; count < 19'000; ++count) long_body += "i32.const 0 drop ";
  std::string functions;
  for (int pair = 1; pair < depth; ++pair) {
    const std::string body = fmt::format("(func (call {}) (call {}))", 2 * pair + 1, 2 * pair + 2);
    functions += body + body;
  }
  ChainWriter chain(27, default_settings_for(mainnet.passphrase, {.protocol = 27}).settings);
  const std::string contract = chain.deploy(chain.upload(contract_from_wat(
      "(module (func (export \"large\") (result i64) (call 1) (call 2) (i64.const 2))" + functions +
      "(func (call $long)) (func (call $long)) (func $long " + long_body + ")" +
      "(func (export \"small\") (result i64) (i64.const 2)) (memory 1))")));
  for (const char* function : {"large", "small"})
    chain.close({chain.draft(contract, function, Json::array())});
  const Cli cli;
  cli.write("ledgers.xdr", chain.stream());
  const Ran ran = cli.with_memory(100, {"ingest", "--db", "calls.db", "--ledgers", "ledgers.xdr"});
  ASSERT_EQ(ran.code, 0) << ran.err;
  const Json large =
      api_json(cli.path("calls.db"), "events?call=" + contract + "::large")["items"].at(0);
  EXPECT_THAT(string_of(large["cause"]), HasSubstr("ran out of memory"));
  EXPECT_EQ(large["cost"], chain.calls().at(chain.calls().size() - 2).figures());
  EXPECT_EQ(api_json(cli.path("calls.db"), "events?call=" + contract + "::small")["items"].at(
                0)["fidelity"],
            "exact");
}

TEST(IngestTraces, AContractIsFoundAtAnyDepth) {
  const Cli cli;
  const Json report = cli.ok({"demo", "--json", "--trace-output", "pay.trace.json"}).json();
  const std::string token = string_of(function_named(report, "USDC::transfer")["contract"]);
  const auto stored = [&](const std::string& contract) {
    return cli.ok({"ingest", "--db", "calls.db", "--contract", contract, "."}).err;
  };
  EXPECT_THAT(stored("CAA3QKIP2SNVXUJTB4HKOGF55JTSSMQGED3FZYNHMNSXYV3DRRMAWA3Y"),
              HasSubstr("Stored 0 calls"));
  EXPECT_THAT(stored(token), HasSubstr("Stored 1 call"));
  const Json events = api_json(cli.path("calls.db"), "events?contract=" + token);
  EXPECT_EQ(events["items"].at(0)["cost"], report["cost"]);
  // Six employees' entries, as one frame.
  const Json stored_report = api_json(cli.path("calls.db"), "events/1");
  EXPECT_EQ(function_named(stored_report, "put_contract_data")["keys"][0]["key"],
            "persistent Employee(…)");
  EXPECT_EQ(function_named(stored_report, "put_contract_data")["keys"][0]["calls"], 6);
}

TEST(IngestTraces, SymbolsThatComeLaterAddLinesToStoredCalls) {
  const Cli cli;
  cli.write("plain.wasm", wasm::stripped(wasm::decode(read_file(debug_build("hot")))));
  const Words call{"--", "churn", "--rounds", "50"};
  cli.prepare(Words{"run", "plain.wasm", "--trace-output", "plain.trace.json"} + call);
  cli.prepare({"ingest", "--db", "calls.db", "plain.trace.json"});
  const auto database = open_store(cli.path("calls.db"), DatabaseAccess::read);
  StoreReader reader(*database);
  EXPECT_EQ(api_json(reader, "events/1")["lines"].size(), 0);
  EXPECT_THAT(api_text(reader, "functions"), ::testing::Not(HasSubstr("lib.rs")));

  expect_refusal(cli({"ingest", "--db", "calls.db", "--symbols", debug_build("heap")}),
                 {"other code"});
  EXPECT_THAT(cli.ok({"ingest", "--db", "calls.db", "--symbols", debug_build("hot")}).err,
              HasSubstr("Added source lines to 1 stored Wasm"));
  cli.prepare({"ingest", "--db", "calls.db", "--symbols", debug_build("hot")});
  const auto costs_of_lines = [](const Json& report) {
    std::map<std::string, Json> lines;
    for (const Json& line : report["lines"])
      lines[to_text(line["file"]) + to_text(line["line"])] = line["total_cpu"];
    return lines;
  };
  const Json direct = cli.ok(Words{"run", debug_build("hot"), "--json"} + call).json();
  EXPECT_GT(direct["lines"].size(), 3);
  EXPECT_EQ(costs_of_lines(api_json(reader, "events/1")), costs_of_lines(direct));
  EXPECT_THAT(api_text(reader, "functions"), HasSubstr("lib.rs"));
}

}  // namespace
}  // namespace soroprof::test
