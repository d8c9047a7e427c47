#include "workload/what_if/overrides.h"

#include <fmt/format.h>

#include "base/shareable_path.h"
#include "base/text.h"
#include "engine/host/keys.h"
#include "ledger/view/snapshot.h"
#include "ledger/view/ttl_assumption.h"

namespace soroprof {

std::string phrase_of_time(std::uint64_t timestamp) { return "at " + utc_time(timestamp); }

Overrides::Overrides(const std::optional<Path>& file) {
  if (!file) return;
  file_ = printable(shareable_path(*file));
  entries_ = read_entries(*file);
}

LedgerEntry Overrides::over(LedgerEntry entry, const LedgerInfo& ledger,
                            const Settings& settings) const {
  if (!has(entry.key)) return entry;
  LedgerEntry given = entries_.at(entry.key);
  given.writable = entry.writable;
  if (!given.ttl_assumed || !entry.exists())
    return TtlAssumption(settings).applied(std::move(given), ledger.sequence);
  entry.entry = given.entry;
  entry.value_guess.clear();
  return entry;
}

std::string Overrides::phrase(const Invocation& call) const {
  std::vector<std::string> used;
  for (const LedgerEntry& entry : call.footprint) {
    if (has(entry.key)) used.push_back(key_label(entry.key));
  }
  return used.empty() ? fmt::format("with the entries in {}, of which it uses none", file_)
                      : fmt::format("with {} as in {}", listed(used, 3), file_);
}

}  // namespace soroprof
