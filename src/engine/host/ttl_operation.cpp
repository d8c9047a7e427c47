#include "engine/host/ttl_operation.h"

#include "base/byte_reader.h"

namespace soroprof {

std::optional<HostFunctionKind> ttl_operation_of(ByteView function) {
  // These are their OperationTypes in the XDR.
  if (function.starts_with(big_endian32(25))) return HostFunctionKind::extend_ttl;
  if (function.starts_with(big_endian32(26))) return HostFunctionKind::restore;
  return std::nullopt;
}

Bytes extension_operation(std::uint32_t ledgers) {
  return big_endian32(25) + big_endian32(0) + big_endian32(ledgers);
}

std::uint32_t extend_to(ByteView extension) { return ByteReader(extension, 8).big_endian32(); }

Outcome apply_ttl_operation(const Invocation& invocation) {
  const bool extends = ttl_operation_of(invocation.function) == HostFunctionKind::extend_ttl;
  const std::uint32_t now = invocation.ledger.sequence;
  Outcome outcome;
  for (const LedgerEntry& entry : invocation.footprint) {
    if (!entry.exists() || !xdr::has_ttl(entry.key) || entry.has_expired(now)) continue;
    const std::uint32_t until = extends ? now + extend_to(invocation.function) : entry.live_until;
    if (extends ? entry.live_until >= until : !entry.restored) continue;
    const std::uint32_t size = rent_size_of(invocation, entry.entry);
    // What is restored pays as a new entry does.
    outcome.changes.push_back(
        extends ? EntryChange{entry.key, false, "", size, size, entry.live_until, until}
                : EntryChange{entry.key, true, entry.entry, 0, size, 0, until});
  }
  return outcome;
}

}  // namespace soroprof
