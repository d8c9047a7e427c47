// Source maps, as Binaryen reads and writes them: from positions in a Wasm file to "lines".
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace soroprof {

using SourceMap = std::map<std::uint32_t, std::uint32_t>;

std::string source_map_text(const SourceMap& map);
// Throws Malformed.
SourceMap parse_source_map(std::string_view text);

}  // namespace soroprof
