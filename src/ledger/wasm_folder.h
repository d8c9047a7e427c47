// Contract code in a folder, found by its hash whatever the files are called.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "base/files.h"

namespace soroprof {

class WasmFolder {
 public:
  WasmFolder() = default;
  explicit WasmFolder(const Path& folder);

  std::optional<Bytes> find(ByteView hash);
  [[nodiscard]] const std::vector<Path>& files() const { return files_; }

 private:
  std::vector<Path> files_;
  std::map<Bytes, Path> by_hash_;  // At first by what the names claim.
  bool hashed_all_ = false;
};

}  // namespace soroprof
