#include "local/crates/crate_build.h"

#include <bridge/xdr.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/crypto.h"
#include "base/process.h"
#include "base/text.h"
#include "host/bridge.h"
#include "local/crates/cargo_workspace.h"
#include "local/crates/wasm_imports.h"
#include "symbols/symbol_finder.h"
#include "wasm/custom_sections.h"

namespace soroprof {
namespace {

namespace fs = std::filesystem;
using Variables = std::map<std::string, std::string>;

constexpr const char* target = "wasm32v1-none";
// As flags, not as a Cargo profile: a profile goes into the symbols' hashes, which order the code.
constexpr const char* line_tables = "-Cdebuginfo=line-tables-only -Cstrip=none";
constexpr const char* target_flags = "CARGO_TARGET_WASM32V1_NONE_RUSTFLAGS";

std::string extended(const char* variable, const std::string& flags, const char* separator = " ") {
  const std::string added = replaced(flags, " ", separator);
  const auto present = environment(variable);
  return present ? *present + separator + added : added;
}

// Cargo takes flags from just the first of these that is set.
Variables with_line_tables() {
  if (environment("CARGO_ENCODED_RUSTFLAGS"))
    return {{"CARGO_ENCODED_RUSTFLAGS", extended("CARGO_ENCODED_RUSTFLAGS", line_tables, "\x1f")}};
  for (const char* variable : {"RUSTFLAGS", target_flags}) {
    if (environment(variable)) return {{variable, extended(variable, line_tables)}};
  }
  // Panic messages hold paths, so stellar-cli's remapping is part of the code.
  const Path home =
      environment("CARGO_HOME").value_or(environment("HOME").value_or("") + "/.cargo");
  const std::string registry = (home / "registry/src").string();
  const std::string remap =
      registry.find(' ') == std::string::npos ? "--remap-path-prefix=" + registry + "= " : "";
  return {{"CARGO_BUILD_RUSTFLAGS", extended("CARGO_BUILD_RUSTFLAGS", remap + line_tables)}};
}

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

class Builder {
 public:
  Builder(const CrateOptions& options, const Tell& tell)
      : options_(options),
        workspace_(read_workspace(options.path)),
        packages_(options.whole_workspace ? all_contracts(workspace_)
                                          : chosen_packages(workspace_, options.package)),
        // A folder of our own, so that our flags and stellar-cli's do not undo each other's builds.
        folder_(workspace_.target_folder / "soroprof"),
        binaryen_(tell) {
    for (const std::string& given : options.features) {
      for (const std::string& feature : split(replaced(given, " ", ","), ',')) {
        if (!feature.empty()) features_.push_back(feature);
      }
    }
    for (const std::string& feature : features_) require_feature(feature);
  }

  [[nodiscard]] const std::vector<CargoPackage>& packages() const { return packages_; }

  std::vector<BuiltContract> build_all() {
    forget_other_checkouts();
    std::vector<BuiltContract> wanted;
    for (const BuildStep& step : build_order(workspace_, packages_)) {
      BuiltContract built = build(step);
      if (std::ranges::count(packages_, built.package, &CargoPackage::name) > 0)
        wanted.push_back(std::move(built));
    }
    return wanted;
  }

 private:
  BuiltContract build(const BuildStep& step) {
    const CargoPackage& package = step.package;
    wasm::Module debug_build = compile(package, with_line_tables());
    // Flags for the target in .cargo/config.toml hide ours, but are joined with this variable's.
    if (!wasm::has_dwarf(debug_build))
      debug_build = compile(package, {{target_flags, line_tables}});

    BuiltContract built{
        package.name, workspace_.target_folder / target / "release" / (package.library + ".wasm")};
    built.wasm = deployable(package, debug_build);
    built.symbols = store_.file_for(wasm::decode(built.wasm));
    place(built.file, built.wasm);
    // An import names Cargo's usual folder, even where CARGO_TARGET_DIR has moved it.
    const Path usual = workspace_.root / "target" / target / "release" / built.file.filename();
    if (std::ranges::count(step.imported_from, usual) > 0) place(usual, built.wasm);
    return built;
  }

  // Cargo knows a member by its path within the workspace, and judges by dates. So in a target
  // folder that two checkouts share, one's build can pass for the other's.
  void forget_other_checkouts() const {
    const Path marker = folder_ / "checkout";
    if (fs::exists(marker) && read_file(marker) == workspace_.root.string()) return;
    if (fs::exists(folder_ / target)) {
      Launch clean{{"cargo", "clean", "--quiet", "--release", "--target", target, "--manifest-path",
                    workspace_.manifest, "--target-dir", folder_},
                   {},
                   workspace_.manifest.parent_path()};
      for (const CargoPackage& package : workspace_.packages)
        clean.words.push_back("--package=" + package.name);
      if (options_.locked) clean.words.emplace_back("--locked");
      if (run_program(clean).code != 0)
        throw Error("Cargo could not clean " + folder_.string(), "Its message is above.");
    }
    fs::create_directories(folder_);
    write_file(marker, workspace_.root.string());
  }

  void require_feature(const std::string& feature) const {
    std::vector<std::string> known;
    for (const CargoPackage& package : packages_)
      known.insert(known.end(), package.features.begin(), package.features.end());
    if (std::ranges::count(known, feature) > 0) return;
    throw Error(fmt::format("no contract here has the feature '{}'", feature),
                known.empty() ? "They have no features." : "They have " + listed(known, 30) + ".");
  }

  [[nodiscard]] wasm::Module compile(const CargoPackage& package, Variables variables) const {
    variables["SOROBAN_SDK_BUILD_SYSTEM_SUPPORTS_SPEC_SHAKING_V2"] = "1";
    Launch cargo{{"cargo", "rustc", "--lib", "--crate-type=cdylib", "--release", "--target", target,
                  "--manifest-path", package.manifest, "--target-dir", folder_},
                 std::move(variables),
                 workspace_.manifest.parent_path()};
    if (options_.locked) cargo.words.emplace_back("--locked");
    for (const std::string& feature : features_) {
      if (std::ranges::count(package.features, feature) > 0)
        cargo.words.push_back("--features=" + feature);
    }
    if (run_program(cargo).code != 0) {
      throw Error(
          fmt::format("Cargo could not build {}", package.name),
          fmt::format("Its message is above. If it cannot find `core`, run: rustup target add {}",
                      target));
    }
    const Path file = folder_ / target / "release" / (package.library + ".wasm");
    return decode_contract(read_file(file), file);
  }

  // Optimising takes seconds, so the last result is kept beside the hash of what it was made from.
  Bytes deployable(const CargoPackage& package, const wasm::Module& debug_build) {
    const Path kept = folder_ / (package.library + ".last");
    const Bytes stamp = sha256(fmt::format("{} {} {}", options_.optimize, workspace_.strips_names,
                                           to_hex(sha256(debug_build.bytes))));
    if (const Bytes last = fs::exists(kept) ? read_file(kept) : "";
        last.starts_with(stamp) && is_stored(last.substr(hash_size), debug_build))
      return last.substr(hash_size);

    const Bytes plain =
        workspace_.strips_names ? wasm::stripped(debug_build) : wasm::without_dwarf(debug_build);
    const wasm::Module shaken =
        wasm::decode(owned(bridged([&] { return bridge::shake_spec(slice(plain)); })));
    const auto flags = Binaryen::stellar_options();
    const wasm::Module deployed =
        options_.optimize ? wasm::decode(binaryen_.optimize(shaken.bytes, flags)) : shaken;
    StoredSymbols symbols{debug_build};
    if (options_.optimize) symbols.origins = trace_origins(binaryen_, shaken, flags, deployed);
    store_.add(deployed, symbols);
    write_file(kept, stamp + deployed.bytes);
    return deployed.bytes;
  }

  // The same code can come from source whose lines have moved, so its being there is not enough.
  [[nodiscard]] bool is_stored(const Bytes& deployed, const wasm::Module& debug_build) const {
    try {
      const auto stored = store_.find(wasm::decode(deployed));
      return stored && stored->debug_build.bytes.starts_with(debug_build.bytes);
    } catch (const Malformed&) {
      return false;
    }
  }

  const CrateOptions& options_;
  CargoWorkspace workspace_;
  std::vector<CargoPackage> packages_;
  Path folder_;
  Binaryen binaryen_;
  SymbolStore store_;
  std::vector<std::string> features_;
};

}  // namespace

std::vector<BuiltContract> build_crates(const CrateOptions& options, const Tell& tell) {
  return Builder(options, tell).build_all();
}

BuiltContract build_crate(const CrateOptions& options, const Tell& tell) {
  Builder builder(options, tell);
  if (builder.packages().size() == 1) return builder.build_all().front();
  std::vector<std::string> names;
  for (const CargoPackage& package : builder.packages()) names.push_back(package.name);
  throw Error(
      fmt::format("{} holds several contracts: {}", options.path.string(), listed(names, 30)),
      "Give the folder of one, or name its package.");
}

}  // namespace soroprof
