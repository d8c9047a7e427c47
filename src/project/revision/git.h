// Asks Git about a repository, and never changes its work tree, its index or its history.
#pragma once

#include <string>
#include <vector>

#include "base/files.h"

namespace soroprof {

struct Revision {
  Path repository;  // The top of its work tree.
  std::string commit;
  std::string title;  // "main (4c6368f)". It is printable.
};

// `folder` is anywhere in the repository. Throws an Error if that has no such commit.
Revision find_revision(const Path& folder, const std::string& name);

// The paths below are relative to the repository, and take in the files of its submodules.

// Those that are tracked, or that could be added.
std::vector<Path> files_in_work_tree(const Path& repository);
// The ignored files that one of the patterns matches, outside of Cargo's target folders.
std::vector<Path> ignored_files(const Path& repository, const std::vector<std::string>& patterns);

// Writes the revision's files into `tree`, and returns them. `index` is a file in which Git notes
// what it wrote, so that it writes only what differs the next time, and Cargo builds no more.
std::vector<Path> check_out(const Revision& revision, const Path& tree, const Path& index);

}  // namespace soroprof
