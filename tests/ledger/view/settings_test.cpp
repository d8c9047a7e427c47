// The built-in settings, and those that `soroprof settings` saves.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "ledger/rpc/fake_rpc.h"
#include "ledger/view/networks.h"
#include "ledger/view/settings_layers.h"
#include "support/cases.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;
using BuiltInSettings = WithSharedData;

TEST_F(BuiltInSettings, AreTheNetworks) {
  std::size_t tables = 0;
  for (const KnownNetwork& network : {mainnet, testnet}) {
    for (const DefaultSettings& table : default_settings(network.passphrase)) {
      const Path file =
          shared_data() / fmt::format("settings/{}-{}.json", table.network, table.date);
      EXPECT_EQ(settings_to_json(table.settings),
                settings_to_json(settings_from_json(parse_json(read_file(file)))));
      ++tables;
    }
  }
  EXPECT_EQ(tables, 5);
}

TEST_F(BuiltInSettings, PassATransactionOfProtocol29AtTheChainsFee) {
  const Path folder = shared_data() / "protocol-29";
  const std::string envelope =
      string_of(parse_json(read_file(folder / "get-transaction.json"))["result"]["envelopeXdr"]);
  const Json report = report_of(Cli(), {"simulate", envelope, "--state", folder / "state.json"});
  EXPECT_EQ(report["default_settings"], "testnet's settings of 2026-10-26");
  EXPECT_EQ(report["trial"]["as_declared"]["passes"], true);
  EXPECT_EQ(report["cost"]["cpu"], 910'397);
  EXPECT_EQ(report["fee"]["non_refundable"], 8'036);
}

TEST(DefaultSettings, AreChosenByProtocolAndDate) {
  constexpr std::uint64_t first_of_november_2026 = 1'793'491'200;
  const std::tuple<std::uint32_t, std::uint64_t, const char*> cases[] = {
      {23, 0, "2026-02-25"},
      {25, 0, "2026-02-25"},
      {26, 0, "2026-06-18"},
      {28, 0, "2026-06-18"},
      {29, 0, "2026-10-26"},
      {30, 0, "2026-10-26"},
      {28, first_of_november_2026, "2026-10-26"}};
  for (const auto& [protocol, time, date] : cases)
    EXPECT_EQ(
        default_settings_for(mainnet.passphrase, {.protocol = protocol, .close_time = time}).date,
        date);
}

TEST(SavedSettings, OfAServerAreUsedAndNamed) {
  const Cli cli;
  const Stream stream = own_stream("add.xdr");
  cli.prepare(Words{"settings", "-o", "saved.json"} + FakeRpc(stream).flags());
  EXPECT_EQ(settings_from_json(parse_json(cli.read("saved.json"))),
            settings_from_json(parse_json(read_file(stream.settings))));
  const Json report = report_of(
      cli, {"run", case_file("wasm/lab.wasm"), "--settings", "saved.json"}, {"put", "--id", "1"});
  EXPECT_EQ(report["default_settings"], nullptr);
  EXPECT_THAT(notes_of(report), HasSubstr("from ledger 9 on protocol 27, as saved in saved.json"));
  EXPECT_THAT(cli.ok({"settings", "saved.json"}).out, HasSubstr("16  for a new temporary entry"));
}

TEST(SavedSettings, AreNamedWithNoFolder) {
  const Cli cli;
  const Path file = source_folder() / "tests/ledger/view/settings-version-1.json";
  const Json report =
      report_of(cli, {"run", case_file("wasm/lab.wasm"), "--settings", file}, {"put", "--id", "1"});
  EXPECT_THAT(notes_of(report), HasSubstr("as saved in settings-version-1.json"));
}

TEST(SavedSettings, OfVersionOneAreRead) {
  SettingsLayers layers(mainnet.passphrase);
  layers.add_file(source_folder() / "tests/ledger/view/settings-version-1.json");
  EXPECT_EQ(layers.settings().fee_per_historical_kb, 2029);
  EXPECT_THAT(texts_of(layers.notes()),
              ::testing::ElementsAre(HasSubstr("testnet's settings of 2026-10-26")));
}

TEST(SettingsFile, WithANameThatIsMisspeltIsRefused) {
  const Cli cli;
  const std::string good = R"({"contract_max_size_bytes": 100000})";
  const auto with = [&](const std::string& more) {
    return fmt::format(R"({{"updated_entry": [{},
                          {}]}})",
                       good, more);
  };
  const std::pair<std::string, const char*> cases[] = {
      {with(R"({"contract_data_key_size_byte": 5})"), "no setting 'contract_data_key_size_byte'"},
      {with(
           R"({"contract_historical_data_v0": {"fee_historical1_kb": 1, "fee_historical_kb": 2}})"),
       "no field 'fee_historical_kb'"},
      {with(
           R"({"contract_cost_params_memory_bytes": [{"const_term": 1, "linear_term": 1, "liner_term": 2}]})"),
       "no field 'liner_term'"},
      {with(good), "given twice"},
      {R"({"updated_entry": [)" + good + "],\n\"updated_entries\": []}",
       "no field 'updated_entries'"}};
  for (const auto& [text, phrase] : cases) {
    cli.write("s.json", text);
    expect_refusal(cli({"settings", "s.json"}), {"s.json", "at line 2", phrase});
    expect_refusal(
        cli({"run", case_file("wasm/lab.wasm"), "--settings", "s.json", "--", "put", "--id", "1"}),
        {phrase});
  }
  cli.write("s.json", with(R"({"contract_execution_lanes": {"ledger_max_tx_count": 5}})"));
  EXPECT_THAT(cli.ok({"settings", "s.json"}).out, HasSubstr("100,000"));
}

// Each has every field of its settings, as stellar-cli prints them.
TEST_F(BuiltInSettings, AndThoseOfStellarCoreHaveOnlyKnownNames) {
  for (const auto& file : std::filesystem::directory_iterator(shared_data() / "settings"))
    EXPECT_NO_THROW(SettingsLayers(mainnet.passphrase).add_file(file.path())) << file;
}

TEST(SettingsCommand, ShowsTheBuiltInOnesWithNoServer) {
  const Cli cli;
  EXPECT_THAT(
      cli.ok({"settings"}).out,
      ::testing::AllOf(HasSubstr("mainnet's settings of 2026-10-26"),
                       HasSubstr("1,250  for an entry written"), HasSubstr("VerifyEd25519Sig")));
  EXPECT_THAT(cli.ok({"settings", "--network", "testnet"}).out, HasSubstr("706,689"));
  expect_refusal(cli({"settings", "--network", "mainnet", "-o", "today.json"}),
                 {"mainnet", "--rpc-url"});
}

}  // namespace
}  // namespace soroprof::test
