#include "project/revision/old_output.h"

#include "base/folder_lock.h"

namespace soroprof {
namespace {

namespace fs = std::filesystem;

// Cargo judges by the dates of files, so a copy keeps them. The compiler replaces a library and
// never writes into it, so those can be shared, and they are nearly all of the bytes.
void copy_output(const Path& from, const Path& to) {
  if (is_folder(from)) {
    fs::create_directories(to);
    for (const Path& inner : fs::directory_iterator(from))
      copy_output(inner, to / inner.filename());
    return;
  }
  const bool is_library = from.extension() == ".rlib" || from.extension() == ".rmeta";
  std::error_code failure;
  if (is_library) fs::create_hard_link(from, to, failure);
  if (is_library && !failure) return;
  fs::copy_file(from, to);
  fs::last_write_time(to, fs::last_write_time(from));
}

}  // namespace

Path folder_for_old_builds(const CargoWorkspace& today) {
  const Path ours = today.target_folder / "soroprof";
  Path folder = ours / "revision";
  const FolderLock lock(ours);
  if (is_present(folder)) return folder;
  const Path unfinished = ours / "revision.part";
  fs::remove_all(unfinished);
  fs::create_directories(unfinished / "soroprof");
  for (const Path& entry : std::vector<Path>(fs::directory_iterator(ours), {})) {
    const std::string name = entry.filename();
    // The `checkout` files have Cargo clean the workspace's own crates before it builds the old
    // ones.
    if (name.starts_with("wasm32") || name.starts_with("checkout.") ||
        is_folder(entry / ".fingerprint"))
      copy_output(entry, unfinished / "soroprof" / name);
  }
  fs::rename(unfinished, folder);
  return folder;
}

}  // namespace soroprof
