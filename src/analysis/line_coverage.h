// Which source lines have code in some builds, and which of those a call has run.
#pragma once

#include "analysis/coverage.h"
#include "base/files.h"

namespace soroprof {

// For each line of a file that has code, whether it ran.
using LinesWithCode = std::map<std::uint32_t, bool>;

class LineCoverage {
 public:
  // A line that several builds share has run if any of them ran it.
  void add_build(const Bytes& wasm, const SymbolTable& table);
  void look_at(const CallInput& call);
  // It is the sum of some of the calls that have been looked at.
  void add(const Profile& sum);

  // The file is canonical. It is empty if no build has code of that file.
  [[nodiscard]] LinesWithCode lines_of(const Path& file) const;
  // As reports show it.
  [[nodiscard]] std::string label_of(const Path& file) const;

 private:
  struct Build {
    BuildFinder finder;
    std::string workspace;
    std::map<std::string, LinesWithCode> files;  // By the path that its symbols have.
  };

  std::vector<Build> builds_;
};

}  // namespace soroprof
