// Requests about a contract's code: building it, matching it, its size and its symbols.
#pragma once

#include "base/task.h"
#include "engine/symbols/symbol_store.h"
#include "ledger/past/sources.h"
#include "project/cargo/match_build.h"
#include "tools/size/size.h"
#include "workload/scenario/starting_ledger.h"

namespace soroprof {

// What a scenario says of a crate stands, unless this says otherwise.
struct BuildRequest {
  std::string package;
  std::vector<std::string> features;
  bool all_features = false;
  bool no_default_features = false;
  std::optional<std::string> profile;
  ContractMeta meta;
  std::optional<StellarCli> cli;
  bool locked = false;
  std::optional<bool> optimize;  // By default, as that stellar-cli does.

  [[nodiscard]] CrateOptions applied_to(CrateOptions crate) const;
  [[nodiscard]] CrateOptions for_crate(const Path& path) const {
    return applied_to({path, package, features});
  }
};

// A folder or a Cargo.toml, and so not a Wasm file.
bool is_crate(const Path& path);

// Leaves each Wasm where stellar-cli would, and a copy in `out_folder`.
std::vector<BuiltContract> build_contracts(CrateOptions crate,
                                           const std::optional<Path>& out_folder, const Task& task);

// `deployed` is a Wasm file, or a contract's address or alias.
bool is_wasm_file(const std::string& deployed);
BuildMatch match_deployed(const CrateOptions& crate, const std::string& deployed,
                          const Sources& sources, const Task& task);

// For the gate, which must not pass a build whose stack was made too small. `wasm` is the build of
// that package. The result is a sentence with the remedy.
std::optional<std::string> stack_failure(const Bytes& wasm, const Path& crate,
                                         const std::string& package);

// `contract` is a Wasm file or a crate.
CodeSize size_of_contract(const Path& contract, const BuildRequest& build, const Sources& sources,
                          const Task& task);

// Those of some deployable Wasm files, or with none the whole store. A damaged one is an Error if
// it was asked for, and is otherwise warned of.
std::vector<std::pair<Bytes, StoredSymbols>> read_symbol_store(const std::vector<Path>& wasm_files,
                                                               const Task& task);

}  // namespace soroprof
