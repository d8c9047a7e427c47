// Finds the best symbols that there are for the bytes that run.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/lists.h"
#include "engine/symbols/binaryen.h"
#include "engine/symbols/module_names.h"
#include "engine/symbols/symbol_store.h"

namespace soroprof {

// Throws an Error that names the file as `name`.
wasm::Module decode_contract(Bytes wasm, const std::string& name);

class SymbolFinder {
 public:
  // A quiet one gives no warnings, for callers that meet much code which is not the user's.
  explicit SymbolFinder(bool is_quiet = true) : is_quiet_(is_quiet) {}

  // Returns the bytes to run for a contract's file. A debug build is stripped, since the host bills
  // every byte, and its symbols are kept. Any other module runs as it is.
  Bytes load_contract(const Path& file);
  // Symbols that we made ourselves, for code that is given in some other way.
  void add_table(const wasm::Module& module, SymbolTable table);
  void add_stored(const wasm::Module& module, const StoredSymbols& stored);

  // A build that the user says is of some of the code that will run, optimised or not.
  void add_debug_build(const Path& file);
  // Files among which there may be a debug build with the same functions.
  void add_candidates(const std::vector<Path>& files) { append(candidates_, files); }

  const SymbolTable& symbols_for(ByteView wasm, const ImportNamer& name_import);
  // Null unless it has been asked for the code with that hash.
  [[nodiscard]] const SymbolTable* known(ByteView wasm_hash) const;
  // Call this once all the code has been seen. It throws an Error if a debug build fitted none of
  // it. If `has_lines` is false, it also says how to get lines, the first time only.
  void conclude(bool has_lines);

 private:
  struct DebugBuild {
    Path file;
    wasm::Module module;
    SymbolTable table;
    bool used = false;
    std::string misfit;  // Why it does not fit the code that it came closest to.
  };

  SymbolTable find_lines(const wasm::Module& module);
  std::optional<SymbolTable> fit(DebugBuild& build, const wasm::Module& module);
  std::optional<SymbolTable> from_candidate(const Path& file, const wasm::Module& module);
  std::optional<SymbolTable> from_store(const wasm::Module& module);
  std::optional<SymbolTable> read_lines(const wasm::Module& module, const Path& file);

  void warn(const std::string& line) const;

  bool is_quiet_;
  Binaryen binaryen_;
  SymbolStore store_;
  std::vector<DebugBuild> debug_builds_;
  std::vector<Path> candidates_;
  std::map<Bytes, SymbolTable> by_code_;  // By the hash of the code section.
  std::map<Bytes, SymbolTable, std::less<>> by_wasm_;
  bool warned_of_lines_ = false;
  bool has_seen_rust_ = false;
};

}  // namespace soroprof
