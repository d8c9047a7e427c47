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
  // A file counts whatever it is. Of a folder, its Rust and TOML files and its baselines do.
  std::set<Path> roots;
  // As FilesRead has them. All files of these folders count.
  std::set<Path> read;
  std::set<Path> possibly_read;

  // With the local crates that its members depend on, and all that its last builds read.
  void add_workspace(const Path& crate);

  // `file` is canonical.
  [[nodiscard]] bool covers(const Path& file) const;

  // Of their names, sizes and dates. This is quick enough to ask for again and again.
  [[nodiscard]] Bytes stamp() const;
  // Of their names and contents.
  [[nodiscard]] Bytes digest() const;

  [[nodiscard]] SourceSnapshot snapshot() const;
  // These files may be more than those of `start`, since only a run shows what it reads. Those that
  // the run itself may have written do not count.
  [[nodiscard]] bool changed_since(const SourceSnapshot& start) const;
};

}  // namespace soroprof
