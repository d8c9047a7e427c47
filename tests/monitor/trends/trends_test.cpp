// Seeded traffic, with and without a planted change.
#include "monitor/trends/trends.h"

#include <gtest/gtest.h>

#include <functional>
#include <random>

#include "monitor/trends/headroom.h"

namespace soroprof::test {
namespace {

constexpr std::uint64_t hours = 72;
constexpr std::uint64_t seeds = 40;

// One call of a contract whose cost is known by construction.
struct Call {
  std::uint64_t items = 1;  // In its arguments.
  std::uint64_t entries = 10;
  std::uint64_t per_item = 40'000;
  std::uint64_t extra = 0;
  std::string wasm = "aa";
  std::string pool = "first pool";
  std::uint32_t protocol = 26;
  StoredId prices = 1;
  Status status = Status::success;

  [[nodiscard]] std::uint64_t cpu() const {
    return 300'000 + per_item * items + 20'000 * entries + extra;
  }
};

using Plant = std::function<void(Call&, std::uint64_t hour, std::mt19937_64&)>;

Traffic traffic_of(std::uint64_t seed, const Plant& plant) {
  std::mt19937_64 random(seed);
  Traffic traffic{.width = seconds_in_hour};
  for (std::uint64_t hour = 0; hour < hours; ++hour) {
    const std::uint64_t calls = 5 + random() % 25;
    for (std::uint64_t i = 0; i < calls; ++i) {
      Call call{.items = random() % 10 == 0 ? 12 : 1 + random() % 3,
                .entries = 10 + random() % 4,
                .pool = random() % 2 == 0 ? "first pool" : "second pool"};
      plant(call, hour, random);
      const std::uint64_t time = hour * seconds_in_hour + i * 100;
      const CallSeries series{.status = call.status,
                              .measured = true,
                              .replayed = true,
                              .protocol = call.protocol,
                              .prices = call.prices,
                              .code = {{"router", call.wasm}, {call.pool, call.pool}},
                              .allowed = {4'000'000}};
      const CallKind kind{1, call.cpu(), 100 * call.entries, 80 + 24 * call.items, 1};
      traffic.slices.push_back(
          {0, std::make_shared<CallSeries>(series), {1, time, time, 0, 0, {call.cpu()}, {kind}}});
    }
  }
  return traffic;
}

std::vector<CostShift> significant_shifts(const Traffic& traffic) {
  std::vector<CostShift> shifts = find_shifts(traffic.all(), traffic.width);
  std::erase_if(shifts, [](const CostShift& shift) { return !shift.significant; });
  return shifts;
}

Plant from_hour_40(const std::function<void(Call&, std::mt19937_64&)>& change) {
  return [change](Call& call, std::uint64_t hour, std::mt19937_64& random) {
    if (hour >= 40) change(call, random);
  };
}

TEST(Trends, FindAPlantedChangeWithItsCause) {
  struct Case {
    const char* why;
    ShiftCause cause;
    bool is_regression;
    Plant plant;
  };
  const std::vector<Case> cases{
      {"a costlier build", ShiftCause::upgrade, true, from_hour_40([](Call& call, auto&) {
         call.wasm = "bb";
         call.extra = 90'000;
       })},
      {"a cheaper build", ShiftCause::upgrade, false, from_hour_40([](Call& call, auto&) {
         call.wasm = "bb";
         call.per_item = 10'000;
       })},
      {"a new protocol, with its prices", ShiftCause::protocol, true,
       from_hour_40([](Call& call, auto&) {
         call.protocol = 27;
         call.prices = 2;
         call.extra = 100'000;
       })},
      {"new prices", ShiftCause::prices, true, from_hour_40([](Call& call, auto&) {
         call.prices = 2;
         call.per_item = 80'000;
       })},
      {"state that jumps", ShiftCause::state, true,
       from_hour_40([](Call& call, auto&) { call.entries += 8; })},
      {"state that creeps", ShiftCause::state, true,
       [](Call& call, std::uint64_t hour, auto&) { call.entries += hour / 2; }},
      {"state that creeps past a harmless upgrade", ShiftCause::state, true,
       [](Call& call, std::uint64_t hour, auto&) {
         call.entries += hour / 2;
         call.items = 1;
         if (hour >= 40) call.wasm = "bb";
       }},
      {"more large batches", ShiftCause::mix, true, from_hour_40([](Call& call, auto& random) {
         if (random() % 2 == 0) call.items = 12;
       })},
      {"more calls by those who had much state already", ShiftCause::mix, true,
       [](Call& call, std::uint64_t hour, auto& random) {
         if (random() % 10 < (hour < 40 ? 1 : 6)) call.entries = 40;
       }},
      {"other values of the same size", ShiftCause::unknown, true,
       from_hour_40([](Call& call, auto&) { call.extra = 230'000; })},
  };
  for (const auto& [why, cause, is_regression, plant] : cases) {
    for (std::uint64_t seed = 0; seed < seeds / 4; ++seed) {
      SCOPED_TRACE(std::string(why) + ", seed " + std::to_string(seed));
      const Traffic traffic = traffic_of(seed, plant);
      const std::vector<CostShift> shifts = significant_shifts(traffic);
      ASSERT_EQ(shifts.size(), 1);
      EXPECT_EQ(shifts[0].cause, cause) << shifts[0].evidence;
      EXPECT_EQ(shifts[0].is_regression(), is_regression);
      EXPECT_TRUE(shifts[0].ongoing);
      if (cause < ShiftCause::state) {
        EXPECT_EQ(shifts[0].time, 40 * seconds_in_hour);
      }
    }
  }
}

TEST(Trends, SteadyTrafficRaisesNothing) {
  const std::vector<std::pair<const char*, Plant>> cases{
      {"mixed calls", [](Call&, std::uint64_t, auto&) {}},
      {"a harmless upgrade", from_hour_40([](Call& call, auto&) { call.wasm = "bb"; })},
      {"a rare giant", [](Call& call, std::uint64_t,
                          auto& random) { call.items += random() % 200 == 0 ? 80U : 0U; }},
      {"an hour of bulk work each day",
       [](Call& call, std::uint64_t hour, auto&) { call.items += hour % 24 == 3 ? 20 : 0; }},
      {"a storm of cheap failures", from_hour_40([](Call& call, auto& random) {
         if (random() % 2 == 0) call = {.items = 0, .entries = 0, .status = Status::failed};
       })},
  };
  for (const auto& [why, plant] : cases) {
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
      const Traffic traffic = traffic_of(seed, plant);
      EXPECT_EQ(significant_shifts(traffic).size(), 0) << why << ", seed " << seed;
      EXPECT_FALSE(forecast_limit(traffic.all(), traffic.width)) << why << ", seed " << seed;
    }
  }
}

TEST(Trends, ARegressionThatWasRolledBackIsOver) {
  const Traffic traffic = traffic_of(1, [](Call& call, std::uint64_t hour, auto&) {
    if (hour < 30 || hour >= 50) return;
    call.wasm = "bb";
    call.extra = 200'000;
  });
  const std::vector<CostShift> shifts = significant_shifts(traffic);
  ASSERT_EQ(shifts.size(), 2);
  EXPECT_TRUE(shifts[0].is_regression());
  EXPECT_FALSE(shifts[0].ongoing);
  EXPECT_FALSE(shifts[1].is_regression());
}

// 540,000 at hour 0 and 20,000 more each hour makes 4,000,000 at hour 173.
TEST(Headroom, ForecastsASteadyRiseButNotOneThatHasStopped) {
  const auto rising_until = [](std::uint64_t end) {
    return traffic_of(1, [end](Call& call, std::uint64_t hour, auto&) {
      call = {.entries = 10 + std::min(hour, end)};
    });
  };
  const Traffic rising = rising_until(hours);
  const LimitForecast forecast = forecast_limit(rising.all(), rising.width).value();
  EXPECT_EQ(forecast.latest.used, 540'000 + 71 * 20'000);
  EXPECT_NEAR(forecast.per_day, 480'000, 5000);
  EXPECT_NEAR(static_cast<double>(forecast.reached_at) / seconds_in_hour, 173.5, 1.5);
  const Traffic stopped = rising_until(50);
  EXPECT_FALSE(forecast_limit(stopped.all(), stopped.width));
}

}  // namespace
}  // namespace soroprof::test
