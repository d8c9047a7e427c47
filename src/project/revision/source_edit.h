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
  std::set<Path> sources;  // The files that its Wasm is compiled from, of Rust or not.
  std::vector<EditedFile> edited;
};

struct SourceEdit {
  EditedSide before;
  EditedSide after;
  // Changed files that can change code with no changed line to show where: one that the source
  // includes, or if no Rust has changed, a manifest that may have chosen other features.
  std::vector<Path> other_inputs;
};

// Fills in the edited files among the sources. `changed` are today's paths. A line that is only
// indented otherwise is the same line, and so is one whose file has another name.
void find_edited_lines(SourceEdit& edit, const OldTree& tree, const std::vector<Path>& changed);

}  // namespace soroprof
