// Binaryen's wasm-opt, in the version that stellar-cli has built in.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "engine/symbols/source_map.h"

namespace soroprof {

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
