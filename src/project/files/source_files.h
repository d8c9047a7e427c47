// The files from which a workload is built, and whether they have changed.
#pragma once

#include <map>
#include <set>

#include "base/files.h"

namespace soroprof {

// What the files held when a run began.
struct SourceSnapshot {
  std::filesystem::file_time_type time;
  std::map<Path, Bytes> hashes;
};

struct SourceFiles {
  // A root that is a file always counts. In a folder, only Rust, TOML and baseline files count.
  std::set<Path> roots;
  // As FilesRead has them. All files of these folders count.
  std::set<Path> read;
  std::set<Path> possibly_read;

  // Adds the crate's workspace, the local crates that it depends on, and all that its last builds
  // read.
  void add_workspace(const Path& crate);

  // `file` is canonical.
  [[nodiscard]] bool covers(const Path& file) const;

  // A hash of the files' names, sizes and dates. It is quick enough to poll.
  [[nodiscard]] Bytes stamp() const;
  // A hash of the files' names and contents.
  [[nodiscard]] Bytes digest() const;

  [[nodiscard]] SourceSnapshot snapshot() const;
  // There may be more files now than at `start`, since only a run shows what it reads. Those that
  // the run itself may have written do not count.
  [[nodiscard]] bool changed_since(const SourceSnapshot& start) const;
};

}  // namespace soroprof
