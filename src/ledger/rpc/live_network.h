// A network's transactions, ledgers and entries, each fetched once. Nothing is ever submitted.
#pragma once

#include <map>
#include <vector>

#include "ledger/rpc/rpc_client.h"

namespace soroprof {

class LiveNetwork : public RpcClient {
 public:
  using RpcClient::RpcClient;

  // A test network starts again under the same passphrase, so a ledger is taken from the disk only
  // if it agrees with something that the server has said.
  using Agrees = std::function<bool(const Ledger&, ByteView bytes)>;
  // Returns null if no server has the ledger, or if there is no room to download it. If it must be
  // fetched, the ledgers in `nearby` are fetched with it.
  std::shared_ptr<const Ledger> ledger(std::uint32_t sequence, const Agrees& agrees = {},
                                       LedgerRange nearby = {});
  // How many ledgers make so small a page that it is worth fetching them in case they are needed.
  [[nodiscard]] std::uint32_t cheap_count() const { return ledgers_in(256 << 10); }
  // The first few, from `first` on, in which the contract has an event. Empty if the server cannot
  // say.
  std::vector<std::uint32_t> ledgers_with_events(const std::string& contract, std::uint32_t first);

  // Fetches the keys whose entries are not yet known as of ledger `not_before`, in as few requests
  // as it can.
  void fetch_entries(const std::vector<Bytes>& keys, std::uint32_t not_before);
  const FetchedEntry& entry(const Bytes& key, std::uint32_t not_before);
  // A code entry that was fetched in some earlier run.
  std::optional<Bytes> kept_code(const Bytes& key);

 private:
  std::shared_ptr<const Ledger> held(std::uint32_t sequence);
  void hold(Ledger ledger, ByteView bytes);
  void fetch_ledgers(LedgerRange range);
  void fetch_batch(const std::vector<Bytes>& keys, std::uint32_t not_before);
  std::string cache_name(const std::string& item);

  // Decoding makes a mainnet ledger thirty times as large, so only the latest few stay decoded.
  std::map<std::uint32_t, Bytes> compressed_;
  std::map<std::uint32_t, std::shared_ptr<const Ledger>> decoded_;
  std::size_t decoded_bytes_ = 0;
  bool has_events_ = true;
  std::map<Bytes, FetchedEntry> entries_;
  std::uint32_t too_old_ = 0;  // The latest ledger that was refused for its age.
};

}  // namespace soroprof
