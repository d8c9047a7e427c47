// Which lines of Rust differ between an old tree and today's.
#pragma once

#include <cstdint>
#include <map>

#include "project/revision/old_tree.h"

namespace soroprof {

struct EditedFile {
  Path file;  // In the old tree or in today's.
  std::string text;
  std::set<std::uint32_t> lines;  // Those that the other side lacks, counted from 1.
  // Of a file of the old tree: today's file, and for each of `lines` the line that took its place.
  Path successor;
  std::map<std::uint32_t, std::uint32_t> replacements;
};

struct EditedSide {
  std::set<Path> sources;  // The files of Rust that its Wasm is compiled from.
  std::vector<EditedFile> edited;
};

struct SourceEdit {
  EditedSide before;
  EditedSide after;
};

// Fills in the edited files among the sources. `changed` are today's paths. A line that is only
// indented otherwise is the same line, and so is one whose file has another name.
void find_edited_lines(SourceEdit& edit, const OldTree& tree, const std::vector<Path>& changed);

}  // namespace soroprof
