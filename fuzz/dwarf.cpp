// Reads a debug build's symbols, which must then be fit to store in a trace.
#include "engine/symbols/debug_build.h"
#include "engine/symbols/module_names.h"
#include "engine/symbols/table_fields.h"
#include "target.h"

void soroprof::fuzz(ByteView input) {
  constexpr std::size_t longest_name = 300;
  short_name(demangle(input.substr(0, longest_name)));
  SymbolTable table;
  try {
    table = symbols_of_debug_build(wasm::decode(Bytes(input)));
  } catch (const UnusableDwarf&) {
    return;
  }
  try {
    check_symbols(table);
  } catch (const Malformed& failure) {
    throw std::logic_error(failure.what());
  }
}
