// The sums that a scenario's arguments may hold. The results are worked by hand.
#include "workload/arithmetic.h"

#include <gmock/gmock.h>

#include "base/error.h"

namespace soroprof::test {
namespace {

std::string in_seventh_round(const std::string& text) {
  return string_of(in_round(text, {7, 1'700'000'123, 500}));
}

TEST(Arithmetic, WorksOutWholeNumbers) {
  const std::pair<const char*, const char*> cases[] = {
      {"{i}0", "70"},
      {"user{ i % 4 }-{i/2}", "user3-3"},
      {"{1 + i * 2 - 10 - 3}", "2"},
      {"{(1 + i) * -2}", "-16"},
      {"{$timestamp / 300 * 300_000}", "1700000100000"},
      {"{$sequence + i}", "507"},
      {"{i * 10000000000000000000000000}", "70000000000000000000000000"},
      {"{i + 250:04x}{i:03}{i * 2:x}", "0101007e"},
      {"{{i}}", "{7}"}};
  for (const auto& [text, result] : cases) EXPECT_EQ(in_seventh_round(text), result) << text;
  EXPECT_EQ(in_round(parse_json(R"({"k{i}": [{}, "{i+1}"]})"), {2}),
            parse_json(R"({"k2": [{}, "3"]})"));
}

TEST(Arithmetic, LeavesOtherBracesAlone) {
  for (const char* text : {"https://x/{id}.json", "{}", "{1 + 2}", "{timestamp}", "{ii}", "}i{",
                           "{i: 5}", R"({"i": 1})"})
    EXPECT_EQ(in_seventh_round(text), text);
}

TEST(Arithmetic, RefusesASumWithNoResult) {
  for (const char* text : {"{i +}", "{(i}", "{i 2}", "{5 / (i - 7)}", "{i % -2}",
                           "{i * 170141183460469231731687303715884105727}"})
    EXPECT_THROW(in_seventh_round(text), Error) << text;
}

TEST(Arithmetic, KnowsWhenItsRemaindersComeRoundAgain) {
  EXPECT_EQ(cycle_of("{i * 5} {$timestamp / 300}"), 1);
  EXPECT_EQ(cycle_of("{i % 4} {i % 6}"), 12);
  EXPECT_EQ(cycle_of("{i / 10 % 50}"), 500);
}

TEST(Arithmetic, LeavesTheTimeOfAListsItemForItsCall) {
  EXPECT_EQ(as_item("{i * 2} {$timestamp + i}", 3), "6 {$timestamp + 3}");
}

}  // namespace
}  // namespace soroprof::test
