// The two operations that extend and restore entries. stellar-core applies them with no host.
#pragma once

#include <optional>

#include "engine/host/recording.h"
#include "model/profile.h"

namespace soroprof {

// Empty for a HostFunction, whose types have other numbers than these operations.
std::optional<HostFunctionKind> ttl_operation_of(ByteView function);

Bytes extension_operation(std::uint32_t ledgers);
// How many ledgers from now the entries are to live.
std::uint32_t extend_to(ByteView extension);

// The entries of a restoration must be marked as restored already.
Outcome apply_ttl_operation(const Invocation& invocation);

}  // namespace soroprof
