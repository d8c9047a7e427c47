#include "ledger/view/ttl_assumption.h"

#include <algorithm>

#include "stellar/xdr.h"

namespace soroprof {

// The settings count the ledger in which an entry is made, and a TTL does not.
TtlAssumption::TtlAssumption(const Settings& settings, std::optional<std::uint32_t> ledgers) {
  const auto ttl = [&](std::int64_t lifetime) {
    const std::int64_t wanted = ledgers ? std::int64_t{*ledgers} : lifetime - 1;
    return static_cast<std::uint32_t>(
        std::max<std::int64_t>(std::min(wanted, settings.max_ttl - 1), 0));
  };
  persistent_ = ttl(settings.min_persistent_ttl);
  temporary_ = ttl(settings.min_temporary_ttl);
}

LedgerEntry TtlAssumption::applied(LedgerEntry entry, std::uint32_t sequence) const {
  if (entry.ttl_assumed && entry.live_until == 0)
    entry.live_until = sequence + (xdr::is_temporary(entry.key) ? temporary_ : persistent_);
  return entry;
}

}  // namespace soroprof
