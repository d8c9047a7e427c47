#include "engine/symbols/forbidden_code.h"

#include <fmt/core.h>

#include "base/text.h"
#include "engine/symbols/dwarf_reader.h"
#include "engine/symbols/module_names.h"
#include "engine/symbols/source_text.h"
#include "engine/wasm/edit.h"
#include "engine/wasm/features.h"

namespace soroprof {
namespace {

// The innermost line of the author's own, or nothing.
std::string authors_place(DwarfReader& reader, const wasm::ForbiddenUse& use,
                          const std::string& function, const std::string& workspace) {
  std::string place;
  for (const DwarfFrame& frame : reader.stack_at(use.offset, {0, function})) {
    const SourcePath path = classify_path(frame.file, workspace);
    if (frame.line != 0 && path.library.empty())
      place = fmt::format("{}, line {} of {}", short_name(demangle(frame.name)), frame.line,
                          path.shown);
  }
  return place;
}

}  // namespace

void require_allowed_code(const wasm::Module& module, const std::string& name) {
  const std::vector<wasm::ForbiddenUse> uses = wasm::forbidden_uses(module);
  if (uses.empty()) return;
  auto names = wasm::function_names(module);
  for (const wasm::Export& entry : module.exports) names.emplace(entry.function, entry.name);
  DwarfReader reader(wasm::dwarf_sections(module));
  const std::vector<DwarfUnit> units = reader.units();
  const auto refusal = [&](const wasm::ForbiddenUse& use, const std::string& place) {
    return Error(fmt::format("the host would reject {}: {}, at {}", name,
                             complaint_about(use.feature), printable(place)),
                 remedy_for(use.feature));
  };
  for (const wasm::ForbiddenUse& use : uses) {
    const std::string place =
        units.empty() ? "" : authors_place(reader, use, names[use.function], units[0].folder);
    if (!place.empty()) throw refusal(use, place);
  }
  const std::string& function = names[uses[0].function];
  throw refusal(uses[0], function.empty() ? fmt::format("wasm_func[{}]", uses[0].function)
                                          : short_name(demangle(function)));
}

}  // namespace soroprof
