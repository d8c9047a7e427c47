#include "cli/symbol_options.h"

#include "base/crypto.h"
#include "cli/messages.h"
#include "ledger/wasm_folder.h"

namespace soroprof {

Options symbol_options() {
  return {{"--symbols", "DEBUG.wasm", "A debug build of code that runs, stripped or optimised",
           Takes::one_each_time}};
}

SymbolFinder chosen_symbols(const Arguments& arguments) {
  SymbolFinder finder(warn, tell);
  for (const std::string& file : arguments.all("--symbols")) finder.add_debug_build(file);
  if (const auto folder = arguments.text("--wasm-dir")) {
    std::vector<Path> files = WasmFolder(*folder).files();
    // A file named by its hash is deployed code, and there can be thousands of those.
    std::erase_if(files,
                  [](const Path& file) { return file.stem().string().size() == 2 * hash_size; });
    finder.add_candidates(files);
  }
  return finder;
}

}  // namespace soroprof
