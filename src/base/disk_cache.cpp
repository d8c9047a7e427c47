#include "base/disk_cache.h"

#include "base/compression.h"
#include "base/error.h"
#include "base/folder_bound.h"

namespace soroprof {

std::optional<Bytes> DiskCache::find(const std::string& name) const {
  const Path path = folder_ / (name + ".zst");
  if (max_bytes_ == 0) return std::nullopt;
  mark_as_used(path);
  try {
    return decompressed(read_file(path));
  } catch (const Error&) {
    return std::nullopt;
  } catch (const Malformed&) {
    return std::nullopt;
  }
}

void DiskCache::keep(const std::string& name, ByteView bytes) {
  if (max_bytes_ == 0) return;
  const Bytes packed = zstd(bytes);
  std::error_code ignored;
  std::filesystem::create_directories(folder_, ignored);
  try {
    write_file(folder_ / (name + ".zst"), packed);
    // Other processes use up the same room, so it is counted again well before it is all gone.
    room_ = packed.size() <= room_ ? room_ - packed.size()
                                   : (max_bytes_ - trim_folder(folder_, max_bytes_)) / 8;
  } catch (const Error&) {
    room_ = 0;
  }
}

}  // namespace soroprof
