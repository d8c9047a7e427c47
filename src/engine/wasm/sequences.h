// Runs of ops that compiled Rust is full of, which the interpreter does with one dispatch.
#pragma once

#include <span>

#include "engine/wasm/function_code.h"

namespace soroprof::wasm {

// Sets each op's `dispatch`. The ops all stay, so a jump may land inside a sequence, and a trap is
// still at its own op.
void mark_sequences(std::span<Op> ops);

}  // namespace soroprof::wasm
