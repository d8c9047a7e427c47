#include "state/rpc/present_entries.h"

#include <algorithm>

#include "base/text.h"
#include "engine/host/keys.h"

namespace soroprof {

const FetchedEntry& PresentEntries::find(const Bytes& key) {
  if (const auto known = found_.find(key); known != found_.end()) return known->second;
  return found_[key] = network_->entry(key, first_ledger_);
}

// The entries of earlier ledgers are asked for again. If none has changed, the newest held them
// all.
std::optional<Diagnostic> PresentEntries::inconsistency() {
  std::uint32_t oldest = UINT32_MAX;
  std::uint32_t newest = 0;
  for (const auto& [key, live] : found_) {
    oldest = std::min(oldest, live.as_of);
    newest = std::max(newest, live.as_of);
  }
  std::vector<Bytes> older;
  for (const auto& [key, live] : found_) {
    if (live.as_of < newest) older.push_back(key);
  }
  network_->fetch_entries(older, newest);
  std::vector<std::string> changed;
  for (const Bytes& key : older) {
    const FetchedEntry& now = network_->entry(key, newest);
    const FetchedEntry& used = found_.at(key);
    if (now.entry != used.entry || now.live_until != used.live_until)
      changed.push_back(key_label(key));
  }
  if (changed.empty()) return std::nullopt;
  return diagnostic(note::mixed_ledgers, oldest, newest, listed(changed, 4));
}

}  // namespace soroprof
