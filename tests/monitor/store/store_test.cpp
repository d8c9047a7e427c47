// The store itself, on both databases, with calls that ran on the official host.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <future>
#include <random>

#include "base/compression.h"
#include "base/task.h"
#include "base/text.h"
#include "engine/host/keys.h"
#include "formats/flamegraph/formats.h"
#include "formats/trace/labelled_frames.h"
#include "ledger/rpc/fake_rpc.h"
#include "monitor/ingest/demo_traffic.h"
#include "monitor/ingest/ingester.h"
#include "monitor/ingest/stored_chain.h"
#include "monitor/store/code.h"
#include "monitor/store/databases.h"
#include "monitor/store/retention.h"
#include "monitor/store/schema.h"
#include "monitor/store/stored_costs.h"
#include "monitor/store/work_queue.h"
#include "support/data.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;

constexpr std::uint64_t new_year = 1'767'225'600;

// `run(n)` calls `light` once, and loops n times in `heavy`, each of which counts to `steps`.
Bytes looping_contract(int steps) {
  return contract_from_wat(fmt::format(R"((module
    (func $light (export "light") (result i64) (i64.const 2))
    (func $heavy (export "heavy") (result i64) (local $left i32)
      (local.set $left (i32.const {}))
      (loop $again (br_if $again (local.tee $left (i32.sub (local.get $left) (i32.const 1)))))
      (i64.const 2))
    (func (export "run") (param $n i64) (result i64) (local $left i32)
      (local.set $left (i32.wrap_i64 (i64.shr_u (local.get $n) (i64.const 32))))
      (if (i32.eqz (local.get $left)) (then unreachable))
      (loop $again
        (drop (call $heavy))
        (br_if $again (local.tee $left (i32.sub (local.get $left) (i32.const 1)))))
      (call $light))))",
                                       steps));
}

class Caller {
 public:
  explicit Caller(int steps = 2000, std::uint32_t protocol = default_protocol)
      : bench_(protocol), contract_(bench_.deploy(looping_contract(steps))) {}

  // With 0 it traps.
  ProfiledCall run(std::uint32_t rounds, std::int64_t price_of_fuel = 4) {
    Invocation invocation = bench_.call(contract_, "run", {u32_value(1)});
    invocation.function = invoke_function(contract_, "run", {u32_value(rounds)});
    invocation.settings.cpu_prices.edit()[0].constant = price_of_fuel;
    return Profiler({.thorough = false}, &finder_)
        .profile({.invocation = invocation,
                  .transaction = "given later",
                  .network = "testnet",
                  .names = {{contract_, "loops"}}});
  }

 private:
  Bench bench_;
  std::string contract_;
  SymbolFinder finder_;
};

std::map<std::string, std::uint64_t> lines_of(const std::string& folded, std::uint64_t times = 1) {
  std::map<std::string, std::uint64_t> lines;
  for (const std::string& line : split(trimmed(folded), '\n'))
    lines[line.substr(0, line.rfind(' '))] += times * std::stoull(line.substr(line.rfind(' ')));
  return lines;
}

class Store : public OnEachDatabase {
 protected:
  std::size_t write(const std::vector<StoredCall>& calls, std::uint64_t most_traces = 3000) {
    std::size_t written = 0;
    database->transaction(DatabaseAccess::write,
                          [&] { written = write_calls(*database, calls, most_traces).size(); });
    return written;
  }

  // One every ten minutes, from where the last left off.
  void write_series(const StoredCall& call, std::size_t count) {
    std::vector<StoredCall> calls;
    for (std::size_t i = 0; i < count; ++i, ++serial_)
      calls.push_back(made_again(call, new_year + 600 * serial_, serial_));
    write(calls);
  }

  std::int64_t rows(const std::string& table) {
    return database->number("SELECT count(*) FROM " + table);
  }
  Json api(const std::string& request) { return api_json(reader, request); }

  std::string address = new_address();
  std::unique_ptr<Database> database = open_store(address, DatabaseAccess::write);
  StoreReader reader{*database};

 private:
  std::uint64_t serial_ = 0;
};

INSTANTIATE_TEST_SUITE_P(Each, Store, database_kinds, name_of_kind);

TEST_P(Store, KeepsEachTreeStackAndWasmOnce) {
  Caller caller;
  const ProfiledCall once = caller.run(1);
  write_series(stored_call(once, ""), 30);
  EXPECT_EQ(rows("trees"), 1);
  const std::int64_t stacks = rows("stacks");
  EXPECT_EQ(stacks, once.profile.tree.nodes().size());
  write_series(stored_call(caller.run(5), ""), 30);
  EXPECT_EQ(rows("calls"), 60);
  EXPECT_EQ(rows("trees"), 2);
  EXPECT_EQ(rows("stacks"), stacks);
  EXPECT_EQ(rows("code"), 1);
}

// A report names only eight guesses, and none of these could be told from its text.
TEST_P(Store, KeepsTheGuessesAndNotesOfATraceAsValues) {
  ProfiledCall call = Caller().run(1);
  CallInput& input = call.input.value();
  for (int i = 0; i < 12; ++i)
    input.guessed.push_back({fmt::format("key {}", i), "absent (or not)", i % 2 == 0});
  input.missing = {"key 3"};
  input.notes = {diagnostic(note::saved, "The fee shown is a note of the input's.")};
  write_series(stored_call(call, ""), 1);
  reader.read([&] {
    const CallInput kept =
        stored_trace(*database, 1, find_event(reader.catalog(), 1).value().report.run).value();
    const auto parts = [](const Guess& it) {
      return std::tuple(it.key, it.assumption, it.is_of_ttl);
    };
    EXPECT_EQ(mapped(kept.guessed, parts), mapped(input.guessed, parts));
    EXPECT_EQ(kept.missing, input.missing);
    EXPECT_EQ(kept.notes, input.notes);
  });
}

TEST_P(Store, WritesACallOnceAndABatchWholeOrNotAtAll) {
  const StoredCall call = stored_call(Caller().run(1), "");
  const std::vector batch{made_again(call, new_year, 1), made_again(call, new_year, 1),
                          made_again(call, new_year, 2)};
  const auto write_and_fail = [&] {
    write_calls(*database, batch);
    throw std::runtime_error("stop");
  };
  EXPECT_THROW(database->transaction(DatabaseAccess::write, write_and_fail), std::runtime_error);
  EXPECT_EQ(rows("calls") + rows("rollups") + rows("trees"), 0);
  EXPECT_EQ(write(batch), 2);
  EXPECT_EQ(write(batch), 0);
  EXPECT_EQ(api("events")["total"], 2);
}

struct Selected {
  std::vector<std::uint64_t> costs;
  std::uint64_t failed = 0;
  std::uint64_t fee = 0;
};

// The oracle: a sorted list of the calls themselves.
Selected select_calls(const std::vector<StoredCall>& calls, std::uint64_t from, std::uint64_t to,
                      bool only_odd) {
  Selected selected;
  for (const StoredCall& call : calls) {
    if (call.close_time < from || call.close_time >= to) continue;
    if (only_odd && call.series.release != "odd") continue;
    selected.costs.push_back(call.figures.cpu());
    selected.failed += call.series.status == Status::failed ? 1 : 0;
    selected.fee += call.figures.fee.value();
  }
  std::ranges::sort(selected.costs);
  return selected;
}

TEST_P(Store, AnyPeriodHasTheFiguresOfItsCalls) {
  Caller caller;
  std::vector<StoredCall> kinds;
  for (const std::uint32_t rounds : {0U, 1U, 2U, 3U, 5U, 8U, 40U})
    kinds.push_back(stored_call(caller.run(rounds), rounds % 2 == 0 ? "even" : "odd"));
  std::seed_seq seed{7};
  std::mt19937_64 random(seed);
  std::vector<StoredCall> calls;
  for (int batch = 0; batch < 3; ++batch) {
    std::vector<StoredCall> some;
    for (int i = 0; i < 300; ++i) {
      const std::uint64_t time = new_year + random() % (std::uint64_t{1} << (8 + random() % 17));
      some.push_back(made_again(kinds[random() % kinds.size()], time, random()));
    }
    write(some);
    calls.insert(calls.end(), some.begin(), some.end());
  }
  for (int round = 0; round < 40; ++round) {
    const std::uint64_t from = calls[random() % calls.size()].close_time + random() % 2;
    const std::uint64_t to = from + 1 + random() % (std::uint64_t{1} << (6 + random() % 20));
    const bool only_odd = round % 3 == 0;
    const auto [costs, failed, fee] = select_calls(calls, from, to, only_odd);
    const auto filter = fmt::format("?from={}&to={}&release={}", from, to, only_odd ? "odd" : "");
    SCOPED_TRACE(filter);
    const Json all = api("transactions" + filter)["all"];
    ASSERT_EQ(all["count"], costs.size());
    if (costs.empty()) continue;
    EXPECT_EQ(all["failed"], failed);
    EXPECT_EQ(all["fee"]["total"], fee);
    for (const std::size_t percent : {50U, 75U, 95U, 99U})
      EXPECT_EQ(all["cpu"][fmt::format("p{}", percent)],
                costs[(costs.size() * percent + 99) / 100 - 1]);

    const std::size_t offset = random() % costs.size();
    const Json page = api(fmt::format("events{}&offset={}&limit=9", filter, offset))["items"];
    ASSERT_EQ(page.size(), std::min<std::size_t>(9, costs.size() - offset));
    for (std::size_t i = 0; i < page.size(); ++i) {
      EXPECT_EQ(page[i]["cost"]["cpu"], costs[costs.size() - 1 - offset - i]);
      EXPECT_TRUE(page[i]["close_time"] >= from && page[i]["close_time"] < to);
    }
  }
}

TEST_P(Store, CountsCallsThatAllDiffer) {
  StoredCall call = stored_call(Caller().run(1), "");
  const StoredCall replayed = call;
  call.tree = nullptr;
  call.series.replayed = false;
  for (std::uint64_t first = 0; first < 9000; first += 3000) {
    std::vector<StoredCall> calls;
    for (std::uint64_t i = first; i < first + 3000; ++i) {
      calls.push_back(made_again(call, new_year + i * 7200 / 9000, i));
      calls.back().figures.used[0] = 1 + i;
    }
    write(calls);
  }
  EXPECT_GT(database->number("SELECT max(part) FROM rollups"), 1);
  const Json cpu = api("transactions")["all"]["cpu"];
  EXPECT_EQ(cpu["total"], 9000 * 9001 / 2);
  EXPECT_EQ(cpu["p75"], 6750);
  // The first is in a part that has long been full.
  EXPECT_EQ(write({made_again(replayed, new_year, 0)}), 1);
  EXPECT_EQ(api("transactions")["all"]["cpu"]["total"],
            9000 * 9001 / 2 - 1 + replayed.figures.cpu());
}

TEST_P(Store, TheAggregateIsTheSumOfItsProfiles) {
  Caller before;
  Caller upgraded(3000, 26);
  std::map<std::string, std::uint64_t> expected;
  std::uint64_t total = 0;
  std::size_t times = 1;
  for (const ProfiledCall& trace : {before.run(1), before.run(7), before.run(0), upgraded.run(2),
                                    before.run(3, 6), upgraded.run(4, 5)}) {
    write_series(stored_call(trace, ""), ++times);
    total += times * trace.profile.run.cost.cpu;
    for (const auto& [stack, cpu] : lines_of(to_folded(profile_of(trace), cpu_metric()), times))
      expected[stack] += cpu;
    EXPECT_EQ(lines_of(api_text(reader, "folded")), expected);
    std::uint64_t of_functions = 0;
    const Json functions = api("functions?limit=1000");
    for (const Json& function : functions["items"])
      of_functions += to_unsigned(function["cpu"]["total"]);
    EXPECT_EQ(of_functions, total);
  }
}

TEST_P(Store, NamesTheFunctionThatAnUpgradeSlowedAndThePricesThatSpedItUp) {
  Caller slower(6000);
  write_series(stored_call(Caller(2000).run(10), ""), 100);
  write_series(stored_call(slower.run(10), ""), 100);
  const Json trends = api("trends");
  ASSERT_EQ(trends["regressed"].size(), 1);
  const Json& shift = trends["regressed"][0];
  EXPECT_EQ(shift["function"]["name"], "heavy");
  EXPECT_EQ(shift["cause"]["kind"], "upgrade");
  EXPECT_EQ(shift["time"], new_year + 100 * std::uint64_t{600});
  EXPECT_LE(shift["before"]["example"], 100);
  EXPECT_GT(shift["after"]["example"], 100);
  EXPECT_EQ(trends["improved"].size(), 0);
  const Ran alerts = cli({"alerts", "--db", address});
  EXPECT_EQ(alerts.code, 1);
  EXPECT_THAT(alerts.out, HasSubstr("Cause: a Wasm upgrade"));
  EXPECT_THAT(alerts.out, HasSubstr("heavy in loops"));

  write_series(stored_call(slower.run(10, 1), ""), 100);
  EXPECT_EQ(api("trends")["improved"][0]["cause"]["kind"], "prices");
  EXPECT_EQ(cli.ok({"alerts", "--db", address, "--json"}).json()["items"].size(), 0);
}

TEST_P(Store, KeepsABoundedSetOfTracesThatRunAgain) {
  Caller caller;
  const StoredCall good = stored_call(caller.run(2), "");
  const StoredCall bad = stored_call(caller.run(0), "");
  std::vector<StoredCall> calls;
  calls.reserve(203);
  for (std::uint64_t i = 0; i < 200; ++i)
    calls.push_back(made_again(i < 150 ? good : bad, new_year + i, i));
  for (std::uint64_t i = 200; i < 203; ++i) {
    calls.push_back(made_again(good, new_year + i, i));
    calls.back().figures.used[1] = good.series.allowed[1] - 1000 + i;
  }
  write(calls, 4);
  EXPECT_EQ(rows("traces"), 2 + 4 + 3);
  const Json kept = api("events/1/viewer");
  EXPECT_EQ(kept["spans"][0]["arguments"], Json::array({"2"}));
  EXPECT_EQ(kept["report"]["cost"]["cpu"], good.figures.cpu());
  const Json other = api("events/100/viewer");
  EXPECT_EQ(other["spans"].size(), 0);
  EXPECT_EQ(other["report"]["cost"]["cpu"], good.figures.cpu());
}

TEST_P(Store, RetentionRemovesOldDaysAndAllThatOnlyTheyUsed) {
  Caller caller;
  write_series(stored_call(caller.run(1), "old"), 288);
  write_series(stored_call(caller.run(2), "new"), 288);
  EXPECT_EQ(remove_old_calls(*database, 3), 0);
  EXPECT_THAT(cli.ok({"ingest", "--db", address, "--retain-days", "1"}).err,
              HasSubstr("Removed 288 old calls"));
  EXPECT_EQ(api("store")["count"], 288);
  EXPECT_EQ(api("store")["releases"].size(), 1);
  EXPECT_EQ(rows("trees") + rows("series"), 2);
  EXPECT_EQ(database->number("SELECT min(closed) FROM traces"), new_year + 2 * seconds_in_day);
}

TEST_P(Store, DaysCountForEachNetworkFromItsLatestCallThatIsNotAhead) {
  StoredCall call = stored_call(Caller().run(1), "");
  call.series.out_of_resources = true;
  std::uint64_t serial = 0;
  const auto add = [&](const char* network, std::uint64_t time) {
    call.series.entry.network = network;
    write({made_again(call, time, ++serial)});
  };
  const std::uint64_t ahead = database->now() + 1000 * seconds_in_day;
  for (const std::uint64_t day : {0U, 50U, 51U})
    add("quiet", new_year - (300 - day) * seconds_in_day);
  for (const std::uint64_t day : {0U, 100U}) add("busy", new_year - (100 - day) * seconds_in_day);
  add("busy", ahead);
  add("ahead", ahead);
  add("ahead", ahead + 100 * seconds_in_day);

  const Json alerts = api("alerts")["items"];
  std::map<std::string, Json> failures;
  for (const Json& alert : alerts)
    failures[string_of(alert["network"])] = alert["figures"]["failures"];
  EXPECT_EQ(failures, (std::map<std::string, Json>{{"ahead", 2}, {"busy", 1}, {"quiet", 2}}));
  EXPECT_EQ(api("store")["latest"]["busy"], new_year);
  EXPECT_EQ(remove_old_calls(*database, 30), 2);
  for (const char* network : {"quiet", "busy", "ahead"})
    EXPECT_EQ(api(std::string("events?network=") + network)["items"].size(), 2) << network;
  EXPECT_EQ(rows("calls"), 6);
  EXPECT_EQ(rows("traces"), 6);
}

TEST_P(Store, EveryAnswerSaysWhichCallsHaveFoldedPaths) {
  std::string functions;
  for (int index = 0; index < 16; ++index) {
    const int next = index / 2 * 2 + 2;
    functions += fmt::format("(func $f{} {})", index,
                             next < 16 ? fmt::format("call $f{} call $f{}", next, next + 1) : "");
  }
  Bench bench;
  const Invocation doubling = bench.call(
      bench.deploy(
          contract_from_wat("(module" + functions +
                            R"((func (export "go") (result i64) call $f0 call $f1 i64.const 2)))")),
      "go");
  for (const bool folds : {true, false}) {
    ReplayOptions options{.thorough = false};
    if (folds) options.path_limits.paths = 50;
    const ProfiledCall call =
        Profiler(options).profile({.invocation = doubling, .network = "testnet"});
    ASSERT_EQ(call.profile.run.folded, folds);
    const std::string release = folds ? "folded" : "whole";
    write_series(stored_call(call, release), 2);
    const Json events = api("events?release=" + release)["items"];
    ASSERT_EQ(events.size(), 2);
    for (const Json& event : events) {
      EXPECT_EQ(event["folded"], folds);
      EXPECT_EQ(api("events/" + to_text(event["event"]["id"]))["folded"], folds);
    }
    EXPECT_EQ(api("viewer?release=" + release)["report"]["folded"], folds);
  }
}

TEST_P(Store, AFollowerStartsWhereNoneOfItsContractsHasAGap) {
  StoredChain chain(*database, "network");
  const auto place_of = [&](const std::set<std::string>& contracts) {
    return chain.place_of(contracts, {10, 900});
  };
  const auto follow = [&](const std::set<std::string>& contracts, std::uint32_t next,
                          const char* network = "network") {
    WorkQueue(*database, {network, contracts}, 60).follow_on_from(next);
  };
  follow({"A"}, 50, "another network");
  EXPECT_EQ(place_of({"A"}), 900);
  follow({"A"}, 100);
  for (const auto& contracts : {std::set<std::string>{"A", "B"}, {"B"}, {}})
    EXPECT_EQ(place_of(contracts), 100);
  follow({"A", "B"}, 200);
  EXPECT_EQ(place_of({"A"}), 200);
  follow({"A"}, 300);
  EXPECT_EQ(place_of({"A", "B"}), 200);
  EXPECT_EQ(place_of({"A", "C"}), 300);
  EXPECT_EQ(place_of({}), 200);
  follow({}, 250);
  EXPECT_EQ(place_of({"B"}), 250);
  EXPECT_EQ(place_of({"A"}), 300);
}

TEST_P(Store, MigratesAStoreOfVersionOneThatHasCalls) {
  write_series(stored_call(Caller().run(1), ""), 3);
  const Json events = api("events");
  const std::string old = new_address();
  const auto earlier = connect_to(old, DatabaseAccess::write);
  migrate(*earlier, {migrations().front()});
  // Each column is read as a number or as bytes, by the letters after it.
  const std::pair<std::string, std::string> tables[] = {
      {"frames", "nb"},         {"stacks", "nnnn"},  {"layouts", "nb"},   {"trees", "nnb"},
      {"code", "tntnbb"},       {"contracts", "tt"}, {"series", "nb"},    {"wordings", "nb"},
      {"calls", "nbbnnnnnnbb"}, {"traces", "nnnb"},  {"rollups", "nnnnb"}};
  for (const auto& table : tables) {
    database->run("SELECT * FROM " + table.first, {}, [&](const SqlRow& row) {
      SqlValues values;
      for (const char type : table.second) {
        const int column = static_cast<int>(values.size());
        const Bytes bytes(type == 'n' ? "" : row.bytes(column));
        values.push_back(type == 'n'   ? SqlValue(row.id(column))
                         : type == 't' ? SqlValue(bytes)
                                       : SqlBlob{bytes});
      }
      earlier->insert(table.first, {values});
    });
  }
  EXPECT_EQ(api_json(old, "events"), events);
  cli.prepare({"ingest", "--db", old});
  EXPECT_EQ(earlier->number("SELECT max(version) FROM soroprof_schema"), migrations().size());
  EXPECT_EQ(api_json(old, "events"), events);
}

TEST_P(Store, MigratesWholeOrNotAtAllAndRefusesALaterVersion) {
  write_series(stored_call(Caller().run(1), ""), 3);
  std::vector<Migration> later = migrations();
  later.push_back({"ALTER TABLE calls ADD COLUMN note BYTES", "not SQL"});
  EXPECT_THROW(migrate(*database, later), Error);
  EXPECT_EQ(api_json(address, "store")["count"], 3);
  later.back().pop_back();
  migrate(*database, later);
  migrate(*database, later);
  EXPECT_EQ(database->number("SELECT count(*) FROM calls WHERE note IS NULL"), 3);
  for (const char* command : {"ingest", "alerts", "serve"})
    expect_refusal(cli({command, "--db", address}), {"of version 3", "newer soroprof"});
  // Nor does a worker write that had it open already.
  Ingester running(*database, {});
  running.add(Caller().run(2), "trace");
  EXPECT_THROW(running.write_batch(), Error);
  EXPECT_THROW(remove_old_calls(*database, 1), Error);
  EXPECT_EQ(rows("calls"), 3);
}

TEST_P(Store, LeavesAnotherProgramsDatabaseAlone) {
  const std::string other = new_address();
  connect_to(other, DatabaseAccess::write)->execute("CREATE TABLE calls (who TEXT)");
  expect_refusal(cli({"ingest", "--db", other}), {"another program's tables"});
  EXPECT_EQ(connect_to(other, DatabaseAccess::read)->tables(), Words{"calls"});
}

TEST_P(Store, AReaderCannotWrite) {
  EXPECT_THROW(open_store(address, DatabaseAccess::read)->execute("DELETE FROM calls"), Error);
}

TEST_P(Store, WorkersShareARangeAndTakeOverFromTheDead) {
  const auto connection = open_store(address, DatabaseAccess::write);
  WorkQueue first(*database, {"network"}, 1000, "elsewhere:1");
  WorkQueue second(*connection, {"network"}, 1000, "elsewhere:2");
  first.plan(5, 17, 10);
  second.plan(5, 17, 10);
  EXPECT_EQ(first.ledgers_left(), 13);
  LedgerClaim early = first.claim().value();
  LedgerClaim late = second.claim().value();
  EXPECT_EQ(std::tuple(early.first, early.last, late.first, late.last), std::tuple(5, 9, 10, 17));
  early.next = 8;
  late.next = 18;
  EXPECT_TRUE(first.advance(early));
  EXPECT_TRUE(second.advance(late));
  EXPECT_FALSE(second.claim());

  database->execute("UPDATE work SET lease_end = lease_end - 2000");
  EXPECT_EQ(second.claim().value().next, 8);
  early.next = 10;
  EXPECT_FALSE(first.advance(early));
  EXPECT_EQ(second.ledgers_left(), 2);
}

TEST(PostgresStore, IngestWaitsForAServerThatGoesDown) {
  const std::string address = new_postgres_database();
  const auto database = open_store(address, DatabaseAccess::write);
  StoreReader reader(*database);
  Ingester impatient(*database, {.database_timeout = std::chrono::seconds(0)});
  Words warnings;
  Ingester patient(*database, {});
  const Task task{[&](MessageKind, std::string_view warning) {
    warnings.emplace_back(warning);
    start_postgres();
  }};
  const TaskScope scope(task);
  Caller caller;
  impatient.add(caller.run(1), "first");
  impatient.write_batch();
  stop_postgres();
  const Ran refused = Cli()({"ingest", "--db", address});
  EXPECT_EQ(refused.code, 3);
  EXPECT_THAT(refused.err, HasSubstr("Check that the server is up"));
  impatient.add(caller.run(2), "second");
  EXPECT_THROW(impatient.write_batch(), DatabaseDown);
  patient.add(caller.run(3), "third");
  patient.write_batch();
  EXPECT_THAT(warnings, ::testing::ElementsAre(HasSubstr("Waiting for it")));
  impatient.write_batch();
  EXPECT_EQ(api_json(reader, "events")["total"], 3);
}

TEST(PostgresStore, LeavesNoSettingBehindInPgBouncersPool) {
  const PooledDatabase pooled;
  const Cli cli;
  const Stream stream = own_stream("storage.xdr");
  const auto other_program = connect_to(pooled.url, DatabaseAccess::write);
  const auto expect_no_setting = [&] {
    other_program->run(
        "SELECT name FROM pg_settings WHERE source = 'session' AND name IN "
        "('default_transaction_read_only', 'idle_in_transaction_session_timeout')",
        {}, [](const SqlRow& row) { ADD_FAILURE() << row.bytes(0); });
  };
  cli.prepare({"ingest", "--db", pooled.url});
  expect_no_setting();
  const auto reader = open_store(pooled.url, DatabaseAccess::read);
  cli.prepare({"alerts", "--db", pooled.url});
  expect_no_setting();

  const FakeRpc server(stream);
  const Words backfill =
      Words{"ingest", "--db", pooled.url, "--from-ledger", "7", "--ledgers-per-batch", "2"} +
      server.flags();
  const Cli other;
  auto second = std::async(std::launch::async, [&] { return other.ok(backfill); });
  cli.prepare(backfill);
  second.get();
  EXPECT_EQ(stored_costs(pooled.url, stream), costs_by_chain(stream));
  EXPECT_THROW(reader->execute("DELETE FROM calls"), Error);
  expect_no_setting();
  other_program->execute("CREATE TABLE notes (words TEXT)");
}

TEST(StoreAddress, NeverShowsAPassword) {
  const Cli cli;
  const std::string nowhere = "?host=" + cli.path("").string();
  for (const std::string& address : Words{
           "postgres://me:hunter2@/db" + nowhere, "postgres:///db" + nowhere + "&password=hunter2",
           "postgres://me:a@hunter2@/db" + nowhere, "postgres://me:a/hunter2@/db" + nowhere,
           "postgres://me:hunter2%zz@/db" + nowhere, "mysql://me:hunter2@/db", "me:hunter2@db",
           "dbname=db password=hunter2"}) {
    const Ran ran = cli({"ingest", "--db", address});
    EXPECT_GE(ran.code, 2) << address;
    EXPECT_THAT(ran.err, ::testing::Not(HasSubstr("hunter2")));
  }
}

// Three runs of a loop, whose figures `soroprof run` printed when the sample was made.
TEST(StoreFile, VersionOneStaysReadable) {
  const Cli cli;
  cli.write("old.db",
            decompressed(read_file(source_folder() / "tests/monitor/store/version-1.db.gz")));
  cli.prepare({"ingest", "--db", "old.db"});
  const Json events = api_json(cli.path("old.db"), "events?release=v1")["items"];
  ASSERT_EQ(events.size(), 3);
  EXPECT_EQ(events[0]["cost"]["cpu"], 129'753);
  EXPECT_EQ(events[2]["status"], "failed");
  const Json page = api_json(cli.path("old.db"), "events/1/viewer");
  EXPECT_EQ(page["spans"][0]["arguments"], Json::array({"7"}));
  EXPECT_EQ(api_json(cli.path("old.db"), "viewer")["report"]["cost"]["cpu"],
            108'321 + 129'753 + 92'177);
}

// A call to two tokens that are both called USDC, with typed frames and keys.
TEST(StoreFile, WithTypedFramesStaysReadable) {
  const Cli cli;
  cli.write("old.db",
            decompressed(read_file(source_folder() / "tests/monitor/store/typed-frames.db.gz")));
  cli.prepare({"ingest", "--db", "old.db"});
  const Json report = api_json(cli.path("old.db"), "events/1");
  EXPECT_EQ(report["cost"]["cpu"], 224'543);
  EXPECT_THAT(to_text(report["functions"]), ::testing::ContainsRegex("USDC \\(C[^\"]*::decimals"));
}

TEST(KeyPattern, KeepsTheNameAndDropsTheArguments) {
  const std::string account = address_of(key_for("alice"));
  const auto data = [&](const Json& key, const char* durability) {
    return Json{
        {"contract_data", {{"contract", account}, {"key", key}, {"durability", durability}}}};
  };
  const Json usdc{{"credit_alphanum4", {{"asset_code", "USDC"}, {"issuer", account}}}};
  const Json balance{{"symbol", "Balance"}};
  const Json address{{"address", account}};
  const std::vector<std::pair<Json, std::string>> cases{
      {data("ledger_key_contract_instance", "persistent"), "instance"},
      {{{"contract_code", {{"hash", "1a2b3c4d" + std::string(56, '0')}}}}, "code 1a2b3c4d"},
      {data(balance, "persistent"), "persistent Balance"},
      {data({{"vec", Json::array({balance})}}, "persistent"), "persistent Balance"},
      {data({{"vec", Json::array({balance, address})}}, "persistent"), "persistent Balance(…)"},
      {data(address, "persistent"), "persistent …"},
      {data({{"u32", 160261}}, "temporary"), "temporary …"},
      {data({{"ledger_key_nonce", {{"nonce", "77"}}}}, "temporary"), "temporary …"},
      {{{"account", {{"account_id", account}}}}, "account …"},
      {{{"trustline", {{"account_id", account}, {"asset", usdc}}}}, "trustline … USDC"}};
  for (const auto& [json, text] : cases) {
    const StorageKey pattern = key_pattern(storage_key_of(xdr::from_json("LedgerKey", json)));
    EXPECT_EQ(pattern.text, text);
    // So calls that the first release stored add up with later ones.
    EXPECT_EQ(pattern, key_from_label(pattern.contract, text));
  }
}

}  // namespace
}  // namespace soroprof::test
