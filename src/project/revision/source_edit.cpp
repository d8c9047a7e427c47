#include "project/revision/source_edit.h"

#include <bridge/library.h>

#include "base/lists.h"
#include "base/text.h"
#include "base/toml_table.h"

namespace soroprof {
namespace {

std::vector<std::string> bare_lines(const EditedFile& edited) {
  return mapped<std::string>(split(edited.text, '\n'), trimmed);
}

// Until it is matched with another, all its lines count as changed.
EditedFile whole_file(const Path& file) {
  EditedFile edited{file, read_text(file)};
  const auto count = static_cast<std::uint32_t>(bare_lines(edited).size());
  for (std::uint32_t line = 1; line <= count; ++line) edited.lines.insert(line);
  return edited;
}

// The numbers of each line that both have, before and after.
std::vector<std::pair<std::uint32_t, std::uint32_t>> shared_lines(const EditedFile& before,
                                                                  const EditedFile& after) {
  const std::vector<std::string> old_lines = bare_lines(before);
  const std::vector<std::string> new_lines = bare_lines(after);
  std::vector<std::pair<std::uint32_t, std::uint32_t>> shared;
  for (const bridge::LineRun& run : bridge::diff_lines(old_lines, new_lines)) {
    for (std::size_t i = 0; i < run.count; ++i) {
      if (old_lines[run.before + i] == new_lines[run.after + i])
        shared.emplace_back(run.before + i + 1, run.after + i + 1);
    }
  }
  return shared;
}

void match_lines(EditedFile& before, EditedFile& after) {
  before.successor = after.file;
  std::map<std::uint32_t, std::uint32_t> kept{{0, 0}};
  for (const auto& [old_line, new_line] : shared_lines(before, after)) {
    before.lines.erase(old_line);
    after.lines.erase(new_line);
    kept[old_line] = new_line;
  }
  for (const std::uint32_t line : before.lines) {
    const auto& [old_start, new_start] = *std::prev(kept.lower_bound(line));
    before.replacements[line] = new_start + (line - old_start);
  }
}

// A manifest, but for what only tests use and what only says how to compile the same source.
Json choices_in(const Path& manifest) {
  if (!is_file(manifest)) return {};
  Json root = parse_toml(read_text(manifest), manifest).root;
  for (const char* table : {"profile", "dev-dependencies"}) root.erase(table);
  return root;
}

}  // namespace

void find_edited_lines(SourceEdit& edit, const OldTree& tree, const std::vector<Path>& changed) {
  std::vector<EditedFile>& before = edit.before.edited;
  std::vector<EditedFile>& after = edit.after.edited;
  std::vector<std::size_t> removed;
  std::vector<std::size_t> added;
  for (const Path& file : changed) {
    if (file.extension() != ".rs") continue;
    const bool was_source = edit.before.sources.contains(tree.old_path(file));
    const bool is_source = edit.after.sources.contains(file);
    if (was_source) before.push_back(whole_file(tree.old_path(file)));
    if (is_source) after.push_back(whole_file(file));
    if (was_source && is_source) {
      match_lines(before.back(), after.back());
    } else if (was_source) {
      removed.push_back(before.size() - 1);
    } else if (is_source) {
      added.push_back(after.size() - 1);
    }
  }
  // As Git does, this takes a new file for a removed one if more than half of it is the same.
  for (const std::size_t index : added) {
    const auto old = std::ranges::find_if(removed, [&](std::size_t other) {
      return 2 * shared_lines(before[other], after[index]).size() >
             std::max(after[index].lines.size(), before[other].lines.size());
    });
    if (old == removed.end()) continue;
    match_lines(before[*old], after[index]);
    removed.erase(old);
  }
  for (const Path& file : changed) {
    // A page of Markdown is included as documentation.
    const bool is_included =
        edit.after.sources.contains(file) && file.extension() != ".rs" && file.extension() != ".md";
    const bool may_choose_code = before.empty() && after.empty() &&
                                 file.filename() == "Cargo.toml" &&
                                 choices_in(file) != choices_in(tree.old_path(file));
    if (is_included || may_choose_code) edit.other_inputs.push_back(file);
  }
}

}  // namespace soroprof
