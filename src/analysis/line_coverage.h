// Which source lines have code in some builds, and which of those a call has run.
#pragma once

#include <array>
#include <functional>

#include "analysis/coverage.h"
#include "base/files.h"

namespace soroprof {

// The optimisers work out a constant before the branch that needs it, and rewrite conditions, whose
// instructions then take a neighbour's line. So a line has only `perhaps` run if nothing but such
// instructions of it ran, or if it makes calls and none of those was made.
enum class LineState : std::uint8_t { not_run, perhaps, ran };

// For each line of a file that has code.
using LinesWithCode = std::map<std::uint32_t, LineState>;

// A contract that fails stops where it is, and so may not have come to the end of any function.
// It has `finished` if its call succeeded, and no `try_call` could have caught its failure.
enum class Runs : std::uint8_t { all, finished };

class LineCoverage {
 public:
  // A line that several builds share has run if any of them ran it.
  void add_build(const Bytes& wasm, const SymbolTable& table);
  void look_at(const CallInput& input);
  // It is the sum of some of the calls that have been looked at.
  void add(const Profile& sum);
  // It is the sum of those that failed, among the calls that have been added.
  void mark_failed(const Profile& sum);

  // The file is canonical. It is empty if no build has code of that file.
  [[nodiscard]] LinesWithCode lines_of(const Path& file, Runs runs) const;
  // As reports show it.
  [[nodiscard]] std::string label_of(const Path& file) const;

 private:
  // In the order of what it shows of a line that it is part of.
  enum Evidence : std::uint8_t { value_or_condition, operation, call, kinds_of_evidence };
  // How many instructions ran, by their evidence.
  using Counts = std::array<std::uint64_t, kinds_of_evidence>;

  struct Line {
    Evidence most = operation;  // The best that it could give.
    Counts all{};
    Counts unfinished{};
  };

  struct Build {
    BuildFinder finder;
    std::string workspace;
    std::map<std::uint32_t, Evidence> instructions;  // By offset.
    // By the path that its symbols have.
    std::map<std::string, std::map<std::uint32_t, Line>> files;
  };

  // Gives each node's line, what ran in the node and beneath it, and whether it is in a `try_call`.
  void for_each_line(const CallTree& tree,
                     const std::function<void(Line&, const Counts&, bool is_tried)>& see);

  std::vector<Build> builds_;
};

}  // namespace soroprof
