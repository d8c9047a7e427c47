// What the store knows of the chain that a network's servers have shown it, and how far that has
// been followed.
#pragma once

#include "ledger/rpc/known_chain.h"
#include "monitor/store/work_queue.h"

namespace soroprof {

enum class ChainStanding : std::uint8_t { whole, reset, started_again };

class StoredChain {
 public:
  StoredChain(Database& database, std::string passphrase)
      : database_(database), passphrase_(std::move(passphrase)) {}

  // The first and the last ledger that have been read.
  std::vector<LedgerMark> marks();
  ChainStanding standing();
  // These three need a write transaction.
  void add_marks(const std::vector<LedgerMark>& marks);
  void note_reset(bool is_reset);
  // A store of version 1 has no marks, but has the time of the newest ledger that was read.
  void mark_from_progress();

  // The ledger from which a follower of those contracts must go on, so that none of them has a gap.
  // Each may have been followed before, alone or with others. `window` is the server's.
  std::uint32_t place_of(const std::set<std::string>& contracts, LedgerRange window);

 private:
  std::optional<std::uint32_t> place_of_unknown_job(LedgerRange window);

  Database& database_;
  std::string passphrase_;
};

// Forgets the ledgers that were read of each network that was found reset, and keeps their calls.
// Returns the networks' names.
std::vector<std::string> accept_resets(Database& database);

}  // namespace soroprof
