#include "api/builds.h"

#include "engine/wasm/stack_shortfall.h"
#include "ledger/sandbox/sandbox.h"
#include "project/cargo/deploy_checks.h"

namespace soroprof {

CrateOptions BuildRequest::applied_to(CrateOptions crate) const {
  crate.all_features = crate.all_features || all_features;
  crate.default_features = crate.default_features && !no_default_features;
  crate.profile = profile.value_or(crate.profile);
  append(crate.meta, meta);
  crate.cli = cli.value_or(crate.cli);
  crate.locked = locked;
  crate.optimize = optimize.value_or(crate.cli.optimizes_by_default());
  return crate;
}

bool is_crate(const Path& path) { return is_folder(path) || path.filename() == "Cargo.toml"; }

bool is_wasm_file(const std::string& deployed) {
  return is_present(deployed) || deployed.ends_with(".wasm");
}

std::vector<BuiltContract> build_contracts(CrateOptions crate,
                                           const std::optional<Path>& out_folder,
                                           const Task& task) {
  const TaskScope scope(task);
  crate.writes_target = true;
  std::vector<BuiltContract> contracts = build_crates(crate);
  if (!out_folder) return contracts;
  std::filesystem::create_directories(*out_folder);
  for (BuiltContract& built : contracts) {
    built.file = *out_folder / built.file.filename();
    write_file(built.file, built.wasm);
  }
  return contracts;
}

BuildMatch match_deployed(const CrateOptions& crate, const std::string& deployed,
                          const Sources& sources, const Task& task) {
  const TaskScope scope(task);
  if (is_wasm_file(deployed)) return match_build(read_file(deployed), crate);
  Scenario scenario{.contracts = {{.id = deployed}}};
  const LedgerView view = starting_ledger(scenario, sources, true);
  const Bytes wasm = Sandbox(view).wasm_at(scenario.contracts[0].id);
  if (wasm.empty())
    throw Error(deployed + " is an asset contract, which has no Wasm",
                "Give a contract that was built from source.");
  return match_build(wasm, crate);
}

std::optional<std::string> stack_failure(const Bytes& wasm, const Path& crate,
                                         const std::string& package) {
  const wasm::Module module = wasm::decode(wasm);
  // Most builds have the usual stack, and then Cargo need not be asked what the author accepts.
  if (!wasm::stack_shortfall(module, package)) return std::nullopt;
  const CargoPackage built = chosen_packages(read_workspace(crate), package).front();
  const auto error = refusal_of([&] { require_enough_stack(module, built); });
  if (!error) return std::nullopt;
  return fmt::format("{}. {}", error->what(), error->remedy);
}

CodeSize size_of_contract(const Path& contract, const BuildRequest& build, const Sources& sources,
                          const Task& task) {
  const TaskScope scope(task);
  SymbolFinder symbols = sources.symbols();
  const LedgerView view = snapshot_view(sources.ledger);
  const Bytes wasm = is_crate(contract) ? build_crate(build.for_crate(contract)).wasm
                                        : symbols.load_contract(contract);
  return measure_size(wasm, contract, view, symbols);
}

std::vector<std::pair<Bytes, StoredSymbols>> read_symbol_store(const std::vector<Path>& wasm_files,
                                                               const Task& task) {
  const TaskScope scope(task);
  const SymbolStore store;
  std::vector<Path> files = wasm_files.empty() ? store.files() : std::vector<Path>();
  for (const std::string wasm : wasm_files) {
    if (!std::filesystem::exists(
            files.emplace_back(store.file_for(decode_contract(read_file(wasm), wasm)))))
      throw Error("the store has no symbols for " + wasm,
                  "Make them with `soroprof build --match " + wasm + "`.");
  }
  std::vector<std::pair<Bytes, StoredSymbols>> whole;
  for (const Path& file : files) {
    try {
      const Bytes bytes = read_file(file);
      whole.emplace_back(bytes, parse_stored_symbols(bytes));
    } catch (const std::runtime_error& failure) {
      if (!wasm_files.empty())
        throw Error(
            fmt::format("the symbols in {} cannot be used: {}", file.string(), failure.what()),
            "Make them again with `soroprof build --match`.");
      warn(fmt::format("{} is left out: {}", file.string(), failure.what()));
    }
  }
  return whole;
}

}  // namespace soroprof
