#include "api/builds.h"
#include "base/bytes.h"
#include "base/files.h"
#include "base/output_file.h"
#include "base/text.h"
#include "cli/command.h"
#include "engine/symbols/debug_build.h"
#include "engine/symbols/symbol_store.h"

namespace soroprof {
namespace {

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
      const auto files =
          mapped(read_symbol_store(wasm_files, task), &std::pair<Bytes, StoredSymbols>::first);
      if (files.empty())
        throw Error("the store has no symbols to export", "`soroprof build` puts them there.");
      write_output(bundle, make_bundle(files));
      tell(fmt::format("Exported the symbols of {} to {}", counted(files.size(), "build", "builds"),
                       bundle.string()));
    } else if (action == "import") {
      options.refuse({"--wasm"}, "on an import, which takes the whole bundle",
                     "Give it to `soroprof symbols export`.");
      tell("Imported the symbols of " +
           counted(import_bundle(bundle, SymbolStore()), "build", "builds"));
    } else if (action == "list") {
      options.refuse({"file", "--output"}, "on a list, which is of the store",
                     "Leave it out. For the symbols of one Wasm file, give --wasm FILE.");
      for (const auto& [bytes, stored] : read_symbol_store(wasm_files, task))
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
