#include "base/text.h"

#include <bridge/library.h>
#include <fmt/chrono.h>
#include <fmt/format.h>

#include <charconv>

#include "base/bridge.h"

namespace soroprof {
namespace {

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

bool is_harmful(std::uint32_t code) {
  const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
  const bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return control || reorders || code == 0xfffe || code == 0xffff;
}

}  // namespace

std::string grouped(std::uint64_t number) {
  std::string text = std::to_string(number);
  for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, ",");
  return text;
}

std::string signed_grouped(std::int64_t number) {
  const auto bits = static_cast<std::uint64_t>(number);
  if (number == 0) return "0";
  return number < 0 ? "-" + grouped(-bits) : "+" + grouped(bits);
}

std::string percent(std::uint64_t part, std::uint64_t whole) {
  if (whole == 0) return "-";
  const double share = 100.0 * static_cast<double>(part) / static_cast<double>(whole);
  if (part > 0 && share < 0.05) return "<0.1%";
  if (part < whole && share >= 99.95) return ">99.9%";
  return fmt::format("{:.1f}%", share);
}

std::string in_xlm(std::uint64_t stroops) {
  constexpr std::uint64_t stroops_in_xlm = 10'000'000;
  if (stroops == 0) return "0";
  if (stroops < stroops_in_xlm / 10'000) return fmt::format("0.{:07}", stroops);
  if (stroops < stroops_in_xlm) return fmt::format("{:.4f}", static_cast<double>(stroops) / 1e7);
  const std::uint64_t hundredths = (stroops + 50'000) / 100'000;
  return fmt::format("{}.{:02}", grouped(hundredths / 100), hundredths % 100);
}

std::string counted(std::uint64_t number, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", grouped(number), number == 1 ? one : many);
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const auto [code, size] = bridge::first_character(slice(text));
    if (size == 0) {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    } else if (is_harmful(code)) {
      shown += fmt::format("\\u{{{:x}}}", code);
    } else {
      shown += text.substr(0, size);
    }
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return shown;
}

std::size_t character_count(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, continues_character));
}

std::string clipped(std::string_view text, std::size_t width) {
  if (character_count(text) <= width) return std::string(text);
  std::size_t end = 0;
  for (std::size_t kept = 0; kept + 1 < width; ++kept) {
    ++end;
    while (continues_character(text[end])) ++end;
  }
  return std::string(text.substr(0, end)) + "…";
}

std::string abbreviated(std::string_view text) {
  if (text.size() <= 12 || character_count(text) != text.size()) return std::string(text);
  return fmt::format("{}…{}", text.substr(0, 4), text.substr(text.size() - 4));
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
  return text.substr(0, text.find_last_not_of(space) + 1);
}

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string uppercase(std::string_view text) {
  std::string upper(text);
  for (char& letter : upper)
    letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  return upper;
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (auto at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (auto at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
    parts.emplace_back(text.substr(0, at));
    text.remove_prefix(at + 1);
  }
  parts.emplace_back(text);
  return parts;
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

std::string listed(const std::vector<std::string>& parts, std::size_t most) {
  if (parts.size() <= most) return joined(parts, ", ");
  const auto end = parts.begin() + static_cast<std::ptrdiff_t>(most);
  return fmt::format("{} and {} more", fmt::join(parts.begin(), end, ", "), parts.size() - most);
}

std::optional<std::uint64_t> parse_unsigned(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (failure != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::string utc_time(std::uint64_t unix_seconds) {
  constexpr std::uint64_t end_of_year_9999 = 253'402'300'799;
  const auto time = static_cast<std::time_t>(std::min(unix_seconds, end_of_year_9999));
  return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(time));
}

std::string stroops_text(std::uint64_t stroops) {
  constexpr std::uint64_t in_one_xlm = 10'000'000;
  std::string text = counted(stroops, "stroop", "stroops");
  if (stroops < in_one_xlm / 100) return text;
  std::string xlm = fmt::format("{}.{:07}", grouped(stroops / in_one_xlm), stroops % in_one_xlm);
  xlm.erase(xlm.find_last_not_of('0') + 1);
  if (xlm.ends_with('.')) xlm.pop_back();
  return fmt::format("{} ({} XLM)", text, xlm);
}

}  // namespace soroprof
