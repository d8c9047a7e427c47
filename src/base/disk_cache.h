// Bytes that were fetched or made once, kept on disk up to a size. Processes can share it: a file
// appears whole or not at all. Its failures are never errors, since all that it holds can be had
// again.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/files.h"

namespace soroprof {

class DiskCache {
 public:
  DiskCache() = default;  // Keeps nothing.
  DiskCache(Path folder, std::uint64_t max_bytes)
      : folder_(std::move(folder)), max_bytes_(max_bytes) {}

  [[nodiscard]] std::optional<Bytes> find(const std::string& name) const;
  // Drops the files that were used longest ago, if it must.
  void keep(const std::string& name, ByteView bytes);

 private:
  Path folder_;
  std::uint64_t max_bytes_ = 0;
  std::uint64_t room_ = 0;  // The free space at the last count, less what we have added since.
};

}  // namespace soroprof
