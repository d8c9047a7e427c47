// The contracts of tests/contracts, and a command line that can build more.
#pragma once

#include "support/cli.h"

namespace soroprof::test {

// With DWARF, from Cargo's `profiling` profile.
Path debug_build(const std::string& crate);
Path crate_folder(const std::string& crate);
// The number of the line of that crate's lib.rs which ends in that comment.
std::uint32_t line_marked(const std::string& crate, const std::string& comment);

// Shares the compiled SDK and the optimiser that ./check has set up, and stays offline.
void allow_builds(Cli& cli);
Path wasm_opt();

}  // namespace soroprof::test
