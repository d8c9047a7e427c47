// Advice on the layout of storage, on TTLs, and on what auth and events repeat.
#include <fmt/format.h>

#include "support/advice_pairs.h"
#include "support/cases.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;

class BillAdvicePairs : public AdviceTest {
 protected:
  BillAdvicePairs() : AdviceTest("bills") {}

  static std::string prices() {
    std::string text = "prices = [";
    for (int i = 1; i <= 20; ++i) text += fmt::format("{}000000000007, ", i);
    return text + "]";
  }

  // The report on the only call that has a name.
  [[nodiscard]] Json among(const Words& calls) const {
    write_scenario(calls);
    return cli.ok(Words{"run", "s.toml", "--json"} + options).json();
  }

  static std::string post(std::uint64_t ledgers) {
    return fmt::format("name = 'it'; function = 'post'; args = {{ round = 1, ledgers = {}, {} }}",
                       ledgers, prices());
  }
};

TEST_F(BillAdvicePairs, IndexedEntries) {
  const Json before = call("levels_apart", "value = 5");
  expect_fee("indexed_entries", before, call("levels_together", "value = 5"), "sets levels");
  EXPECT_THAT(to_text(advice_of(before, "indexed_entries")["gives_up"]), HasSubstr("layout"));
}

TEST_F(BillAdvicePairs, TakesNoIdsForIndices) {
  for (const char* ids : {"first = 1, second = 2", "first = 7, second = 900"})
    EXPECT_EQ(advice_of(call("set_two", ids), "indexed_entries"), Json()) << ids;
}

TEST_F(BillAdvicePairs, ConstantEntries) {
  expect_fee("constant_entries", call("weigh_stored"), call("weigh_computed"), "reads weights");
}

TEST_F(BillAdvicePairs, AValueThatAnyCallChangesIsNoConstant) {
  const std::string weigh = "name = 'it'; function = 'weigh_stored'";
  const std::string change = "function = 'set_weight'; args = { level = 2, weight = 4 }";
  for (const Words& calls : {Words{change, weigh}, Words{weigh, change}})
    EXPECT_EQ(advice_of(among(calls), "constant_entries"), Json()) << calls[0];
  const Json report = among({"function = 'fill'; args.notes_in_instance = false",
                             "name = 'it'; function = 'count_beside_book'"});
  EXPECT_EQ(advice_of(report, "constant_entries"), Json()) << "`fill` could be called again";
}

TEST_F(BillAdvicePairs, LargeRewrite) {
  const auto after_fill = [&](const std::string& call, const char* in_instance = "false") {
    return run(call, std::string("function = 'fill'; args.notes_in_instance = ") + in_instance);
  };
  const Json instance = after_fill("function = 'note_in_instance'", "true");
  expect_fee("large_rewrite", instance, after_fill("function = 'note_apart'"),
             "counts in instance");
  EXPECT_THAT(to_text(advice_of(instance, "large_rewrite")["finding"]), HasSubstr(": notes."));
  expect_fee("large_rewrite", after_fill("function = 'count_in_book'"),
             after_fill("function = 'count_beside_book'"), "counts in book");
  const Json list = after_fill("function = 'edit_list'; args.index = 70");
  expect_fee("large_rewrite", list, after_fill("function = 'edit_page'; args.index = 70"),
             "edits the list");
  EXPECT_GT(advice_of(list, "large_rewrite")["rent_per_year"], 0) << "each page pays for its key";
}

TEST_F(BillAdvicePairs, TemporaryTtlFollowsTheOldestRead) {
  const auto read_after = [](std::uint64_t ledgers) {
    return fmt::format(
        "advance.ledgers = {}; function = 'has_round'; args.round = 1; expect = true", ledgers);
  };
  const Json before = among({post(172'800), read_after(10'000), read_after(20'000)});
  const Json after = among({post(33'000), read_after(10'000), read_after(20'000)});
  expect_fee("temporary_ttl", before, after, "keeps the round");
  const std::string finding = string_of(advice_of(before, "temporary_ttl")["finding"]);
  EXPECT_THAT(finding, HasSubstr("read or rewrote one is 30,000 ledgers (1.7 days)"));
  const auto a_day = static_cast<std::uint64_t>(fee_in(before) - fee_in(among({post(155'520)})));
  EXPECT_THAT(finding, ::testing::AnyOf(HasSubstr(grouped(a_day) + " stroops for each day"),
                                        HasSubstr(grouped(a_day - 1) + " stroops for each day")));
}

TEST_F(BillAdvicePairs, TemporaryTtlSaysWhenNothingShowsTheNeed) {
  const Json before = among({post(69'120)});
  const Json advice = advice_of(before, "temporary_ttl");
  expect_close(advice["stroops"], fee_in(before) - fee_in(among({post(34'560)})));
  EXPECT_THAT(to_text(advice),
              AllOf(HasSubstr("No call of the workload reads one"),
                    HasSubstr("34,560 ledgers (2 days), which is only an example")));
  EXPECT_EQ(advice_of(call("allow_until", "ledger = 60_500_000"), "temporary_ttl"), Json())
      << "the caller chose when it ends";
}

TEST_F(BillAdvicePairs, RepeatedExtension) {
  expect_cpu("repeated_extension", call("extend_each_time", "times = 40"), call("extend_once"),
             "extends again");
}

TEST_F(BillAdvicePairs, UnevenTopUp) {
  // New code lives for 120 days, and the threshold is 10.
  const std::string when_due = "advance.ledgers = 1_900_800; ";
  const Json before = run(when_due + "function = 'top_up'");
  const Json early = advice_of(call("top_up"), "uneven_top_up");
  const std::string change = string_of(early["change"]);
  const std::string cap = split(change.substr(change.find(" and ") + 5), ',')[0];
  const Json after = run(when_due + "function = 'top_up_capped'; args.cap = " + cap);
  const Json advice = advice_between("uneven_top_up", before, after, "tops up");
  for (const Json& each : {advice, early}) {
    expect_close(each["worst_fee"], fee_in(before) - fee_in(after));
    EXPECT_EQ(each["helps"], "worst_fee");
    EXPECT_EQ(each["stroops"], 0);
  }
  options = {"--calls-per-day", "1/28"};
  EXPECT_EQ(advice_of(call("top_up"), "uneven_top_up"), Json()) << "no cap would keep it alive";
}

TEST_F(BillAdvicePairs, RepeatingAuth) {
  // Alice is the source, and Bob signs.
  for (const std::string who : {"who = 'alice', ", "who = 'bob', "}) {
    const Json before = call("sign_all", who + prices());
    expect_fee("repeating_auth", before, call("sign_hash", who + prices()), "signs");
    EXPECT_THAT(to_text(advice_of(before, "repeating_auth")["gives_up"]), HasSubstr("signer sees"));
  }
}

TEST_F(BillAdvicePairs, RepeatingEvent) {
  const Json before = call("tell_all", "round = 1, " + prices());
  expect_fee("repeating_event", before, call("tell_sum", "round = 1, " + prices()), "tells prices");
  EXPECT_THAT(to_text(advice_of(before, "repeating_event")),
              AllOf(HasSubstr("token's event: prices."), HasSubstr("event's shape")));
}

TEST_F(BillAdvicePairs, ATraceKeepsWhatTheWorkloadShowed) {
  options = {"--trace-output", "t.json"};
  const Json report =
      among({post(172'800), "advance.ledgers = 30_000; function = 'has_round'; args.round = 1"});
  EXPECT_THAT(cli.ok({"top", "t.json", "--explain"}).out,
              HasSubstr(string_of(advice_of(report, "temporary_ttl")["finding"])));
}

TEST(BillAdvice, OffersWhatPackingATreeSaves) {
  const Cli cli;
  const auto run = [&](const char* scenario) {
    return report_of(cli, {"run", "--scenario", case_file(scenario)});
  };
  const Json tree = run("desk/tree.toml");
  const Json packed = run("desk/packed.toml");
  ASSERT_EQ(tree["result"], packed["result"]);
  EXPECT_EQ(fee_in(tree) - fee_in(packed), 30'453);
  double offered = 0;
  for (const Json& advice : tree["advice"]) offered += advice["stroops"].get<double>();
  EXPECT_GE(offered, 25'000);
  EXPECT_LE(offered, 30'453);
}

}  // namespace
}  // namespace soroprof::test
