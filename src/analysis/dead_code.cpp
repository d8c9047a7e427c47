#include "analysis/dead_code.h"

#include <fmt/format.h>

#include <set>

#include "base/lists.h"
#include "engine/billing/rent.h"
#include "engine/billing/usage.h"
#include "engine/wasm/dead_code.h"
#include "model/rate.h"

namespace soroprof {
namespace {

std::vector<DeadCode::Cause> causes_in(const SymbolTable& symbols) {
  std::map<std::pair<std::string, std::uint32_t>, std::vector<std::string>> by_line;
  for (const auto& [at, function] : symbols.table_uses)
    add_once(by_line[{symbols.files[at.file], at.line}], function);
  return mapped(by_line, [](const auto& item) {
    return DeadCode::Cause{fmt::format("{}:{}", item.first.first, item.first.second), item.second};
  });
}

}  // namespace

std::vector<std::string> DeadCode::lines() const { return mapped(causes, &Cause::line); }

DeadCode dead_code_in(const wasm::Module& module, const SymbolTable& symbols,
                      const LedgerView& view) {
  const wasm::Liveness liveness(module);
  if (liveness.dead.empty()) return {};
  CodePart part{
      .counts = {{"ElemSegments", module.elements.size()}, {"TableEntries", module.table_size}}};
  std::set<std::uint32_t> types;
  for (const std::uint32_t function : liveness.dead) {
    types.insert(module.function_types[function]);
    ++part.counts[module.is_import(function) ? "Imports" : "Functions"];
    if (module.is_import(function)) continue;
    part.bytes += module.body_of(function).end - module.body_of(function).start;
    part.counts["Instructions"] += weight_of(module, function);
  }
  for (std::uint32_t function = 0; function < liveness.is_live.size(); ++function) {
    if (liveness.is_live[function]) types.erase(module.function_types[function]);
  }
  part.counts["Types"] = types.size();
  const Invocation prices{.ledger = view.ledger, .settings = view.settings};
  return {.functions = part.counts["Functions"],
          .instructions = part.counts["Instructions"],
          .bytes = part.bytes,
          .rent = rent_for(prices, part, non_negative(view.settings.min_persistent_ttl)),
          .rent_per_year = rent_for(prices, part, ledgers_per_year),
          .causes = causes_in(symbols)};
}

}  // namespace soroprof
