// tests/workspace, which knows nothing of soroprof.
#pragma once

#include "support/cli.h"

namespace soroprof::test {

// Copies it into the command line's folder, with that version of soroban-sdk if one is given.
void copy_workspace(Cli& cli, const std::string& sdk = "");

}  // namespace soroprof::test
