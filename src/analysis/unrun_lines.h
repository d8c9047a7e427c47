// The lines that an edit has changed, that have code, and that no call ran.
//
// The symbols say that of most lines. But the compiler leaves some with no instruction of their
// own: it merges two `return`s into one, or works a constant into the code that uses it. To pass
// those over would pass an edit that nothing has tested. So such a line goes with the branch or the
// function that it is in, and a constant with each line that uses it.
#pragma once

#include "analysis/line_coverage.h"
#include "project/revision/source_edit.h"

namespace soroprof {

// Its text is printable.
struct UnrunLine {
  std::string file;
  std::uint32_t line = 0;
  std::string text;
  std::string changed_name;  // If the line is the same, what it uses that has changed.
  bool is_removed = false;   // Then it is a line of the old tree.
  // Too little code is left of its whole branch to show whether a call ran it.
  bool has_no_trace = false;
};

// Today's lines come first, and then those that are gone and that none of those has replaced.
std::vector<UnrunLine> unrun_lines(const SourceEdit& edit, const LineCoverage& before,
                                   const LineCoverage& after);

}  // namespace soroprof
