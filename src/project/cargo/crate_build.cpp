#include "project/cargo/crate_build.h"

#include <bridge/xdr.h>
#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "base/bridge.h"
#include "base/crypto.h"
#include "base/text.h"
#include "engine/symbols/binaryen.h"
#include "engine/symbols/forbidden_code.h"
#include "engine/symbols/symbol_store.h"
#include "engine/wasm/edit.h"
#include "project/cargo/cargo.h"
#include "project/cargo/cargo_config.h"
#include "project/cargo/cargo_features.h"
#include "project/cargo/deploy_checks.h"
#include "project/cargo/import_overlay.h"

namespace soroprof {
namespace {

namespace fs = std::filesystem;

// Leaves a file alone if it is the same, so that a crate which imports it is not compiled again.
void place(const Path& file, const Bytes& wasm) {
  fs::create_directories(file.parent_path());
  if (!fs::exists(file) || read_file(file) != wasm) write_file(file, wasm);
}

std::vector<CargoPackage> all_contracts(const CargoWorkspace& workspace) {
  std::vector<CargoPackage> contracts = workspace.packages;
  std::erase_if(contracts, [](const CargoPackage& package) { return !package.is_contract; });
  return contracts.empty() ? chosen_packages(workspace, "") : contracts;
}

// The options of one contract's build, from those of a run of tests.
CrateOptions as_tested(const CargoWorkspace& workspace, CrateOptions options,
                       const CargoPackage& package) {
  options.features = features_as_tested(workspace, options, package);
  options.all_features = false;
  options.whole_workspace = false;
  options.package = package.name;
  return options;
}

CargoWorkspace workspace_for(const CrateOptions& options) {
  CargoWorkspace workspace = read_workspace(options.path);
  if (options.apart) workspace.target_folder = *options.apart;
  return workspace;
}

enum class OptionsOf : std::uint8_t { build, tests };

class Builder {
 public:
  // `outer` has the workspaces whose builds are waiting for this one.
  Builder(const CrateOptions& options, OptionsOf kind = OptionsOf::build,
          std::vector<Path> outer = {})
      : options_(options),
        kind_(kind),
        outer_(std::move(outer)),
        workspace_(workspace_for(options)),
        packages_(options.whole_workspace || kind == OptionsOf::tests
                      ? all_contracts(workspace_)
                      : chosen_packages(workspace_, options.package)),
        imports_(imports_in(workspace_,
                            [&](const CargoPackage& contract) {
                              return features_in_wasm(workspace_, options_for(contract), contract);
                            })),
        cargo_(workspace_, options),
        store_(options.apart ? SymbolStore(*options.apart / "symbols") : SymbolStore()) {
    if (kind == OptionsOf::build) require_known_features(options, packages_);
    if (options.writes_target) require_stellar_cli_accepts(workspace_, options);
    outer_.push_back(workspace_.root);
  }

  [[nodiscard]] const std::vector<CargoPackage>& packages() const { return packages_; }

  std::vector<BuiltContract> build_all() {
    std::vector<BuiltContract> wanted;
    for (const CargoPackage& package : build_order(workspace_, imports_, packages_)) {
      if (std::ranges::count(packages_, package.name, &CargoPackage::name) > 0) {
        wanted.push_back(build(package));
      } else if (!built_.contains(package.library)) {
        build(package);
      }
    }
    return wanted;
  }

  ImportedBuilds build_imports(const std::vector<CargoPackage>& tested) {
    const std::vector<WasmImport> needed = imports_of_tests(tested, workspace_, imports_);
    std::erase_if(packages_, [&](const CargoPackage& package) {
      return std::ranges::count(needed, package.library, &WasmImport::library) == 0;
    });
    ImportedBuilds built{build_all()};
    built.variables = supply(needed).variables();
    built.importers = mapped(needed, &WasmImport::importer);
    append(built.contracts, of_other_workspaces_);
    return built;
  }

  TestBuilds build_those_that_can_be(const std::vector<CargoPackage>& packages) {
    TestBuilds builds;
    for (const CargoPackage& package : packages) {
      if (package.needs_testutils) continue;
      packages_ = {package};
      if (const auto error = refusal_of([&] { append(builds.built, build_all()); }))
        builds.failed.emplace(package.name, *error);
    }
    return builds;
  }

 private:
  [[nodiscard]] CrateOptions options_for(const CargoPackage& package) const {
    return kind_ == OptionsOf::tests ? as_tested(workspace_, options_, package) : options_;
  }

  BuiltContract build(const CargoPackage& package) {
    const ImportOverlay overlay = supply(imports_needed_by(package, workspace_, imports_));
    const std::vector<std::string> features = feature_options_for(options_for(package), package);
    const wasm::Module debug_build =
        wasm::decode(cargo_.compile(package, features, overlay.variables()));
    require_allowed_code(debug_build, package.name);
    BuiltContract built{
        package.name, workspace_.target_folder / cargo_.file_of(package),
        options_.candidate ? candidate_of(debug_build) : deployable(package, debug_build)};
    const wasm::Module module = wasm::decode(built.wasm);
    built.symbols = store_.file_for(module);
    built_[package.library] = built.wasm;
    if (!options_.writes_target) return built;
    require_no_home_path(built.wasm, workspace_, package);
    require_enough_stack(module, package);
    built.symbols = store_.keep(module);
    place(built.file, built.wasm);
    // An import names Cargo's usual folder, even where CARGO_TARGET_DIR has moved it.
    const Path usual = workspace_.root / "target" / cargo_.file_of(package);
    if (std::ranges::count(imports_, usual, &WasmImport::file) > 0) place(usual, built.wasm);
    return built;
  }

  // Puts the imported Wasm where its importers will find it, and cleans those whose import changed.
  // With an older SDK, Cargo does not know of an import, and would not compile them again.
  ImportOverlay supply(const std::vector<WasmImport>& needed) {
    std::vector<std::optional<Bytes>> contents;
    contents.reserve(needed.size());
    // Another workspace's build may share our folder, so the mirror is made after it.
    for (const WasmImport& import : needed) contents.push_back(wasm_for(import));
    ImportOverlay overlay(cargo_.folder(), workspace_, imports_);
    std::vector<std::string> outdated;
    for (std::size_t i = 0; i < needed.size(); ++i) {
      if (!contents[i] || !overlay.supply(needed[i], *contents[i])) continue;
      for (const WasmImport& import : imports_) {
        if (import.file == needed[i].file) outdated.push_back(import.importer);
      }
    }
    cargo_.clean(outdated);
    return overlay;
  }

  // A contract of another workspace is used as it was last built, and built only if it is missing.
  std::optional<Bytes> wasm_for(const WasmImport& import) {
    if (built_.contains(import.library)) return built_[import.library];
    if (fs::exists(import.file)) return read_file(import.file);
    const Path root = import.file.parent_path().parent_path().parent_path().parent_path();
    if (!fs::exists(root / "Cargo.toml") || std::ranges::count(outer_, root) > 0)
      return std::nullopt;
    for (const CargoPackage& package : read_workspace(root).packages) {
      if (package.library != import.library) continue;
      const CrateOptions other{.path = root,
                               .package = package.name,
                               .cli = options_.cli,
                               .locked = options_.locked,
                               .optimize = options_.optimize,
                               .apart = options_.apart};
      of_other_workspaces_.push_back(Builder(other, OptionsOf::build, outer_).build_all().front());
      return built_[import.library] = of_other_workspaces_.back().wasm;
    }
    return std::nullopt;
  }

  // The module as stellar-cli has it just before it optimises.
  [[nodiscard]] wasm::Module with_meta_and_spec(const wasm::Module& debug_build) const {
    const Bytes plain = strips_names(workspace_, options_.profile)
                            ? wasm::stripped(debug_build)
                            : wasm::without_dwarf(debug_build);
    wasm::Module module = wasm::decode(plain + options_.cli.meta_sections(options_.meta));
    if (!options_.cli.shakes_spec()) return module;
    const Bytes spec = module.custom("contractspecv0");
    const Bytes meta = module.custom("contractmetav0");
    return wasm::decode(owned(bridged(
        [&] { return bridge::shake_spec(slice(module.bytes), slice(spec), slice(meta)); })));
  }

  // Optimising takes seconds, so the last result is kept beside the hash of what it was made from.
  Bytes deployable(const CargoPackage& package, const wasm::Module& debug_build) {
    const wasm::Module plain = with_meta_and_spec(debug_build);
    const auto flags = options_.cli.optimizer_options();
    const Path kept = cargo_.folder() / (package.library + ".last");
    const Bytes stamp = sha256(fmt::format("{} {} ", options_.optimize, joined(flags, " ")) +
                               sha256(plain.bytes) + sha256(debug_build.bytes));
    if (const Bytes last = fs::exists(kept) ? read_file(kept) : "";
        last.starts_with(stamp) && is_stored(last.substr(hash_size), debug_build))
      return last.substr(hash_size);

    wasm::Module deployed = plain;
    StoredSymbols symbols{debug_build};
    if (options_.optimize)
      std::tie(deployed, symbols.origins) = optimize_with_origins(binaryen_, plain, flags);
    store_.add(deployed, symbols);
    write_file(kept, stamp + deployed.bytes);
    return deployed.bytes;
  }

  // The optimised code is kept, because many settings compile to the same code, and a second
  // `optimize` tries the same settings again.
  Bytes candidate_of(const wasm::Module& debug_build) {
    Bytes plain = with_meta_and_spec(debug_build).bytes;
    std::vector<std::string> flags = options_.cli.optimizer_options();
    flags[0] = options_.candidate->wasm_opt.value_or(options_.optimize ? flags[0] : "");
    if (flags[0].empty()) return plain;
    const Path kept = cargo_.folder() / "candidates" / to_hex(sha256(joined(flags, " ") + plain));
    if (!fs::exists(kept)) place(kept, binaryen_.optimize(plain, flags));
    return read_file(kept);
  }

  // The debug builds are compared too, since source whose lines have moved gives the same code.
  [[nodiscard]] bool is_stored(const Bytes& deployed, const wasm::Module& debug_build) const {
    try {
      const auto stored = store_.find(wasm::decode(deployed));
      return stored && stored->debug_build.bytes.starts_with(debug_build.bytes);
    } catch (const Malformed&) {
      return false;
    }
  }

  const CrateOptions& options_;
  OptionsOf kind_;
  std::vector<Path> outer_;
  CargoWorkspace workspace_;
  std::vector<CargoPackage> packages_;
  std::vector<WasmImport> imports_;
  Cargo cargo_;
  Binaryen binaryen_;
  SymbolStore store_;
  std::map<std::string, Bytes> built_;  // By library.
  std::vector<BuiltContract> of_other_workspaces_;
};

}  // namespace

std::vector<BuiltContract> build_crates(const CrateOptions& options) {
  return Builder(options).build_all();
}

BuiltContract build_crate(const CrateOptions& options) {
  Builder builder(options);
  if (builder.packages().size() == 1) return builder.build_all().front();
  const std::vector<std::string> names = mapped(builder.packages(), &CargoPackage::name);
  throw Error(
      fmt::format("{} holds several contracts: {}", options.path.string(), listed(names, 30)),
      "Give the folder of one, or name its package.");
}

ImportedBuilds build_imports(const CrateOptions& options, const std::vector<CargoPackage>& tested) {
  return Builder(options, OptionsOf::tests).build_imports(tested);
}

CrateOptions options_for_tested(const CrateOptions& options, const std::string& package) {
  const CargoWorkspace workspace = read_workspace(options.path);
  return as_tested(workspace, options, chosen_packages(workspace, package)[0]);
}

TestBuilds build_for_tests(const CrateOptions& options,
                           const std::vector<CargoPackage>& contracts) {
  return Builder(options, OptionsOf::tests).build_those_that_can_be(contracts);
}

}  // namespace soroprof
