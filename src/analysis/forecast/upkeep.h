// The extensions that someone must make, so that a deployment's entries never expire.
//
// Each covers just the time that no call has paid for. So this is the least that upkeep can cost,
// and the calls pay what their contracts' own rules have them pay. Other people's contracts, such
// as an asset's or those of a snapshot, are kept alive too, but at their own cost.
#pragma once

#include <map>
#include <memory>
#include <set>

#include "ledger/sandbox/sandbox.h"

namespace soroprof {

class Upkeep {
 public:
  // The ledgers after `from`, up to and with `to`.
  struct Span {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    std::uint64_t byte_ledgers = 0;  // The entry may change its size on the way.
  };

  // Nobody keeps anything alive.
  Upkeep() = default;
  // `start` is the ledger just after the deployment, whose own keys those are.
  Upkeep(std::set<Bytes> keys, const LocalLedger& start)
      : own_(std::make_shared<const std::set<Bytes>>(std::move(keys))),
        start_(std::make_shared<LocalLedger>(start)) {}

  [[nodiscard]] bool covers(const Bytes& key) const;
  // Extends the entry to that ledger, if it is covered and would have expired. Returns whether it
  // did.
  bool keep_alive(Sandbox& sandbox, const Bytes& key, std::uint32_t until);
  // For an entry whose TTL the caller keeps track of.
  void add(const Bytes& key, std::uint32_t from, std::uint32_t to, std::uint32_t rent_size);

  // Of the deployment's own keys.
  [[nodiscard]] const std::map<Bytes, std::vector<Span>>& spans() const { return spans_; }

 private:
  std::shared_ptr<const std::set<Bytes>> own_;
  std::shared_ptr<LocalLedger> start_;
  std::map<Bytes, std::vector<Span>> spans_;
  std::map<Bytes, std::uint32_t> code_sizes_;  // The host must parse code to tell.
};

// What the transactions that extend the entry over that span pay. One can reach only so far ahead.
std::uint64_t fee_to_extend(const Bytes& key, const Upkeep::Span& span, const LedgerInfo& ledger,
                            const Settings& settings);

}  // namespace soroprof
