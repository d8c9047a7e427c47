// A call that has a habit, and one that does the same without it. The official host says what the
// fix saves.
#pragma once

#include <gmock/gmock.h>

#include "base/text.h"
#include "support/contracts.h"

namespace soroprof::test {

inline Json advice_of(const Json& report, const std::string& kind) {
  for (const Json& item : field(report, "advice")) {
    if (item["kind"] == kind) return item;
  }
  return {};
}

inline double cpu_in(const Json& report) { return report["cost"]["cpu"]; }
inline double fee_in(const Json& report) { return report["fee"]["total"]; }

inline void expect_close(double stated, double saved) {
  EXPECT_GT(saved, 0);
  EXPECT_NEAR(stated, saved, saved * 0.15);
  ::testing::Test::RecordProperty("stated", std::to_string(stated));
  ::testing::Test::RecordProperty("saved", std::to_string(saved));
}

class AdviceTest : public ::testing::Test {
 protected:
  explicit AdviceTest(std::string its_crate) : crate(std::move(its_crate)) {}

  // Each call is the rest of a scenario's table, and goes to the contract `a` unless it says so.
  void write_scenario(const Words& calls) const {
    std::string text =
        "[contracts]\nUSDC = { asset = 'USDC', balances = { alice = 100, bob = 1 } }\n";
    for (const std::string name : {"lean", "wordy"})
      text += name + ".wasm = '" + debug_build(name).string() + "'\n";
    for (const std::string name : {"a", "b", "c", "d"})
      text += name + ".wasm = '" + debug_build(crate).string() + "'\n";
    for (const std::string& each : calls) {
      if (!each.empty())
        text += "[[calls]]\nsource = 'alice'\n" + replaced(each, "; ", "\n") +
                (each.find("contract =") == std::string::npos ? "\ncontract = 'a'\n" : "\n");
    }
    cli.write("s.toml", text);
  }

  [[nodiscard]] Json run(const std::string& call, const std::string& set_up = "",
                         const char* protocol = "29") const {
    write_scenario({set_up, "name = 'it'; " + call});
    return cli.ok(Words{"run", "s.toml", "--json", "--protocol-version", protocol} + options)
        .json();
  }

  // Advice that saves under 1% of the fee is left out, and most that saves only CPU does. So its
  // pairs run where an instruction costs 1,000 times as much.
  void make_instructions_dear() {
    cli.prepare({"settings", "-o", "mainnet.json"});
    const Json settings = parse_json(cli.read("mainnet.json"));
    for (Json entry : settings["updated_entry"]) {
      if (!entry.contains("contract_compute_v0")) continue;
      entry["contract_compute_v0"]["fee_rate_per_instructions_increment"] = 3000;
      cli.write("dear.json", to_text(Json{{"updated_entry", Json::array({entry})}}));
    }
    options = {"--settings", "dear.json"};
  }

  [[nodiscard]] Json call(const std::string& function, const std::string& args = "") const {
    return run("function = '" + function + "'; args = { " + args + " }");
  }

  // `comment` marks the line that has the cause.
  [[nodiscard]] Json advice_between(const std::string& kind, const Json& before, const Json& after,
                                    const char* comment) const {
    const Json advice = advice_of(before, kind);
    if (advice.is_null()) throw std::logic_error("no " + kind + " in " + to_text(before["advice"]));
    EXPECT_EQ(advice_of(after, kind), Json());
    EXPECT_EQ(before["status"], "success");
    EXPECT_EQ(before["result"], after["result"]);
    EXPECT_FALSE(advice["nodes"].empty());
    EXPECT_EQ(advice["line"],
              comment == nullptr
                  ? Json()
                  : Json(crate + "/src/lib.rs:" + std::to_string(line_marked(crate, comment))));
    return advice;
  }

  void expect_cpu(const std::string& kind, const Json& before, const Json& after,
                  const char* comment = nullptr) const {
    expect_close(advice_between(kind, before, after, comment)["cpu"],
                 cpu_in(before) - cpu_in(after));
  }

  void expect_fee(const std::string& kind, const Json& before, const Json& after,
                  const char* comment = nullptr) const {
    const Json advice = advice_between(kind, before, after, comment);
    expect_close(advice["stroops"], fee_in(before) - fee_in(after));
    EXPECT_EQ(advice["helps"], "fee");
    EXPECT_TRUE(advice["gives_up"].is_string() || advice["changes_layout"] == false);
  }

  Cli cli;
  std::string crate;
  Words options;
};

}  // namespace soroprof::test
