// `soroprof ingest` from a server that is reset, lags or fails, and from where it last stopped.
#include <gmock/gmock.h>

#include <thread>

#include "base/compression.h"
#include "base/process.h"
#include "base/text.h"
#include "chain/chain_writer.h"
#include "chain/meta.h"
#include "engine/wasm/edit.h"
#include "ledger/rpc/fake_rpc.h"
#include "ledger/view/default_settings.h"
#include "ledger/view/networks.h"
#include "monitor/store/databases.h"
#include "monitor/store/progress.h"
#include "monitor/store/schema.h"
#include "monitor/store/stored_costs.h"
#include "support/contracts.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

// The shell stops it when its input closes, which it does even if the tests crash.
class Follower {
 public:
  Follower(const Cli& cli, const std::string& store, const Words& options)
      : store_(store),
        log_(cli.path("follower.log")),
        process_({Words{"sh", "-c", script, "sh", soroprof_program(), "ingest", "--follow", "--db",
                        store} +
                      options,
                  cli.environment, cli.path(""), log_}) {}
  Follower(const Follower&) = delete;
  Follower& operator=(const Follower&) = delete;
  ~Follower() { process_.read_to_end(); }

  void wait_for_ledger(std::uint32_t sequence) const {
    wait_until([&] {
      return open_store(store_, DatabaseAccess::read)->number("SELECT max(next_ledger) FROM work") >
             sequence;
    });
  }
  void wait_for_words(const std::string& words) const {
    wait_until([&] { return log().find(words) != std::string::npos; });
  }
  // Returns its exit code.
  int wait_for_end() {
    wait_for_words("error: ");
    return std::stoi(process_.read_line().value());
  }
  [[nodiscard]] std::string log() const { return is_file(log_) ? read_file(log_) : ""; }

  void wait_until(const std::function<bool()>& is_so) const {
    for (int tries = 0; tries < 2400; ++tries) {
      const bool had_ended = log().find("error: ") != std::string::npos;
      if (is_so()) return;
      if (had_ended) break;
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    throw std::runtime_error("the follower did not get there: " + log());
  }

 private:
  static constexpr const char* script = R"(exec 3<&0; "$@" & child=$!
      (read -r _ <&3; kill -KILL $child) & stopper=$!
      wait $child; code=$?; kill $stopper 2>/dev/null; echo $code)";

  std::string store_;
  Path log_;
  Process process_;
};

class Follow : public ::testing::Test {
 protected:
  void SetUp() override { cli.prepare(ingest); }

  [[nodiscard]] std::uint64_t networks_reset_now() const {
    return networks_reset(*open_store(store, DatabaseAccess::read));
  }
  [[nodiscard]] Json summary() const { return api_json(store, "transactions")["all"]; }

  Cli cli;
  const std::string store = cli.path("calls.db");
  const Words ingest{"ingest", "--db", store};
  const Words from_seven{"--from-ledger", "7"};
  // They end at ledgers 23 and 9, and differ from ledger 7 on.
  const Stream longer = own_stream("storage.xdr");
  const Stream shorter = own_stream("add.xdr");
};

TEST_F(Follow, StopsAtAResetToLowerOrHigherLedgers) {
  for (const auto& [old, reset, last] : {std::tuple(longer, shorter, 23U), {shorter, longer, 9U}}) {
    SCOPED_TRACE(old.file);
    std::filesystem::remove(store);
    cli.prepare(ingest);
    const FakeRpc server(old);
    Follower follower(cli, store, server.flags() + from_seven);
    follower.wait_for_ledger(last);
    server.change({{"file", reset.file}});
    EXPECT_EQ(follower.wait_for_end(), 2);
    EXPECT_THAT(follower.log(), AllOf(HasSubstr("has been reset"), HasSubstr("--accept-reset")));
    EXPECT_EQ(networks_reset_now(), 1);
    EXPECT_EQ(stored_costs(store, old), costs_by_chain(old));
  }
}

TEST_F(Follow, FindsAResetThatCameWhileItWasStoppedAndGoesOnOnceThatIsAccepted) {
  for (const auto& [old, reset, last] : {std::tuple(longer, shorter, 9U), {shorter, longer, 23U}}) {
    SCOPED_TRACE(old.file);
    std::filesystem::remove(store);
    const FakeRpc first(old);
    const FakeRpc second(reset);
    cli.prepare(ingest + first.flags() + from_seven);
    for (const Words& more : {from_seven, Words{"--follow"}})
      expect_refusal(cli(ingest + second.flags() + more), {"has been reset"});
    // It was only the wrong server.
    cli.prepare(ingest + first.flags() + from_seven);
    EXPECT_EQ(networks_reset_now(), 0);

    expect_refusal(cli(ingest + second.flags() + from_seven), {"has been reset"});
    cli.prepare(ingest + Words{"--accept-reset"});
    EXPECT_EQ(networks_reset_now(), 0);
    Follower(cli, store, second.flags()).wait_for_ledger(last);
    for (const Stream& stream : {old, reset}) {
      const ExpectedCall& call = stream.calls.back();
      EXPECT_EQ(api_json(store, "events?hash=" + call.transaction)["items"].at(0)["cost"],
                call.figures());
    }
  }
}

TEST_F(Follow, WaitsForAServerThatIsBehindInAnyMethod) {
  for (const char* method : {"getLedgers", "getLedgerEntries"}) {
    SCOPED_TRACE(method);
    std::filesystem::remove(store);
    cli.prepare(ingest);
    const FakeRpc server(longer, {{"behind", {{method, 8}}}});
    const Follower follower(cli, store, server.flags() + from_seven + Words{"--rpc-timeout", "1"});
    follower.wait_for_words("is behind");
    server.change({{"behind", Json::object()}});
    follower.wait_for_ledger(23);
    EXPECT_EQ(stored_costs(store, longer), costs_by_chain(longer));
  }
}

TEST_F(Follow, WaitsForAServerThatIsBehindItsOwnPlace) {
  const FakeRpc server(longer, {{"end", 18}});
  Follower(cli, store, server.flags() + from_seven).wait_for_ledger(18);
  server.change({{"end", 8}});
  const Follower follower(cli, store, server.flags());
  follower.wait_for_words("is behind");
  server.change({{"end", 23}});
  follower.wait_for_ledger(23);
  EXPECT_EQ(stored_costs(store, longer), costs_by_chain(longer));
}

// The ledgers that last wrote its entries are needed to rewind them.
TEST_F(Follow, WaitsForLedgersThatAreBehindTheEntries) {
  const FakeRpc server(longer, {{"end", 19}, {"behind", {{"getLedgers", 15}}}});
  const Follower follower(cli, store, server.flags() + Words{"--from-ledger", "15"});
  follower.wait_for_words("is behind");
  server.change({{"behind", Json::object()}});
  follower.wait_for_ledger(19);
  EXPECT_EQ(summary()["count"], 5);
  EXPECT_EQ(summary()["replayed"], 5);
}

TEST_F(Follow, ARangeFailsAsTheSystemDoesWhenTheServerStaysBehind) {
  const FakeRpc server(longer, {{"behind", {{"getLedgers", 12}}}});
  const Ran ran = cli(ingest + server.flags() + from_seven + Words{"--rpc-timeout", "1"});
  EXPECT_EQ(ran.code, 3);
  EXPECT_THAT(ran.err,
              AllOf(HasSubstr("does not have ledger 13 yet"), Not(HasSubstr("--from-ledger"))));
}

TEST_F(Follow, ALedgerIsNotGivenUpWhileAServerThatMayHaveItIsDown) {
  const FakeRpc recent(longer, {{"oldest", 15}});
  const FakeRpc archive(longer, {{"faults", {"no_credit"}}});
  const Follower follower(cli, store,
                          Words{"--rpc-url", recent.url() + "," + archive.url()} + from_seven);
  follower.wait_for_words("Trying again");
  archive.change({{"faults", Json::array({nullptr})}});
  follower.wait_for_ledger(23);
  EXPECT_EQ(stored_costs(store, longer), costs_by_chain(longer));
}

TEST_F(Follow, WaitsAsLongAsTheServerAsks) {
  const FakeRpc server(shorter);
  const Follower follower(cli, store, server.flags() + from_seven + Words{"--rpc-timeout", "1"});
  follower.wait_for_ledger(9);
  server.change({{"faults", {"wait_six_seconds"}}});
  follower.wait_for_words("asks for a wait of 6 s");
  const Json refused = server.requests().back();
  Json next;
  follower.wait_until([&] { return !(next = server.requests()).empty(); });
  EXPECT_GE(to_unsigned(next[0]["at"]) - to_unsigned(refused["at"]), 5990);
}

TEST_F(Follow, StopsAtAProtocolWhoseLedgersItCannotRead) {
  const FakeRpc server(shorter, {{"protocol", 77}});
  expect_refusal(cli(ingest + server.flags() + Words{"--follow", "--rpc-timeout", "1"}),
                 {"no host for protocol 77", "newer soroprof"});
}

TEST_F(Follow, GoesOnFromItsPlaceWhenItsContractsChange) {
  const Settings settings = default_settings_for(mainnet.passphrase, {.protocol = 27}).settings;
  ChainWriter chain(27, settings);
  cli.write("settings.json", to_text(whole_settings(settings)));
  Words contracts;
  for (const std::string pages : {"1", "2"}) {
    contracts.push_back(chain.deploy(chain.upload(contract_from_wat(
        R"((module (func (export "go") (result i64) (i64.const 2)) (memory )" + pages + "))"))));
  }
  chain.skip_to(10);
  for (std::size_t ledger = 10; ledger < 18; ++ledger)
    chain.close({chain.draft(contracts[ledger % 2], "go", Json::array())});
  cli.write("ledgers.xdr", chain.stream());
  const FakeRpc server(
      {cli.path("ledgers.xdr"), cli.path("settings.json"), ChainWriter::passphrase}, {{"end", 11}});

  const Words first = server.flags() + Words{"--contract", contracts[0]};
  Follower(cli, store, first + Words{"--from-ledger", "10"}).wait_for_ledger(11);
  server.change({{"end", 17}});
  Follower(cli, store, first + Words{"--contract", contracts[1]}).wait_for_ledger(17);
  EXPECT_EQ(api_json(store, "events?contract=" + contracts[0])["total"], 4);
  EXPECT_EQ(api_json(store, "events?contract=" + contracts[1])["total"], 3);
}

TEST_F(Follow, TriesIncompleteCallsAgainWhenItHasWhatTheyLacked) {
  const FakeRpc server(longer, {{"oldest", 14}, {"lacksCode", true}});
  cli.write("code/registry.wasm", wasm::stripped(wasm::decode(read_file(debug_build("registry")))));
  const Words with_code{"--wasm-dir", "code"};
  const Words range = ingest + server.flags() + Words{"--from-ledger", "15", "--to-ledger", "19"};
  for (const bool follows : {false, true}) {
    SCOPED_TRACE(follows);
    std::filesystem::remove(store);
    EXPECT_THAT(cli.ok(range).err, HasSubstr("5 of them could not be replayed"));
    EXPECT_THAT(cli.ok(range).err, Not(HasSubstr("tried again")));
    if (follows) {
      // It also stores the call of the latest ledger.
      Follower(cli, store, server.flags() + with_code).wait_until([&] {
        return summary()["replayed"] == 6;
      });
    } else {
      EXPECT_THAT(cli.ok(range + with_code).err, HasSubstr("5 stored calls have no profile"));
    }
    for (std::uint32_t ledger = 15; ledger <= 19; ++ledger) {
      const ExpectedCall& call = longer.call_in(ledger);
      const Json found = api_json(store, "events?hash=" + call.transaction)["items"];
      ASSERT_EQ(found.size(), 1);
      EXPECT_EQ(found[0]["fidelity"], "exact");
      EXPECT_EQ(found[0]["cost"], call.figures());
    }
  }
}

TEST_F(Follow, GoesOnIfIncompleteCallsHaveLeftTheServer) {
  const FakeRpc server(longer, {{"oldest", 14}, {"lacksCode", true}});
  cli.prepare(ingest + server.flags() + Words{"--from-ledger", "15", "--to-ledger", "16"});
  server.change({{"oldest", 20}, {"end", 22}});
  const Follower follower(cli, store, server.flags() + Words{"--search-ledgers", "5"});
  follower.wait_for_words("no longer has them");
  server.change({{"end", 23}});
  follower.wait_for_ledger(23);
  EXPECT_EQ(summary()["count"], 4);
}

// The last release with a store of version 1 wrote the sample, following storage.xdr from ledger 7
// to 15 with --contract.
TEST_F(Follow, GoesOnFromThePlaceInAStoreOfVersionOne) {
  write_file(store, decompressed(read_file(source_folder() /
                                           "tests/monitor/store/version-1-followed.db.gz")));
  const Bytes before = read_file(store);
  const Json events = api_json(store, "events");
  EXPECT_EQ(events["total"], 5);
  cli.prepare({"alerts", "--db", store});
  EXPECT_EQ(read_file(store), before);

  cli.prepare(ingest);
  EXPECT_EQ(api_json(store, "events"), events);
  const FakeRpc server(longer);
  Follower(cli, store, server.flags()).wait_for_ledger(23);
  EXPECT_EQ(summary()["count"], 5 + 8);
}

}  // namespace
}  // namespace soroprof::test
