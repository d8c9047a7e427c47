// The sweep's search and its curves, with no contract run.
#include <gmock/gmock.h>

#include <random>

#include "support/summaries.h"
#include "tools/sweep/sweep.h"

namespace soroprof::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(Growth, NamesTheOrderBehindAFixedCost) {
  const auto order = [](auto cost) {
    std::vector<Sample> samples;
    for (const std::uint64_t size : {1U, 64U, 128U, 256U, 512U, 768U, 1024U})
      samples.push_back({size, 5'000'000 + cost(size)});
    return growth_of(samples);
  };
  EXPECT_EQ(order([](std::uint64_t) { return 0U; }).order, "constant");
  EXPECT_EQ(order([](std::uint64_t n) { return 90 * std::bit_width(n); }).order, "logarithmic");
  EXPECT_EQ(order([](std::uint64_t n) { return 7 * n; }).exponent, 1);
  EXPECT_EQ(order([](std::uint64_t n) { return 7 * n; }).slope, 7);
  EXPECT_EQ(order([](std::uint64_t n) { return n * n; }).order, "quadratic");
  EXPECT_EQ(order([](std::uint64_t n) { return n * n * n; }).order, "cubic");
  EXPECT_EQ(order([](std::uint64_t n) { return n % 500; }).order, "irregular");
}

TEST(SizeSearch, FindsWhatTryingEverySizeFinds) {
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    Random random(seed);
    const std::uint64_t linear = random() % 50;
    const std::uint64_t square = random() % 3;
    const std::uint64_t allowed = 1 + (random() % 200'000);
    const SizeRange range{random() % 20, 20 + (random() % 20'000)};
    // A contract may refuse a size for reasons of its own, with no limit to steer by.
    const std::uint64_t refused = seed % 3 == 0 ? random() % 9000 : UINT64_MAX;
    const auto used = [&](std::uint64_t n) { return 100 + (linear * n) + (square * n * n); };
    const auto fits = [&](std::uint64_t n) { return used(n) <= allowed && n < refused; };
    int runs = 0;
    const Sweep found = search_sizes(range, [&](std::uint64_t n, bool) {
      ++runs;
      return SweepPoint{
          n, fits(n) ? "" : "no", std::nullopt, {{Resource::cpu, used(n), {}, allowed}}};
    });
    std::uint64_t next = range.first;
    while (next <= range.last && fits(next)) ++next;
    EXPECT_EQ(found.next ? found.next->size : range.last + 1, next) << seed;
    EXPECT_EQ(found.points.empty() ? range.first : found.points.back().size + 1, next) << seed;
    EXPECT_LE(runs, 45) << seed;
  }
}

TEST(SizeSearch, StopsAtAFailureThatItHadSteppedOver) {
  const Sweep found = search_sizes({0, 1600}, [](std::uint64_t n, bool) {
    return SweepPoint{n, n > 700 && n < 900 ? "no" : ""};
  });
  EXPECT_EQ(found.points.back().size, 700);
  EXPECT_THAT(found.notes, ElementsAre(HasSubstr("larger sizes fit")));
}

}  // namespace
}  // namespace soroprof::test
