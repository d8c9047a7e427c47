// The files from which a workload is built, and whether they have changed.
#pragma once

#include <set>

#include "features/scenario/scenario.h"

namespace soroprof {

struct SourceFiles {
  // A file counts whatever it is. Of a folder, its Rust and TOML files and its baselines do.
  std::set<Path> roots;

  // With the local crates that its members depend on.
  void add_workspace(const Path& crate);
  void add_scenario(const Scenario& scenario);

  // `file` is canonical.
  [[nodiscard]] bool covers(const Path& file) const;

  // Of their names, sizes and dates. This is quick enough to ask for again and again.
  [[nodiscard]] Bytes stamp() const;
  // Of their names and contents.
  [[nodiscard]] Bytes digest() const;
};

}  // namespace soroprof
