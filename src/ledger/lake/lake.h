// A data lake as SEP-54 lays it out: batches of ledgers as files, in a bucket, on a server or in a
// folder.
#pragma once

#include <mutex>

#include "ledger/rpc/rpc_client.h"

namespace soroprof {

inline constexpr const char* mainnet_lake =
    "s3://aws-public-blockchain/v1.1/stellar/ledgers/pubnet";

// Where s3:// and gs:// are read over HTTP. Any other address is returned as it is.
std::string lake_url(const std::string& address);

struct LakeLayout {
  std::string passphrase;
  std::uint32_t ledgers_per_batch = 1;
  std::uint32_t batches_per_partition = 1;

  // The range of the batch that holds the ledger.
  [[nodiscard]] LedgerRange batch_of(std::uint32_t sequence) const;
  [[nodiscard]] std::string key_of(std::uint32_t sequence) const;
};

// From the text of .config.json. Throws Malformed or Json::exception.
LakeLayout read_lake_layout(std::string_view config);

class Lake {
 public:
  // It reads the lake's .config.json.
  Lake(const std::string& address, FetchOptions options);

  [[nodiscard]] const LakeLayout& layout() const { return layout_; }
  // What messages call it. It holds no token.
  [[nodiscard]] const std::string& label() const { return label_; }

  // Puts the batches of `range` under their keys in `folder`, several at a time, unless they are
  // there. Returns the files, and throws an Error if a batch of `needed` cannot be had.
  std::vector<Path> fetch(LedgerRange needed, LedgerRange range, const Path& folder);
  // One LedgerCloseMeta, if the lake has it.
  std::optional<Bytes> ledger(std::uint32_t sequence);

 private:
  struct Download {
    std::optional<Bytes> bytes;  // Empty if there is no such key.
    std::uint64_t wire_bytes = 0;
    std::string etag;
    bool is_unchanged = false;  // It still has the ETag that was known, so no bytes came.
    std::string denial;         // What the lake answered, if it would not let the key be read.
  };

  // Any thread may call these three.
  [[nodiscard]] Download cached_batch(std::uint32_t sequence) const;
  Download download(const std::string& key, const std::string& known_etag = "");
  Download download_batch(std::uint32_t sequence);
  void keep(std::uint32_t sequence, const Download& batch);
  // Throws an Error if the batch has a ledger that is needed.
  void note_missing(LedgerRange batch, LedgerRange needed, const std::string& denial);
  [[nodiscard]] std::string cache_name(std::uint32_t sequence) const;

  FetchOptions options_;
  std::string base_;   // A URL up to its query, or a folder.
  std::string query_;  // It may hold a token.
  std::string label_;
  bool is_folder_;
  LakeLayout layout_;
  std::string identity_;
  bool is_never_reset_ = false;
  std::uint64_t largest_batch_ = 0;
  // Where the lake was found to end. Later ledgers are asked for only if they are needed.
  std::uint32_t end_ = UINT32_MAX;
  std::mutex mutex_;
  std::vector<HttpClient> idle_clients_;
};

}  // namespace soroprof
