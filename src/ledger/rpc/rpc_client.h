// getLedgers, in pages that both the server and our memory can take.
#pragma once

#include "ledger/history/ledger.h"
#include "ledger/rpc/connection.h"
#include "ledger/rpc/replies.h"

namespace soroprof {

class LedgerPages {
 public:
  // The bytes of the largest ledger so far, as a server sends it.
  [[nodiscard]] std::size_t ledger_size() const { return largest_ / 3 * 4; }
  void note_ledger(ByteView ledger) { largest_ = std::max(largest_, ledger.size()); }
  // How many ledgers a page of at most that many bytes has. It is at least one.
  [[nodiscard]] std::uint32_t count_in(std::uint64_t bytes = UINT64_MAX) const;

  // `read` gets the start of the range, or all of it, and throws Malformed to have it asked for
  // again. Returns the refusal if no server gives its first ledger.
  std::optional<Declined> fetch(Connection& connection, LedgerRange range,
                                const std::function<void(const LedgersReply&)>& read);

 private:
  std::size_t largest_ = 0;
  std::uint32_t most_in_page_ = 100;  // What the server allows.
  std::uint32_t most_in_time_ = 100;  // What it has lately had the time for.
};

}  // namespace soroprof
