#include "base/folder_bound.h"

#include <algorithm>
#include <tuple>
#include <vector>

namespace soroprof {

namespace fs = std::filesystem;

void mark_as_used(const Path& file) {
  std::error_code ignored;
  fs::last_write_time(file, fs::file_time_type::clock::now(), ignored);
}

std::uint64_t trim_folder(const Path& folder, std::uint64_t max_bytes) {
  std::vector<std::tuple<fs::file_time_type, std::uint64_t, Path>> files;
  std::uint64_t total = 0;
  std::error_code gone;  // Another process may be trimming too.
  for (Path& path : files_under(folder)) {
    const std::uint64_t size = fs::file_size(path, gone);
    if (gone) continue;
    total += size;
    files.emplace_back(fs::last_write_time(path, gone), size, std::move(path));
  }
  std::ranges::sort(files);
  for (const auto& [used, size, path] : files) {
    if (total <= max_bytes) break;
    fs::remove(path, gone);
    total -= size;
  }
  return total;
}

}  // namespace soroprof
