// `soroprof forecast`, and the yearly bill in the gate and in `compare`.
#include <gmock/gmock.h>

#include "base/text.h"
#include "support/cases.h"
#include "support/forecasts.h"

namespace soroprof::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class Year : public ::testing::Test {
 protected:
  void SetUp() override {
    write(app_call("deposit", "from = 'alice', amount = 10") + app_call("count"));
  }

  void write(const std::string& calls) const {
    cli.write("soroprof.toml", policies_contracts() + calls);
  }
  [[nodiscard]] Json bill(const Words& more = {}) const {
    return cli.ok(Words{"forecast", "--json"} + more).json();
  }
  [[nodiscard]] Json size() const {
    return cli.ok({"size", debug_build("policies"), "--json"}).json();
  }

  Cli cli;
};

Json row_named(const Json& rows, const std::string& name) {
  const auto found =
      std::ranges::find_if(rows, [&](const Json& row) { return row["name"] == name; });
  return found != rows.end() ? *found : Json();
}

TEST_F(Year, WithNoRatesIsTheDeploymentAndItsUpkeep) {
  const Json year = bill();
  const Json code = size();
  const Json constructor = cli.ok({"run", "--call", "__constructor", "--json"}).json();
  EXPECT_EQ(figure(year, "deploy"),
            figure(code, "upload") + figure(code, "rent") + figure(constructor["fee"], "total"));
  // A new entry lives for 120 days, and the other 245 take two extensions.
  const double rent = figure(code, "rent") + figure(constructor["fee"], "rent");
  EXPECT_NEAR(figure(year, "upkeep"), rent * 245 / 120, 20'000);
  EXPECT_EQ(year["calls"], 0);
  EXPECT_EQ(year["worst_call"], nullptr);
  EXPECT_EQ(year["first_expiry"], (Json{{"day", 120}, {"key", "code of app"}, {"others", 1}}));
  const Json count = cli.ok({"run", "--call", "count", "--json"}).json()["fee"];
  EXPECT_EQ(figure(row_named(year["prices"], "count"), "fee_without_rent"),
            figure(count, "total") - figure(count, "rent"));
  EXPECT_EQ(bill({"--days", "120"})["upkeep"], 0);
}

TEST_F(Year, PaysForEachDayOfTheCodeOnceWhoeverExtendsIt) {
  const double a_day = figure(size(), "rent") / 120;
  // The last deposit is on day 364, and extends the code by 7 days. The writes of its TTL are
  // extra.
  for (const char* rate : {"deposit=1/28", "deposit=1/2"}) {
    const Json code = row_named(bill({"--calls-per-day", rate})["by_key"], "code");
    EXPECT_NEAR(figure(code, "total") - figure(size(), "upload"), a_day * 371, a_day / 2) << rate;
  }
  EXPECT_EQ(bill({"--calls-per-day", "deposit=1/2"})["upkeep"], 0);
}

TEST_F(Year, AddsUpInEverySplitAndFindsTheLineThatPays) {
  const Json year = bill({"--calls-per-day", "deposit=1,000", "--new-users-per-day", "deposit=3",
                          "--calls-per-day", "app::count=0.5"});
  double total = 0;
  for (const char* part : {"deploy", "calls", "rent", "upkeep"}) {
    total += figure(year, part);
    for (const char* split : {"by_contract", "by_function", "by_key", "by_line"}) {
      double sum = 0;
      for (const Json& row : year[split]) sum += figure(row, part);
      EXPECT_EQ(sum, figure(year, part)) << part << " " << split;
    }
    double sum = 0;
    for (const Json& day : year["by_day"][part]) sum += day.get<double>();
    EXPECT_EQ(sum, figure(year, part)) << part;
  }
  EXPECT_EQ(total, figure(year, "total"));
  // Alice has 100 and pays 10 each time, and so do the new users.
  EXPECT_EQ(year["recurring"][0]["succeeded"], 365'000);
  EXPECT_EQ(year["recurring"][1]["succeeded"], 182);
  const Json line = row_named(
      year["by_line"], fmt::format("policies/src/lib.rs:{}", line_marked("policies", "INSTANCE")));
  EXPECT_GT(figure(line, "rent"), figure(row_named(year["by_key"], "code"), "rent"));
}

TEST_F(Year, ChargesEachNewUserForItsOwnEntries) {
  const Json first = cli.ok({"run", "--call", "deposit", "--json"}).json();
  double balance_rent = 0;
  for (const Json& key : first["storage"]) {
    if (string_of(key["key"]).starts_with("persistent Balance(G"))
      balance_rent = figure(key, "rent");
  }
  const Json old_users = bill({"--calls-per-day", "deposit=100"});
  const Json with_new =
      bill({"--calls-per-day", "deposit=100", "--new-users-per-day", "deposit=10"});
  EXPECT_NEAR(figure(with_new, "rent") - figure(old_users, "rent"), 3650 * balance_rent,
              balance_rent * 5);
  EXPECT_EQ(with_new["first_expiry"]["key"], "persistent Balance(…) of app");
  expect_refusal(
      cli({"forecast", "--calls-per-day", "deposit=1", "--new-users-per-day", "deposit=2"}),
      {"2 new users a day, and only 1 calls"});
}

TEST_F(Year, HasTheRentOfTheNetworksTargetSize) {
  const Json year = bill({"--calls-per-day", "deposit=3"});
  EXPECT_EQ(year["rent_rate"]["now"], 1000);
  EXPECT_EQ(year["rent_rate"]["floor_ends_at_bytes"], 2'000'000'000);
  cli.prepare({"settings", "-o", "dear.json"});
  cli.write("dear.json", replaced(cli.read("dear.json"), "-17000", "10000"));
  const Json dear = bill({"--calls-per-day", "deposit=3", "--settings", "dear.json"});
  EXPECT_EQ(dear["rent_rate"]["now"], 10'000);
  EXPECT_EQ(year["rent_rate"]["total_at_target"], dear["total"]);
}

TEST_F(Year, NamesTheDayOnWhichACallStopsAtAnyRate) {
  // The cap takes 10,000,000 calls, so the first to fail is the first of day 101.
  write(app_call("supply", "amount = 7, cap = 70_000_000", "per_day = 100_000"));
  const Json supply = bill()["recurring"][0];
  EXPECT_EQ(supply["succeeded"], 10'000'000);
  EXPECT_EQ(supply["first_failure"]["day"], 101);
  EXPECT_THAT(string_of(supply["first_failure"]["cause"]),
              AllOf(HasSubstr("OverCap"),
                    HasSubstr(fmt::format("lib.rs:{}", line_marked("policies", "CAP")))));
  // Its total is low only because the calls fail, so it is no pass.
  for (const char* command : {"forecast", "bench"}) {
    const Ran ran = cli({command, "--limit", "year=1000000000000"});
    EXPECT_EQ(ran.code, 1);
    EXPECT_THAT(ran.out, HasSubstr("supply first fails on day 101"));
    EXPECT_EQ(cli({command, "--limit", "year=1000000000000", "--accept", "left-out:supply"}).code,
              0);
  }
}

TEST_F(Year, IsUnknownWhereCallsWereNoLongerFollowed) {
  write(app_call("draw", "odds = 10", "per_day = 1000"));
  const Json year = bill();
  EXPECT_EQ(year["unknowns"][0]["name"], "not-run:draw");
  // One in ten of a sample of 2,000 draws is good to about 7%.
  const Json short_run = bill({"--days", "10", "--every-call"});
  EXPECT_NEAR(figure(year, "rent") / 365, figure(short_run, "rent") / 10,
              figure(year, "rent") / 365 / 5);
}

TEST_F(Year, MakesTheEntriesThatAnotherCallLooksFor) {
  write(app_call("order", "amount = 5", "per_day = 100_000") +
        app_call("fill", "", "per_day = 99_000"));
  const Json year = bill({"--days", "60"});
  EXPECT_EQ(year["recurring"][1]["succeeded"], 99'000 * 60);
  // Orders now come more slowly than they are filled.
  EXPECT_GT(bill({"--days", "1", "--calls-per-day", "order=1000", "--calls-per-day",
                  "fill=2000"})["recurring"][1]["failed"],
            990);
}

TEST_F(Year, IsLimitedByTheGate) {
  const std::uint64_t total = to_unsigned(bill({"--calls-per-day", "deposit=10"})["total"]);
  for (const char* command : {"forecast", "bench"}) {
    const auto limited = [&](std::uint64_t limit) {
      return cli(
          {command, "--calls-per-day", "deposit=10", "--limit", fmt::format("year={}", limit)});
    };
    EXPECT_EQ(limited(total).code, 0) << command;
    const Ran over = limited(total - 1);
    EXPECT_EQ(over.code, 1) << command;
    EXPECT_THAT(over.err, HasSubstr("a year costs " + grouped(total) + " stroops"));
  }
  expect_refusal(cli({"bench", "--calls-per-day", "deposit=10"}), {"--limit year=N"});
  expect_refusal(cli({"forecast", "--days", "7", "--limit", "year=5"}), {"--days is 7"});
}

TEST_F(Year, IsComparedWhereThereAreRates) {
  // A custom section of 100 bytes, named "a".
  cli.write("new.wasm", read_file(debug_build("policies")) + Bytes{0, 100, 1} + Bytes(99, 'a'));
  EXPECT_EQ(cli.ok({"compare", "--wasm", "app=new.wasm", "--json"}).json()["year"], nullptr);
  write(app_call("deposit", "from = 'alice', amount = 10", "per_day = 10"));
  const Json years = cli.ok({"compare", "--wasm", "app=new.wasm", "--json"}).json()["year"];
  EXPECT_EQ(years["before"]["total"], bill()["total"]);
  cli.write("soroprof.toml",
            replaced(cli.read("soroprof.toml"), debug_build("policies").string(), "new.wasm"));
  EXPECT_EQ(years["after"]["total"], bill()["total"]);
  EXPECT_GT(years["after"]["total"], years["before"]["total"]);
  const Ran over = cli({"compare", "--wasm", "app=new.wasm", "--limit", "year=5"});
  EXPECT_EQ(over.code, 1);
  EXPECT_THAT(over.out,
              AllOf(HasSubstr("A year at these rates"), HasSubstr("past its limit of 5")));
}

TEST_F(Year, RefusesARateThatIsNone) {
  for (const char* rate : {"deposit=-1", "deposit=", "deposit=1e3", "deposit=0,5", "deposit=1/0"})
    expect_refusal(cli({"forecast", "--calls-per-day", rate}), {"cannot be", "count, deposit"});
  expect_refusal(cli({"forecast", "--calls-per-day", "depsit=1"}), {"'depsit'", "count, deposit"});
  expect_refusal(cli({"forecast", "--calls-per-day", "5"}), {"several calls", "count, deposit"});
  expect_refusal(cli({"forecast", "--calls-per-day", "count=99999999999"}), {"The most is"});
  expect_refusal(cli({"forecast", "--calls-per-day", "count=1", "--calls-per-day", "app::count=2"}),
                 {"two rates"});
  write(app_call("count", "", "per_day = -0.5"));
  expect_refusal(cli({"forecast"}), {"soroprof.toml:10", "per_day cannot be"});
}

TEST_F(Year, RefusesAScenarioThatHasNothing) {
  cli.write("soroprof.toml", "");
  expect_refusal(cli({"forecast", "--limit", "year=1"}), {"deploys nothing"});
}

TEST_F(Year, TakesItsRatesFromAStore) {
  // From the first ledger to the last is one day, with five calls to count and one deposit.
  std::string calls = app_call("deposit", "from = 'alice', amount = 10");
  for (int i = 0; i < 5; ++i)
    calls += replaced(app_call("count", "", i == 4 ? "advance = 17279" : ""), "name = 'count'",
                      fmt::format("name = 'count{}'", i));
  write(calls);
  std::filesystem::create_directory(cli.path("traces"));
  cli.prepare({"run", "--trace-output", "traces"});
  cli.prepare({"ingest", "--db", "calls.db", "traces"});
  SetUp();
  const Json year = bill({"--db", "calls.db"});
  EXPECT_EQ(year["total"],
            bill({"--calls-per-day", "deposit=1", "--calls-per-day", "count=5"})["total"]);
  EXPECT_EQ(bill({"--db", "calls.db", "--calls-per-day", "count=0"})["recurring"].size(), 1);
  write(app_call("count"));
  EXPECT_EQ(bill({"--db", "calls.db"})["unknowns"][0]["name"], "left-out:app::deposit");
  expect_refusal(cli({"forecast", "--db", "calls.db", "--contract", lab_address}), {"no call to"});
}

}  // namespace
}  // namespace soroprof::test
