// Sets a contract's stack in its build script, which leaves the user's rustflags as they are.
#pragma once

#include <cstdint>
#include <string>

namespace soroprof {

// The text of a build script that links Wasm with that stack. `script` is empty for a crate that
// has none. Throws Malformed if it cannot be edited safely.
std::string with_stack_size(const std::string& script, std::uint64_t size);

// The size that a script gives as a number, or nothing. Throws Malformed.
std::string stack_size_in(const std::string& script);

// What a script must print.
std::string stack_instruction(std::uint64_t size);

}  // namespace soroprof
