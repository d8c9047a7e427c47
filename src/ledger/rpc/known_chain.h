// What has been seen of a network's ledgers. A test network starts again under the same passphrase,
// and only this tells the new chain from the old one.
#pragma once

#include <string>
#include <vector>

#include "ledger/history/ledger.h"

namespace soroprof {

struct LedgerMark {
  std::uint32_t sequence = 0;
  std::uint64_t close_time = 0;
  Bytes hash;  // Empty if it is not known.
};

inline LedgerMark mark_of(const LedgerHeader& header) {
  return {header.sequence, header.close_time, header.hash};
}

// A server shows ledgers that cannot be of the chain that was read before.
struct NetworkReset : Error {
  NetworkReset(const std::string& server, const std::string& evidence);
};

class KnownChain {
 public:
  // `server` is what messages call it.
  explicit KnownChain(std::string server) : server_(std::move(server)) {}

  // The ledgers that earlier runs read.
  void start_with(std::vector<LedgerMark> marks) { given_ = std::move(marks); }

  // These throw NetworkReset unless the ledger can be of this chain.
  void require(const LedgerMark& seen) const;
  void add(const LedgerHeader& header);

  // The newest known ledger in `range`.
  [[nodiscard]] std::optional<LedgerMark> newest_in(LedgerRange range) const;
  // Of the ledgers that were added: the first, the highest and the most recent.
  [[nodiscard]] const std::vector<LedgerMark>& added() const { return added_; }

 private:
  [[nodiscard]] std::vector<LedgerMark> marks() const;

  std::string server_;
  std::vector<LedgerMark> given_;
  std::vector<LedgerMark> added_;
};

}  // namespace soroprof
