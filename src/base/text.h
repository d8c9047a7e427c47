// Text for people: numbers that are easy to read, and untrusted text made safe to print.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace soroprof {

// 1234567 as 1,234,567.
std::string grouped(std::uint64_t number);
// With a sign, even when positive.
std::string signed_grouped(std::int64_t number);
// "12.3%"; never "0.0%" for a part that is there, nor "100.0%" for one that is not the whole.
std::string percent(std::uint64_t part, std::uint64_t whole);
// "18,773 stroops", and for a large fee "135,018,314 stroops (13.5018314 XLM)".
std::string stroops_text(std::uint64_t stroops);
// "176.52", and with more decimals for less than 1 XLM. It has no unit.
std::string in_xlm(std::uint64_t stroops);

// "1 entry", "2 entries".
std::string counted(std::uint64_t number, std::string_view one, std::string_view many);

// Valid UTF-8 on one line: control characters, direction overrides and stray bytes become escapes.
std::string printable(std::string_view text);
// At most `width` characters, the last an ellipsis if any were cut.
std::string clipped(std::string_view text, std::size_t width);
// "CDLZ…CYSC", for an address or a hash.
std::string abbreviated(std::string_view text);
std::size_t character_count(std::string_view text);

std::string_view trimmed(std::string_view text);
std::string lowercase(std::string_view text);
std::string uppercase(std::string_view text);
std::string replaced(std::string_view text, std::string_view from, std::string_view to);
std::vector<std::string> split(std::string_view text, char separator);
std::string joined(const std::vector<std::string>& parts, std::string_view separator);
// The first few of `parts`, and how many more there are.
std::string listed(const std::vector<std::string>& parts, std::size_t most = 12);
// Decimal digits and nothing else.
std::optional<std::uint64_t> parse_unsigned(std::string_view text);

// "2026-06-19T08:15:00Z".
std::string utc_time(std::uint64_t unix_seconds);

// The value of `Enum` that has this name in `names`. Throws Malformed.
template <typename Enum>
Enum enum_named(const auto& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw Malformed("it has the unknown word '" + clipped(name, 40) + "'");
  return static_cast<Enum>(found - names.begin());
}

}  // namespace soroprof
