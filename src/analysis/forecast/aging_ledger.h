// A deployment's ledger as time passes, on which a forecast makes its calls.
#pragma once

#include "analysis/forecast/skipped_entries.h"
#include "analysis/forecast/upkeep.h"
#include "workload/deployment.h"

namespace soroprof {

// A copy goes on from the same state, and is cheap.
class AgingLedger {
 public:
  AgingLedger(const Deployment& deployment, bool has_upkeep);
  AgingLedger(const AgingLedger& other);
  AgingLedger(AgingLedger&&) = default;
  AgingLedger& operator=(AgingLedger&&) = default;
  AgingLedger& operator=(const AgingLedger&) = delete;
  ~AgingLedger() = default;

  // A time is a number of ledgers since the deployment.
  [[nodiscard]] LedgerInfo header_at(std::uint64_t time) const;
  [[nodiscard]] std::uint32_t sequence_at(std::uint64_t time) const {
    return start_.sequence + static_cast<std::uint32_t>(time);
  }
  void move_to(std::uint64_t time) { sandbox().ledger().info = header_at(time); }

  // Makes the call now, and commits it if the network would pass it. `like` is an earlier call that
  // may have used the same keys, and only saves time.
  MadeCall make(const Stream& stream, std::uint64_t number, std::uint64_t round,
                const MadeCall* like = nullptr);

  Sandbox& sandbox() { return calls_->sandbox(); }
  [[nodiscard]] const ContractNames& names() const { return calls_->names(); }
  Upkeep& upkeep() { return upkeep_; }
  SkippedEntries& skipped_entries() { return skipped_; }

 private:
  // What a call takes from the user whose place new users take.
  struct Spending {
    Address user;
    std::set<Bytes> balances;
  };

  MadeCall send(const CallRequest& request);
  CallRequest by_new_user(CallRequest request, std::size_t call, std::uint64_t number);

  std::unique_ptr<DeployedCalls> calls_;
  LedgerInfo start_;
  Upkeep upkeep_;
  SkippedEntries skipped_;
  std::map<std::size_t, Spending> spending_;  // By call.
};

}  // namespace soroprof
