// Each entry is four differences from the entry before, as base64 VLQs: position, file, line,
// column.
#include "engine/symbols/source_map.h"

#include "base/json.h"
#include "base/text.h"

namespace soroprof {
namespace {

constexpr std::string_view alphabet =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr std::uint64_t more_follows = 32;

std::string encode(std::int64_t number) {
  auto bits = static_cast<std::uint64_t>(number < 0 ? -number * 2 + 1 : number * 2);
  std::string text;
  for (; bits >= more_follows; bits /= more_follows)
    text += alphabet[bits % more_follows + more_follows];
  return text + alphabet[bits];
}

std::vector<std::int64_t> decode(std::string_view entry) {
  std::vector<std::int64_t> numbers;
  std::uint64_t bits = 0;
  unsigned shift = 0;
  for (const char letter : entry) {
    const std::size_t digit = alphabet.find(letter);
    if (digit == std::string_view::npos || shift > 35) throw Malformed("its source map is damaged");
    bits |= (digit % more_follows) << shift;
    shift += 5;
    if (digit >= more_follows) continue;
    numbers.push_back(static_cast<std::int64_t>(bits / 2) * (bits % 2 == 0 ? 1 : -1));
    bits = shift = 0;
  }
  return numbers;
}

}  // namespace

std::string source_map_text(const SourceMap& map) {
  std::vector<std::string> entries;
  std::int64_t last_position = 0;
  std::int64_t last_line = 0;
  for (const auto& [position, line] : map) {
    entries.push_back(encode(position - last_position) + "A" + encode(line - last_line) + "A");
    last_position = position;
    last_line = line;
  }
  return R"({"version":3,"sources":["code"],"names":[],"mappings":")" + joined(entries, ",") +
         "\"}";
}

SourceMap parse_source_map(std::string_view text) {
  SourceMap map;
  std::int64_t position = 0;
  std::int64_t line = 0;
  for (const std::string& entry : split(string_of(field(parse_json(text), "mappings")), ',')) {
    const std::vector<std::int64_t> numbers = decode(entry);
    position += numbers.empty() ? 0 : numbers[0];
    if (numbers.size() < 4) continue;
    line += numbers[2];
    map[static_cast<std::uint32_t>(position)] = static_cast<std::uint32_t>(line);
  }
  return map;
}

}  // namespace soroprof
