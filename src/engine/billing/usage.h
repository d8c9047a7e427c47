// What a call uses besides CPU and memory, as stellar-core counts it, and the fee for it all.
#pragma once

#include <cstdint>

#include "engine/host/chain_record.h"
#include "engine/host/recording.h"

namespace soroprof {

// Only classic entries and restored ones come from disk.
std::uint32_t disk_read_entries(const Invocation& invocation);
std::uint32_t disk_read_bytes(const Invocation& invocation);
std::uint32_t write_entries(const Invocation& invocation);
std::uint32_t write_bytes(const Outcome& outcome);
// With the return value.
std::uint32_t event_bytes(const Outcome& outcome);

// By the host's own fee functions. The non-refundable part is charged on what is declared.
Fee fee_for(const Invocation& invocation, const Outcome& outcome);

}  // namespace soroprof
