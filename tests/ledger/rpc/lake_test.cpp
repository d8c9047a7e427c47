// A lake on loopback or in a folder, and a server as the source of what ledgers do not show.
#include "ledger/lake/lake.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/compression.h"
#include "base/text.h"
#include "ledger/history/framing.h"
#include "ledger/rpc/fake_rpc.h"
#include "ledger/view/networks.h"
#include "support/contracts.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;

// The first two are SEP-54's own examples.
TEST(LakeLayout, NamesBatchesAsTheStandardDoes) {
  EXPECT_EQ((LakeLayout{"", 2, 8}.key_of(19)), "FFFFFFEF--16-31/FFFFFFED--18-19.xdr.zst");
  EXPECT_EQ((LakeLayout{"", 1, 1}.key_of(2)), "FFFFFFFD--2.xdr.zst");
  EXPECT_EQ((LakeLayout{"", 1, 64'000}.key_of(64'001)),
            "FFFF05FF--64000-127999/FFFF05FE--64001.xdr.zst");
  EXPECT_EQ(lake_url(mainnet_lake),
            "https://aws-public-blockchain.s3.amazonaws.com/v1.1/stellar/ledgers/pubnet");
  EXPECT_EQ(lake_url("s3://my.bucket/a"), "https://s3.amazonaws.com/my.bucket/a");
  EXPECT_EQ(lake_url("gs://bucket/a/b"), "https://storage.googleapis.com/bucket/a/b");
}

class LakeOnLoopback : public ::testing::Test {
 protected:
  void TearDown() override {
    if (!url.empty()) ask_node("close", url);
  }

  void fill(const std::vector<Path>& files, const LakeLayout& layout,
            const std::string& folder = "lake") {
    std::map<std::string, std::map<std::uint32_t, Bytes>> batches;
    for (const Path& file : files) {
      for_each_ledger(unpacked(read_file(file)), [&](std::size_t, ByteView record) {
        const LedgerSummary ledger = summarize_ledger(record);
        batches[layout.key_of(ledger.header.sequence)][ledger.header.sequence] =
            record.substr(0, ledger.size);
        return ledger.size;
      });
    }
    for (const auto& [key, ledgers] : batches) {
      Bytes batch = big_endian32(ledgers.begin()->first) + big_endian32(ledgers.rbegin()->first) +
                    big_endian32(static_cast<std::uint32_t>(ledgers.size()));
      for (const auto& [sequence, bytes] : ledgers) batch += bytes;
      cli.write(Path(folder) / key, zstd(batch));
    }
    cli.write(folder + "/.config.json",
              to_text({{"networkPassphrase", layout.passphrase},
                       {"version", "0.1.0"},
                       {"compression", "zstd"},
                       {"ledgersPerBatch", layout.ledgers_per_batch},
                       {"batchesPerPartition", layout.batches_per_partition}}));
    if (url.empty())
      url = string_of(ask_node("bucket", {{"folder", cli.path("")}, {"flaky", true}}));
  }

  [[nodiscard]] std::vector<Json> verified(const Words& options) const {
    std::vector<Json> reports = cli.ok(Words{"verify"} + options).json_lines();
    for (Json& report : reports) report.erase("file");
    return reports;
  }

  // Since the bucket was last asked.
  [[nodiscard]] std::ptrdiff_t files_sent() const {
    const Json requests = ask_node("requests", url);
    return std::ranges::count_if(requests, [](const Json& it) { return it.contains("sent"); });
  }

  Cli cli;
  const Stream stream = own_stream("storage.xdr");
  const Words settings{"--settings", stream.settings};
  std::string url;
};

TEST_F(LakeOnLoopback, GivesTheReportsOfTheFilesAndThenUsesItsCache) {
  fill({stream.file}, {stream.passphrase, 4, 2});
  const std::vector<Json> expected = verified(stream.options());
  ASSERT_GE(expected.size(), 12);
  cli.environment["AWS_ENDPOINT_URL"] = url;
  cli.environment["STORAGE_EMULATOR_HOST"] = replaced(url, "http://", "");
  for (const std::string& lake : {url + "/lake/?sig=s3cret", std::string("s3://lake"),
                                  std::string("gs://lake/"), std::string("lake")}) {
    ask_node("requests", url);
    EXPECT_EQ(verified(Words{"--lake", lake, "--ledger-range", "2..23"} + settings), expected)
        << lake;
    EXPECT_TRUE(lake.starts_with("http") || files_sent() <= 1) << lake;
  }
  // A batch holds more than the range.
  EXPECT_EQ(verified(Words{"--lake", "lake", "--ledger-range", "13..14"} + settings).size(), 2);
  EXPECT_THAT(
      cli.ok(Words{"ingest", "--db", "calls.db", "--lake", "s3://lake", "--ledger-range", "2..23"} +
             settings)
          .err,
      HasSubstr(fmt::format("Stored {} calls", expected.size())));
}

TEST_F(LakeOnLoopback, GivesThoseOfMainnetsLedgersAsThePublicLake) {
  need_shared_data();
  if (IsSkipped()) return;
  const Path folder = shared_data() / "mainnet";
  fill(files_under(folder), {std::string(mainnet.passphrase), 1, 64'000},
       "aws-public-blockchain/v1.1/stellar/ledgers/pubnet");
  cli.environment["AWS_ENDPOINT_URL"] = url;
  const Words lake{"--lake", "public", "--ledger-range", "63092982..63092991"};
  EXPECT_EQ(verified(lake), verified({"--ledgers", folder}));
  expect_refusal(cli(Words{"verify", "--network", "testnet"} + lake), {"mainnet only"});
}

TEST_F(LakeOnLoopback, DebugsAndComparesACallByItsLedger) {
  fill({stream.file}, {stream.passphrase, 1, 1});
  const ExpectedCall call = stream.call_in(21);
  const Words debug =
      Words{"debug", call.transaction, "--json", "--lake", url + "/lake"} + settings;
  expect_refusal(cli(debug), {"--ledger N"});
  const Json report = cli.ok(debug + Words{"--ledger", "21"}).json();
  EXPECT_EQ(report, cli.ok(Words{"debug", call.transaction, "--json"} + stream.options()).json());
  EXPECT_EQ(report["cost"], call.figures());
  // A server knows the ledger, and has the code that would otherwise take a search.
  const Ran helped = cli.ok(debug + FakeRpc(stream).flags());
  EXPECT_EQ(helped.json()["fidelity"], "exact");
  EXPECT_THAT(helped.err, ::testing::Not(HasSubstr("Looking for past state")));

  const Words compare{"compare",    "--json",
                      "--contract", string_of(report["storage"][0]["contract"]),
                      "--wasm",     debug_build("registry")};
  EXPECT_EQ(cli.ok(compare + Words{"--lake", "lake", "--ledger-range", "2..23"} + settings).json(),
            cli.ok(compare + stream.options()).json());
}

TEST_F(LakeOnLoopback, AServerFillsInOnlyIfItIsGiven) {
  fill({stream.file}, {stream.passphrase, 2, 8});
  const FakeRpc server(stream);
  cli.environment["STELLAR_RPC_URL"] = server.url();
  cli.environment["STELLAR_NETWORK_PASSPHRASE"] = stream.passphrase;
  for (const Words& source : {Words{"--lake", "lake"}, Words{"--ledgers", stream.file}}) {
    const Words late = source + Words{"--ledger-range", "15..19"};
    for (const Json& report : verified(late)) EXPECT_EQ(report["fidelity"], "incomplete");
    EXPECT_EQ(server.requests().size(), 0);
    const std::vector<Json> reports = verified(late + server.flags());
    ASSERT_EQ(reports.size(), 5);
    for (const Json& report : reports) {
      EXPECT_EQ(report["fidelity"], "exact") << report["cause"];
      EXPECT_EQ(report["cost"], stream.call_in(to_unsigned32(report["ledger"])).figures());
    }
    EXPECT_LE(server.requests().size(), 12);
  }
}

TEST_F(LakeOnLoopback, IsNotAnsweredFromTheCacheAfterAReset) {
  const LakeLayout layout{stream.passphrase, 2, 8};
  fill({stream.file}, layout);
  const Words lake = Words{"--lake", url + "/lake"} + settings;
  ASSERT_GE(verified(lake + Words{"--ledger-range", "2..23"}).size(), 12);

  const Stream reset = own_stream("add.xdr");
  const Bytes config = cli.read("lake/.config.json");
  std::filesystem::remove_all(cli.path("lake"));
  fill({reset.file}, layout);
  ASSERT_EQ(cli.read("lake/.config.json"), config);
  EXPECT_EQ(verified(lake + Words{"--ledger-range", "2..9"}), verified(reset.options()));
  expect_refusal(cli(Words{"verify", "--ledger-range", "12..13"} + lake),
                 {"does not have ledger 12"});
}

TEST_F(LakeOnLoopback, RefusesABatchThatIsNotWhatItsNameSaysAndDoesNotCacheIt) {
  const LakeLayout layout{stream.passphrase, 4, 1};
  fill({stream.file}, layout);
  const Path file = Path("lake") / layout.key_of(12);
  const Bytes whole = decompressed(cli.read(file));
  std::vector<Bytes> ledgers;
  for_each_ledger(whole, [&](std::size_t, ByteView record) {
    return ledgers.emplace_back(record.substr(0, summarize_ledger(record).size)).size();
  });
  const auto header = [](std::uint32_t first, std::uint32_t last) {
    return big_endian32(first) + big_endian32(last) + big_endian32(last - first + 1);
  };
  const std::pair<const char*, Bytes> cases[] = {
      {"it starts late", header(14, 15) + ledgers[2] + ledgers[3]},
      {"it ends early", header(12, 13) + ledgers[0] + ledgers[1]},
      {"one is there twice", header(12, 15) + ledgers[0] + ledgers[1] + ledgers[1] + ledgers[3]},
      {"it holds others",
       header(12, 15) + decompressed(cli.read(Path("lake") / layout.key_of(16))).substr(12)},
      {"its XDR is cut", whole.substr(0, whole.size() - 40)}};
  const Words ingest =
      Words{"ingest", "--db", "calls.db", "--lake", url + "/lake", "--ledger-range", "12..15"} +
      settings;
  for (const auto& [why, bytes] : cases) {
    SCOPED_TRACE(why);
    cli.write(file, zstd(bytes));
    expect_refusal(cli(ingest), {"12-15.xdr.zst", "damaged"});
    EXPECT_FALSE(is_present(Path(cli.environment["SOROPROF_CACHE"]) / "rpc-v1"));
  }
  // XDR that does not decode is no damage if it is of a later protocol.
  Bytes later = whole.substr(0, 400);
  const Bytes hash = summarize_ledger(ledgers[0]).header.hash;
  later.replace(later.find(hash) + hash.size(), 4, big_endian32(77));
  cli.write(file, zstd(later));
  expect_refusal(cli(ingest), {"no host for protocol 77"});

  cli.write(file, zstd(whole));
  EXPECT_THAT(cli.ok(ingest).err, HasSubstr("Stored 4 calls"));
}

TEST_F(LakeOnLoopback, TellsADeniedBatchFromAMissingOne) {
  url = string_of(ask_node("bucket", {{"folder", cli.path("")}, {"denied", "--12-13"}}));
  fill({stream.file}, {stream.passphrase, 2, 8});
  expect_refusal(cli({"verify", "--lake", url + "/lake", "--ledger-range", "10..15"}),
                 {"does not let ledger 12 be read", "HTTP 403 (AccessDenied)"});
}

TEST_F(LakeOnLoopback, SaysWhatIsWrong) {
  const LakeLayout layout{stream.passphrase, 2, 8};
  fill({stream.file}, layout);
  const auto verify = [&](const std::string& lake,
                          const Words& more = {"--ledger-range", "2..23"}) {
    return cli(Words{"verify", "--lake", lake} + more);
  };
  expect_refusal(verify("lake", {}), {"--ledger-range"});
  expect_refusal(verify("lake", {"--ledger-range", "20..30"}), {"does not have ledger 24"});
  expect_refusal(verify("lake", {"--ledger-range", "2..3", "--network", "mainnet"}),
                 {"'local', not of 'mainnet'"});
  expect_refusal(verify("ftp://lake"), {"not valid"});
  const Ran absent = verify(url + "/s3cret");
  expect_refusal(absent, {".config.json"});
  EXPECT_THAT(absent.err, ::testing::Not(HasSubstr("s3cret")));

  const Path batch = cli.path("lake") / layout.key_of(12);
  std::filesystem::rename(batch, batch.string() + "d");
  EXPECT_EQ(verify("lake").code, 0) << "that is the suffix of older lakes";
  write_file(batch, read_file(batch.string() + "d").substr(0, 100));
  expect_refusal(verify("lake"), {"12-13.xdr.zst", "damaged"});
  cli.write("lake/.config.json",
            R"({"networkPassphrase": "", "ledgersPerBatch": 0, "batchesPerPartition": 1})");
  expect_refusal(verify("lake"), {"ledgersPerBatch"});
}

}  // namespace
}  // namespace soroprof::test
