// The host has one error for running out of CPU, for running out of memory and for its own fixed
// limits. Nor need a figure be over its limit: the VM stops before a block that it cannot pay for,
// and is refused pages that do not fit before it is charged for them.
#pragma once

#include <optional>
#include <vector>

#include "engine/host/invocation.h"
#include "model/cause.h"

namespace soroprof {

// Which limit a call that ended with that error met. It is out_of_cpu, out_of_memory or host_limit,
// or empty if neither the figures nor the host's diagnostic events show which.
std::optional<CauseKind> shortage_of(const Invocation& call, Cost used,
                                     const std::vector<Bytes>& diagnostics);

}  // namespace soroprof
