#include "project/cargo/cargo.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/lists.h"
#include "base/text.h"
#include "base/toml_table.h"
#include "project/cargo/cargo_config.h"

namespace soroprof {
namespace {

using Variables = std::map<std::string, std::string>;

// Cargo takes rustflags from just one of several places, so adding ours to any would hide the
// user's or be hidden by them. Nor can they go in a profile, which is part of the symbols' hashes
// and so orders the code. This wrapper adds them after Cargo has chosen.
//
// The linker takes the last stack size that it is given, and Cargo puts rustflags and a build
// script's after a trial's. So the wrapper repeats the trial's at the end.
constexpr std::string_view add_flags = R"sh(#!/bin/sh
case " $* " in
  *" --target wasm32"*) set -- "$@" -Cdebuginfo=line-tables-only -Cstrip=none ;;
esac
for word; do
  if [ -n "$word" ] && [ "$word" = "$SOROPROF_LAST_FLAG" ]; then set -- "$@" "$word"; fi
done
exec ${SOROPROF_NEXT_WRAPPER:+"$SOROPROF_NEXT_WRAPPER"} "$@"
)sh";

std::string first_error_in(const Path& log) {
  const std::vector<std::string> lines = split(read_file(log), '\n');
  const auto error = std::ranges::find_if(
      lines, [](const std::string& line) { return line.starts_with("error"); });
  return error == lines.end() ? "it gave no cause" : *error;
}

}  // namespace

Toolchain toolchain_of(const CargoWorkspace& workspace, const CrateOptions& options) {
  return {workspace.manifest.parent_path(), options.toolchain};
}

std::string target_of(const CargoWorkspace& workspace, const CrateOptions& options) {
  return options.target.empty() ? wasm_target_of(toolchain_of(workspace, options).version())
                                : options.target;
}

Path built_file(const std::string& target, const std::string& profile,
                const CargoPackage& package) {
  return Path(target) / (profile == "dev" ? "debug" : profile) / (package.library + ".wasm");
}

Cargo::Cargo(const CargoWorkspace& workspace, const CrateOptions& options)
    : workspace_(workspace),
      options_(options),
      folder_(workspace.target_folder / "soroprof"),
      lock_(folder_),
      target_(target_of(workspace, options)) {
  write_script(folder_ / "add-flags", add_flags);
  const std::string profile = Path(options.profile).filename();
  clean_if_changed(folder_ / fmt::format("checkout.{}.{}", target_, profile),
                   workspace.root.string(), command("clean", workspace.manifest),
                   mapped(workspace.packages, &CargoPackage::name));
}

Launch Cargo::command(const char* name, const Path& manifest) const {
  std::vector<std::string> words{
      "cargo",    name,   "--manifest-path", manifest, "--profile=" + options_.profile,
      "--target", target_};
  if (options_.locked) words.emplace_back("--locked");
  const Toolchain toolchain = toolchain_of(workspace_, options_);
  Launch cargo{std::move(words), toolchain.variables(), toolchain.folder};
  send_output_to(cargo, folder_);
  return cargo;
}

// The rustflags that stellar-cli sets. Panic messages hold paths, so its remapping of paths changes
// the code.
std::string Cargo::build_flags() const {
  std::vector<std::string> flags;
  if (const auto own = environment("CARGO_BUILD_RUSTFLAGS")) flags.push_back(*own);
  if (options_.candidate && options_.candidate->inline_threshold)
    flags.push_back(options_.candidate->inline_flag());
  if (const std::string registry = cargo_home() / "registry/src";
      registry.find_first_of(" \t\n") == std::string::npos)
    flags.push_back("--remap-path-prefix=" + registry + "=");
  return joined(flags, " ");
}

Bytes Cargo::compile(const CargoPackage& package, const std::vector<std::string>& features,
                     Variables variables) const {
  Launch cargo = command("rustc", package.manifest);
  cargo.words.insert(cargo.words.end(), {"--lib", "--crate-type=cdylib"});
  append(cargo.words, features);
  add_rustc_wrapper(variables, folder_ / "add-flags", workspace_);
  variables["CARGO_BUILD_RUSTFLAGS"] = build_flags();
  variables.merge(options_.cli.variables());
  cargo.environment.merge(variables);
  if (options_.candidate) {
    for (const auto& [keys, value] : options_.candidate->profile)
      cargo.words.push_back(fmt::format(
          "--config={}.{}={}", dotted_key({"profile", options_.profile}), dotted_key(keys), value));
    if (const auto size = options_.candidate->stack_size;
        size && std::ranges::count(options_.stack_owners, package.name) > 0) {
      const std::string flag = fmt::format("-Clink-arg=-zstack-size={}", *size);
      cargo.words.insert(cargo.words.end(), {"--", flag});
      cargo.environment["SOROPROF_LAST_FLAG"] = flag;
    }
    cargo.errors = folder_ / "candidate.log";
  }
  if (run_program(cargo).code != 0) {
    if (cargo.errors)
      throw Error(
          fmt::format("Cargo could not build {}: {}", package.name, first_error_in(*cargo.errors)),
          "");
    throw Error(
        fmt::format("Cargo could not build {}", package.name),
        fmt::format("Its message is above. If it cannot find `core`, run this in {}: "
                    "rustup target add {}{}",
                    workspace_.manifest.parent_path().string(), target_,
                    options_.toolchain.empty() ? "" : " --toolchain " + options_.toolchain));
  }
  return read_file(folder_ / file_of(package));
}

void Cargo::clean(const std::vector<std::string>& packages) const {
  if (is_folder(folder_ / target_)) clean_packages(command("clean", workspace_.manifest), packages);
}

}  // namespace soroprof
