#include "project/revision/old_tree.h"

#include <algorithm>

#include "base/crypto.h"
#include "base/user_folders.h"

namespace soroprof {
namespace {

namespace fs = std::filesystem;

bool lies_in(const Path& path, const Path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

std::optional<Bytes> contents_of(const Path& file) {
  return is_file(file) ? std::optional(read_file(file)) : std::nullopt;
}

}  // namespace

OldTree::OldTree(const Revision& revision)
    : repository_(revision.repository),
      folder_(fs::canonical(writable_cache("revisions")) /
              to_hex(sha256(repository_.string())).substr(0, 16)),
      lock_(folder_),
      mirror_(folder_ / "root") {
  const Path top = old_path(repository_);
  const std::vector<Path> tracked = check_out(revision, top, folder_ / "index");
  files_.insert(tracked.begin(), tracked.end());
  copy_ignored_files();
  // An earlier run may have left an ignored file, or a build its Cargo.lock.
  for (const fs::directory_entry& entry : std::vector(fs::recursive_directory_iterator(top), {})) {
    if (!entry.is_symlink() && entry.is_regular_file() &&
        !files_.contains(entry.path().lexically_relative(top)))
      fs::remove(entry);
  }
  // Cargo reads the settings of every folder above. It finds those above the cache by itself.
  for (Path above = repository_.parent_path(); !lies_in(folder_, above);
       above = above.parent_path())
    share(above / ".cargo");
}

// Git keeps no history of these, so the best guess at what they were is what they are. With no
// Cargo.lock, the old tree would be built on newer crates than today's.
void OldTree::copy_ignored_files() {
  for (const Path& name :
       ignored_files(repository_, {"Cargo.lock", ".cargo/config", ".cargo/config.toml",
                                   "rust-toolchain", "rust-toolchain.toml", "*.wasm"})) {
    const Path file = repository_ / name;
    // The cache may be inside the repository.
    if (!is_file(file) || lies_in(file, folder_) || !files_.insert(name).second) continue;
    copies_.insert(file);
    fs::create_directories(old_path(file).parent_path());
    if (contents_of(old_path(file)) != read_file(file)) write_file(old_path(file), read_file(file));
  }
}

bool OldTree::is_in_repository(const Path& file) const { return lies_in(file, repository_); }

void OldTree::share(const Path& outside) const {
  // One link serves all that lies below the first folder which does not lead to the repository.
  const auto fork = std::ranges::mismatch(outside, repository_).in1;
  if (is_in_repository(outside) || fork == outside.end()) return;
  Path branch;
  for (auto part = outside.begin(); part != std::next(fork); ++part) branch /= *part;
  if (is_present(branch) && !fs::is_symlink(old_path(branch)))
    fs::create_symlink(branch, old_path(branch));
}

std::vector<Path> OldTree::changed_files(const std::function<bool(const Path&)>& matters) const {
  std::set<Path> names = files_;
  for (const Path& name : files_in_work_tree(repository_)) names.insert(name);
  std::vector<Path> changed;
  for (const Path& name : names) {
    const Path file = repository_ / name;
    if (!lies_in(file, folder_) && matters(file) &&
        contents_of(file) != contents_of(old_path(file)))
      changed.push_back(file);
  }
  return changed;
}

}  // namespace soroprof
