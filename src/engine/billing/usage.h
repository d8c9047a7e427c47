// What a call uses besides CPU and memory, as stellar-core counts it, and the fee for it all.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/host/chain_record.h"
#include "engine/host/recording.h"
#include "model/simulation.h"

namespace soroprof {

// Settings and fees are signed, though none should be negative.
inline std::uint64_t non_negative(std::int64_t figure) {
  return figure < 0 ? 0 : static_cast<std::uint64_t>(figure);
}

// How far `figure` is above `other`, or 0 if it is not.
inline std::uint64_t excess(std::uint64_t figure, std::uint64_t other) {
  return figure > other ? figure - other : 0;
}

// Only classic entries and restored ones come from disk.
std::uint32_t disk_read_entries(const Invocation& invocation);
std::uint32_t disk_read_bytes(const Invocation& invocation);
std::uint32_t write_entries(const Invocation& invocation);
std::uint32_t write_bytes(const Outcome& outcome);
// The network counts the return value as event bytes too.
std::uint32_t event_bytes(const Outcome& outcome);

// By the host's own fee functions. The non-refundable part is charged on what is declared.
Fee fee_for(const Invocation& invocation, const Outcome& outcome);

// How much of a transaction's size is the invocation's: its function, auth and declaration.
std::int64_t size_in_envelope(const Invocation& invocation, bool is_declared);

// Declares exactly what the call used, with the least fee that pays for that.
Declared measured_declaration(Invocation invocation, const Outcome& outcome);
// Declares a margin too, for state that changes before the call is applied.
Declared suggested_declaration(Invocation invocation, const Outcome& outcome);

// `declared` may be null.
std::vector<DeclaredResource> resource_rows(const Declared& measured, const Declared* declared,
                                            const Declared& suggested);

}  // namespace soroprof
