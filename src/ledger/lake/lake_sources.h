// A lake's ledgers as files, so that they are replayed just as any others are.
#pragma once

#include "ledger/history/file_history.h"
#include "ledger/lake/lake.h"

namespace soroprof {

class LakeSources {
 public:
  // `given` has what fills in for the ledgers, and `server` supplies the rest. If `given` has just
  // one passphrase, the lake must be of that network.
  LakeSources(const std::string& address, FetchOptions options, FileSources given,
              const std::optional<Network>& server);

  [[nodiscard]] std::uint32_t search_ledgers() const { return options_.search_ledgers; }
  [[nodiscard]] bool can_download() const { return options_.download->has_room_for(0); }

  // Those of `range` that the lake has. Throws an Error if it lacks one that is `needed`.
  [[nodiscard]] FileSources files(LedgerRange needed, LedgerRange range) const;
  // A long range comes in parts, so that it never fills the disk.
  void for_each_part(LedgerRange range, const std::function<void(const FileSources&)>& visit);

 private:
  FetchOptions options_;
  std::shared_ptr<Lake> lake_;
  FileSources given_;
};

}  // namespace soroprof
