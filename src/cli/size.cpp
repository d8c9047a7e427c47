#include "tools/size/size.h"

#include "base/json.h"
#include "cli/command.h"
#include "cli/local_options.h"
#include "cli/source_options.h"

namespace soroprof {
namespace {

struct SizeCommand : Command {
  std::optional<Path> contract;
  std::size_t rows = 15;
  bool as_json = false;
  Sources sources;
  BuildRequest build;

  SizeCommand()
      : Command("size", "Show a contract's bytes, and what each part costs",
                "soroprof size token.wasm\nsoroprof size") {
    options.text("contract", "WASM|CRATE", "A Wasm file, or a crate or a workspace to build [.]",
                 contract);
    options.number("-n,--limit", "N", "How many functions and crates to print, or 0 for all [15]",
                   rows);
    options.flag("--json", "Print it all as JSON", as_json);
    add_settings_option(options, sources);
    add_protocol_option(options, sources, "The protocol to price it on [29]");
    add_symbol_options(options, sources);
    add_build_options(options, build);
  }

  ExitCode run() override {
    if (!contract && is_file("Cargo.toml")) contract = ".";
    if (!contract) throw Error("no contract was given", "Give a Wasm file, or a crate's folder.");
    if (!is_crate(*contract)) refuse_build_options(options);
    if (as_json) options.refuse({"--limit"}, "on --json, which has every row", "Leave it out.");
    SymbolFinder symbols = sources.symbols();
    const LedgerView view = snapshot_view(sources.ledger);
    const std::vector<BuiltContract> built =
        is_crate(*contract)
            ? build_crates(build.for_crate(*contract))
            : std::vector<BuiltContract>{{.wasm = symbols.load_contract(*contract)}};
    if (built.size() == 1) {
      const CodeSize size = measure_size(built[0].wasm, *contract, view, symbols);
      as_json ? print_json(size_json(size)) : print(size_report(size, rows));
      return ExitCode::done;
    }
    options.refuse({"--limit"}, "on a workspace, whose contracts get a row each",
                   "Choose one with --package.");
    const std::vector<CodeSize> sizes = mapped(built, [&](const BuiltContract& each) {
      CodeSize size = measure_size(each.wasm, each.package, view, symbols);
      size.total.name = printable(each.package);
      return size;
    });
    as_json ? print_json(sizes_json(sizes)) : print(sizes_report(sizes));
    return ExitCode::done;
  }
};

const bool has_size = register_command<SizeCommand>(Topic::improving, 50);

}  // namespace
}  // namespace soroprof
