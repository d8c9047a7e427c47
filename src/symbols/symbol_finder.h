// Finds the best symbols that there are for the bytes that run.
#pragma once

#include <map>

#include "symbols/module_names.h"

namespace soroprof {

class SymbolFinder {
 public:
  const SymbolTable& symbols_for(ByteView wasm, const ImportNamer& name_import);

 private:
  std::map<Bytes, SymbolTable> found_;
};

}  // namespace soroprof
