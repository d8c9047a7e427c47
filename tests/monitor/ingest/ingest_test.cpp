// `soroprof ingest`, against the figures that are in the ledgers.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>
#include <ctime>
#include <future>
#include <set>

#include "base/process.h"
#include "base/text.h"
#include "chain/chain_writer.h"
#include "engine/wasm/edit.h"
#include "ledger/history/framing.h"
#include "ledger/history/ledger.h"
#include "ledger/rpc/fake_rpc.h"
#include "ledger/view/default_settings.h"
#include "ledger/view/networks.h"
#include "monitor/store/databases.h"
#include "monitor/store/schema.h"
#include "monitor/store/stored_costs.h"
#include "support/contracts.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;

// The database and the ledgers' maker do not bear on each other, so each is varied alone.
// NOLINTNEXTLINE(misc-multiple-inheritance): the stories are data, for more than one fixture.
class Ingest : public OnEachDatabase, public WithStories {
 protected:
  void SetUp() override {
    read_stories(std::string_view(GetParam()).ends_with("core") ? Maker::core : Maker::own);
  }

  [[nodiscard]] Words ingest() const { return {"ingest", "--db", address}; }
  [[nodiscard]] Words backfill(const FakeRpc& server) const {
    return ingest() + server.flags() + Words{"--from-ledger", "7", "--ledgers-per-batch", "2"};
  }
  [[nodiscard]] Json api(const std::string& request) const { return api_json(address, request); }
  [[nodiscard]] std::int64_t number(const std::string& sql) const {
    return open_store(address, DatabaseAccess::read)->number(sql);
  }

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
  // Neither is given a ledger until both have claimed a batch.
  const FakeRpc server(storage_stream, {{"workers", 2}});
  const auto work = [&](const std::string& name) {
    return Cli().ok(backfill(server) +
                    Words{"--rpc-header", "X-Worker: " + name, "--rpc-timeout", "600"});
  };
  auto second = std::async(std::launch::async, work, "second");
  for (const Ran& ran : {work("first"), second.get()})
    EXPECT_THAT(ran.err, ::testing::Not(HasSubstr("there already")));
  EXPECT_EQ(number("SELECT count(DISTINCT worker) FROM work"), 2);
  EXPECT_EQ(stored_costs(address, storage_stream), costs_by_chain(storage_stream));
  static_cast<void>(server.requests());
  cli.prepare(backfill(server));
  // The last is read again, to see that the network has not been reset.
  std::vector<Json> pages;
  for (const Json& request : server.requests()) {
    if (request["method"] == "getLedgers") pages.push_back(request["params"]);
  }
  ASSERT_EQ(pages.size(), 1);
  EXPECT_EQ(pages[0]["pagination"]["limit"], 1);
}

TEST_P(Ingest, ResumesAfterSigkillAtAnyPoint) {
  const FakeRpc server(storage_stream);
  const auto words = [&] { return backfill(server) + Words{"--no-cache"}; };
  cli.prepare(words());
  const std::size_t requests = server.requests().size();
  const std::int64_t all = number("SELECT count(*) FROM calls");
  const auto kill_after = [&](std::size_t answered) {
    Json faults(answered, nullptr);
    faults.push_back("kill_client");
    server.change({{"faults", faults}});
    static_cast<void>(server.requests());  // The server counts from here.
    const char* script = R"(exec "$@" --rpc-header "X-Pid: $$")";
    const Ran ran = cli.program(Words{"sh", "-c", script, "sh", soroprof_program()} + words());
    EXPECT_EQ(ran.code, 128 + SIGKILL) << ran.err;
    server.change({{"faults", Json::array({nullptr})}});
  };
  std::set<std::int64_t> stored_when_killed;
  for (std::size_t quarter = 1; quarter <= 3; ++quarter) {
    address = new_address();
    kill_after(requests * quarter / 4);
    stored_when_killed.insert(number("SELECT count(*) FROM calls"));
    kill_after(5);  // Again, soon after it has taken over the batch that was left.
    cli.prepare(words());
    EXPECT_EQ(stored_costs(address, storage_stream), costs_by_chain(storage_stream));
  }
  EXPECT_GE(stored_when_killed.size(), 2);
  EXPECT_LT(*stored_when_killed.rbegin(), all);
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
    for (const std::string& key : keys) EXPECT_EQ(keys.count(key), 1) << key;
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

TEST(IngestFlags, AreRefusedWhereTheyWouldHaveNoEffect) {
  const Cli cli;
  const Stream stream = own_stream("add.xdr");
  const FakeRpc server(stream);
  cli.write("lake/.config.json", "{}");
  const std::map<std::string, Words> modes{
      {"follow", server.flags() + Words{"--follow"}},
      {"range", server.flags() + Words{"--from-ledger", "7"}},
      {"files", {"--ledgers", stream.file}},
      {"helped", server.flags() + Words{"--ledgers", stream.file}},
      {"lake", {"--lake", server.url(), "--ledger-range", "2..9"}},
      {"folder", {"--lake", "lake", "--ledger-range", "2..9"}},
      {"traces", {"one.trace.json"}},
      {"none", {}}};
  const std::string no_server = "files lake folder traces none";
  const std::string no_download = "files folder traces none";
  const std::string no_ledgers = "traces none";
  const std::pair<Words, std::string> refused_in[] = {
      {{"--ledgers-per-batch", "5"}, "follow helped " + no_server},
      {{"--lease", "5"}, "helped " + no_server},
      {{"--search-ledgers", "5"}, no_server},
      {{"--rpc-header", "A: b"}, no_server},
      {{"--rpc-token", "t"}, no_server},
      {{"--rpc-timeout", "5"}, no_download},
      {{"--no-cache"}, no_download},
      {{"--cache-limit", "5"}, no_download},
      {{"--max-download", "5"}, no_download},
      {{"--cache-limit", "5", "--no-cache"}, "follow range helped lake"},
      {{"--max-instructions", "5"}, no_ledgers},
      {{"--settings", stream.settings}, no_ledgers},
      {{"--network-passphrase", "Other"}, no_ledgers},
      {{"--network", "local"}, "traces"},
      {{"--network", "local", "--network-passphrase", "Other"}, "files lake folder"},
      {server.flags(), "traces"},
      {{"--ledger-range", "2..9"}, "traces"},
      {{"--to-ledger", "9"}, "files helped lake folder traces"},
      {{"--state", "state.json"}, "follow range " + no_ledgers},
      {{"--contract", "CAA3QKIP2SNVXUJTB4HKOGF55JTSSMQGED3FZYNHMNSXYV3DRRMAWA3Y"}, "none"},
      {{"--release", "v1"}, "none"},
      {{"--config-dir", "lake"}, "none"},
      {{"--accept-reset"}, "follow range files helped lake folder traces"},
      {{"--webhook", server.url() + "/a", "--webhook", server.url() + "/b"}, "range none"}};
  for (const auto& [flag, names] : refused_in) {
    for (const std::string& mode : split(names, ' ')) {
      SCOPED_TRACE(flag[0] + " with " + mode);
      expect_refusal(cli(Words{"ingest", "--db", "calls.db"} + modes.at(mode) + flag), {flag[0]});
    }
  }
  EXPECT_FALSE(cli.has("calls.db"));
  EXPECT_EQ(server.requests().size(), 0);
  expect_refusal(cli({"alerts", "--db", "calls.db", "--json", "--format", "markdown"}),
                 {"--format has no effect"});
  expect_refusal(cli({"alerts", "--db", "calls.db", "--release", "a", "--release", "b"}),
                 {"--release is given twice"});
  expect_refusal(cli({"serve", "--db", "calls.db", "--db", "other.db"}), {"--db is given twice"});
  expect_refusal(cli({"ingest", "--db", "calls.db", "--accept-reset"}), {"has been found reset"});
  expect_refusal(cli({"ingest", "--db", "calls.db", "lake"}), {"holds no *.trace.json"});
  expect_refusal(
      cli(Words{"ingest", "--db", "calls.db", "--ledger-range", "50..60"} + stream.options()),
      {"none of the ledgers"});
}

TEST_P(IngestFile, KeepsNoMoreTracesThanItIsToldEvenWithNoNewCalls) {
  cli.prepare(ingest + storage_stream.options());
  const auto traces = [&] {
    return open_store(address, DatabaseAccess::read)
        ->number("SELECT count(*) FROM traces WHERE reason = 0");
  };
  ASSERT_GT(traces(), 2);
  cli.prepare(ingest + Words{"--keep-traces", "2"});
  EXPECT_EQ(traces(), 2);
}

// A ledger's header names the protocol that the next one runs on.
TEST(IngestFiles, FailOnceTheRestIsStoredIfCallsHadNoHost) {
  const Stream stream = own_stream("storage.xdr");
  Bytes ledgers = read_file(stream.file);
  for_each_ledger(Bytes(ledgers), [&](std::size_t offset, ByteView record) {
    const LedgerSummary ledger = summarize_ledger(record);
    const std::size_t protocol =
        offset + record.find(ledger.header.hash) + ledger.header.hash.size();
    if (ledger.header.sequence > 15) ledgers.replace(protocol, 4, big_endian32(77));
    return ledger.size;
  });
  const Cli cli;
  cli.write("ledgers.xdr", ledgers);
  const Ran ran = cli(
      {"ingest", "--db", "calls.db", "--ledgers", "ledgers.xdr", "--settings", stream.settings});
  expect_refusal(ran, {"no host for protocol 77", "newer soroprof"});
  EXPECT_THAT(stored_costs(cli.path("calls.db"), stream),
              ::testing::IsSupersetOf(costs_by_chain(stream, 15)));
}

TEST_P(IngestFile, ResumesOnceAFullDiskHasRoom) {
  const FakeRpc server(storage_stream);
  const Words words = ingest + server.flags() +
                      Words{"--from-ledger", "7", "--ledgers-per-batch", "2", "--no-cache"};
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
      : log_(log), node_({{"node", source_folder() / "tests/monitor/ingest/receiver.js", log}}) {
    write_file(log, "");
    url = node_.read_line().value();
  }

  [[nodiscard]] std::vector<Json> posts() const { return Ran{.out = read_file(log_)}.json_lines(); }

  // The CPU of the profiles that Pyroscope would have kept.
  [[nodiscard]] std::uint64_t kept_cpu() const {
    std::uint64_t cpu = 0;
    for (const Json& post : posts()) cpu += to_unsigned(post["kept"]);
    return cpu;
  }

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
  EXPECT_THAT(string_of(hook.posts().at(0)["body"]["content"]), HasSubstr("ran out of resources"));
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

// Each ledger is a batch of its own, and so is pushed apart from those that close near it.
TEST_P(IngestFile, PyroscopeKeepsEveryCallOnceThroughFailedPushes) {
  const FakeRpc server(storage_stream);
  for (const auto& [path, code] : {std::pair("/", 0), {"/lossy", 0}, {"/down", 3}, {"/picky", 3}}) {
    SCOPED_TRACE(path);
    const std::string name = std::string("store") + (path + 1);
    const Receiver pyroscope(cli.path(name + ".posts"));
    const Words words{"ingest", "--db", name, "--pyroscope-url"};
    const Ran first =
        cli(words + Words{pyroscope.url + path, "--from-ledger", "7", "--ledgers-per-batch", "1"} +
            server.flags());
    EXPECT_EQ(first.code, code) << first.err;
    const Json total = api_json(cli.path(name), "viewer")["report"]["cost"]["cpu"];
    EXPECT_EQ(total == pyroscope.kept_cpu(), code == 0);
    EXPECT_EQ(pyroscope.kept_cpu() == 0, path == std::string("/down"));

    cli.prepare(words + Words{pyroscope.url});
    EXPECT_EQ(total, pyroscope.kept_cpu());
    const std::size_t posts = pyroscope.posts().size();
    cli.prepare(words + Words{pyroscope.url});
    EXPECT_EQ(pyroscope.posts().size(), posts);
  }
}

TEST(IngestTraces, PyroscopeKeepsCallsOfOneSecondThatComeInTwoRuns) {
  const Cli cli;
  const Receiver pyroscope(cli.path("posts"));
  std::uint64_t cpu = 0;
  for (const char* rounds : {"5", "6"}) {
    const Ran ran = cli.ok({"run", debug_build("hot"), "--json", "--timestamp", "1767225600",
                            "--trace-output", "one.trace.json", "--", "churn", "--rounds", rounds});
    cpu += to_unsigned(ran.json()["cost"]["cpu"]);
    cli.prepare({"ingest", "--db", "calls.db", "--pyroscope-url", pyroscope.url, "one.trace.json"});
  }
  EXPECT_EQ(pyroscope.kept_cpu(), cpu);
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

TEST(IngestTraces, OneThatIsDatedYearsAheadRemovesNothingAndSilencesNoAlert) {
  const Cli cli;
  const Stream stream = own_stream("budget.xdr");
  const Words ingest{"ingest", "--db", "calls.db"};
  cli.prepare(ingest + stream.options());
  const Json before = api_json(cli.path("calls.db"), "store");
  const Json alerts = cli({"alerts", "--db", "calls.db", "--json"}).json();
  ASSERT_GT(alerts["items"].size(), 0);

  const auto three_years_on = std::time(nullptr) + std::time_t{3} * 365 * 86'400;
  cli.prepare({"run", debug_build("hot"), "--timestamp", std::to_string(three_years_on),
               "--trace-output", "ahead.trace.json", "--", "churn", "--rounds", "5"});
  cli.prepare(ingest + Words{"ahead.trace.json", "--retain-days", "30"});
  EXPECT_EQ(api_json(cli.path("calls.db"), "store")["count"], to_unsigned(before["count"]) + 1);
  EXPECT_EQ(cli({"alerts", "--db", "calls.db", "--json"}).json(), alerts);
  EXPECT_EQ(api_json(cli.path("calls.db"), "alerts"), alerts);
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
