// The rules are those of the Rust Reference, under "Module source filenames" and "The path
// attribute".
#include "project/syntax/modules.h"

#include <deque>
#include <set>

#include "base/lists.h"

namespace soroprof {
namespace {

struct PendingModule : ModuleFile {
  Path folder;  // Where the files of its own modules are.
};

std::optional<Path> written_path(const Syntax& module, const FeatureState& features) {
  const Syntax* attribute = wasm_attribute(module, "path", features);
  const Syntax* value = attribute != nullptr ? attribute->child(SyntaxKind::string) : nullptr;
  return value != nullptr ? std::optional<Path>(value->text) : std::nullopt;
}

// A module's folder, or with `#[path]` and no body, its file.
Path place_of(const Syntax& module, const PendingModule& within, const FeatureState& features) {
  const std::optional<Path> written = written_path(module, features);
  const Syntax* outer = module.enclosing(SyntaxKind::module);
  const Path start = outer != nullptr ? place_of(*outer, within, features)
                     : written        ? within.file.parent_path()
                                      : within.folder;
  return (start / written.value_or(module.text)).lexically_normal();
}

PendingModule declared_by(const Syntax& module, const PendingModule& within,
                          const FeatureState& features) {
  PendingModule found{{place_of(module, within, features), within.path,
                       within.is_left_out || is_left_out_of_wasm(module, features)}};
  append(found.path, path_to(module));
  found.path.push_back(module.text);
  if (written_path(module, features)) {
    found.folder = found.file.parent_path();
    return found;
  }
  found.folder = found.file;
  found.file += ".rs";
  if (!is_file(found.file)) found.file = found.folder / "mod.rs";
  return found;
}

}  // namespace

void visit_modules(const Path& root, const FeatureState& features,
                   const std::function<void(const ModuleFile&, const Outline&)>& visit) {
  std::deque<PendingModule> pending{{{root}, root.parent_path()}};
  // A `#[path]` or a link can lead back to a file that is above it.
  std::set<std::pair<Path, bool>> seen;
  for (; !pending.empty(); pending.pop_front()) {
    const PendingModule& module = pending.front();
    if (!is_file(module.file) ||
        !seen.emplace(std::filesystem::canonical(module.file), module.is_left_out).second)
      continue;
    const Outline outline(read_text(module.file));
    visit(module, outline);
    for (const Syntax& node : outline.file().inside) {
      if (node.kind == SyntaxKind::module && node.child(SyntaxKind::body) == nullptr)
        pending.push_back(declared_by(node, module, features));
    }
  }
}

std::vector<std::string> path_to(const Syntax& node) {
  std::vector<std::string> path;
  for (const Syntax* above = node.parent; above != nullptr; above = above->parent) {
    if (above->kind == SyntaxKind::module || above->kind == SyntaxKind::function)
      path.insert(path.begin(), above->text);
  }
  return path;
}

}  // namespace soroprof
