// What is taken for a TTL that a snapshot does not give.
#pragma once

#include <cstdint>
#include <optional>

#include "base/bytes.h"
#include "engine/host/settings.h"

namespace soroprof {

class TtlAssumption {
 public:
  TtlAssumption() = default;
  // An entry has that many ledgers left, up to the network's most. With no number, it has as many
  // as a new entry.
  explicit TtlAssumption(const Settings& settings, std::optional<std::uint32_t> ledgers = {});

  [[nodiscard]] std::uint32_t live_until(ByteView key, std::uint32_t sequence) const;

 private:
  std::uint32_t persistent_ = 0;
  std::uint32_t temporary_ = 0;
};

}  // namespace soroprof
