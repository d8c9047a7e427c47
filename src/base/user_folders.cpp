#include "base/user_folders.h"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>

#include "base/task.h"

namespace soroprof {
namespace {

std::optional<Path> user_folder(const char* own, const char* standard, const char* under_home) {
  if (const auto folder = environment(own)) return *folder;
  if (const auto folder = environment(standard)) return Path(*folder) / "soroprof";
  if (const auto home = environment("HOME")) return Path(*home) / under_home / "soroprof";
  return std::nullopt;
}

const Path& temporary_cache(std::string_view reason) {
  static const ScratchFolder folder;
  static std::atomic<bool> has_warned = false;
  if (!has_warned.exchange(true)) {
    warn(
        fmt::format("{}, so nothing is kept for the next run. Set SOROPROF_CACHE to a folder that "
                    "you can write to.",
                    reason));
  }
  return folder.path();
}

}  // namespace

Path cache_folder() {
  if (const auto folder = user_folder("SOROPROF_CACHE", "XDG_CACHE_HOME", ".cache")) return *folder;
  return temporary_cache("HOME is not set");
}

Path writable_cache(const Path& name) {
  Path folder = cache_folder() / name;
  std::error_code failure;
  std::filesystem::create_directories(folder, failure);
  if (!failure && ::access(folder.c_str(), W_OK) == 0) return folder;
  folder = temporary_cache("cannot write to " + folder.string()) / name;
  std::filesystem::create_directories(folder);
  return folder;
}

Path data_folder() {
  return user_folder("SOROPROF_DATA", "XDG_DATA_HOME", ".local/share")
      .value_or(".local/share/soroprof");
}

}  // namespace soroprof
