// What each part of a contract's code costs.
#include <gmock/gmock.h>

#include "engine/wasm/edit.h"
#include "support/contracts.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;

Json row_named(const Json& rows, const std::string& name) {
  return *std::ranges::find_if(rows, [&](const Json& row) { return row["name"] == name; });
}

TEST(Size, PricesAPartAsTheHostDoesWhenItIsAdded) {
  const Cli cli;
  const Bytes plain = wasm::stripped(wasm::decode(read_file(debug_build("habits"))));
  const Bytes extra = wasm::custom_section("extra", Bytes(20'471, 'x'));
  cli.write("plain.wasm", plain);
  cli.write("padded.wasm", plain + extra);
  for (const char* protocol : {"27", "28", "29", "30"}) {
    const Json before =
        cli.ok({"size", "plain.wasm", "--json", "--protocol-version", protocol}).json();
    const Json after =
        cli.ok({"size", "padded.wasm", "--json", "--protocol-version", protocol}).json();
    for (const char* figure : {"bytes", "upload", "rent", "call_cpu"}) {
      const auto measured =
          static_cast<double>(to_unsigned(after[figure]) - to_unsigned(before[figure]));
      EXPECT_NEAR(row_named(after["sections"], "extra")[figure].get<double>(), measured,
                  measured / 50)
          << protocol << " " << figure;
      std::uint64_t sum = 0;
      for (const Json& row : after["sections"]) sum += to_unsigned(row[figure]);
      EXPECT_EQ(sum, after[figure]);
    }
  }
}

TEST(Size, SplitsTheCodeByFunctionAndCrate) {
  const Json size = Cli().ok({"size", debug_build("habits"), "--json"}).json();
  std::map<std::string, std::uint64_t> sums;
  for (const char* rows : {"functions", "crates"}) {
    for (const Json& row : size[rows]) sums[rows] += to_unsigned(row["bytes"]);
  }
  EXPECT_EQ(sums["functions"], sums["crates"]);
  EXPECT_LT(sums["functions"], row_named(size["sections"], "code")["bytes"]);
  for (const char* crate : {"habits", "soroban-sdk", "core"})
    EXPECT_THAT(to_text(size["crates"]), HasSubstr('"' + std::string(crate) + '"'));
  EXPECT_GT(row_named(size["functions"], "habits::scramble_apart")["bytes"], 28 * 10);
}

}  // namespace
}  // namespace soroprof::test
