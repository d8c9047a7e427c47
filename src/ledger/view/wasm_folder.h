// Contract code in a folder, found by its hash whatever the files are called.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "base/files.h"
#include "base/memo.h"

namespace soroprof {

// The two ledger entries that may hold some code. See make_code_entry.
struct CodeEntries {
  Bytes refined;
  Bytes unrefined;
};

class WasmFolder {
 public:
  explicit WasmFolder(Path folder);

  std::optional<Bytes> find(ByteView hash);
  // Null for code that is not there, or that the host rejects.
  std::shared_ptr<const CodeEntries> entries_for(std::uint32_t protocol, ByteView hash);
  // A file that is named by a hash is deployed code, and there can be thousands of those.
  [[nodiscard]] std::vector<Path> files_not_named_by_hash() const;

 private:
  [[nodiscard]] std::optional<Bytes> find_listed(ByteView hash) const;

  Path folder_;
  // These are made only when a file is not at `folder_/HASH.wasm`.
  std::optional<std::vector<Path>> files_;
  std::map<Bytes, Path> by_hash_;  // Taken from the files' names until `hashed_all_`.
  bool hashed_all_ = false;
  Memo<std::shared_ptr<const CodeEntries>> entries_;
};

}  // namespace soroprof
