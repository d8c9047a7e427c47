#include "cli/symbol_options.h"

#include "cli/messages.h"
#include "state/ledger/wasm_folder.h"

namespace soroprof {

Options symbol_options() {
  return {{"--symbols", "DEBUG.wasm", "A debug build of code that runs, stripped or optimised",
           Takes::one_each_time}};
}

SymbolFinder chosen_symbols(const Arguments& arguments) {
  SymbolFinder finder(warn, tell);
  for (const std::string& file : arguments.all("--symbols")) finder.add_debug_build(file);
  if (const auto folder = arguments.text("--wasm-dir"))
    finder.add_candidates(WasmFolder(*folder).files_not_named_by_hash());
  return finder;
}

}  // namespace soroprof
