// The time and the entries that a user tries in place of the ledger's own.
#pragma once

#include <map>

#include "ledger/view/ledger_view.h"

namespace soroprof {

// "at 2026-11-30T00:53:20Z".
std::string phrase_of_time(std::uint64_t timestamp);

class Overrides {
 public:
  // With no file it changes nothing.
  explicit Overrides(const std::optional<Path>& file);

  [[nodiscard]] bool has(const Bytes& key) const { return entries_.contains(key); }
  // Where the file gives no TTL, an entry keeps its own, or has that of a new entry.
  [[nodiscard]] LedgerEntry over(LedgerEntry entry, const LedgerInfo& ledger,
                                 const Settings& settings) const;
  // "with persistent Rate of CBOL…6R6F as in rate.json". It names those that the call has.
  [[nodiscard]] std::string phrase(const Invocation& call) const;

 private:
  std::string file_;
  std::map<Bytes, LedgerEntry> entries_;
};

}  // namespace soroprof
