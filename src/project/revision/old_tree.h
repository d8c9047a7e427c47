// A repository's files as they were at a revision, laid out so that Cargo builds them as it did.
//
// They are in the cache, and not below the repository. There Cargo would read today's
// .cargo/config.toml and workspace, and rustup today's toolchain file.
#pragma once

#include <set>

#include "base/folder_lock.h"
#include "project/revision/git.h"

namespace soroprof {

class OldTree {
 public:
  // There is one for each repository, so no other may be made until this one is destroyed.
  explicit OldTree(const Revision& revision);

  // Where a file of today's is in the old tree. `file` is canonical.
  [[nodiscard]] Path old_path(const Path& file) const { return mirror_ / file.relative_path(); }
  [[nodiscard]] bool is_in_repository(const Path& file) const;
  // Whether Git ignores the file, so that the old tree has today's.
  [[nodiscard]] bool is_copy(const Path& file) const { return copies_.contains(file); }
  // Lets the old tree reach a file or a folder that is outside the repository, as it is today.
  void share(const Path& outside) const;

  // Today's paths of the files that either side has, and that `matters`, and that differ.
  [[nodiscard]] std::vector<Path> changed_files(
      const std::function<bool(const Path&)>& matters) const;

 private:
  void copy_ignored_files();

  Path repository_;
  Path folder_;
  FolderLock lock_;
  Path mirror_;           // It stands for the root of the file system.
  std::set<Path> files_;  // Of the old tree, relative to its top.
  std::set<Path> copies_;
};

}  // namespace soroprof
