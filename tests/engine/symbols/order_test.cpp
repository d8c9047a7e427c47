// Builds that have the same functions in different orders.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "engine/symbols/binaryen.h"
#include "engine/symbols/reordering.h"
#include "engine/wasm/edit.h"
#include "engine/wasm/instruction.h"
#include "support/cases.h"
#include "support/contracts.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

class OtherOrder : public ::testing::Test {
 protected:
  void SetUp() override {
    allow_builds(cli);
    cli.write("same.wasm", wasm::stripped(wasm::decode(read_file(debug))));
    ASSERT_NE(wasm::decode(cli.read("same.wasm")).code(), wasm::decode(read_file(release)).code());
  }

  // Without the hash of the Wasm, which differs with the order.
  [[nodiscard]] Json lines_from(const Words& command, const Words& call = {}) const {
    Json lines = report_of(cli, command, call)["lines"];
    for (Json& line : lines) line.erase("wasm");
    return lines;
  }

  [[nodiscard]] Json insert(const Words& contract) const {
    return lines_from(Words{"run", "--constructor", "depth=3"} + contract,
                      {"insert", "--leaf", std::string(64, '1')});
  }

  Cli cli;
  Path debug = case_file("desk/packed-profiling.wasm");
  Path release = case_file("desk/packed-release.wasm");
};

TEST_F(OtherOrder, TellsSizeWhoseEachByteIs) {
  const Json own = report_of(cli, {"size", "same.wasm", "--symbols", debug});
  const Json other = report_of(cli, {"size", release, "--symbols", debug});
  EXPECT_THAT(to_text(other["functions"]), ::testing::HasSubstr("desk::packed::pair"));
  EXPECT_GT(other["crates"].size(), 3);
  EXPECT_EQ(other["crates"], own["crates"]);
}

TEST_F(OtherOrder, GivesTheLinesThatTheBuildsOwnCodeHas) {
  const Json own = insert({"same.wasm", "--symbols", debug});
  ASSERT_GT(own.size(), 10);
  EXPECT_EQ(insert({release, "--symbols", debug}), own);

  static_cast<void>(insert({release, "--trace-output", "t.json"}));
  EXPECT_EQ(lines_from({"debug", "t.json", "--symbols", debug}), own);
  cli.write("builds/packed.wasm", read_file(debug));
  EXPECT_EQ(lines_from({"debug", "t.json", "--wasm-dir", "builds"}), own);
}

TEST_F(OtherOrder, GivesLinesAfterTheOptimiserToo) {
  for (const auto& [from, to] : {std::pair(release, "one.wasm"), {"same.wasm", "other.wasm"}})
    ASSERT_EQ(cli.program(Words{wasm_opt(), from, "-o", to} + Binaryen::stellar_options()).code, 0);
  ASSERT_NE(wasm::decode(cli.read("one.wasm")).code(), wasm::decode(cli.read("other.wasm")).code());
  EXPECT_EQ(insert({"one.wasm", "--symbols", debug}), insert({"other.wasm", "--symbols", debug}));
}

// Function N starts with the constant N, and calls the next and one at random.
wasm::Module chain_in_order(const std::vector<std::uint32_t>& order,
                            const std::vector<std::uint32_t>& callees) {
  std::string text = "(module (export \"f\" (func $0))";
  for (const std::uint32_t number : order)
    text += fmt::format("(func ${0} (drop (i32.const {0})) (call ${1}) (call ${2}))", number,
                        (number + 1) % order.size(), callees[number]);
  return wasm::decode(contract_from_wat(text + ")"));
}

TEST(Reordering, FindsEachInstructionAndRefusesAnyOtherCall) {
  constexpr std::uint32_t count = 12;
  std::mt19937 random(27);  // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  for (int round = 0; round < 10; ++round) {
    std::vector<std::uint32_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::vector<std::uint32_t> callees = order;
    std::ranges::shuffle(callees, random);
    const wasm::Module original = chain_in_order(order, callees);
    std::ranges::shuffle(order, random);
    const wasm::Module shuffled = chain_in_order(order, callees);
    const Origins origins = origins_if_reordered(original, shuffled).value();
    for (std::uint32_t function = 0; function < count; ++function) {
      const auto source = wasm::read_body(original, order[function]).instructions;
      const auto moved = wasm::read_body(shuffled, function).instructions;
      for (std::size_t i = 0; i < moved.size(); ++i)
        EXPECT_EQ(origins.at(moved[i].offset), source.at(i).offset);
    }
    std::swap(callees[0], callees[1 + random() % (count - 1)]);
    EXPECT_FALSE(origins_if_reordered(original, chain_in_order(order, callees)));
  }
}

}  // namespace
}  // namespace soroprof::test
