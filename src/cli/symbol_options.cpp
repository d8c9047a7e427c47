#include "cli/symbol_options.h"

namespace soroprof {

Options symbol_options() { return {}; }

SymbolFinder chosen_symbols(const Arguments& /*arguments*/) { return {}; }

}  // namespace soroprof
