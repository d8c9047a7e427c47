#include "model/rate.h"

#include <fmt/format.h>

#include <numeric>
#include <regex>

#include "base/error.h"
#include "base/text.h"

namespace soroprof {
namespace {

Rate in_lowest_terms(std::uint64_t calls, std::uint64_t ledgers) {
  const std::uint64_t common = std::gcd(calls, ledgers);
  return {calls / common, ledgers / common};
}

}  // namespace

Rate Rate::parse(const std::string& per_day, const std::string& what) {
  constexpr std::size_t most_decimals = 6;
  // A comma must set off three digits, because "0,5" is how much of the world writes a half.
  static const std::regex form(
      R"(([1-9]\d{0,2}(?:,\d{3}){1,3}|\d[\d_]{0,14})?(?:\.(\d{1,30})| ?/ ?([1-9]\d{0,4}))?)");
  const std::string text(trimmed(per_day));
  std::smatch parts;
  if (text.size() > 50 || !std::regex_match(text, parts, form) ||
      !(parts[1].matched || parts[2].matched))
    throw Error(fmt::format("{} cannot be '{}'", what, clipped(per_day, 40)),
                "Give a number of calls a day that is not negative, such as 1000 or 0.5, or 1/28 "
                "for one in 28 days.");
  std::uint64_t calls =
      parse_unsigned(replaced(replaced(parts.str(1), ",", ""), "_", "")).value_or(0);
  std::uint64_t days = parse_unsigned(parts.str(3)).value_or(1);
  if (calls > most_per_day * days)
    throw Error(fmt::format("{} cannot be {}", what, text),
                fmt::format("The most is {} calls a day.", grouped(most_per_day)));
  for (const char digit : parts.str(2).substr(0, most_decimals)) {
    calls = (calls * 10) + static_cast<std::uint64_t>(digit - '0');
    days *= 10;
  }
  return in_lowest_terms(calls, days * ledgers_per_day);
}

std::string Rate::text() const {
  const std::uint64_t in_a_day = calls_in(ledgers_per_day);
  return in_a_day >= 1000 ? grouped(in_a_day) : fmt::format("{:.4g}", per_day());
}

std::optional<Rate> Rate::without(const Rate& part) const {
  const Wide common = Wide{ledgers / std::gcd(ledgers, part.ledgers)} * part.ledgers;
  Wide left = (calls * (common / ledgers)) - (part.calls * (common / part.ledgers));
  if (left < 0) return std::nullopt;
  // Two odd fractions may have no common one that fits, and then a near one has to do.
  Wide period = common;
  for (; left > UINT64_MAX || period > UINT64_MAX; period /= 2) left /= 2;
  return in_lowest_terms(static_cast<std::uint64_t>(left), static_cast<std::uint64_t>(period));
}

}  // namespace soroprof
