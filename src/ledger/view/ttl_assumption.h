// The TTL that is assumed for an entry when a snapshot does not give one.
#pragma once

#include <cstdint>
#include <optional>

#include "engine/host/ledger_entry.h"
#include "engine/host/settings.h"

namespace soroprof {

class TtlAssumption {
 public:
  TtlAssumption() = default;
  // An entry has that many ledgers left, up to the network's most. With no number, it has as many
  // as a new entry.
  explicit TtlAssumption(const Settings& settings, std::optional<std::uint32_t> ledgers = {});

  // An entry whose TTL is known, or has been assumed already, stays as it is.
  [[nodiscard]] LedgerEntry applied(LedgerEntry entry, std::uint32_t sequence) const;

 private:
  std::uint32_t persistent_ = 0;
  std::uint32_t temporary_ = 0;
};

}  // namespace soroprof
