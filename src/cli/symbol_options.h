// The options that say where a contract's symbols are.
#pragma once

#include "cli/command.h"
#include "engine/symbols/symbol_finder.h"

namespace soroprof {

Options symbol_options();
SymbolFinder chosen_symbols(const Arguments& arguments);

}  // namespace soroprof
