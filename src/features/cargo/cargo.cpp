#include "features/cargo/cargo.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/lists.h"
#include "base/text.h"
#include "base/toml_table.h"
#include "engine/symbols/symbol_finder.h"
#include "engine/wasm/edit.h"
#include "features/cargo/cargo_config.h"

namespace soroprof {
namespace {

namespace fs = std::filesystem;
using Variables = std::map<std::string, std::string>;

// As flags, not as a Cargo profile: a profile goes into the symbols' hashes, which order the code.
constexpr const char* line_tables = "-Cdebuginfo=line-tables-only -Cstrip=none";

std::string flags_variable(const std::string& target) {
  return "CARGO_TARGET_" + uppercase(replaced(target, "-", "_")) + "_RUSTFLAGS";
}

std::string extended(const char* variable, const std::string& flags, const char* separator = " ") {
  const std::string added = replaced(flags, " ", separator);
  const auto present = environment(variable);
  return present ? *present + separator + added : added;
}

// rustup picks the toolchain by the folder, and so follows rust-toolchain.toml.
std::string rustc_version_in(const Path& folder) {
  const Finished asked = run_program(
      {.words = {environment("RUSTC").value_or("rustc"), "--version"}, .folder = folder});
  const std::vector<std::string> words = split(asked.output, ' ');
  if (asked.code != 0 || words.size() < 2) {
    throw Error("rustc does not run in " + folder.string(),
                "Its message is above. Install the toolchain that rust-toolchain.toml names.");
  }
  return words[1];
}

std::string first_error_in(const Path& log) {
  const std::vector<std::string> lines = split(read_file(log), '\n');
  const auto error = std::ranges::find_if(
      lines, [](const std::string& line) { return line.starts_with("error"); });
  return error == lines.end() ? "it gave no cause" : *error;
}

}  // namespace

std::string wasm_target_of(const std::string& rustc_version) {
  constexpr std::uint64_t first_with_wasm32v1 = 84;
  const std::vector<std::string> figures = split(rustc_version, '.');
  const bool is_old = figures.size() > 1 && figures[0] == "1" &&
                      parse_unsigned(figures[1]).value_or(UINT64_MAX) < first_with_wasm32v1;
  return is_old ? "wasm32-unknown-unknown" : "wasm32v1-none";
}

std::string wasm_target_in(const CargoWorkspace& workspace) {
  return wasm_target_of(rustc_version_in(workspace.manifest.parent_path()));
}

Cargo::Cargo(const CargoWorkspace& workspace, const CrateOptions& options,
             const std::vector<CargoPackage>& packages)
    : workspace_(workspace),
      options_(options),
      folder_(workspace.target_folder / "soroprof"),
      lock_(folder_),
      target_(wasm_target_in(workspace)) {
  std::vector<std::string> known;
  for (const CargoPackage& package : packages) append(known, package.features);
  for (const std::string& given : options.features) {
    for (const std::string& feature : split(replaced(given, " ", ","), ',')) {
      if (feature.empty()) continue;
      if (std::ranges::count(known, feature) == 0) {
        throw Error(
            fmt::format("no contract here has the feature '{}'", feature),
            known.empty() ? "They have no features." : "They have " + listed(known, 30) + ".");
      }
      features_.push_back(feature);
    }
  }
  forget_other_checkouts();
}

Path Cargo::file_of(const CargoPackage& package) const {
  return Path(target_) / (options_.profile == "dev" ? "debug" : options_.profile) /
         (package.library + ".wasm");
}

Launch Cargo::command(std::vector<std::string> words) const {
  words.insert(words.begin(), "cargo");
  words.insert(words.end(), {"--profile=" + options_.profile, "--target", target_});
  if (options_.locked) words.emplace_back("--locked");
  Launch cargo{.words = std::move(words), .folder = workspace_.manifest.parent_path()};
  send_output_to(cargo, folder_);
  return cargo;
}

// Cargo takes flags from just the first of these that is set.
Variables Cargo::flag_variables() const {
  if (environment("CARGO_ENCODED_RUSTFLAGS"))
    return {{"CARGO_ENCODED_RUSTFLAGS", extended("CARGO_ENCODED_RUSTFLAGS", line_tables, "\x1f")}};
  if (environment("RUSTFLAGS")) return {{"RUSTFLAGS", extended("RUSTFLAGS", line_tables)}};
  // This variable's flags are joined with those for the target in .cargo/config.toml.
  const std::string of_target = flags_variable(target_);
  std::vector<std::string> flags = options_.candidate.value_or(BuildSettings()).rustflags();
  if (!flags.empty() || environment(of_target.c_str()) || has_target_flags(workspace_, target_)) {
    const std::vector<std::string> kept =
        flags.empty() ? flags : flags_to_keep(workspace_, target_);
    flags.insert(flags.begin(), kept.begin(), kept.end());
    flags.emplace_back(line_tables);
    return {{of_target, extended(of_target.c_str(), joined(flags, " "))}};
  }
  // Panic messages hold paths, so stellar-cli's remapping is part of the code.
  const std::string registry = (cargo_home() / "registry/src").string();
  const std::string remap =
      registry.find(' ') == std::string::npos ? "--remap-path-prefix=" + registry + "= " : "";
  return {{"CARGO_BUILD_RUSTFLAGS", extended("CARGO_BUILD_RUSTFLAGS", remap + line_tables)}};
}

Bytes Cargo::compile(const CargoPackage& package, const Variables& variables) const {
  Variables all = flag_variables();
  all.insert(variables.begin(), variables.end());
  Bytes wasm = compile_with(package, all);
  if (wasm::has_dwarf(decode_contract(wasm, folder_ / file_of(package)))) return wasm;
  // Flags under a `cfg` in .cargo/config.toml hide ours too.
  all = variables;
  all[flags_variable(target_)] = line_tables;
  return compile_with(package, all);
}

Bytes Cargo::compile_with(const CargoPackage& package, Variables variables) const {
  Launch cargo =
      command({"rustc", "--lib", "--crate-type=cdylib", "--manifest-path", package.manifest});
  variables.merge(options_.cli.variables());
  cargo.environment.merge(variables);
  if (options_.all_features) cargo.words.emplace_back("--all-features");
  if (!options_.default_features) cargo.words.emplace_back("--no-default-features");
  for (const std::string& feature : features_) {
    if (std::ranges::count(package.features, feature) > 0)
      cargo.words.push_back("--features=" + feature);
  }
  if (options_.candidate) {
    for (const auto& [keys, value] : options_.candidate->profile)
      cargo.words.push_back(fmt::format(
          "--config={}.{}={}", dotted_key({"profile", options_.profile}), dotted_key(keys), value));
    cargo.errors = folder_ / "candidate.log";
  }
  if (run_program(cargo).code != 0) {
    if (cargo.errors)
      throw Error(
          fmt::format("Cargo could not build {}: {}", package.name, first_error_in(*cargo.errors)),
          "");
    throw Error(fmt::format("Cargo could not build {}", package.name),
                fmt::format("Its message is above. If it cannot find `core`, run this in {}: "
                            "rustup target add {}",
                            workspace_.manifest.parent_path().string(), target_));
  }
  return read_file(folder_ / file_of(package));
}

void Cargo::clean(const std::vector<std::string>& packages) const {
  if (packages.empty() || !fs::exists(folder_ / target_)) return;
  Launch cargo = command({"clean", "--quiet", "--manifest-path", workspace_.manifest});
  for (const std::string& package : packages) cargo.words.push_back("--package=" + package);
  if (run_program(cargo).code != 0)
    throw Error("Cargo could not clean " + folder_.string(), "Its message is above.");
}

// Cargo knows a member by its path within the workspace, and judges by dates. So in a target
// folder that two checkouts share, one's build can pass for the other's.
void Cargo::forget_other_checkouts() const {
  const Path marker =
      folder_ / fmt::format("checkout.{}.{}", target_, Path(options_.profile).filename().string());
  if (fs::exists(marker) && read_file(marker) == workspace_.root.string()) return;
  const std::vector<std::string> members = mapped(workspace_.packages, &CargoPackage::name);
  clean(members);
  write_file(marker, workspace_.root.string());
}

}  // namespace soroprof
