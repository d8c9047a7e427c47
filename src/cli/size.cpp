#include "features/size/size.h"

#include "cli/local_options.h"
#include "cli/messages.h"
#include "cli/symbol_options.h"
#include "features/size/size_report.h"

namespace soroprof {
namespace {

ExitCode size(const Arguments& arguments) {
  const auto path = arguments.text("contract");
  if (!path) throw Error("no contract was given", "Give a Wasm file, or a crate's folder.");
  SymbolFinder symbols = chosen_symbols(arguments);
  const std::size_t rows = arguments.number("--limit").value_or(15);
  const World world = local_world(chosen_world(arguments));
  const Bytes wasm = is_crate(*path) ? build_crate(chosen_crate(arguments, *path), tell).wasm
                                     : symbols.load_contract(*path);
  const CodeSize measured = measure_size(wasm, *path, world, symbols);
  write_file("-", arguments.has("--json") ? to_text(size_json(measured), 2) + "\n"
                                          : size_text(measured, rows));
  return ExitCode::done;
}

Command size_command() {
  return {"size", "Show a contract's bytes, and what each part costs", "soroprof size token.wasm",
          Options{{"contract", "WASM|CRATE", "A Wasm file, or a crate to build"},
                  {"-n,--limit", "N", "How many functions and crates to print, or 0 for all [15]"},
                  {"--json", "", "Print it all as JSON"},
                  {"--settings", "FILE",
                   "Network settings in place of mainnet's, as ConfigUpgradeSet JSON"},
                  {"--protocol-version", "N", "The protocol to price it on [29]"}} +
              symbol_options() + crate_options(),
          size};
}

const Registration size_registration(140, size_command);

}  // namespace
}  // namespace soroprof
