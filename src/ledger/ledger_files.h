// The ledgers in some files and folders, linked into chains.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "ledger/ledger.h"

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
  // Reads them all once, noting which ledgers hold the transaction `wanted`.
  explicit LedgerFiles(const std::vector<Path>& paths, ByteView wanted = {});
  LedgerFiles(const LedgerFiles&) = delete;
  LedgerFiles& operator=(const LedgerFiles&) = delete;

  [[nodiscard]] const std::vector<LedgerPlace>& places() const { return places_; }
  // Each ledger is the own of exactly one.
  [[nodiscard]] std::vector<Chain> chains() const;
  [[nodiscard]] const Path& file_of(const LedgerPlace& place) const { return files_[place.file]; }
  // Valid until the next call.
  ByteView bytes_of(const LedgerPlace& place);

  // The first of `passphrases` under which the transactions have the hashes that their ledger says.
  std::optional<std::string> find_network(const std::vector<std::string>& passphrases);

 private:
  void add_file(const Path& path, bool in_folder, ByteView wanted);

  std::vector<Path> files_;
  std::vector<LedgerPlace> places_;
  std::optional<std::size_t> open_file_;
  Bytes open_bytes_;
};

}  // namespace soroprof
