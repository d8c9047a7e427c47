#include "tools/size/size.h"

#include <algorithm>

#include "base/json.h"
#include "cli/command.h"
#include "cli/local_options.h"
#include "cli/source_options.h"

namespace soroprof {
namespace {

struct SizeCommand : Command {
  std::vector<Path> paths;
  std::size_t rows = 15;
  bool as_json = false;
  Sources sources;
  BuildRequest build;

  SizeCommand()
      : Command("size", "Show a contract's bytes, and what each part costs",
                "soroprof size token.wasm\nsoroprof size") {
    options.list("contract", "WASM|CRATE", "Wasm files, or crates or a workspace to build [.]",
                 paths, Takes::many);
    options.number("-n,--limit", "N", "How many functions and crates to print, or 0 for all [15]",
                   rows);
    options.flag("--json", "Print it all as JSON", as_json);
    add_settings_option(options, sources);
    add_protocol_option(options, sources, "The protocol to price it on [29]");
    add_symbol_options(options, sources);
    add_build_options(options, build);
  }

  ExitCode run() override {
    if (paths.empty() && is_file("Cargo.toml")) paths = {"."};
    if (paths.empty())
      throw Error("no contract was given", "Give a Wasm file, or a crate's folder.");
    if (std::ranges::none_of(paths, is_crate)) refuse_build_options(options);
    if (as_json) options.refuse({"--limit"}, "on --json, which has every row", "Leave it out.");
    SymbolFinder symbols = sources.symbols();
    const LedgerView view = snapshot_view(sources.ledger);
    std::vector<std::pair<std::string, Bytes>> contracts;
    for (const Path& path : paths) {
      if (!is_crate(path)) {
        contracts.emplace_back(path, symbols.load_contract(path));
        continue;
      }
      for (BuiltContract& built : build_crates(build.for_crate(path)))
        contracts.emplace_back(built.package, std::move(built.wasm));
    }
    if (contracts.size() == 1) {
      const CodeSize size = measure_size(contracts[0].second, paths[0], view, symbols);
      as_json ? print_json(size_json(size)) : print(size_report(size, rows));
      return ExitCode::done;
    }
    options.refuse({"--limit"}, "on several contracts, which get a row each", "Give one of them.");
    const std::vector<CodeSize> sizes = mapped(contracts, [&](const auto& contract) {
      CodeSize size = measure_size(contract.second, contract.first, view, symbols);
      size.total.name = printable(contract.first);
      return size;
    });
    as_json ? print_json(sizes_json(sizes)) : print(sizes_report(sizes));
    return ExitCode::done;
  }
};

const bool has_size = register_command<SizeCommand>(Topic::improving, 50);

}  // namespace
}  // namespace soroprof
