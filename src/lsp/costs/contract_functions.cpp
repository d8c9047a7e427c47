#include "lsp/costs/contract_functions.h"

#include "project/syntax/cfg.h"

namespace soroprof {

std::map<std::uint32_t, std::string> contract_functions(std::string_view source) {
  std::map<std::uint32_t, std::string> functions;
  const Outline outline(source);
  for (const Syntax& block : outline.file().inside) {
    if (block.kind != SyntaxKind::impl ||
        wasm_attribute(block, "contractimpl", unknown_features) == nullptr)
      continue;
    const bool is_of_trait = !block.text.empty();
    for (const Syntax* item : block.children()) {
      const bool is_exported = is_of_trait || item->child(SyntaxKind::pub) != nullptr;
      if (item->kind == SyntaxKind::function && is_exported &&
          !is_left_out_of_wasm(*item, unknown_features))
        functions.emplace(item->line, item->text);
    }
  }
  return functions;
}

}  // namespace soroprof
