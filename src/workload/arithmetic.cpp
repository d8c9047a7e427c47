#include "workload/arithmetic.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "base/text.h"
#include "base/wide.h"

namespace soroprof {
namespace {

constexpr std::string_view decimal_digits = "0123456789";
// No forecast makes as many calls as this one by one, so a longer cycle need not be told from it.
constexpr std::uint64_t longest_cycle = 1'000'000;

std::uint64_t common_cycle(std::uint64_t one, std::uint64_t other) {
  return std::min(std::lcm(one, other), longest_cycle);
}

struct Term {
  Wide number = 0;
  bool has_round = false;
  std::uint64_t cycle = 1;
};

// What is between one pair of braces: a sum, and perhaps a width such as ":064x".
class Sum {
 public:
  Sum(std::string_view text, const Round& round) : whole_(text), rest_(text), round_(round) {}

  static bool is_one(std::string_view text) {
    constexpr std::size_t longest = 200;
    if (text.size() > longest) return false;
    const std::size_t colon = text.find(':');
    if (colon != std::string_view::npos && !is_width(text.substr(colon + 1))) return false;
    const std::string sum =
        replaced(replaced(text.substr(0, colon), "$timestamp", "i"), "$sequence", "i");
    return sum.find('i') != std::string::npos && sum.find("ii") == std::string::npos &&
           sum.find_first_not_of("0123456789_i+-*/%() ") == std::string::npos &&
           sum.find("_i") == std::string::npos && sum.find("i_") == std::string::npos;
  }

  Term work_out() {
    const Term result = terms();
    if (!take(":") && !rest_.empty()) throw mistake("has a part that belongs to nothing");
    return result;
  }

  std::string text() {
    const Wide number = work_out().number;
    const bool is_hex = rest_.ends_with('x');
    const std::uint64_t width = parse_unsigned(replaced(rest_, "x", "")).value_or(0);
    return is_hex ? fmt::format("{:0{}x}", number, width) : fmt::format("{:0{}}", number, width);
  }

 private:
  static bool is_width(std::string_view text) {
    if (text.empty()) return false;
    if (text.ends_with('x')) text.remove_suffix(1);
    return text.size() <= 4 && text.find_first_not_of(decimal_digits) == std::string_view::npos;
  }

  [[nodiscard]] Error mistake(const std::string& what) const {
    return {fmt::format("{{{}}} {}", whole_, what),
            "A sum has whole numbers, i, $timestamp and $sequence, with + - * / % and brackets."};
  }

  bool take(std::string_view token) {
    rest_ = trimmed(rest_);
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  Term terms() {
    Term result = factors();
    for (;;) {
      const bool adds = take("+");
      if (!adds && !take("-")) return result;
      result = applied(result, adds ? '+' : '-', factors());
    }
  }

  Term factors() {
    Term result = factor();
    while (!(rest_ = trimmed(rest_)).empty() &&
           std::string_view("*/%").find(rest_[0]) != std::string_view::npos) {
      const char sign = rest_[0];
      rest_.remove_prefix(1);
      result = applied(result, sign, factor());
    }
    return result;
  }

  Term factor() {
    if (take("i")) return {round_.number, true};
    if (take("$timestamp")) return {round_.timestamp};
    if (take("$sequence")) return {round_.sequence};
    if (take("-")) return applied({}, '-', factor());
    if (take("(")) {
      const Term inner = terms();
      if (!take(")")) throw mistake("lacks a closing bracket");
      return inner;
    }
    if (rest_.find_first_of(decimal_digits) != 0) throw mistake("lacks a number");
    Term result;
    for (; rest_.find_first_of("0123456789_") == 0; rest_.remove_prefix(1)) {
      if (rest_[0] != '_') result = applied(applied(result, '*', {10}), '+', {rest_[0] - '0'});
    }
    return result;
  }

  [[nodiscard]] Term applied(const Term& left, char sign, const Term& right) const {
    Term result{0, left.has_round || right.has_round, common_cycle(left.cycle, right.cycle)};
    bool overflows = false;
    if (sign == '+') overflows = __builtin_add_overflow(left.number, right.number, &result.number);
    if (sign == '-') overflows = __builtin_sub_overflow(left.number, right.number, &result.number);
    if (sign == '*') overflows = __builtin_mul_overflow(left.number, right.number, &result.number);
    if (overflows) throw mistake(fmt::format("passes 2^127 when i is {}", round_.number));
    if (sign != '/' && sign != '%') return result;
    if (right.number <= 0)
      throw mistake(fmt::format("divides by {} when i is {}", right.number, round_.number));
    result.number = sign == '/' ? left.number / right.number : left.number % right.number;
    if (left.has_round)
      result.cycle = static_cast<std::uint64_t>(std::min<Wide>(
          result.cycle * std::min<Wide>(right.number, longest_cycle), longest_cycle));
    return result;
  }

  std::string_view whole_;
  std::string_view rest_;
  Round round_;
};

// Puts what `result_of` gives in the place of each sum and its braces.
std::string with_results(std::string_view text, const auto& result_of) {
  std::string made;
  for (std::size_t close = text.find('}'); close != std::string_view::npos;
       close = text.find('}')) {
    const std::size_t open = text.rfind('{', close);
    const std::string_view inner =
        open == std::string_view::npos ? "" : text.substr(open + 1, close - open - 1);
    made += Sum::is_one(inner) ? std::string(text.substr(0, open)) + result_of(inner)
                               : std::string(text.substr(0, close + 1));
    text.remove_prefix(close + 1);
  }
  return made.append(text);
}

}  // namespace

// A JSON object's own braces hold a quote or nothing, so they are never taken for a sum's.
Json in_round(const Json& value, const Round& round) {
  const std::string text = to_text(value);
  const std::string made =
      with_results(text, [&](std::string_view sum) { return Sum(sum, round).text(); });
  return made == text ? value : parse_json(made);
}

Json as_item(const Json& value, std::uint64_t number) {
  return parse_json(with_results(to_text(value), [&](std::string_view sum) {
    if (sum.find('$') == std::string_view::npos) return Sum(sum, {number}).text();
    const std::string numbered = replaced(sum, "i", std::to_string(number));
    return "{" + replaced(numbered, fmt::format("$t{}mestamp", number), "$timestamp") + "}";
  }));
}

std::uint64_t cycle_of(const Json& value) {
  std::uint64_t cycle = 1;
  with_results(to_text(value), [&](std::string_view sum) {
    // A sum that has no result is reported when its call is made.
    refusal_of([&] { cycle = common_cycle(cycle, Sum(sum, {}).work_out().cycle); });
    return std::string();
  });
  return cycle;
}

}  // namespace soroprof
