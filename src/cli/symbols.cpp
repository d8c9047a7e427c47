#include <fmt/format.h>

#include "base/bytes.h"
#include "base/files.h"
#include "base/output_file.h"
#include "base/text.h"
#include "cli/command.h"
#include "engine/symbols/debug_build.h"
#include "engine/symbols/symbol_finder.h"
#include "engine/symbols/symbol_store.h"

namespace soroprof {
namespace {

// The symbols of those Wasm files, or of the whole store if none is given. Damaged symbols are an
// Error if their Wasm was asked for, and are otherwise left out with a warning.
std::vector<StoredSymbols> read_symbol_store(const std::vector<Path>& wasm_files) {
  const SymbolStore store;
  std::vector<Path> files = wasm_files.empty() ? store.files() : std::vector<Path>();
  for (const std::string wasm : wasm_files) {
    files.push_back(store.file_for(decode_contract(read_file(wasm), wasm)));
    if (!std::filesystem::exists(files.back()))
      throw Error("the store has no symbols for " + wasm,
                  "Make them with `soroprof build --match " + wasm + "`.");
  }
  std::vector<StoredSymbols> whole;
  for (const Path& file : files) {
    try {
      whole.push_back(parse_stored_symbols(read_file(file)));
    } catch (const std::runtime_error& failure) {
      if (!wasm_files.empty())
        throw Error(
            fmt::format("the symbols in {} cannot be used: {}", file.string(), failure.what()),
            "Make them again with `soroprof build --match`.");
      warn(fmt::format("{} is left out: {}", file.string(), failure.what()));
    }
  }
  return whole;
}

std::string crate_in(const StoredSymbols& stored) {
  try {
    return stored.table().crate;
  } catch (const UnusableDwarf& failure) {
    return fmt::format("(unusable: {})", failure.what());
  }
}

struct SymbolsCommand : Command {
  std::string action = "list";
  Path bundle = "soroprof.symbols";
  std::vector<Path> wasm_files;

  SymbolsCommand()
      : Command(
            "symbols", "List the symbol store, or move it between machines",
            "soroprof symbols export release.symbols --wasm router.wasm\nsoroprof symbols import "
            "release.symbols") {
    options.text("action", "list|export|import", "What to do [list]", action);
    options.text("file", "FILE", "The bundle to write or read [soroprof.symbols]", bundle);
    options.text("-o,--output", "FILE", "The same", bundle);
    options.list("--wasm", "FILE", "Only the symbols of this deployable Wasm", wasm_files);
  }

  ExitCode run() override {
    if (options.has("file")) options.refuse({"--output"}, "beside another file", "Give one.");
    if (action == "export") {
      const std::vector<StoredSymbols> builds = read_symbol_store(wasm_files);
      if (builds.empty())
        throw Error("the store has no symbols to export", "`soroprof build` puts them there.");
      write_output(bundle, make_bundle(builds));
      tell(fmt::format("Exported the symbols of {} to {}",
                       counted(builds.size(), "build", "builds"), bundle.string()));
    } else if (action == "import") {
      options.refuse({"--wasm"}, "on an import, which takes the whole bundle",
                     "Give it to `soroprof symbols export`.");
      tell("Imported the symbols of " +
           counted(import_bundle(bundle, SymbolStore()), "build", "builds"));
    } else if (action == "list") {
      options.refuse({"file", "--output"}, "on a list, which is of the store",
                     "Leave it out. For the symbols of one Wasm file, give --wasm FILE.");
      for (const StoredSymbols& stored : read_symbol_store(wasm_files))
        write_file("-", fmt::format("{}  {}{}\n", to_hex(stored.code_hash), crate_in(stored),
                                    stored.imported ? "  (imported)" : ""));
    } else {
      throw Error(fmt::format("`soroprof symbols` cannot '{}'", action),
                  "It can list, export and import.");
    }
    return ExitCode::done;
  }
};

const bool has_symbols = register_command<SymbolsCommand>(Topic::setup, 20);

}  // namespace
}  // namespace soroprof
