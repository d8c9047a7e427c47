// The ledgers in some files and folders, linked into chains.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "ledger/history/ledger.h"

namespace soroprof {

struct LedgerPlace {
  std::size_t file = 0;
  std::size_t offset = 0;
  std::size_t size = 0;
  Bytes hash;
  Bytes previous_hash;
  std::uint32_t sequence = 0;
  bool has_transactions = false;
  bool holds_wanted = false;
};

// Consecutive ledgers. The first `inherited` are a prefix that it shares with an earlier chain.
struct Chain {
  std::vector<const LedgerPlace*> ledgers;
  std::size_t inherited = 0;
};

class LedgerFiles {
 public:
  // Reads them all once, noting which ledgers hold the transaction `wanted`. Those outside `range`
  // are left out.
  LedgerFiles(const std::vector<Path>& paths, std::vector<std::string> passphrases, ByteView wanted,
              std::optional<LedgerRange> range = {});
  LedgerFiles(const LedgerFiles&) = delete;
  LedgerFiles& operator=(const LedgerFiles&) = delete;

  [[nodiscard]] const std::vector<LedgerPlace>& places() const { return places_; }
  // Every ledger is in exactly one chain, not counting the chains that inherit it.
  [[nodiscard]] std::vector<Chain> chains() const;
  [[nodiscard]] const Path& file_of(const LedgerPlace& place) const { return files_[place.file]; }
  std::shared_ptr<const Ledger> read(const LedgerPlace& place, const std::string& passphrase);

  // The first passphrase under which the transactions have the hashes that their ledger says.
  std::optional<std::string> find_network();

 private:
  void add_file(const Path& path, bool in_folder, ByteView wanted);
  LedgerSummary summarize(ByteView record);
  // Valid until the next call.
  ByteView bytes_of(const LedgerPlace& place);

  std::optional<LedgerRange> range_;
  std::vector<Path> files_;
  std::vector<LedgerPlace> places_;
  std::optional<std::size_t> open_file_;
  Bytes open_bytes_;
  std::vector<std::string> passphrases_;
  // Each ledger is needed three times, so the first few are kept decoded. Decoding needs a
  // passphrase, and `likeliest_` is the index of the first one that no ledger has ruled out.
  std::size_t likeliest_ = 0;
  std::map<std::size_t, std::shared_ptr<const Ledger>> kept_;  // By position in `places_`.
  std::size_t kept_bytes_ = 0;
};

}  // namespace soroprof
