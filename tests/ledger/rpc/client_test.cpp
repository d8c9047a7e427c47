// The parts of the client, each alone. Only servers that a test has started are contacted.
#include <gmock/gmock.h>

#include <chrono>

#include "base/crypto.h"
#include "base/text.h"
#include "ledger/rpc/fake_rpc.h"
#include "ledger/rpc/known_chain.h"
#include "ledger/rpc/live_network.h"
#include "ledger/rpc/network_choice.h"
#include "ledger/view/networks.h"
#include "stellar/xdr.h"

namespace soroprof::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using RpcReplies = WithSharedData;
using RpcServer = OnEachChain;
INSTANTIATE_TEST_SUITE_P(Each, RpcServer, makers, name_of_maker);

std::vector<Json> examples_of(const std::string& name) {
  const Json specification =
      parse_json(read_file(shared_data() / "formats/stellar-rpc.openrpc.json"));
  std::vector<Json> results;
  for (const Json& method : specification["methods"]) {
    if (method["name"] != name) continue;
    for (const Json& example : method["examples"]) results.push_back(example["result"]["value"]);
  }
  return results;
}

TEST_F(RpcReplies, ReadsTheSpecificationsTransactions) {
  const auto examples = examples_of("getTransaction");
  const TransactionReply success = read_transaction_reply(examples.at(0));
  EXPECT_EQ(success.ledger, 490'252);
  EXPECT_EQ(success.close_time, 1'752'721'821);
  const TransactionReply absent = read_transaction_reply(examples.at(1));
  EXPECT_EQ(absent.ledger, std::nullopt);
  EXPECT_EQ(absent.oldest_ledger, 2'538'660);
  EXPECT_EQ(absent.latest_close_time, 1'700'086'455);
  EXPECT_EQ(read_transaction_reply(examples.at(2)).ledger, 337'192);
}

TEST_F(RpcReplies, ReadsTheSpecificationsEntriesAndLedgers) {
  const Json example = examples_of("getLedgerEntries").at(2);
  const EntriesReply reply = read_entries_reply(example);
  EXPECT_EQ(reply.latest_ledger, 2'553'767);
  ASSERT_EQ(reply.entries.size(), 2);
  // The example has its keys the wrong way round. We take each key from the entry itself.
  for (std::size_t i = 0; i < 2; ++i) {
    const Json& item = example["entries"][i];
    const Bytes key = base64_bytes(example["entries"][1 - i]["key"]);
    const Json entry = decode_xdr("LedgerEntry", to_base64(reply.entries.at(key).entry));
    EXPECT_EQ(entry["last_modified_ledger_seq"], item["lastModifiedLedgerSeq"]);
    EXPECT_EQ(entry["data"], decode_xdr("LedgerEntryData", string_of(item["xdr"])));
  }
  for (const Json& each : examples_of("getLedgerEntries")) {
    EXPECT_EQ(read_entries_reply(each).entries.size(), each["entries"].size());
  }
  const Json page = examples_of("getLedgers").at(0);
  const LedgersReply ledgers = read_ledgers_reply(page);
  EXPECT_EQ(ledgers.oldest_ledger, 29'312);
  const Ledger second = decode_ledger(ledgers.ledgers.at(36'234), sha256(testnet.passphrase));
  EXPECT_EQ(page["ledgers"][0]["hash"], to_hex(second.header.previous_hash));
  EXPECT_EQ(second.header.close_time, 1'734'032'462);
}

Json code_keys(std::size_t count) {
  Json keys = Json::array();
  while (keys.size() < count) keys.push_back(to_base64(xdr::code_key(sha256(leb128(keys.size())))));
  return keys;
}

TEST_P(RpcServer, IsAsStrictAsTheRealOne) {
  const FakeRpc server(add_stream);
  const auto entries = [&](const Json& keys) {
    return server.call("getLedgerEntries", {{"keys", keys}});
  };
  EXPECT_EQ(entries(code_keys(200))["result"]["entries"], Json::array());
  EXPECT_EQ(entries(code_keys(201))["error"]["code"], -32602);
  EXPECT_EQ(entries(Json::array({to_base64(xdr::ttl_key("any"))}))["error"]["code"], -32602);
  EXPECT_EQ(server.call("getLedgers", {{"startLedger", 1000}})["error"]["code"], -32600);
  EXPECT_EQ(server.call("getTransaction", {{"hash", add.transaction}})["result"]["createdAt"],
            GetParam() == Maker::core ? "1451692801" : "1767225635");
}

TEST_P(RpcServer, IsAskedForManyKeysInBatchesAndNeverForATtl) {
  const FakeRpc server(add_stream);
  LiveNetwork network({.urls = {server.url()}}, {});
  std::vector<Bytes> keys{xdr::instance_key(add_contract), xdr::instance_key(add_contract),
                          xdr::ttl_key("any")};
  for (const Json& key : code_keys(450)) keys.push_back(base64_bytes(key));
  network.fetch_entries(keys, 0);
  EXPECT_EQ(xdr::last_modified(network.entry(keys.front(), 0).entry), 8);
  EXPECT_THAT(network.entry(keys.back(), 0).entry, IsEmpty());
  std::vector<std::size_t> sizes;
  for (const Json& request : server.requests()) {
    if (request["method"] == "getLedgerEntries") sizes.push_back(request["params"]["keys"].size());
  }
  EXPECT_THAT(sizes, ElementsAre(200, 200, 51));
}

TEST_P(RpcServer, IsAskedForSmallerPagesIfItRunsOutOfTime) {
  const FakeRpc server(storage_stream, {{"timeLimit", 1}});
  LiveNetwork network({.urls = {server.url()}}, {});
  EXPECT_EQ(network.ledger(12, {}, {12, 20})->header.sequence, 12);
  std::vector<Json> limits;
  for (const Json& request : server.requests()) {
    if (request["method"] == "getLedgers")
      limits.push_back(request["params"]["pagination"]["limit"]);
  }
  EXPECT_THAT(limits, ElementsAre(2, 1));
}

TEST_P(RpcServer, LacksALedgerThatItsArchiveOnlyClaims) {
  const FakeRpc server(storage_stream, {{"oldest", 18}, {"archive", true}, {"archiveStart", 12}});
  LiveNetwork network({.urls = {server.url()}}, {});
  EXPECT_EQ(network.ledger(11), nullptr);
  EXPECT_NE(network.ledger(12), nullptr);
}

TEST_P(RpcServer, HasItsReasonForARefusalShown) {
  const FakeRpc server(add_stream, {{"faults", {"no_credit"}}});
  EXPECT_THAT(Cli()(Words{"debug", add.transaction} + server.flags()).err,
              HasSubstr("HTTP 402: the plan has no requests left"));
}

TEST(KnownChain, TellsAResetFromALagByTheTimes) {
  KnownChain chain("server");
  chain.start_with({{1000, 5000, "hash"}});
  EXPECT_NO_THROW(chain.require({990, 4950}));
  EXPECT_NO_THROW(chain.require({1000, 5000}));
  EXPECT_NO_THROW(chain.require({1010, 5050}));
  EXPECT_THROW(chain.require({990, 9000}), NetworkReset);
  EXPECT_THROW(chain.require({1000, 9000}), NetworkReset);
  EXPECT_THROW(chain.require({1000, 5000, "other"}), NetworkReset);
  EXPECT_THROW(
      chain.add({.hash = "next", .previous_hash = "other", .sequence = 1001, .close_time = 9000}),
      NetworkReset);
}

class StellarFolder : public ::testing::Test {
 protected:
  void write(const Path& name, const std::string& text) const {
    std::filesystem::create_directories((folder / name).parent_path());
    write_file(folder / name, text);
  }
  void add_networks() const {
    write("config.toml", "[defaults]\nnetwork = \"staging\"\n");
    write("network/staging.toml",
          "rpc_url = \"https://staging.invalid\"\nrpc_headers = [[\"X-Key\", \"s3cret\"]]\n"
          "network_passphrase = \"Staging\"\n");
    write("network/other.toml",
          "rpc_url = \"https://other.invalid\"\nnetwork_passphrase = \"Other\"\n");
  }
  // Each network as "name|passphrase|urls|headers".
  [[nodiscard]] Words choice(const NetworkFlags& flags,
                             const NetworkFlags& environment = {}) const {
    Words networks;
    for (const Network& each : choose_networks(flags, environment, config)) {
      networks.push_back(joined(
          {each.name, each.passphrase, joined(each.urls, " "), joined(each.headers, " ")}, "|"));
    }
    return networks;
  }

  ScratchFolder folder;
  StellarConfig config{folder.path()};
};

TEST_F(StellarFolder, TheDefaultNetworkIsTestnetUnlessOneIsConfigured) {
  EXPECT_THAT(
      choice({}),
      ElementsAre(
          "testnet|Test SDF Network ; September 2015|https://soroban-testnet.stellar.org|"));
  add_networks();
  EXPECT_THAT(
      choice({.token = "t"}),
      ElementsAre("staging|Staging|https://staging.invalid|X-Key: s3cret Authorization: Bearer t",
                  "other|Other|https://other.invalid|"));
}

TEST_F(StellarFolder, FlagsComeBeforeTheEnvironmentAndThatBeforeTheConfiguration) {
  add_networks();
  const std::string other = "other|Other|https://other.invalid|";
  const NetworkFlags elsewhere{.urls = "https://e.invalid", .passphrase = "E", .headers = {"A: b"}};
  EXPECT_EQ(choice({}, {.name = "other"}).front(), other);
  EXPECT_THAT(choice({}, elsewhere), ElementsAre("|E|https://e.invalid|A: b"));
  EXPECT_THAT(choice({.name = "other"}, elsewhere), ElementsAre(other));
  EXPECT_THAT(choice({.passphrase = "Other"}), ElementsAre(other));
  EXPECT_THAT(choice({.urls = "https://a.invalid, https://b.invalid"}, {.name = "other"}),
              ElementsAre("||https://a.invalid https://b.invalid|"));
  EXPECT_THAT(choice({.name = "staging", .urls = "https://a.invalid"}),
              ElementsAre("staging|Staging|https://a.invalid|"));
  EXPECT_THAT(
      choice({.name = "mainnet"}, {.urls = "https://m.invalid"}),
      ElementsAre("mainnet|Public Global Stellar Network ; September 2015|https://m.invalid|"));
}

TEST_F(StellarFolder, SaysWhatIsWrongWithoutQuotingSecrets) {
  write("network/broken.toml", "rpc_url = \"https://x.invalid/s3cret\n");
  const std::pair<const char*, const char*> cases[] = {
      {"mainnet", "--rpc-url"}, {"nowhere", "stellar network add"}, {"broken", "broken.toml"}};
  for (const auto& [name, phrase] : cases) {
    try {
      ADD_FAILURE() << choice({.name = name}).front();
    } catch (const Error& error) {
      EXPECT_THAT(error.what() + error.remedy, HasSubstr(phrase));
      EXPECT_THAT(error.what() + error.remedy, ::testing::Not(HasSubstr("s3cret")));
    }
  }
}

// The keys are those of SEP-5's first test case.
TEST_F(StellarFolder, KnowsTheAddressesOfIdentitiesAndAliases) {
  const std::string first = "GDRXE2BQUC3AZNPVFSCEZ76NJ3WWL25FYFK6RGZGIEKWE4SOOHSUJUJ6";
  const std::string phrase =
      "seed_phrase = \"illness spike retreat truth genius clock brain pass fit cave bargain "
      "toe\"\n";
  write("identity/phrase.toml", phrase);
  write("identity/second.toml", phrase + "hd_path = 1\n");
  write("identity/secret.toml",
        "secret_key = \"SBGWSG6BTNCKCOB3DIFBGCVMUPQFYPA2G4O34RMTB343OYPXU5DJDVMN\"\n");
  write("identity/public.toml", "public_key = \"" + first + "\"\n");
  write("identity/vault.toml", "entry_name = \"secure_store:org.stellar.cli-vault\"\n");
  for (const char* name : {"phrase", "secret", "public"})
    EXPECT_EQ(config.identity(name), first) << name;
  EXPECT_EQ(config.identity("second"), "GBAW5XGWORWVFE2XTJYDTLDHXTY2Q2MO73HYCGB3XMFMQ562Q2W2GJQX");
  EXPECT_EQ(config.identity("nobody"), std::nullopt);
  EXPECT_THROW(static_cast<void>(config.identity("vault")), Error);

  const std::string add_contract = "CAA3QKIP2SNVXUJTB4HKOGF55JTSSMQGED3FZYNHMNSXYV3DRRMAWA3Y";
  write("contract-ids/adder.json", to_text({{"ids", {{"Staging", add_contract}}}}));
  EXPECT_EQ(config.contract("adder", sha256("Staging")), add_contract);
  EXPECT_EQ(config.contract("adder", sha256("Other")), std::nullopt);
  EXPECT_EQ(config.contract("native", sha256(testnet.passphrase)),
            "CDLZFC3SYJYDZT7K67VZ75HPJVIEUVNIXF47ZG2FB2RMQQVU2HHGCYSC");
}

// 1,024 bytes that do not compress.
Bytes noise(const std::string& seed) {
  Bytes bytes = sha256(seed);
  while (bytes.size() < 1024) bytes += sha256(bytes);
  return bytes;
}

TEST(DiskCache, DropsWhatWasUsedLongestAgoToStayUnderItsLimit) {
  const ScratchFolder folder;
  DiskCache cache(folder.path(), 3500);
  for (const char* name : {"a", "b", "c", "d"}) {
    cache.keep(name, noise(name));
    // An hour passes, so that no two uses can fall in one tick of the file system's clock.
    for (const Path& file : files_under(folder.path()))
      std::filesystem::last_write_time(file, last_write_time(file) - std::chrono::hours(1));
    EXPECT_EQ(cache.find("a"), noise("a"));
  }
  EXPECT_EQ(cache.find("b"), std::nullopt);
  EXPECT_EQ(cache.find("d"), noise("d"));
  EXPECT_EQ(files_under(folder.path()).size(), 3);
}

}  // namespace
}  // namespace soroprof::test
