#include "engine/symbols/symbol_finder.h"

#include <fmt/format.h>

#include <set>
#include <utility>

#include "base/crypto.h"
#include "base/error.h"
#include "base/lists.h"
#include "base/task.h"
#include "engine/symbols/debug_build.h"
#include "engine/symbols/forbidden_code.h"
#include "engine/symbols/optimized_symbols.h"
#include "engine/symbols/source_text.h"
#include "engine/wasm/edit.h"

namespace soroprof {
namespace {

constexpr const char* how_to_get_lines =
    "this Wasm has no debug symbols, so its costs are shown by function and not by source line.\n"
    "If it is yours, build it with `soroprof build`. Or add this to the workspace's Cargo.toml:\n"
    "\n"
    "[profile.profiling]\n"
    "inherits = \"release\"\n"
    "debug = \"line-tables-only\"\n"
    "strip = \"none\"\n"
    "\n"
    "and run `cargo build --profile profiling --target wasm32v1-none`. Then profile the file in\n"
    "target/wasm32v1-none/profiling, or pass it as --symbols.";

constexpr const char* no_lines =
    "this Wasm has no debug symbols, so there are no source lines. If it is yours, see `soroprof "
    "build`.";

std::set<std::string> export_names(const wasm::Module& module) {
  std::set<std::string> names;
  for (const wasm::Export& entry : module.exports) {
    if (entry.function != wasm::no_function) names.insert(entry.name);
  }
  return names;
}

// Names break ties in the optimiser's ordering, so it matters whether its input had them.
std::vector<std::pair<bool, std::vector<std::string>>> optimizer_recipes() {
  std::vector<std::string> once = Binaryen::stellar_options();
  std::erase(once, "--converge");
  return {{true, Binaryen::stellar_options()},
          {false, Binaryen::stellar_options()},
          {true, once},
          {false, once}};
}

}  // namespace

wasm::Module decode_contract(Bytes wasm, const std::string& name) {
  try {
    return wasm::decode(std::move(wasm));
  } catch (const Malformed& failure) {
    throw Error(
        fmt::format("{} is not a Wasm module that Soroban accepts: {}", name, failure.what()),
        "Give a contract built with soroban-sdk for wasm32v1-none, as `soroprof build` makes "
        "them.");
  }
}

void SymbolFinder::warn(const std::string& line) const {
  if (!is_quiet_) soroprof::warn(line);
}

Bytes SymbolFinder::load_contract(const Path& file) {
  wasm::Module module = decode_contract(read_file(file), file);
  try {
    require_allowed_code(module, file);
  } catch (const Malformed&) {
    return std::move(module.bytes);  // The host says what is wrong with it.
  }
  may_be_own_code_ = true;
  if (looks_unoptimized(module)) {
    warn(file.string() +
         " is an unoptimised dev build, and its costs mislead: they are many times those of "
         "what you would deploy.\nProfile a release build, which `soroprof build` makes.");
  }
  if (!wasm::has_dwarf(module)) return std::move(module.bytes);
  if (auto table = read_lines(module, file)) add_table(module, std::move(*table));
  return wasm::stripped(module);
}

void SymbolFinder::add_table(const wasm::Module& module, SymbolTable table) {
  by_code_[sha256(module.code())] = std::move(table);
}

std::optional<SymbolTable> SymbolFinder::read_lines(const wasm::Module& module, const Path& file) {
  try {
    SymbolTable table = symbols_of_debug_build(module);
    table.workspace_is_ours = was_built_in(table.workspace, file);
    return table;
  } catch (const std::runtime_error& failure) {
    warn(fmt::format(
        "{} gives no source lines, because {}.\nBuild it with `soroprof build`, or pass the "
        "compiler's own output as --symbols.",
        file.string(), failure.what()));
    warned_of_lines_ = true;
    return std::nullopt;
  }
}

void SymbolFinder::add_debug_build(const Path& file) {
  const char* remedy =
      "Give the compiler's own output, from `cargo build --profile profiling`, or use `soroprof "
      "build`.";
  DebugBuild build{file, decode_contract(read_file(file), file)};
  if (!wasm::has_dwarf(build.module))
    throw Error(file.string() + " has no DWARF, so it has no symbols to give", remedy);
  try {
    build.table = symbols_of_debug_build(build.module);
    build.table->workspace_is_ours = was_built_in(build.table->workspace, file);
  } catch (const UnusableDwarf& failure) {
    if (failure.stale)
      throw Error(fmt::format("{} cannot be used: {}", file.string(), failure.what()), remedy);
    read_lines(build.module, file);
    return;
  }
  debug_builds_.push_back(std::move(build));
}

const SymbolTable& SymbolFinder::symbols_for(ByteView wasm, const ImportNamer& name_import) {
  const auto [place, added] = by_wasm_.try_emplace(sha256(wasm));
  if (!added) return place->second;
  try {
    const wasm::Module module = wasm::decode(Bytes(wasm));
    place->second = find_lines(module);
    add_module_names(place->second, module, name_import);
  } catch (const Malformed&) {
    return place->second;  // The host rejects this code too.
  }
  return place->second;
}

const SymbolTable* SymbolFinder::known(ByteView wasm_hash) const {
  const auto found = by_wasm_.find(wasm_hash);
  return found == by_wasm_.end() ? nullptr : &found->second;
}

SymbolTable SymbolFinder::find_lines(const wasm::Module& module) {
  for (DebugBuild& build : debug_builds_) {
    if (auto table = fit(build, module)) return std::move(*table);
  }
  if (const auto known = by_code_.find(sha256(module.code())); known != by_code_.end())
    return known->second;
  if (auto table = from_store(module)) return std::move(*table);
  for (const Path& file : candidates_) {
    Bytes bytes = read_file(file);
    if (bytes.find(".debug_info") == Bytes::npos || bytes.find(module.code()) == Bytes::npos)
      continue;
    const wasm::Module candidate = decode_contract(std::move(bytes), file);
    if (auto table = candidate.code() == module.code() ? read_lines(candidate, file) : std::nullopt)
      return std::move(*table);
  }
  return (wasm::has_dwarf(module) ? read_lines(module, "The deployed Wasm") : std::nullopt)
      .value_or(SymbolTable());
}

std::optional<SymbolTable> SymbolFinder::fit(DebugBuild& build, const wasm::Module& module) {
  if (build.module.code() == module.code()) {
    build.used = true;
    return build.table;
  }
  if (export_names(build.module) != export_names(module)) {
    if (build.misfit.empty()) build.misfit = "it exports other functions";
    return std::nullopt;
  }
  for (const auto& [strip, options] : optimizer_recipes()) {
    const wasm::Module input = strip ? wasm::decode(wasm::stripped(build.module)) : build.module;
    if (wasm::decode(binaryen_.optimize(input.bytes, options)).code() != module.code()) continue;
    build.used = true;
    return optimized_symbols(*build.table, build.module, module,
                             OriginTracer(binaryen_, input, options).finish(module));
  }
  build.misfit = "its code differs, both as it is and after stellar-cli's wasm-opt";
  return std::nullopt;
}

std::optional<SymbolTable> SymbolFinder::from_store(const wasm::Module& module) {
  try {
    const auto stored = store_.find(module);
    if (!stored) return std::nullopt;
    SymbolTable table = symbols_of_debug_build(stored->debug_build);
    table.workspace_is_ours = !stored->imported;
    return stored->origins ? optimized_symbols(table, stored->debug_build, module, *stored->origins)
                           : table;
  } catch (const std::runtime_error& failure) {
    warn(fmt::format("the symbols in {} cannot be used: {}.\n`soroprof build` makes them again.",
                     store_.file_for(module).string(), failure.what()));
    warned_of_lines_ = true;
    return std::nullopt;
  }
}

void SymbolFinder::conclude(bool has_lines) {
  for (const DebugBuild& build : debug_builds_) {
    if (build.used || by_wasm_.empty()) continue;
    throw Error(
        fmt::format("{} is a build of other code than what ran: {}", build.file.string(),
                    build.misfit),
        "Its lines would blame the wrong source. Build the deployed commit, with the same compiler "
        "and flags, or leave out --symbols to see costs by function.");
  }
  if (!has_lines && !std::exchange(warned_of_lines_, true))
    warn(may_be_own_code_ ? how_to_get_lines : no_lines);
}

}  // namespace soroprof
