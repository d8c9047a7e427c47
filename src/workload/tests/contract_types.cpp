#include "workload/tests/contract_types.h"

#include "base/lists.h"
#include "base/text.h"
#include "project/syntax/modules.h"

namespace soroprof {
namespace {

// Calls to a mock are not profiled, so a type counts as one only if the source shows that the Wasm
// leaves it out. A type that cannot be found, because a macro made it or its file does not parse,
// is taken to be in the Wasm if the module that holds it is.
bool is_only_for_tests(const CargoPackage& package, const std::vector<std::string>& type,
                       const FeaturesInWasm& resolve) {
  std::optional<std::set<std::string>> enabled;
  const FeatureState features = [&](const std::string& name) {
    if (!enabled) enabled = resolve(package)[package.name];
    return enabled->contains(name);
  };
  // For each prefix of the type's path, by its length, whether the Wasm has it. One name can be
  // declared twice, under opposite conditions.
  std::map<std::size_t, bool> in_wasm;
  visit_modules(package.source, features, [&](const ModuleFile& module, const Outline& outline) {
    const auto note = [&](const std::vector<std::string>& path, const Syntax& node) {
      if (std::ranges::mismatch(path, type).in1 != path.end()) return;
      in_wasm[path.size()] |= !module.is_left_out && !is_left_out_of_wasm(node, features);
    };
    note(module.path, outline.file());
    for (const Syntax& node : outline.file().inside) {
      const bool is_module = node.kind == SyntaxKind::module;
      if (!is_module && node.kind != SyntaxKind::type && node.kind != SyntaxKind::function)
        continue;
      // Its own file may have a condition too.
      if (is_module && node.child(SyntaxKind::body) == nullptr &&
          !is_left_out_of_wasm(node, features))
        continue;
      std::vector<std::string> path = module.path;
      append(path, path_to(node));
      path.push_back(node.text);
      note(path, node);
    }
  });
  return !in_wasm.empty() && !in_wasm.rbegin()->second;
}

}  // namespace

const CargoPackage* package_of_type(const CargoWorkspace& workspace, const std::string& type,
                                    const FeaturesInWasm& features) {
  const std::vector<std::string> path =
      split(replaced(replaced(type.substr(0, type.find('<')), "::", ":"), "r#", ""), ':');
  for (const CargoPackage& package : workspace.packages) {
    if (package.is_contract && path.size() > 1 && package.library == path[0])
      return is_only_for_tests(package, {path.begin() + 1, path.end()}, features) ? nullptr
                                                                                  : &package;
  }
  return nullptr;
}

}  // namespace soroprof
