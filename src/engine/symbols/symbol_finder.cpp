#include "engine/symbols/symbol_finder.h"

#include <fmt/format.h>

#include <utility>

#include "base/crypto.h"
#include "base/error.h"
#include "base/task.h"
#include "engine/symbols/debug_build.h"
#include "engine/symbols/forbidden_code.h"
#include "engine/symbols/optimized_symbols.h"
#include "engine/symbols/reordering.h"
#include "engine/symbols/source_text.h"
#include "engine/wasm/edit.h"

namespace soroprof {
namespace {

// The ways in which deployed code may have been optimised. wasm-opt uses names to order functions,
// so each way also says whether its input had them.
std::vector<std::pair<bool, std::vector<std::string>>> optimizer_recipes() {
  std::vector<std::string> once = Binaryen::stellar_options();
  std::erase(once, "--converge");
  return {{true, Binaryen::stellar_options()},
          {false, Binaryen::stellar_options()},
          {true, once},
          {false, once}};
}

Origins chained(const Origins& first, const Origins& second) {
  Origins both;
  for (const auto& [offset, between] : first) {
    if (const auto origin = second.find(between); origin != second.end())
      both[offset] = origin->second;
  }
  return both;
}

SymbolTable table_for(const wasm::Module& module, const StoredSymbols& stored) {
  SymbolTable table = stored.table();
  table.workspace_is_ours = !stored.imported;
  return stored.origins ? optimized_symbols(table, stored.debug_build, module, *stored.origins)
                        : table;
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
  if (wasm::is_from_rust(module) && looks_unoptimized(module)) {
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

void SymbolFinder::add_stored(const wasm::Module& module, const StoredSymbols& stored) {
  add_table(module, table_for(module, stored));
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
      "Use `soroprof build`, or give the compiler's own output from a Cargo profile that has "
      "debug = \"line-tables-only\" and strip = \"none\".";
  DebugBuild build{file, decode_contract(read_file(file), file)};
  if (!wasm::has_dwarf(build.module))
    throw Error(file.string() + " has no DWARF, so it has no symbols to give", remedy);
  try {
    build.table = symbols_of_debug_build(build.module);
    build.table.workspace_is_ours = was_built_in(build.table.workspace, file);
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
    has_seen_rust_ = has_seen_rust_ || wasm::is_from_rust(module);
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
    if (auto table = from_candidate(file, module)) return std::move(*table);
  }
  return (wasm::has_dwarf(module) ? read_lines(module, "The deployed Wasm") : std::nullopt)
      .value_or(SymbolTable());
}

std::optional<SymbolTable> SymbolFinder::from_candidate(const Path& file,
                                                        const wasm::Module& module) {
  Bytes bytes = read_file(file);
  if (bytes.find(".debug_info") == Bytes::npos) return std::nullopt;
  try {
    const wasm::Module candidate = wasm::decode(std::move(bytes));
    if (candidate.code() == module.code()) return read_lines(candidate, file);
    const auto origins = origins_if_reordered(candidate, module);
    const auto table = origins ? read_lines(candidate, file) : std::nullopt;
    if (origins && table) return optimized_symbols(*table, candidate, module, *origins);
    return std::nullopt;
  } catch (const Malformed&) {
    return std::nullopt;  // It cannot be a build of code that the host accepted.
  }
}

std::optional<SymbolTable> SymbolFinder::fit(DebugBuild& build, const wasm::Module& module) {
  if (build.module.code() == module.code()) {
    build.used = true;
    return build.table;
  }
  if (build.module.contract_functions() != module.contract_functions()) {
    if (build.misfit.empty()) build.misfit = "it exports other functions";
    return std::nullopt;
  }
  const auto moved_by = [&](const Origins& origins) {
    build.used = true;
    return optimized_symbols(build.table, build.module, module, origins);
  };
  if (const auto origins = origins_if_reordered(build.module, module)) return moved_by(*origins);
  for (const auto& [strip, options] : optimizer_recipes()) {
    const wasm::Module input = strip ? wasm::decode(wasm::stripped(build.module)) : build.module;
    const wasm::Module optimized = wasm::decode(binaryen_.optimize(input.bytes, options));
    const bool is_same = optimized.code() == module.code();
    const auto order = is_same ? std::nullopt : origins_if_reordered(optimized, module);
    if (!is_same && !order) continue;
    const Origins origins = optimize_with_origins(binaryen_, input, options).second;
    return moved_by(order ? chained(*order, origins) : origins);
  }
  build.misfit = "its code differs, both as it is and after stellar-cli's wasm-opt";
  return std::nullopt;
}

std::optional<SymbolTable> SymbolFinder::from_store(const wasm::Module& module) {
  try {
    const auto stored = store_.find(module);
    return stored ? std::optional(table_for(module, *stored)) : std::nullopt;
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
    warn(fmt::format(
        "this Wasm has no debug symbols, so there are no source lines. If it is yours, {}.",
        has_seen_rust_ ? "build it with `soroprof build`"
                       : "give a build that has DWARF as --symbols"));
}

}  // namespace soroprof
