#include "ledger/lake/lake_sources.h"

#include <fmt/format.h>

#include "base/task.h"
#include "ledger/rpc/server_entries.h"
#include "ledger/view/networks.h"

namespace soroprof {

LakeSources::LakeSources(const std::string& address, FetchOptions options, FileSources given,
                         const std::optional<Network>& server)
    : options_(std::move(options)),
      lake_(std::make_shared<Lake>(address, options_)),
      given_(std::move(given)) {
  const std::string& theirs = lake_->layout().passphrase;
  if (given_.passphrases.size() == 1 && given_.passphrases[0] != theirs)
    throw Error(fmt::format("the lake {} is of the network '{}', not of '{}'", lake_->label(),
                            network_name(theirs), network_name(given_.passphrases[0])),
                "Give that network's lake, or leave out --network and --network-passphrase.");
  given_.passphrases = {theirs};
  given_.scratch = std::make_shared<ScratchFolder>();
  options_.other_ledgers = [lake = lake_](std::uint32_t sequence) {
    return lake->ledger(sequence);
  };
  if (server) given_.server = entries_of_server(*server, options_);
}

FileSources LakeSources::files(LedgerRange needed, LedgerRange range) const {
  FileSources files = given_;
  files.ledgers = lake_->fetch(needed, range, given_.scratch->path());
  files.range = range;
  return files;
}

void LakeSources::for_each_part(LedgerRange range,
                                const std::function<void(const FileSources&)>& visit) {
  // About 100 MB of mainnet's.
  constexpr std::uint32_t ledgers_in_part = 1000;
  for (std::uint32_t first = range.first; first <= range.last; first += ledgers_in_part) {
    const LedgerRange part{first, first + std::min(range.last - first, ledgers_in_part - 1)};
    tell(fmt::format("Reading ledgers {} to {} of {}", part.first, part.last, lake_->label()));
    given_.scratch = std::make_shared<ScratchFolder>();
    visit(files(part, part));
  }
}

}  // namespace soroprof
