// Each entry is four differences from the entry before, as base64 VLQs: position, file, line,
// column.
#include "engine/symbols/source_map.h"

#include <bridge/library.h>

#include "base/bridge.h"
#include "base/json.h"
#include "base/text.h"

namespace soroprof {
namespace {

// An entry is four differences from the one before, as VLQs: position, file, line and column.
std::string encode(std::int64_t number) { return owned(bridge::encode_vlq(number)); }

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
    const auto numbers = bridged([&] { return bridge::decode_vlqs(slice(entry)); });
    position += numbers.empty() ? 0 : numbers[0];
    if (numbers.size() < 4) continue;
    line += numbers[2];
    map[static_cast<std::uint32_t>(position)] = static_cast<std::uint32_t>(line);
  }
  return map;
}

}  // namespace soroprof
