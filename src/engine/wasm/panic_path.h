// Finds the branch that led to a panic. Every panic ends in an `unreachable`, and the compiler
// shares one among many panics, so the place of the trap says little.
#pragma once

#include <optional>
#include <vector>

#include "engine/wasm/machine.h"

namespace soroprof::wasm {

struct PanicPath {
  const CallPath* path = nullptr;  // Of the innermost function that could have returned.
  std::uint32_t offset = 0;        // Of its trap, or of its call that never came back.
  // Its last branch before that, or the part of that branch's condition that held.
  std::uint32_t branch = no_site;
  bool is_shared = false;     // That code may stand for other panics too.
  bool is_ambiguous = false;  // It tests several conditions, or the panic was certain before it.
};

std::optional<PanicPath> panic_path(const std::vector<OpenCall>& open_calls);

}  // namespace soroprof::wasm
