// Many files of a symbol store in one, to move between machines. docs/formats.md describes it.
#pragma once

#include "engine/symbols/symbol_store.h"

namespace soroprof {

Bytes make_bundle(const std::vector<Bytes>& store_files);

// Checks them all first, so that a damaged bundle adds nothing. Returns how many there were.
std::size_t import_bundle(const Path& file, const SymbolStore& store);

}  // namespace soroprof
