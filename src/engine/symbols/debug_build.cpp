#include "engine/symbols/debug_build.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "base/lists.h"
#include "base/text.h"
#include "engine/symbols/dwarf_reader.h"
#include "engine/symbols/merged_functions.h"
#include "engine/symbols/module_names.h"
#include "engine/symbols/source_text.h"
#include "engine/symbols/table_layout.h"
#include "engine/symbols/table_uses.h"
#include "engine/wasm/edit.h"
#include "engine/wasm/instruction.h"

namespace soroprof {
namespace {

// Consecutive instructions that come from the same place in the source.
struct DwarfRun {
  std::uint32_t offset = 0;
  std::size_t instructions = 0;
  std::vector<DwarfFrame> stack;  // Outermost first.
};

struct Dwarf {
  std::vector<DwarfUnit> units;
  std::vector<DwarfRun> runs;  // By offset. Each holds until the next.
};

// The linker gives code that it dropped one of these addresses.
constexpr std::uint64_t first_tombstone = 0xffff'fffe;

// Optimisers differ on whether a function starts at its size, its locals or its first instruction.
bool is_a_body(const wasm::Module& module, std::uint64_t start, std::uint64_t end) {
  constexpr std::uint64_t longest_size_field = 5;
  const auto body = std::ranges::lower_bound(module.bodies, end, {}, &wasm::Body::end);
  return body != module.bodies.end() && body->end == end && start <= body->start &&
         start + longest_size_field >= body->start;
}

// What cannot be read is left out. Throws UnusableDwarf if it describes other code.
Dwarf read_dwarf(const wasm::Module& module) {
  DwarfReader reader(wasm::dwarf_sections(module));
  Dwarf dwarf{reader.units()};
  std::size_t functions = 0;
  std::size_t misplaced = 0;
  for (const DwarfUnit& unit : dwarf.units) {
    for (const auto& [start, end] : unit.functions) {
      if (start == 0 || start >= first_tombstone) continue;
      ++functions;
      if (!is_a_body(module, start, end)) ++misplaced;
    }
  }
  if (misplaced > 0) {
    throw UnusableDwarf(
        fmt::format("its DWARF is stale: {} of its {} functions are not where it says, as "
                    "happens when wasm-opt rewrites the code after the compiler",
                    misplaced, functions),
        true);
  }
  if (functions == 0) return dwarf;
  auto names = wasm::function_names(module);
  for (const wasm::Export& entry : module.exports) names.emplace(entry.function, entry.name);
  for (const std::uint32_t function : module.own_functions()) {
    // It is numbered from the top, so that it cannot collide with the offset of a DWARF entry.
    const DwarfFrame bare{UINT64_MAX - function, names[function]};
    const std::uint32_t start = module.body_of(function).start;
    DwarfPlace place = reader.place_of(start);
    dwarf.runs.push_back({start, 1, reader.stack_at(start, bare)});
    for (const wasm::Instruction& instruction : wasm::read_body(module, function).instructions) {
      const DwarfPlace before = std::exchange(place, reader.place_of(instruction.offset));
      if (place != before)
        dwarf.runs.push_back({instruction.offset, 0, reader.stack_at(instruction.offset, bare)});
      ++dwarf.runs.back().instructions;
    }
  }
  return dwarf;
}

// rustc names a unit `src/lib.rs/@/crate.hash-cgu.0`, and Cargo runs it in the workspace's root.
void find_crate(const Dwarf& dwarf, SymbolTable& table) {
  for (const auto& [folder, name, functions] : dwarf.units) {
    const std::size_t mark = name.find("/@/");
    const std::string root = std::filesystem::path(folder) / name.substr(0, mark);
    if (!classify_path(root, "").library.empty() || !classify_path(name, "").library.empty())
      continue;
    table.workspace = printable(folder);
    if (mark != std::string::npos) table.crate = printable(split(name.substr(mark + 3), '.')[0]);
    return;
  }
}

class TableBuilder {
 public:
  TableBuilder(const wasm::Module& module, const Dwarf& dwarf) : module_(module), dwarf_(dwarf) {}

  SymbolTable build() && {
    find_crate(dwarf_, table_);
    for (const auto& [offset, instructions, stack] : dwarf_.runs) {
      for (std::size_t i = 0; i < stack.size(); ++i)
        sight(stack[i], i + 1 < stack.size() ? &stack[i + 1] : nullptr, instructions);
    }
    std::map<std::uint32_t, SourceStack> stacks;
    for (const auto& [offset, instructions, frames] : dwarf_.runs) {
      stacks[offset] = mapped(frames, [&](const DwarfFrame& frame) {
        return SourceFrame{function_id(frame), frame.line == 0 ? 0 : file_id(frame.file),
                           frame.line};
      });
    }
    set_stacks(table_, stacks);
    name_wasm_functions();
    return std::move(table_);
  }

 private:
  // Line tables do not say where a function is declared. So its file is taken to be the one that
  // has most of its code, and its line to be the first there that has any.
  struct Sightings {
    // How many of its instructions each file has, and the first line that has any.
    std::map<std::string, std::pair<std::size_t, std::uint32_t>> by_file;
    std::set<std::pair<std::uint32_t, std::uint32_t>> places;  // Lines and columns.
    std::set<std::uint64_t> sdk_callees;                       // The SDK functions inlined into it.
    std::optional<std::uint32_t> id;

    // Code that a macro generates has the position of the macro itself. Two signs give that away: a
    // statement in the first column, and calls to several SDK functions from a single position.
    [[nodiscard]] bool is_generated() const {
      return (places.size() == 1 && sdk_callees.size() > 1) ||
             std::ranges::any_of(places, [](const auto& place) { return place.second == 1; });
    }
  };

  void sight(const DwarfFrame& frame, const DwarfFrame* callee, std::size_t instructions) {
    auto& [count, first] = functions_[frame.function].by_file[frame.file];
    if (frame.line == 0) return;
    Sightings& seen = functions_[frame.function];
    // A function's own first and last instructions have a line and no column.
    if (frame.column != 0) seen.places.emplace(frame.line, frame.column);
    if (callee != nullptr && callee->file.find("soroban-") != std::string::npos)
      seen.sdk_callees.insert(callee->function);
    const std::uint32_t line = frame.declared_at != 0 ? frame.declared_at : frame.line;
    first = count == 0 ? line : std::min(first, line);
    count += instructions;
  }

  std::uint32_t function_id(const DwarfFrame& frame) {
    Sightings& seen = functions_[frame.function];
    if (seen.id) return *seen.id;
    const auto& [file, place] = *std::ranges::max_element(
        seen.by_file, {}, [](const auto& item) { return item.second.first; });
    // Code with no line merely inherits the file of the code before it, so that file says nothing.
    const bool located = place.first > 0;
    const std::string library = located ? classify_path(file, table_.workspace).library : "";
    std::string name = short_name(demangle(frame.name));
    if (name.empty()) name = "(unnamed)";
    if (!library.empty() && name.find("::") == std::string::npos) name = library + "::" + name;
    table_.functions.push_back({printable(name), located ? file_id(file) : 0, place.second,
                                !located || !library.empty(),
                                library.empty() && seen.is_generated()});
    return seen.id.emplace(table_.functions.size() - 1);
  }

  std::uint32_t file_id(const std::string& path) {
    const auto [place, added] = file_ids_.try_emplace(path);
    if (!added) return place->second;
    const std::string shown = printable(classify_path(path, table_.workspace).shown);
    place->second =
        static_cast<std::uint32_t>(std::ranges::find(table_.files, shown) - table_.files.begin());
    if (place->second == table_.files.size()) table_.files.push_back(shown);
    return place->second;
  }

  void name_wasm_functions() {
    const auto names = wasm::function_names(module_);
    for (const std::uint32_t function : module_.own_functions()) {
      const SourceStack& entry = table_.stack_at(module_.body_of(function).start);
      const auto symbol = names.find(function);
      if (symbol != names.end())
        table_.names[function] = printable(short_name(demangle(symbol->second)));
      if (entry.empty()) continue;
      table_.sources[function] = entry[0].function;
      std::string& source_name = table_.functions[entry[0].function].name;
      // Line tables give only a bare name. A mangled symbol has the whole path, so it is preferred.
      // An export's symbol is not mangled, and has no path.
      if (symbol != names.end() && demangle(symbol->second) != symbol->second)
        source_name = table_.names[function];
      if (std::ranges::count(module_.exports, function, &wasm::Export::function) == 0) {
        table_.names.emplace(function, source_name);
      }
    }
  }

  const wasm::Module& module_;
  const Dwarf& dwarf_;
  SymbolTable table_;
  std::map<std::uint64_t, Sightings> functions_;
  std::map<std::string, std::uint32_t> file_ids_;
};

}  // namespace

SymbolTable symbols_of_debug_build(const wasm::Module& module) {
  const Dwarf dwarf = read_dwarf(module);
  SymbolTable table = TableBuilder(module, dwarf).build();
  if (table.files.size() == 1)
    throw UnusableDwarf("its DWARF is broken: no line can be read from it", false);
  table.table_uses = find_table_uses(module, table);
  separate_merged_functions(table, module);
  return table;
}

bool looks_unoptimized(const wasm::Module& module) {
  // LLVM's optimiser drops a `return` that comes just before the end of a function.
  std::size_t needless_returns = 0;
  for (const wasm::Body& body : module.bodies) {
    if (module.code().substr(body.start, body.end - body.start).ends_with("\x0f\x0b"))
      ++needless_returns;
  }
  constexpr std::size_t fewest_to_judge = 8;
  return needless_returns >= fewest_to_judge && 2 * needless_returns > module.bodies.size();
}

}  // namespace soroprof
