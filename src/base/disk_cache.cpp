#include "base/disk_cache.h"

#include <algorithm>
#include <tuple>
#include <vector>

#include "base/compression.h"
#include "base/error.h"

namespace soroprof {

namespace fs = std::filesystem;

std::optional<Bytes> DiskCache::find(const std::string& name) const {
  const Path path = folder_ / (name + ".zst");
  std::error_code failure;
  if (max_bytes_ == 0) return std::nullopt;
  fs::last_write_time(path, fs::file_time_type::clock::now(), failure);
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
  fs::create_directories(folder_, ignored);
  try {
    write_file(folder_ / (name + ".zst"), packed);
    if (packed.size() > room_) return trim();
    room_ -= packed.size();
  } catch (const Error&) {
    room_ = 0;
  }
}

void DiskCache::trim() {
  std::vector<std::tuple<fs::file_time_type, std::uint64_t, Path>> files;
  std::uint64_t total = 0;
  std::error_code gone;  // Another process may be trimming too.
  for (Path& path : files_under(folder_)) {
    const std::uint64_t size = fs::file_size(path, gone);
    if (gone) continue;
    total += size;
    files.emplace_back(fs::last_write_time(path, gone), size, std::move(path));
  }
  std::ranges::sort(files);
  for (const auto& [used, size, path] : files) {
    if (total <= max_bytes_) break;
    fs::remove(path, gone);
    total -= size;
  }
  // Other processes use up the same room, so it is counted again well before it is all gone.
  room_ = (max_bytes_ - total) / 8;
}

}  // namespace soroprof
