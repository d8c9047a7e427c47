// One key of the ledger and what it holds, whichever source it came from.
#pragma once

#include <functional>

#include "base/bytes.h"
#include "engine/host/shared.h"
#include "stellar/xdr.h"

namespace soroprof {

struct LedgerEntry {
  Bytes key;
  bool writable = false;         // In a footprint.
  Shared<Bytes> entry;           // Empty when the key has none.
  std::uint32_t live_until = 0;  // Before the ledger's own number if it has expired.
  bool restored = false;         // It was archived, and this transaction pays to bring it back.
  bool cached = false;           // Code that the validators had already parsed.
  bool auth_stands_in = false;   // Code whose __check_auth is replaced: see auth_stand_in.h.
  // A snapshot did not give `live_until`, which is 0 until one is assumed.
  bool ttl_assumed = false;
  // What was assumed about the entry, or about its TTL, because no source shows it.
  std::string value_guess;
  std::string ttl_guess;

  bool operator==(const LedgerEntry&) const = default;

  // An entry as a ledger holds it between transactions. Validators have all such code cached.
  static LedgerEntry at_rest(Bytes key, Shared<Bytes> entry, std::uint32_t live_until = 0) {
    const bool cached = xdr::is_code(key) && !entry.empty();
    return {.key = std::move(key),
            .entry = std::move(entry),
            .live_until = live_until,
            .cached = cached};
  }

  // A temporary entry is gone once it has expired. Its TTL stays, to say that it was there.
  void expire() { *this = {key, writable, {}, live_until}; }
  [[nodiscard]] bool exists() const { return !entry.empty(); }
  [[nodiscard]] bool has_expired(std::uint32_t sequence) const {
    return exists() && xdr::has_ttl(key) && live_until < sequence;
  }
};

// An entry that has expired is given with its old TTL.
using FindEntry = std::function<LedgerEntry(const Bytes& key)>;

}  // namespace soroprof
