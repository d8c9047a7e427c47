// Copies of the repository's Cargo workspaces, in the command line's folder.
#pragma once

#include "support/cli.h"

namespace soroprof::test {

// Leaves out what builds and tests wrote in `folder`, and allows builds of the copy.
void copy_sources(Cli& cli, const Path& folder);
// tests/workspace, which knows nothing of soroprof, with that soroban-sdk if one is given.
void copy_workspace(Cli& cli, const std::string& sdk = "");

}  // namespace soroprof::test
