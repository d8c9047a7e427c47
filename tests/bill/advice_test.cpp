// Each kind of advice: a call that has the habit, and one that does the same without it for less.
#include "query/advice/advice.h"

#include <gmock/gmock.h>

#include "base/text.h"
#include "engine/host/xdr.h"
#include "engine/wasm/edit.h"
#include "formats/trace/trace.h"
#include "support/contracts.h"
#include "support/data.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;

Json advice_of(const Json& report, const std::string& kind) {
  for (const Json& item : field(report, "advice")) {
    if (item["kind"] == kind) return item;
  }
  return {};
}

class AdvicePairs : public ::testing::Test {
 protected:
  // Each call is the rest of a scenario's table, and goes to the contract `a` unless it says so.
  [[nodiscard]] Json run(const std::string& call, const std::string& set_up = "",
                         const char* protocol = "29") const {
    std::string text = "[contracts]\nlean.wasm = '" + debug_build("lean").string() + "'\n";
    for (const std::string name : {"a", "b", "c", "d"})
      text += name + ".wasm = '" + debug_build("habits").string() + "'\n";
    for (const std::string& each : {set_up, "name = 'it'; " + call}) {
      if (!each.empty())
        text += "[[calls]]\n" + replaced(each, "; ", "\n") +
                (each.find("contract =") == std::string::npos ? "\ncontract = 'a'\n" : "\n");
    }
    cli.write("s.toml", text);
    return cli
        .ok({"run", "s.toml", "--json", "--protocol-version", protocol, "--calls-per-day",
             "1000000"})
        .json();
  }

  // Returns what the fix saves.
  static std::uint64_t expect_pair(const std::string& kind, const Json& before, const Json& after,
                                   const char* comment = nullptr) {
    SCOPED_TRACE(kind);
    const Json advice = advice_of(before, kind);
    EXPECT_FALSE(advice.is_null()) << before["advice"];
    EXPECT_EQ(advice_of(after, kind), Json());
    EXPECT_EQ(before["status"], "success");
    EXPECT_EQ(before["result"], after["result"]);
    EXPECT_LT(after["cost"]["cpu"], before["cost"]["cpu"]);
    if (advice.is_null()) return 0;
    EXPECT_FALSE(advice["nodes"].empty());
    EXPECT_DOUBLE_EQ(advice["xlm_per_day"].get<double>(), advice["stroops"].get<double>() / 10);
    if (comment != nullptr) {
      EXPECT_EQ(advice["line"],
                "habits/src/lib.rs:" + std::to_string(line_marked("habits", comment)));
    }
    return to_unsigned(before["cost"]["cpu"]) - to_unsigned(after["cost"]["cpu"]);
  }

  void expect_functions(const std::string& kind, const std::string& before,
                        const std::string& after, const std::string& args,
                        const char* comment) const {
    const std::string rest = "'; args = { " + args + " }";
    const Json with_habit = run("function = '" + before + rest);
    const std::uint64_t saved =
        expect_pair(kind, with_habit, run("function = '" + after + rest), comment);
    if (const Json advice = advice_of(with_habit, kind); advice["at_most"] == true) {
      EXPECT_LE(saved, advice["cpu"]) << kind;
    }
  }

  Cli cli;
};

TEST_F(AdvicePairs, RepeatedRead) {
  expect_functions("repeated_read", "read_each_time", "read_once", "count = 20", "reads");
}
TEST_F(AdvicePairs, RepeatedWrite) {
  expect_functions("repeated_write", "write_each_time", "write_once", "count = 20", "writes");
}
TEST_F(AdvicePairs, CopyInLoop) {
  expect_functions("copy_in_loop", "push_each", "make_once", "", "pushes");
}
TEST_F(AdvicePairs, IdenticalHostCalls) {
  expect_functions("identical_calls", "hash_each_time", "hash_once", "data = 'aa', count = 20",
                   "hashes");
}
TEST_F(AdvicePairs, IdenticalContractCalls) {
  expect_functions("identical_calls", "ask_each_time", "ask_once", "other = 'b', count = 3",
                   "asks");
}
TEST_F(AdvicePairs, SkippedBranch) {
  expect_functions("skipped_branch", "branch_inside", "branch_apart", "count = 500, rare = 7",
                   "stirs");
}

TEST_F(AdvicePairs, RepeatedInstantiation) {
  const std::string args = "other = 'b', items = [1, 2, 3]";
  expect_functions("repeated_instantiation", "call_for_each", "call_for_all", args, "calls each");
  EXPECT_EQ(
      advice_of(run("function = 'call_for_each'; args = { " + args + " }"), "identical_calls"),
      Json());
}

TEST_F(AdvicePairs, DeepCallChain) {
  expect_pair("deep_call_chain", run("function = 'relay'; args.path = ['b', 'c', 'd']"),
              run("function = 'relay'; args.path = ['d']"), "relays");
}

TEST_F(AdvicePairs, UnusedInstanceStorage) {
  for (const char* protocol : {"27", "29"}) {
    expect_pair(
        "unused_instance_storage",
        run("function = 'ping'", "function = 'notes_in_instance'; args.size = 8000", protocol),
        run("function = 'ping'", "function = 'notes_apart'; args.size = 8000", protocol));
  }
}

TEST_F(AdvicePairs, WhatAModuleCostsAtEveryCall) {
  const Json heavy = run("function = 'ping'", "", "27");
  const Json lean = run("contract = 'lean'; function = 'ping'", "", "27");
  for (const char* kind : {"untouched_memory", "unused_imports", "spec_docs"})
    expect_pair(kind, heavy, lean);
  EXPECT_THAT(string_of(advice_of(heavy, "untouched_memory")["finding"]), HasSubstr("17 pages"));
  EXPECT_EQ(lean["advice"], Json::array());
  EXPECT_THAT(cli.ok({"run", debug_build("lean"), "--", "ping"}).out,
              HasSubstr("nothing that we know how to find is worth changing"));
}

using AdviceOnATransaction = OnEachChain;
INSTANTIATE_TEST_SUITE_P(Each, AdviceOnATransaction, makers, name_of_maker);

Advice advice_named(const ProfiledCall& trace, const std::string& kind) {
  const std::vector<Advice> all = advice_for(profile_of(trace));
  const auto found = std::ranges::find(all, kind, &Advice::kind);
  return found == all.end() ? Advice() : *found;
}

TEST_P(AdviceOnATransaction, FindsUnusedKeysAndPadding) {
  const Cli cli;
  cli.prepare(Words{"debug", add.transaction, "--trace-output", "add.json"} + add_stream.options());
  const ProfiledCall past = read_trace(cli.path("add.json"));
  const auto run = [&](const Invocation& call) {
    return Profiler().profile({.invocation = call, .envelope = past.input->envelope});
  };
  Invocation tight = past.input.value().invocation;
  tight.settings = snapshot_view({27}).settings;
  tight.declared = {
      .instructions = 400'000'000, .transaction_bytes = 400, .resource_fee = 10'000'000};
  const ProfiledCall padded = run(tight);
  tight.declared.instructions = static_cast<std::uint32_t>(padded.profile.run.cost.cpu);
  const ProfiledCall fixed = run(tight);
  const std::uint64_t saved = padded.profile.bill.fee->total() - fixed.profile.bill.fee->total();
  EXPECT_NEAR(static_cast<double>(advice_named(padded, "over_declared").stroops),
              static_cast<double>(saved), 1);
  EXPECT_EQ(advice_named(fixed, "over_declared").kind, "");

  Invocation wide = tight;
  const Bytes key = xdr::account_key(address_of(key_for("nobody")));
  wide.footprint.push_back({key, true});
  wide.declared.transaction_bytes += static_cast<std::uint32_t>(key.size());
  wide.declared.instructions *= 2;
  wide.declared.instructions = static_cast<std::uint32_t>(run(wide).profile.run.cost.cpu);
  const ProfiledCall wasteful = run(wide);
  const Advice advice = advice_named(wasteful, "unused_footprint_keys");
  EXPECT_TRUE(wasteful.profile.bill.keys.back().unused);
  EXPECT_EQ(std::ranges::count(wasteful.profile.bill.keys, true, &KeyRecord::unused), 1);
  EXPECT_EQ(advice.stroops, wasteful.profile.bill.fee->total() - fixed.profile.bill.fee->total());
  EXPECT_EQ(advice.cpu, wasteful.profile.run.cost.cpu - fixed.profile.run.cost.cpu);
  EXPECT_EQ(advice_named(fixed, "unused_footprint_keys").kind, "");
}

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
