#include "tools/optimize/changes.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/crypto.h"
#include "base/toml_table.h"
#include "engine/wasm/stack_shortfall.h"
#include "project/cargo/cargo.h"
#include "project/cargo/cargo_config.h"
#include "project/cargo/cargo_features.h"
#include "tools/optimize/build_script.h"

namespace soroprof {
namespace {

// Throws Malformed if editing it would do nothing, or would change another package.
Path own_script_of(const CargoPackage& package, const Measurer& measurer) {
  if (!package.build_script) {
    const Json manifest = parse_toml(read_text(package.manifest), package.manifest).root;
    if (optional_field(optional_field(manifest, "package"), "build") == false)
      throw Malformed("its Cargo.toml has build = false");
    return package.manifest.parent_path() / "build.rs";
  }
  const Path script = std::filesystem::canonical(*package.build_script);
  const Path root = std::filesystem::canonical(measurer.workspace().root);
  if (std::ranges::mismatch(root, script).in1 != root.end())
    throw Malformed("its build script is outside the workspace");
  for (const CargoPackage& other : measurer.workspace().packages) {
    if (!measurer.measures(other) && other.build_script &&
        std::filesystem::equivalent(*other.build_script, script))
      throw Malformed("it shares its build script with " + other.name);
  }
  return script;
}

SettingChange stack_change(const CargoPackage& package, const Measurer& measurer,
                           std::uint64_t size) {
  return decoding(
      [&] {
        const Path file = own_script_of(package, measurer);
        const std::string script = is_file(file) ? read_text(file) : "";
        // A script that cannot be edited is found out now, and not when it is to be.
        with_stack_size(script, size);
        return SettingChange{file, {stack_key}, std::to_string(size), stack_size_in(script)};
      },
      [&](const std::string& reason) {
        return Error(fmt::format("the stack of {} must be set by hand, with a build script that "
                                 "prints {} for Wasm, since {}",
                                 package.name, stack_instruction(size), reason),
                     "");
      });
}

std::string shell_word(const std::string& word) {
  const bool is_plain = std::ranges::all_of(word, [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("-_=./,").find(static_cast<char>(letter)) != std::string_view::npos;
  });
  return is_plain ? word : "'" + replaced(word, "'", R"('\'')") + "'";
}

std::string command_line(const std::vector<std::string>& words) {
  return printable(joined(mapped(words, shell_word), " "));
}

std::string build_command(const CrateOptions& crate, const CargoPackage& package,
                          const BuildSettings& settings) {
  std::vector<std::string> words{"stellar", "contract", "build", "--package=" + package.name};
  append(words, feature_options_for(crate, package));
  if (crate.profile != "release") words.push_back("--profile=" + crate.profile);
  for (const auto& [key, value] : crate.meta)
    words.push_back(fmt::format("--meta={}={}", key, value));
  if (const bool optimizes = crate.optimize && !settings.wasm_opt;
      optimizes != crate.cli.optimizes_by_default())
    words.emplace_back(optimizes ? "--optimize" : "--optimize=false");
  if (!settings.inline_threshold) return command_line(words);
  // stellar-cli adds its own flag to this variable, and any other would hide that flag.
  return fmt::format(R"(CARGO_BUILD_RUSTFLAGS="$CARGO_BUILD_RUSTFLAGS {}" {})",
                     settings.inline_flag(), command_line(words));
}

}  // namespace

std::vector<SettingChange> changes_for(const Measurer& measurer, const Candidate& candidate) {
  const CargoWorkspace& workspace = measurer.workspace();
  const std::string& profile = measurer.contracts()[0].crate->profile;
  std::vector<SettingChange> changes;
  for (const auto& [keys, value] : candidate.settings.profile) {
    const Json before = profile_setting(workspace, profile, keys);
    changes.push_back({workspace.root / "Cargo.toml",
                       {"profile", profile},
                       value,
                       before.is_null() ? "" : to_text(before)});
    append(changes.back().keys, keys);
  }
  const std::optional<std::uint64_t> size = candidate.settings.stack_size;
  if (!size) return changes;
  for (const WorkloadContract& contract : measurer.contracts()) {
    const CargoPackage package = chosen_packages(workspace, contract.package)[0];
    add_once(changes, stack_change(package, measurer, *size));
    // Only --stack-size gives a stack that is not proved, and `build` must know of that promise.
    const Bytes& wasm = candidate.builds.at(sha256(contract.wasm));
    if (wasm::stack_shortfall(wasm::decode(wasm), package.name))
      add_once(changes, SettingChange{package.manifest,
                                      {"package", "metadata", "soroprof", accepted_stack_key},
                                      std::to_string(*size),
                                      package.accepted_stack_size
                                          ? std::to_string(*package.accepted_stack_size)
                                          : ""});
  }
  return changes;
}

std::string with_change(const std::string& text, const SettingChange& change) {
  return decoding(
      [&] {
        if (change.is_of_stack())
          return with_stack_size(text, parse_unsigned(change.value).value());
        const std::string edited = with_toml_value(text, change.keys, change.value);
        return text.find("\r\n") == std::string::npos
                   ? edited
                   : replaced(replaced(edited, "\r\n", "\n"), "\n", "\r\n");
      },
      [&](const std::string& reason) {
        return Error(fmt::format("{} cannot be set in {}: {}", dotted_key(change.keys),
                                 change.file.string(), reason),
                     "Set it by hand.");
      });
}

std::vector<std::string> commands_for(const Measurer& measurer, const BuildSettings& settings) {
  const CargoWorkspace& workspace = measurer.workspace();
  std::vector<std::string> commands;
  for (const WorkloadContract& contract : measurer.contracts()) {
    const CrateOptions& crate = *contract.crate;
    const CargoPackage package = chosen_packages(workspace, contract.package)[0];
    commands.push_back(build_command(crate, package, settings));
    if (settings.wasm_opt.value_or("").empty()) continue;
    std::vector<std::string> words = crate.cli.optimizer_options();
    words[0] = *settings.wasm_opt;
    const Path built =
        workspace.target_folder / built_file(target_of(workspace, crate), crate.profile, package);
    words.insert(words.begin(), "wasm-opt");
    words.insert(words.end(), {built.lexically_proximate(workspace.root), "-o", built.filename()});
    commands.push_back(command_line(words));
  }
  return commands;
}

}  // namespace soroprof
