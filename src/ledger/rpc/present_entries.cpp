#include "ledger/rpc/present_entries.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/task.h"
#include "base/text.h"
#include "engine/host/keys.h"

namespace soroprof {
namespace {

struct MixedLedgers : SystemError {
  using SystemError::SystemError;
};

}  // namespace

const FetchedEntry& PresentEntries::find(const Bytes& key) {
  if (const auto known = found_.find(key); known != found_.end()) return known->second;
  return found_[key] = network_->entry(key, first_ledger_);
}

// Entries that came from an earlier ledger than others are fetched again. If none of them has
// changed, then the newest ledger held every entry that was used.
void PresentEntries::require_one_ledger() {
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
  if (changed.empty()) return;
  throw MixedLedgers(
      fmt::format("the entries were fetched from ledgers {} to {}, and {} changed meanwhile",
                  oldest, newest, listed(changed, 4)),
      "Run it again, or use a quicker server.");
}

void on_one_ledger(const std::function<void()>& work) {
  constexpr int most_tries = 5;
  for (int tries = 1;; ++tries) {
    try {
      return work();
    } catch (const MixedLedgers& failure) {
      if (tries == most_tries) throw;
      tell(fmt::format("Starting again, because {}.", failure.what()));
    }
  }
}

}  // namespace soroprof
