#include "analysis/line_coverage.h"

#include "engine/symbols/source_text.h"

namespace soroprof {

void LineCoverage::add_build(const Bytes& wasm, const SymbolTable& table) {
  Build& build = builds_.emplace_back(Build{BuildFinder(wasm), table.workspace});
  for (const auto& [offset, stack] : table.ranges) {
    for (const SourceFrame& frame : table.stacks[stack]) {
      if (frame.line != 0 && !table.functions[frame.function].library)
        build.files[table.files[frame.file]].try_emplace(frame.line);
    }
  }
}

void LineCoverage::look_at(const CallInput& call) {
  for (Build& build : builds_) build.finder.look_at(call);
}

void LineCoverage::add(const Profile& sum) {
  const CallTree& tree = sum.tree;
  // The host bills a block as it is entered, so the tree also has lines that were billed and then
  // jumped over.
  std::vector<bool> has_run(tree.nodes().size());
  for (std::size_t i = has_run.size(); i-- > 0;) {
    const Node& node = tree.nodes()[i];
    if (has_run[i] || node.fuel.executed > 0) has_run[i] = has_run[index_of(node.parent)] = true;
  }
  for (Build& build : builds_) {
    for (std::size_t i = 0; i < has_run.size(); ++i) {
      const Node& node = tree.nodes()[i];
      if (!has_run[i] || node.at.line == 0 ||
          !build.finder.hashes().contains(tree[node.frame].wasm))
        continue;
      if (const auto file = build.files.find(tree[node.at.file].path); file != build.files.end())
        file->second[node.at.line] = true;
    }
  }
}

LinesWithCode LineCoverage::lines_of(const Path& file) const {
  LinesWithCode lines;
  for (const Build& build : builds_) {
    const auto found = build.files.find(printable(classify_path(file, build.workspace).shown));
    if (found == build.files.end()) continue;
    for (const auto& [line, has_run] : found->second) lines[line] |= has_run;
  }
  return lines;
}

std::string LineCoverage::label_of(const Path& file) const {
  std::string label = file.filename();
  for (const Build& build : builds_) {
    const std::string shown = classify_path(file, build.workspace).shown;
    if (build.files.contains(printable(shown))) label = shown;
  }
  return printable(label);
}

}  // namespace soroprof
