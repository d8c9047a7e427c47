// A fault in a snapshot or in settings is named by its field and its line.
#include <gmock/gmock.h>

#include "base/json.h"
#include "base/text.h"
#include "ledger/view/settings_layers.h"
#include "ledger/view/snapshot.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;

const std::string snapshot = R"({"protocol_version": 29,
  "sequence_number": 5, "timestamp": 0, "base_reserve": 0,
  "network_id": "0000000000000000000000000000000000000000000000000000000000000000",
  "ledger_entries": [
    {"entry": {"last_modified_ledger_seq": 1, "ext": "v0", "data": {"contract_data": {
      "ext": "v0", "contract": "CBUKY4CO37KJ7HRNXB76I37HLEXXPFS6BF5I2P5W3QHEETZQ4LO4GBEL",
      "durability": "persistent",
      "key": {"vec": [{"u32": 1},
                      {"u32": 2}]},
      "val": {"i128": {"hi": 0,
                       "lo": 7}}}}},
     "live_until": 9}]})";

std::string refusal(const std::string& text, void (*read)(const Path&)) {
  const ScratchFolder folder;
  write_file(folder / "file.json", text);
  const auto error = refusal_of([&] { read(folder / "file.json"); });
  return error ? error->what() : "";
}

std::string snapshot_refusal(const std::string& text) {
  return refusal(text, [](const Path& file) { read_snapshot(file); });
}

TEST(Places, OfFaultsInASnapshot) {
  EXPECT_EQ(snapshot_refusal(snapshot), "");
  const std::string data = "ledger_entries/0/entry/data/contract_data";
  const std::array<std::string, 3> cases[] = {
      {R"("sequence_number": 5)", R"("sequence_number": "x")", "line 2, in sequence_number: "},
      {R"("0000)", R"(")", "line 3, in network_id: "},
      {R"("last_modified_ledger_seq": 1,)", "", "line 5, in ledger_entries/0/entry: missing"},
      {"persistent", "lasting", "line 7, in " + data + "/durability: unknown variant"},
      {R"("u32": 2)", R"("u32": -2)", "line 9, in " + data + "/key/vec/1/u32: "},
      {R"("u32": 2)", R"("u33": 2)", "line 9, in " + data + "/key/vec/1/u33: "},
      {R"("lo": 7)", R"("lo": "seven")", "line 11, in " + data + "/val/i128/lo: "},
      {R"("live_until": 9)", R"("live_until": -9)", "line 12, in ledger_entries/0/live_until: "}};
  for (const auto& [right, wrong, place] : cases) {
    const std::string text = replaced(snapshot, right, wrong);
    EXPECT_THAT(snapshot_refusal(text), HasSubstr(place));
    // As a test of the SDK saves it.
    EXPECT_THAT(snapshot_refusal(R"({"ledger": )" + text + "}"),
                HasSubstr(replaced(place, " in ", " in ledger/")));
    EXPECT_THAT(snapshot_refusal(text), testing::Not(HasSubstr("column")));
  }
}

TEST(Places, OfFaultsInSettings) {
  const auto refusal_with = [](const std::string& setting) {
    return refusal("{\"updated_entry\": [{\"contract_max_size_bytes\": 9},\n" + setting + "]}",
                   [](const Path& file) { SettingsLayers("").add_file(file); });
  };
  EXPECT_THAT(
      refusal_with("{\"contract_historical_data_v0\": {\n\"fee_historical1_kb\": -1}}"),
      HasSubstr("line 3, in updated_entry/1/contract_historical_data_v0/fee_historical1_kb"));
  EXPECT_THAT(refusal_with(R"({"contract_cost_params_memory_bytes": [{"const_term": 1}]})"),
              HasSubstr("line 2, in updated_entry/1/contract_cost_params_memory_bytes/0: the field "
                        "\"linear_term\" is missing"));
}

}  // namespace
}  // namespace soroprof::test
