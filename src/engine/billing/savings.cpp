#include "engine/billing/savings.h"

#include "engine/billing/saving_finder.h"

namespace soroprof {

std::vector<FeeSaving> find_fee_savings(const RawProfile& profile, const Invocation& call,
                                        const Outcome& outcome) {
  SavingFinder finder(profile, call, outcome);
  const std::vector<UsedEntry> all = finder.entries;
  for (const auto search : {drop_needless_writes, trim_extensions, split_rewritten_entries,
                            merge_entries, drop_constant_entries, shrink_entries})
    search(finder);
  shorten_temporary_ttls(finder, all);
  shrink_events(finder, all);
  shrink_arguments(finder);
  return std::move(finder.found);
}

TransactionBytes transaction_bytes_of(const Invocation& call) {
  TransactionBytes parts{call.function.size()};
  for (const Bytes& entry : call.auth) parts.auth += entry.size();
  for (const LedgerEntry& entry : call.footprint) parts.footprint += entry.key.size();
  return parts;
}

}  // namespace soroprof
