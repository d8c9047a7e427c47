// Binaryen's wasm-opt, in the version that stellar-cli has built in.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"

namespace soroprof {

// Source maps, as Binaryen reads and writes them: from positions in a Wasm file to "lines".
using SourceMap = std::map<std::uint32_t, std::uint32_t>;

std::string source_map_text(const SourceMap& map);
// Throws Malformed.
SourceMap parse_source_map(std::string_view text);

class Binaryen {
 public:
  // What `stellar contract build` passes.
  static std::vector<std::string> stellar_options();

  // `map` is carried through in place. The code that comes with it differs a little from that
  // without.
  Bytes optimize(ByteView wasm, const std::vector<std::string>& options, SourceMap* map = nullptr);

 private:
  const Path& program();

  std::optional<Path> program_;
};

}  // namespace soroprof
