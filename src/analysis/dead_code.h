// The code that only a contract's table holds, what it costs, and which lines pull it in.
#pragma once

#include "engine/wasm/module.h"
#include "ledger/view/ledger_view.h"
#include "model/symbol_table.h"

namespace soroprof {

struct DeadCode {
  struct Cause {
    std::string line;
    std::vector<std::string> functions;  // Those that it puts in the table.
  };

  std::uint64_t functions = 0;
  std::uint64_t instructions = 0;
  std::uint64_t bytes = 0;
  std::uint64_t rent = 0;  // Estimated, in stroops, for as long as an upload lives at first.
  std::uint64_t rent_per_year = 0;
  // It stays until all of them are changed. Their text is printable. There are none without
  // symbols.
  std::vector<Cause> causes;

  [[nodiscard]] std::vector<std::string> lines() const;
};

DeadCode dead_code_in(const wasm::Module& module, const SymbolTable& symbols,
                      const LedgerView& view);

inline constexpr const char* dead_code_remedy =
    "Build with lto = true, which mostly removes it. If it stays, give those lines no message to "
    "format: use panic_with_error! in place of expect(), of a Result's unwrap() and of a panic! "
    "with arguments, and get() in place of an index.";

}  // namespace soroprof
