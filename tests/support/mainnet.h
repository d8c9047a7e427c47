// What mainnet's ten ledgers do not show, as far as it can be made without anyone's code.
#pragma once

#include "base/files.h"

namespace soroprof::test {

// Writes a snapshot with the instance of USDC's asset contract, which follows from the asset's
// name. That is all that one transfer in those ledgers lacks.
Path write_usdc_state(const Path& file);

}  // namespace soroprof::test
