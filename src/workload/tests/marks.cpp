#include "workload/tests/marks.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "project/syntax/outline.h"

namespace soroprof {
namespace {

// It may be called by its path, or imported under any name.
bool names_capture(const Syntax& node) {
  if (node.name() != "capture") return false;
  const Syntax& above = *node.parent;
  if (node.kind == SyntaxKind::use) return above.text == "soroprof";
  const bool is_called = above.kind == SyntaxKind::call && &node == above.inside.data();
  return node.kind == SyntaxKind::path &&
         (is_called || above.kind == SyntaxKind::tokens || node.text == "soroprof::capture");
}

bool mentions_capture(const Path& folder) {
  return is_folder(folder) && std::ranges::any_of(files_under(folder), [](const Path& file) {
           const std::string text = file.extension() == ".rs" ? read_text(file) : "";
           return text.find("capture") != std::string::npos &&
                  std::ranges::any_of(Outline(text).file().inside, names_capture);
         });
}

}  // namespace

bool has_marks(const CargoWorkspace& workspace) {
  return std::ranges::any_of(workspace.packages, [](const CargoPackage& package) {
    const Path folder = package.manifest.parent_path();
    const auto uses = std::ranges::count(package.dependencies, "soroprof") +
                      std::ranges::count(package.dev_dependencies, "soroprof");
    return uses > 0 && (mentions_capture(folder / "src") || mentions_capture(folder / "tests"));
  });
}

void make_mark_names_distinct(std::vector<CapturedTest>& tests) {
  std::map<std::string, std::size_t> uses;
  for (const CapturedTest& test : tests) {
    for (const Mark& mark : test.marks) ++uses[mark.name];
  }
  std::map<std::string, std::size_t> repeats;
  for (CapturedTest& test : tests) {
    for (Mark& mark : test.marks) {
      if (uses[mark.name] == 1) continue;
      mark.name = printable(fmt::format("{} in {}::{}", mark.name, test.package, test.name));
      if (const std::size_t number = ++repeats[mark.name]; number > 1)
        mark.name += fmt::format(" #{}", number);
    }
  }
}

}  // namespace soroprof
