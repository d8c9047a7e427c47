#include "symbols/symbol_finder.h"

#include "base/crypto.h"
#include "base/error.h"

namespace soroprof {

const SymbolTable& SymbolFinder::symbols_for(ByteView wasm, const ImportNamer& name_import) {
  const auto [place, added] = found_.try_emplace(sha256(wasm));
  try {
    if (added) add_module_names(place->second, wasm::decode(Bytes(wasm)), name_import);
  } catch (const Malformed&) {
    return place->second;  // The host rejects this code too.
  }
  return place->second;
}

}  // namespace soroprof
