// What it takes to find past state on a long chain. benchmarks/past_state.js has it in megabytes.
#include <gmock/gmock.h>

#include "ledger/rpc/fake_rpc.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;

class LongChain : public ::testing::Test {
 protected:
  static constexpr int day = 17'280;
  // Too large for a ledger to be fetched just in case.
  static constexpr int ledger_bytes = 200'000;

  struct Debugged {
    Ran ran;
    std::uint64_t ledgers = 0;
    std::uint64_t bytes = 0;
  };

  [[nodiscard]] Debugged debug(Json chain, const Words& options = {}) const {
    chain["size"] = ledger_bytes;
    const FakeRpc server(stream, chain);
    Debugged result{cli.ok(Words{"debug", call.transaction, "--json", "--no-cache"} +
                           server.flags() + options)};
    for (const Json& request : server.requests()) {
      result.bytes += to_unsigned(request["bytes"]);
      if (request["method"] == "getLedgers")
        result.ledgers += to_unsigned(request["params"]["pagination"]["limit"]);
    }
    return result;
  }

  Cli cli;
  const Stream stream = own_stream("storage.xdr");
  const ExpectedCall call = stream.call_in(13);
};

TEST_F(LongChain, FindsAnOraclesPastValueInFewLedgers) {
  const std::pair<Json, std::uint64_t> cases[] = {
      {{{"minutes", 5}, {"age", day}}, 20},
      {{{"minutes", 30}, {"age", 6 * day}}, 20},
      {{{"minutes", 30}, {"age", 6 * day}, {"irregular", true}, {"events", true}}, 10},
      // These two have no schedule: a scan of 1.5 periods at most, and about 24 writes.
      {{{"minutes", 1}, {"age", day}, {"irregular", true}}, 40},
      {{{"minutes", 60}, {"age", day}, {"irregular", true}}, 45}};
  for (const auto& [chain, most] : cases) {
    const Debugged found = debug(chain);
    EXPECT_EQ(found.ran.json()["fidelity"], "exact") << chain;
    EXPECT_EQ(found.ran.json()["cost"], call.figures()) << chain;
    EXPECT_THAT(to_text(found.ran.json()["guessed"]), ::testing::Not(HasSubstr("as ledger")))
        << chain;
    EXPECT_LE(found.ledgers, most) << chain;
  }
}

TEST_F(LongChain, AMismatchThatNoEntryExplainsStartsNoSearch) {
  const Debugged found = debug({{"age", 720}, {"differs", true}});
  EXPECT_EQ(found.ran.json()["fidelity"], "differs");
  EXPECT_EQ(found.ledgers, 2);
}

TEST_F(LongChain, StopsAtTheMostThatMayBeDownloaded) {
  const Debugged found =
      debug({{"minutes", 30}, {"age", 6 * day}, {"irregular", true}}, {"--max-download", "12"});
  EXPECT_EQ(found.ran.json()["fidelity"], "incomplete");
  EXPECT_THAT(found.ran.err,
              AllOf(HasSubstr("Downloaded 10 MB of at most 12"), HasSubstr("--max-download")));
  EXPECT_LE(found.bytes, 12'000'000);
}

TEST(PageLimit, IsNotTakenForAMissingLedger) {
  const Cli cli;
  const Stream stream = own_stream("storage.xdr");
  for (const int limit : {1, 3}) {
    const FakeRpc server(stream, {{"pageLimit", limit}, {"oldest", 17}});
    // Only a later ledger shows what this call read.
    EXPECT_EQ(cli.ok(Words{"debug", stream.call_in(17).transaction, "--json", "--no-cache"} +
                     server.flags())
                  .json()["fidelity"],
              "exact");
    EXPECT_THAT(cli.ok(Words{"ingest", "--db", std::to_string(limit), "--ledger-range", "18..23"} +
                       server.flags())
                    .err,
                HasSubstr("Stored 6 calls"));
  }
}

}  // namespace
}  // namespace soroprof::test
