#include "ledger/rpc/known_chain.h"

#include <fmt/format.h>

#include "base/lists.h"
#include "base/text.h"

namespace soroprof {

NetworkReset::NetworkReset(const std::string& server, const std::string& evidence)
    : Error(fmt::format("the network of {} has been reset: {}", server, evidence),
            "If that is the wrong server, give the right one. Otherwise use a new store, or keep "
            "the old calls and go on after `soroprof ingest --db DB --accept-reset`.") {}

void KnownChain::require(const LedgerMark& seen) const {
  for (const LedgerMark& mark : marks()) {
    if (seen.sequence == mark.sequence) {
      const bool has_hashes = !seen.hash.empty() && !mark.hash.empty();
      if (seen.close_time == mark.close_time && (!has_hashes || seen.hash == mark.hash)) continue;
      throw NetworkReset(
          server_, fmt::format("its ledger {} is not the one that was read before", seen.sequence));
    }
    // On one chain, time never goes back.
    if (seen.sequence < mark.sequence ? seen.close_time > mark.close_time
                                      : seen.close_time < mark.close_time) {
      throw NetworkReset(
          server_,
          fmt::format("its ledger {} closed at {}, but ledger {} had closed at {}", seen.sequence,
                      utc_time(seen.close_time), mark.sequence, utc_time(mark.close_time)));
    }
  }
}

void KnownChain::add(const LedgerHeader& header) {
  require(mark_of(header));
  for (const LedgerMark& mark : marks()) {
    if (mark.sequence + 1 == header.sequence && !mark.hash.empty() &&
        mark.hash != header.previous_hash) {
      throw NetworkReset(server_, fmt::format("its ledger {} does not follow the one that was read",
                                              header.sequence));
    }
  }
  if (added_.empty()) added_.assign(3, mark_of(header));
  if (header.sequence > added_[1].sequence) added_[1] = mark_of(header);
  added_[2] = mark_of(header);
}

std::optional<LedgerMark> KnownChain::newest_in(LedgerRange range) const {
  std::optional<LedgerMark> newest;
  for (const LedgerMark& mark : marks()) {
    const bool is_in_range = mark.sequence >= range.first && mark.sequence <= range.last;
    if (is_in_range && (!newest || mark.sequence > newest->sequence)) newest = mark;
  }
  return newest;
}

std::vector<LedgerMark> KnownChain::marks() const {
  std::vector<LedgerMark> all = given_;
  append(all, added_);
  return all;
}

}  // namespace soroprof
