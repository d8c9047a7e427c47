// How the rows of two runs are matched.
#include "analysis/comparison.h"

#include <gmock/gmock.h>

#include "analysis/alignment.h"
#include "support/summaries.h"

namespace soroprof::test {
namespace {

using ::testing::ElementsAre;

std::int64_t sum_of(const RowChanges& changes) {
  std::int64_t sum = 0;
  for (const RowChange& change : changes) sum += change.delta(cost_metrics[0]);
  return sum;
}

TEST(Alignment, FollowsLinesThatMovedChangedOrSwapped) {
  const CostRows before{line(1, "get", 900), line(2, "", 8), line(3, "set", 700), line(4, "", 8)};
  EXPECT_THAT(align_rows(before, {line(1, "sha256", 5000), line(2, "get", 900), line(3, "", 8),
                                  line(4, "set", 750), line(5, "", 8)}),
              ElementsAre(std::nullopt, 0, 1, 2, 3));
  EXPECT_THAT(align_rows(before, {line(1, "set", 700), line(2, "", 8), line(3, "get", 900),
                                  line(4, "", 8)}),
              ElementsAre(2, 1, 0, 3));
  EXPECT_THAT(
      align_rows(before, {line(1, "get", 900), line(2, "", 8), line(3, "put", 50), line(4, "", 8)}),
      ElementsAre(0, 1, 2, 3));
}

TEST(Comparison, ShowsNothingWhenOnlyNumbersMove) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const CostSummary before = random_summary(random);
    CostSummary after = before;
    std::int64_t shift = 0;
    for (CostRow& row : after.lines) row.offset += shift += static_cast<std::int64_t>(random() % 3);
    shift = 0;
    for (CostRow& row : after.functions) {
      row.offset += shift += static_cast<std::int64_t>(random() % 3);
      row.name = "wasm_func[" + std::to_string(row.offset) + "]";
    }
    EXPECT_FALSE(compare_costs(before, after).has_changes()) << seed;
  }
}

TEST(Comparison, LosesNoCostHoweverRowsArePaired) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const CostSummary before = random_summary(random);
    const CostSummary after = random_summary(random);
    EXPECT_EQ(sum_of(compare_costs(before, after).functions),
              delta_of(before.total().cpu, after.total().cpu))
        << seed;
  }
}

}  // namespace
}  // namespace soroprof::test
