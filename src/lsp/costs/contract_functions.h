// Where a file defines the functions that a contract exports.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace soroprof {

// Their names by line. They are the public functions of each #[contractimpl] block, or all of its
// functions if it implements a trait. The optimiser leaves a small one with no line in the DWARF.
// A file that does not parse has none, and is not the one that was built.
std::map<std::uint32_t, std::string> contract_functions(std::string_view source);

}  // namespace soroprof
