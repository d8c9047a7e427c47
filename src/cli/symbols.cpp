#include <fmt/format.h>

#include "base/text.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "engine/symbols/debug_build.h"
#include "engine/symbols/symbol_bundle.h"
#include "engine/symbols/symbol_finder.h"

namespace soroprof {
namespace {

constexpr const char* default_bundle = "soroprof.symbols";

std::vector<Path> chosen_files(const Arguments& arguments, const SymbolStore& store) {
  if (!arguments.has("--wasm")) return store.files();
  std::vector<Path> files;
  for (const std::string& wasm : arguments.all("--wasm")) {
    files.push_back(store.file_for(decode_contract(read_file(wasm), wasm)));
    if (!std::filesystem::exists(files.back()))
      throw Error("the store has no symbols for " + wasm,
                  "Make them with `soroprof build --match " + wasm + "`.");
  }
  return files;
}

// Passes each file that is whole to `use`.
void read_store(const std::vector<Path>& files,
                const std::function<void(Bytes, const StoredSymbols&)>& use) {
  for (const Path& file : files) {
    try {
      Bytes bytes = read_file(file);
      const StoredSymbols symbols = parse_stored_symbols(bytes);
      use(std::move(bytes), symbols);
    } catch (const std::runtime_error& failure) {
      warn(fmt::format("{} is left out: {}", file.string(), failure.what()));
    }
  }
}

void export_to(const Path& bundle, const std::vector<Path>& files) {
  std::vector<Bytes> whole;
  read_store(files, [&](Bytes bytes, const StoredSymbols&) { whole.push_back(std::move(bytes)); });
  if (whole.empty())
    throw Error("the store has no symbols to export", "`soroprof build` puts them there.");
  write_file(bundle, make_bundle(whole));
  tell(fmt::format("Exported the symbols of {} to {}", counted(whole.size(), "build", "builds"),
                   bundle.string()));
}

ExitCode symbols(const Arguments& arguments) {
  const SymbolStore store;
  const std::string action = arguments.text("action").value_or("list");
  const Path bundle =
      arguments.text("file").value_or(arguments.text("--output").value_or(default_bundle));
  if (action == "export") {
    export_to(bundle, chosen_files(arguments, store));
  } else if (action == "import") {
    tell("Imported the symbols of " + counted(import_bundle(bundle, store), "build", "builds"));
  } else if (action == "list") {
    read_store(chosen_files(arguments, store), [](const Bytes&, const StoredSymbols& stored) {
      write_file("-", fmt::format("{}  {}{}\n", to_hex(stored.code_hash),
                                  symbols_of_debug_build(stored.debug_build).crate,
                                  stored.imported ? "  (imported)" : ""));
    });
  } else {
    throw Error(fmt::format("`soroprof symbols` cannot '{}'", action),
                "It can list, export and import.");
  }
  return ExitCode::done;
}

Command symbols_command() {
  return {"symbols",
          "List the symbol store, or move it between machines",
          "soroprof symbols export release.symbols --wasm router.wasm\nsoroprof symbols import "
          "release.symbols",
          {{"action", "list|export|import", "What to do [list]"},
           {"file", "FILE", "The bundle to write or read [soroprof.symbols]"},
           {"-o,--output", "FILE", "The same"},
           {"--wasm", "FILE", "Only the symbols of this deployable Wasm", Takes::one_each_time}},
          symbols};
}

const Registration symbols_registration(130, symbols_command);

}  // namespace
}  // namespace soroprof
