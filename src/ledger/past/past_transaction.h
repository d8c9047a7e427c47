// A past call, profiled as the network applied it, with the state that lay around it.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "engine/profiler/profiler.h"
#include "ledger/history/past_call.h"
#include "ledger/rpc/rpc_client.h"

namespace soroprof {

// A call as some source of history holds it. The source may not yet have read all that it needs.
class RecordedCall : public std::enable_shared_from_this<RecordedCall> {
 public:
  virtual ~RecordedCall() = default;

  // The call, with the entries that are known so far. It is valid until the next use of this.
  virtual const PastCall& rebuilt() = 0;
  // The state that the call saw, or else the state that the earlier ledger `after` left.
  virtual LedgerView view(std::optional<std::uint32_t> after) = 0;
  // Gives up the source's shortcuts. Returns false if it has none left.
  virtual bool try_harder() { return false; }
  // Reads more of the ledgers around the call. Returns false if no more may be read.
  virtual bool search_further() { return false; }

  Path file;                       // The ledger file that holds it, if one does.
  Diagnostics notes;               // What its profile should say about how it was found.
  bool has_used_settings = false;  // As in PastTransaction.

 protected:
  // The first search reads this many ledgers on each side, and each later one four times as many.
  static constexpr std::uint32_t first_reach = 6;

  // How many ledgers the next search should read on each side of `sequence`. If `options` allow no
  // more, it adds a note to say so, and returns nothing.
  std::optional<std::uint32_t> next_reach(const FetchOptions& options, std::uint32_t sequence);

 private:
  std::uint32_t reach_ = 0;
};

struct PastTransaction {
  ProfiledCall call;
  // As in RecordedCall. A saved trace has none.
  std::function<LedgerView(std::optional<std::uint32_t> after)> view;
  // Whether --settings stood in for settings that the source lacks. If so, they must not also be
  // tried as a change to the call.
  bool has_used_settings = false;
};

// Profiles the call, and reads no more of its source than it takes to reproduce it.
PastTransaction replay_past(const Profiler& profiler,
                            const std::shared_ptr<RecordedCall>& recorded);

}  // namespace soroprof
