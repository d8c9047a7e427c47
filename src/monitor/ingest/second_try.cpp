#include "monitor/ingest/second_try.h"

#include <fmt/format.h>

#include "base/task.h"
#include "base/text.h"
#include "ledger/view/networks.h"
#include "monitor/store/catalog.h"
#include "monitor/store/packing.h"

namespace soroprof {

SecondTry::SecondTry(Ingester& ingester, LedgerStream& stream, const FallbackSources& fallbacks,
                     Scope scope)
    : ingester_(ingester),
      stream_(stream),
      feed_(stream, fallbacks),
      scope_(scope),
      next_(scope.range.first) {
  ingester.with_retries(
      [&] { ingester.database().transaction(DatabaseAccess::read, [&] { find_calls(); }); });
  std::size_t calls = 0;
  for (const auto& [ledger, ids] : by_ledger_) calls += ids.size();
  if (calls > 0)
    tell(fmt::format("{} no profile, and will be tried again.",
                     counted(calls, "stored call has", "stored calls have")));
}

void SecondTry::find_calls() {
  StoreCatalog catalog(ingester_.database());
  catalog.refresh();
  const std::string network = printable(network_name(stream_.passphrase()));
  by_ledger_.clear();
  catalog.database().run(
      "SELECT id, hash, series, figures FROM calls WHERE tree = 0 AND tried <> ?", {scope_.inputs},
      [&](const SqlRow& row) {
        const CallSeries& series = *catalog.series().at(row.id(2));
        if (series.entry.network != network || !ingester_.wants(series)) return;
        const std::uint32_t ledger = unpack<CallFigures>(row.bytes(3)).ledger;
        if (ledger >= scope_.range.first && ledger <= scope_.range.last)
          by_ledger_[ledger].emplace(row.bytes(1), row.id(0));
      });
}

void SecondTry::read_next_ledger() {
  const std::uint32_t ledger = by_ledger_.begin()->first;
  next_ = std::max(next_, ledger - std::min(ledger, scope_.lead));
  const auto wants = [&](const Envelope& envelope) {
    return next_ == ledger && by_ledger_.begin()->second.contains(envelope.hash);
  };
  try {
    feed_.read(next_, ledger,
               {wants, [&](const PastCall& call) { ingester_.add(call, scope_.inputs); }});
    ++next_;
  } catch (const LedgerTooOld&) {
    next_ = std::max(next_ + 1, stream_.window().first);
    if (next_ > ledger)
      warn(fmt::format("the calls before ledger {} are not tried again: {} no longer has them",
                       next_, stream_.label()));
  }
  // The calls of every ledger that has been read or skipped count as tried.
  for (; !is_done() && by_ledger_.begin()->first < next_; by_ledger_.erase(by_ledger_.begin())) {
    for (const auto& [hash, id] : by_ledger_.begin()->second) tried_.push_back(id);
  }
}

void SecondTry::note_tried() {
  for (const StoredId id : tried_)
    ingester_.database().execute("UPDATE calls SET tried = ? WHERE id = ? AND tree = 0",
                                 {scope_.inputs, id});
}

}  // namespace soroprof
