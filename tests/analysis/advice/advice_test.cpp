// Each kind of advice: a call that has the habit, and one that does the same without it. The
// official host says what the fix saves.
#include <gmock/gmock.h>

#include "base/text.h"
#include "support/contracts.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

Json advice_of(const Json& report, const std::string& kind) {
  for (const Json& item : field(report, "advice")) {
    if (item["kind"] == kind) return item;
  }
  return {};
}

double cpu_in(const Json& report) { return report["cost"]["cpu"]; }
double fee_in(const Json& report) { return report["fee"]["total"]; }

void expect_close(double stated, double saved) {
  EXPECT_GT(saved, 0);
  EXPECT_NEAR(stated, saved, saved / 4);
  ::testing::Test::RecordProperty("stated", std::to_string(stated));
  ::testing::Test::RecordProperty("saved", std::to_string(saved));
}

class AdvicePairs : public ::testing::Test {
 protected:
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
    return cli
        .ok({"run", "s.toml", "--json", "--protocol-version", protocol, "--calls-per-day",
             "1000000"})
        .json();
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
    EXPECT_DOUBLE_EQ(advice["xlm_per_day"].get<double>(), advice["stroops"].get<double>() / 10);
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
  }

  Cli cli;
  std::string crate = "habits";
};

TEST_F(AdvicePairs, RepeatedRead) {
  for (const char* args : {"count = 5", "count = 20"})
    expect_cpu("repeated_read", call("read_each_time", args), call("read_once", args), "reads");
}

TEST_F(AdvicePairs, RepeatedWrite) {
  for (const char* args : {"count = 5", "count = 20"})
    expect_cpu("repeated_write", call("write_each_time", args), call("write_once", args), "writes");
}

TEST_F(AdvicePairs, CopyInLoop) {
  expect_cpu("copy_in_loop", call("push_each"), call("make_once"), "pushes");
}

TEST_F(AdvicePairs, IdenticalHostCalls) {
  const char* args = "data = 'aa', count = 20";
  expect_cpu("identical_calls", call("hash_each_time", args), call("hash_once", args), "hashes");
}

TEST_F(AdvicePairs, IdenticalContractCalls) {
  const char* args = "other = 'b', count = 3";
  const Json before = call("ask_each_time", args);
  expect_cpu("identical_calls", before, call("ask_once", args), "asks");
  EXPECT_EQ(advice_of(before, "repeated_instantiation"), Json()) << "those VMs go with the calls";
}

TEST_F(AdvicePairs, SkippedBranch) {
  const char* args = "count = 500, rare = 7";
  expect_cpu("skipped_branch", call("branch_inside", args), call("branch_apart", args), "stirs");
}

TEST_F(AdvicePairs, RepeatedInstantiation) {
  const char* args = "other = 'b', items = [1, 2, 3]";
  const Json before = call("call_for_each", args);
  expect_cpu("repeated_instantiation", before, call("call_for_all", args), "calls each");
  EXPECT_EQ(advice_of(before, "identical_calls"), Json());
}

TEST_F(AdvicePairs, DeepCallChain) {
  expect_cpu("deep_call_chain", call("relay", "path = ['b', 'c', 'd']"),
             call("relay", "path = ['d']"), "relays");
}

TEST_F(AdvicePairs, UnusedInstanceStorage) {
  for (const char* protocol : {"27", "29"}) {
    const Json before =
        run("function = 'ping'", "function = 'notes_in_instance'; args.size = 8000", protocol);
    expect_cpu("unused_instance_storage", before,
               run("function = 'ping'", "function = 'notes_apart'; args.size = 8000", protocol));
    EXPECT_EQ(advice_of(before, "unused_instance_storage")["basis"], "measured");
  }
}

TEST_F(AdvicePairs, UntouchedMemory) {
  const Json before = run("contract = 'wordy'; function = 'ping'");
  const Json after = run("contract = 'lean'; function = 'ping'");
  expect_cpu("untouched_memory", before, after);
  expect_close(advice_of(before, "untouched_memory")["resources"]["memory"],
               before["cost"]["memory"].get<double>() - after["cost"]["memory"].get<double>());
  EXPECT_EQ(after["advice"], Json::array());
  EXPECT_THAT(cli.ok({"run", debug_build("lean"), "--", "ping"}).out,
              HasSubstr("nothing that we know how to find is worth changing"));
}

TEST_F(AdvicePairs, UnusedImports) {
  expect_cpu("unused_imports", call("ping"), run("contract = 'wordy'; function = 'ping'"));
}

TEST_F(AdvicePairs, SpecDocs) {
  const Json before = run("contract = 'wordy'; function = 'ping'", "", "27");
  const Json after = run("contract = 'lean'; function = 'ping'", "", "27");
  // The two differ in their stacks as well.
  const double of_stack = cpu_in(run("contract = 'wordy'; function = 'ping'")) -
                          cpu_in(run("contract = 'lean'; function = 'ping'"));
  expect_close(advice_between("spec_docs", before, after, nullptr)["cpu"],
               cpu_in(before) - cpu_in(after) - of_stack);
}

TEST_F(AdvicePairs, CodeRent) {
  expect_fee("code_rent", run("contract = 'wordy'; function = 'keep_code'"),
             run("contract = 'lean'; function = 'keep_code'"));
}

TEST_F(AdvicePairs, SumsOverTheCallsOfAScenario) {
  write_scenario({"name = 'few'; function = 'read_each_time'; args.count = 5",
                  "name = 'many'; function = 'read_each_time'; args.count = 9"});
  std::uint64_t cpu = 0;
  for (const Json& report : cli.ok({"run", "s.toml", "--json"}).json_lines())
    cpu += to_unsigned(advice_of(report, "repeated_read")["cpu"]);
  const std::string text = cli.ok({"run", "s.toml", "--explain"}).out;
  EXPECT_THAT(
      text.substr(text.find("summed over all")),
      AllOf(HasSubstr("(2 calls, "), HasSubstr(grouped(cpu) + " "), Not(HasSubstr("exports"))));
}

class FeeAdvicePairs : public AdvicePairs {
 protected:
  FeeAdvicePairs() { crate = "fees"; }
};

TEST_F(FeeAdvicePairs, CouldBeTemporary) {
  const Json before = call("quote_for_ever");
  expect_fee("could_be_temporary", before, call("quote_for_now"), "quotes");
  EXPECT_EQ(before["advice"][0]["kind"], "could_be_temporary")
      << "the fee ranks it above the stack";
  EXPECT_EQ(before["advice"][0]["changes_layout"], true);
  EXPECT_EQ(advice_of(call("store_unnamed"), "could_be_temporary"), Json()) << "an owner must last";
}

TEST_F(FeeAdvicePairs, PassingBalance) {
  const std::string args = "'; args = { token = 'USDC', from = 'alice', to = 'bob' }";
  // The first time creates the contract's balance.
  for (const std::string& set_up : {std::string(), "function = 'pay_through" + args})
    expect_fee("passing_balance", run("function = 'pay_through" + args, set_up),
               run("function = 'pay_directly" + args, set_up), "receives");
}

TEST_F(FeeAdvicePairs, LongExtension) {
  expect_fee("long_extension", call("keep", "days = 150"), call("keep", "days = 30"), "extends");
}

TEST_F(FeeAdvicePairs, FieldNamesInAValue) {
  expect_fee("large_value", call("store_named"), call("store_unnamed"), "stores names");
}

TEST_F(FeeAdvicePairs, LongDataInAValue) {
  const std::string args = "data = '" + std::string(4000, 'a') + "'";
  expect_fee("large_value", call("store_whole", args), call("store_hash", args), "stores bytes");
}

TEST_F(FeeAdvicePairs, LargeKey) {
  expect_fee("large_key", call("key_named"), call("key_unnamed"), "keys");
}

TEST_F(FeeAdvicePairs, NamedKey) {
  expect_fee("named_key", call("share_by_variant", "who = 'bob'"),
             call("share_by_address", "who = 'bob'"), "shares");
}

TEST_F(FeeAdvicePairs, UnchangedWrite) {
  expect_fee("unchanged_write", call("set_always", "rate = 3"), call("set_if_changed", "rate = 3"),
             "sets");
  EXPECT_EQ(advice_of(call("set_always", "rate = 4"), "unchanged_write"), Json());
}

TEST_F(FeeAdvicePairs, SeparateEntries) {
  const auto counts = [&](const std::string& function, bool is_first) {
    const std::string text = "function = '" + function + "'; args.who = 'bob'; args.count = ";
    return run(text + "2", is_first ? "" : text + "1");
  };
  for (const bool is_first : {true, false})
    expect_fee("separate_entries", counts("count_apart", is_first),
               counts("count_together", is_first), "counts");
}

TEST_F(FeeAdvicePairs, LargeEvent) {
  expect_fee("large_event", call("tell_named"), call("tell_unnamed"), "tells");
}

TEST_F(FeeAdvicePairs, LargeTransaction) {
  const std::string named =
      "{ annual_interest_rate = 1, late_payment_penalty = 2, number_of_instalments = 3, "
      "grace_period_in_days = 4 }";
  const Json before = call("take_named", "who = 'alice', terms = [" + named + ", " + named + "]");
  expect_fee("large_transaction", before,
             call("take_unnamed", "who = 'alice', terms = [[1, 2, 3, 4], [1, 2, 3, 4]]"));
  EXPECT_THAT(to_text(advice_of(before, "large_transaction")),
              AllOf(HasSubstr("its auth"), HasSubstr("its footprint")));
}

TEST_F(FeeAdvicePairs, ALimitRanksAboveTheFeeOnlyWhenItIsNear) {
  const auto advice_with = [&](std::size_t bytes) {
    return call("tell_and_quote", "data = '" + std::string(2 * bytes, 'a') + "'")["advice"];
  };
  const Json far = advice_with(4000);
  EXPECT_EQ(far[0]["kind"], "could_be_temporary");
  const Json near = advice_with(9000);
  EXPECT_EQ(near[0]["kind"], "large_event");
  EXPECT_EQ(near[0]["helps"], "event_bytes");
  EXPECT_LT(near[0]["stroops"], near[1]["stroops"]);
}

class RoutineAdvicePairs : public AdvicePairs {
 protected:
  RoutineAdvicePairs() { crate = "routines"; }
};

TEST_F(RoutineAdvicePairs, EnumKeys) {
  const Json before = call("named_keys");
  expect_cpu("enum_keys", before, call("numbered_keys"), "converts");
  EXPECT_THAT(to_text(advice_of(before, "enum_keys")),
              HasSubstr("does not suit a deployed contract"));
}

TEST_F(RoutineAdvicePairs, RepeatedKeyConversion) {
  expect_cpu("repeated_key_conversion", call("convert_each_time", "who = 'bob'"),
             call("convert_once", "who = 'bob'"), "converts again");
}

TEST_F(RoutineAdvicePairs, WideArithmetic) {
  const char* args = "amount = 1000000, rate = 10001, one = 10000";
  expect_cpu("wide_arithmetic", call("scale_wide", args), call("scale_narrow", args), "scales");
}

TEST_F(RoutineAdvicePairs, HashingInTheGuest) {
  const std::string args = "data = '" + std::string(1000, 'a') + "'";
  expect_cpu("host_can_do_it", call("hash_in_guest", args), call("hash_in_host", args), "hashes");
}

TEST_F(RoutineAdvicePairs, BigNumbersInTheGuest) {
  const char* args = "base = 3, exponent = 150";
  expect_cpu("host_can_do_it", call("power_in_guest", args), call("power_in_host", args), "raises");
}

}  // namespace
}  // namespace soroprof::test
