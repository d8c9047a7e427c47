// A cache of bytes on disk, up to a total size. Processes can share it, because a file appears
// whole or not at all. A failure to read or write it is not an error, since everything in it can be
// fetched or made again.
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
  // If the cache is then too large, this removes the files that were used longest ago.
  void keep(const std::string& name, ByteView bytes);

 private:
  Path folder_;
  std::uint64_t max_bytes_ = 0;
  std::uint64_t room_ = 0;  // The free space at the last count, less what we have added since.
};

}  // namespace soroprof
