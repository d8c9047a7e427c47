// Each kind of advice on CPU, and on the bytes of one entry, event or transaction.
#include "support/advice_pairs.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;

class AdvicePairs : public AdviceTest {
 protected:
  explicit AdvicePairs(const char* its_crate = "habits") : AdviceTest(its_crate) {
    make_instructions_dear();
  }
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
  options.clear();
  expect_fee("code_rent", run("contract = 'wordy'; function = 'keep_code'"),
             run("contract = 'lean'; function = 'keep_code'"));
}

class FeeAdvicePairs : public AdviceTest {
 protected:
  FeeAdvicePairs() : AdviceTest("fees") {}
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
  const auto keep = [&](const char* days) {
    return run("advance.ledgers = 1_900_000; function = 'keep'; args.days = " + std::string(days));
  };
  const Json before = keep("150");
  expect_fee("long_extension", before, keep("30"), "extends");
  EXPECT_THAT(to_text(advice_of(before, "long_extension")["saving"]), HasSubstr("Later calls pay"));
  options = {"--calls-per-day", "10"};
  EXPECT_EQ(advice_of(keep("150"), "long_extension"), Json()) << "a year costs the same";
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
  EXPECT_EQ(near[0]["kind"], "repeating_event");
  EXPECT_EQ(near[0]["helps"], "event_bytes");
  EXPECT_LT(near[0]["stroops"], near[1]["stroops"]);
}

class RoutineAdvicePairs : public AdvicePairs {
 protected:
  RoutineAdvicePairs() : AdvicePairs("routines") {}
};

TEST_F(RoutineAdvicePairs, EnumKeys) {
  const Json before = call("named_keys");
  expect_cpu("enum_keys", before, call("numbered_keys"), "converts");
  EXPECT_THAT(to_text(advice_of(before, "enum_keys")),
              HasSubstr("a deployed contract must migrate its data"));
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

// The first test vector of RFC 8032.
TEST_F(RoutineAdvicePairs, EllipticCurvesInTheGuest) {
  crate = "curves";
  options.clear();
  const char* args =
      "key = 'd75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a', message = '', "
      "signature = 'e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e065224901555fb8821590a33ba"
      "cc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b'";
  const Json before = call("verify_in_guest", args);
  expect_cpu("host_can_do_it", before, call("verify_in_host", args), "verifies");
  EXPECT_THAT(to_text(advice_of(before, "host_can_do_it")), HasSubstr("elliptic curves"));
}

}  // namespace
}  // namespace soroprof::test
