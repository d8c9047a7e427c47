// Which advice is given, and in what order, with rates and without.
#include <fmt/format.h>

#include "analysis/advice/summed_advice.h"
#include "support/advice_pairs.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class AdviceRanking : public AdviceTest {
 protected:
  AdviceRanking() : AdviceTest("bills") {}

  static std::string levels(const char* function, const char* rate) {
    return fmt::format("name = 'levels'; function = '{}'; args.value = '{{i}}'; per_day = '{}'",
                       function, rate);
  }
  static std::string signing(const char* function, const char* rate) {
    return fmt::format(
        "name = 'sign'; function = '{}'; per_day = '{}'; args = {{ who = 'alice', prices = [{}] }}",
        function, rate, fmt::join(std::vector(40, 1'000'000), ", "));
  }

  [[nodiscard]] Json forecast(const Words& calls, const Words& more = {}) const {
    write_scenario(calls);
    return cli.ok(Words{"forecast", "--scenario", "s.toml", "--json"} + more).json();
  }
  static Words kinds_on_calls(const Json& report) {
    Words kinds;
    for (const Json& advice : report["advice"]) {
      if (advice["calls"] > 0) kinds.push_back(string_of(advice["kind"]));
    }
    std::erase(kinds, "untouched_memory");
    return kinds;
  }
};

TEST_F(AdviceRanking, AForecastRanksByTheYear) {
  EXPECT_EQ(kinds_on_calls(forecast({levels("levels_apart", "1000"), signing("sign_all", "1000")})),
            (Words{"indexed_entries", "repeating_auth"}));
  EXPECT_EQ(kinds_on_calls(forecast({levels("levels_apart", "100"), signing("sign_all", "5000")})),
            (Words{"repeating_auth", "indexed_entries"}));
}

TEST_F(AdviceRanking, AYearsSavingIsWhatTheFixedCallsSaveLessTheRentOfTheirCode) {
  const Json before = forecast({signing("sign_all", "5000")});
  const Json advice = advice_of(before, "repeating_auth");
  EXPECT_GT(advice["rent_per_year"], 0);
  expect_close((advice["xlm_per_year"].get<double>() * 1e7) + advice["rent_per_year"].get<double>(),
               before["total"].get<double>() -
                   forecast({signing("sign_hash", "5000")})["total"].get<double>());
  const Json month = forecast({signing("sign_all", "5000")}, {"--days", "30"});
  EXPECT_NEAR(advice_of(month, "repeating_auth")["xlm_per_year"], advice["xlm_per_year"], 0.01);

  const Json one_call = cli.ok({"run", "s.toml", "--json"}).json();
  EXPECT_NEAR(advice_of(one_call, "repeating_auth")["xlm_per_year"], advice["xlm_per_year"], 0.01);
  EXPECT_DOUBLE_EQ(advice_of(one_call, "repeating_auth")["xlm_per_day"].get<double>(),
                   advice["stroops"].get<double>() * 5000 / 1e7);
}

TEST_F(AdviceRanking, LeavesOutAFixThatItsCodeRentWouldEat) {
  EXPECT_EQ(advice_of(forecast({signing("sign_all", "1/7")}), "repeating_auth"), Json());
  EXPECT_EQ(advice_of(cli.ok({"run", "s.toml", "--json"}).json(), "repeating_auth"), Json());
  const std::string prices = fmt::format("{}", fmt::join(std::vector(40, 1'000'000), ", "));
  EXPECT_THAT(to_text(advice_of(call("sign_all", "who = 'alice', prices = [" + prices + "]"),
                                "repeating_auth")["saving"]),
              HasSubstr("so it pays from"));
}

TEST_F(AdviceRanking, WhatOnlyTheFirstCallSavesIsNotMultiplied) {
  crate = "fees";
  const Json year = forecast({"name = 'it'; function = 'store_named'; per_day = 1000"});
  EXPECT_EQ(advice_of(year, "large_value"), Json());
  const Json first = advice_of(cli.ok({"run", "s.toml", "--json"}).json(), "large_value");
  EXPECT_GT(first["stroops"], 100'000);
  EXPECT_EQ(first["xlm_per_year"], Json());
}

TEST_F(AdviceRanking, AForecastAdvisesOnCodeThatNobodyCalls) {
  const auto year_of = [&](const char* name) {
    return cli.ok({"forecast", debug_build(name), "--json"}).json();
  };
  const Json wordy = year_of("wordy");
  expect_close(advice_of(wordy, "code_rent")["xlm_per_year"].get<double>() * 1e7,
               wordy["total"].get<double>() - year_of("lean")["total"].get<double>());
}

TEST_F(AdviceRanking, NamesNoLimitThatIsFarOff) {
  const Json report = call("levels_apart", "value = 5");
  EXPECT_FALSE(report["advice"].empty());
  for (const Json& advice : report["advice"]) {
    EXPECT_EQ(advice["helps"], "fee");
    EXPECT_GE(advice["stroops"].get<double>() * 100, fee_in(report));
  }
}

// The contract has 16 pages that it never touches, and extends its TTL so many times.
Profile extending(int times) {
  const std::string extend = "extend_current_contract_instance_and_code_ttl";
  const std::string call = "(drop (call $" + extend + " (i64.const 4) (i64.const 4)))";
  std::string body;
  for (int i = 0; i < times; ++i) body += call;
  Bench bench;
  const std::string contract = bench.deploy(contract_from_wat(
      "(module" + import_of(extend) + R"((memory 16) (func (export "f") (result i64))" + body +
      "(i64.const 2)))"));
  return profile_of(bench.call(contract, "f"));
}

TEST(SummedAdvice, WithoutRatesIsOfOneCallHoweverOftenATestMakesIt) {
  const std::vector<Profile> profiles{extending(100), extending(200), extending(300)};
  const auto advice_in = [](const auto& all, const char* kind) {
    return *std::ranges::find(all, kind, &Advice::kind);
  };
  AdviceSum sum;
  for (int round = 0; round < 50; ++round) sum.add(profiles[0], "f");
  for (const Profile& profile : profiles) sum.add(profile, "f");
  sum.add(profiles[2], "g");
  const std::vector<SummedAdvice> ranked = sum.ranked();
  const auto saving_in = [&](std::size_t call) {
    return advice_in(advice_for(profiles[call]), "repeated_extension").stroops;
  };
  ASSERT_EQ(ranked.at(0).advice.kind, "repeated_extension");
  const std::vector<FunctionSaving>& functions = ranked[0].functions;
  ASSERT_EQ(functions.size(), 2);
  EXPECT_EQ(std::tie(functions[0].function, functions[0].stroops), std::tuple("g", saving_in(2)));
  EXPECT_EQ(std::tie(functions[1].calls, functions[1].stroops), std::tuple(53, saving_in(1)));
  EXPECT_EQ(ranked[0].advice.stroops, saving_in(2));
  EXPECT_EQ(ranked[0].advice.per_year, std::nullopt);
  EXPECT_EQ(
      advice_in(mapped(ranked, &SummedAdvice::advice), "untouched_memory").saved(Resource::memory),
      advice_in(advice_for(profiles[0]), "untouched_memory").saved(Resource::memory));
}

TEST_F(AdviceRanking, AScenarioEndsWithTheAdviceOverItsCalls) {
  write_scenario({"name = 'few'; function = 'extend_each_time'; args.times = 20",
                  "name = 'many'; function = 'extend_each_time'; args.times = 90"});
  const Words savings =
      mapped(cli.ok({"run", "s.toml", "--json"}).json_lines(), [](const Json& it) {
        return grouped(to_unsigned(advice_of(it, "repeated_extension")["stroops"]));
      });
  const std::string text = cli.ok({"run", "s.toml", "--explain"}).out;
  EXPECT_THAT(
      text.substr(text.find("over all the calls, by what it saves in one call")),
      AllOf(HasSubstr("Saves " + savings.at(1) + " stroops"), HasSubstr("in one call of many"),
            HasSubstr("also saves " + savings.at(0) + " in few"), Not(HasSubstr("exports"))));
}

}  // namespace
}  // namespace soroprof::test
