// Random, valid Wasm that ends: every kind of control flow, with memory, traps and host calls.
#pragma once

#include <cstdint>
#include <string>

namespace soroprof::test {

inline constexpr int random_functions = 12;

// As text. It exports `f0`, `f1`…, which take nothing.
std::string random_program(std::uint32_t seed);

}  // namespace soroprof::test
