// Two builds of one source can hold the same functions in different orders: the name of a Cargo
// profile goes into the hash of each symbol, and the compiler sorts by those.
#pragma once

#include <optional>

#include "engine/symbols/origins.h"

namespace soroprof {

// Where each instruction of `reordered` is in `original`. Empty unless all that their exports and
// their tables can reach is the same, instruction for instruction, but for the numbers of
// functions.
std::optional<Origins> origins_if_reordered(const wasm::Module& original,
                                            const wasm::Module& reordered);

}  // namespace soroprof
