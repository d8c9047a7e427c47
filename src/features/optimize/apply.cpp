#include "features/optimize/apply.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/crypto.h"
#include "base/task.h"
#include "base/toml_table.h"
#include "features/cargo/cargo.h"
#include "features/cargo/cargo_config.h"

namespace soroprof {
namespace {

std::string with_flag(const std::string& text, const SettingChange& change) {
  const Json root = parse_toml(text, change.file).root;
  const Json* present = &root;
  for (const std::string& key : change.keys) present = &optional_field(*present, key);
  if (present->is_null())
    return with_toml_value(text, change.keys, to_text(Json::array({change.value})));

  // Flags are a list, or one text.
  std::vector<std::string> flags =
      present->is_array() ? mapped(*present, string_of) : split(string_of(*present), ' ');
  const std::size_t number = change.value.rfind('=') + 1;
  const std::size_t start = change.value.rfind('=', number - 2) + 1;
  const std::string name = change.value.substr(start, number - start);
  std::size_t index = flags.size();
  for (std::size_t i = 0; i < flags.size(); ++i) {
    if (!name.empty() && start > 0 && flags[i].find(name) != std::string::npos) index = i;
  }
  if (index == flags.size()) {
    flags.push_back(change.value);
  } else {
    flags[index] = flags[index].substr(0, flags[index].find(name)) + change.value.substr(start);
  }
  if (!present->is_array()) return with_toml_value(text, change.keys, to_text(joined(flags, " ")));
  std::vector<std::string> keys = change.keys;
  keys.push_back(std::to_string(index));
  return with_toml_value(text, keys, to_text(flags[index]));
}

// It remembers what each file held.
class FileEdits {
 public:
  void make(const SettingChange& change) {
    const bool exists = is_file(change.file);
    // A link stays one.
    const Path file = exists ? std::filesystem::canonical(change.file) : change.file;
    originals_.try_emplace(file, exists ? std::optional(read_file(file)) : std::nullopt);
    const std::string edited = with_change(exists ? read_text(file) : "", change);
    std::filesystem::create_directories(file.parent_path());
    write_file(file, edited);
  }

  void undo() const {
    for (const auto& [file, bytes] : originals_) {
      if (bytes) {
        write_file(file, *bytes);
      } else {
        std::filesystem::remove(file);
      }
    }
  }

 private:
  std::map<Path, std::optional<Bytes>> originals_;
};

}  // namespace

void require_plain_environment() {
  for (const char* variable : {"RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS"}) {
    if (environment(variable))
      throw Error(
          fmt::format("{} is set, so Cargo would ignore the flags that are to be tried", variable),
          "Unset it, and keep your flags in .cargo/config.toml.");
  }
}

std::vector<SettingChange> changes_for(const Measurer& measurer, const BuildSettings& settings) {
  const CargoWorkspace& workspace = measurer.workspace();
  const std::string& profile = measurer.workload().contracts[0].crate.profile;
  std::vector<SettingChange> changes;
  for (const auto& [keys, value] : settings.profile) {
    const Json before = profile_setting(workspace, profile, keys);
    changes.push_back({workspace.root / "Cargo.toml",
                       {"profile", profile},
                       value,
                       before.is_null() ? "" : to_text(before)});
    append(changes.back().keys, keys);
  }
  if (settings.rustflags().empty()) return changes;
  // Cargo prefers the older name.
  const Path config = workspace.root / ".cargo" /
                      (is_file(workspace.root / ".cargo/config") ? "config" : "config.toml");
  const std::string target = wasm_target_in(workspace);
  std::vector<std::string> flags = flags_to_keep(workspace, target);
  append(flags, settings.rustflags());
  for (const std::string& flag : flags)
    changes.push_back({config, {"target", target, "rustflags"}, flag});
  return changes;
}

std::vector<std::string> commands_for(const Measurer& measurer, const std::string& level) {
  std::vector<std::string> commands;
  for (const WorkloadContract& contract : measurer.workload().contracts) {
    const CrateOptions& crate = contract.crate;
    add_once(commands, std::string("stellar contract build") +
                           (crate.cli.optimizes_by_default() ? " --optimize=false" : ""));
    if (level.empty()) continue;
    std::vector<std::string> flags = crate.cli.optimizer_options();
    flags[0] = level;
    commands.push_back(printable(
        fmt::format("wasm-opt {0} target/{1}/{2}/{3}.wasm -o {3}.wasm", joined(flags, " "),
                    wasm_target_in(measurer.workspace()), crate.profile,
                    chosen_packages(measurer.workspace(), contract.package)[0].library)));
  }
  return commands;
}

std::string with_change(const std::string& text, const SettingChange& change) {
  const std::string edited = decoding(
      [&] {
        return change.keys.back() == "rustflags" ? with_flag(text, change)
                                                 : with_toml_value(text, change.keys, change.value);
      },
      [&](const std::string& reason) {
        return Error(fmt::format("{} cannot be set in {}: {}", dotted_key(change.keys),
                                 change.file.string(), reason),
                     "Set it by hand.");
      });
  return text.find("\r\n") == std::string::npos
             ? edited
             : replaced(replaced(edited, "\r\n", "\n"), "\n", "\r\n");
}

void apply_best(const Measurer& measurer, const Optimization& found) {
  FileEdits edits;
  try {
    for (const SettingChange& change : found.changes) edits.make(change);
    tell("Building with the new settings, to check them.");
    for (const WorkloadContract& contract : measurer.workload().contracts) {
      if (build_crate(contract.crate).wasm ==
          found.candidates[found.best].builds.at(sha256(contract.wasm)))
        continue;
      throw Error(fmt::format("with the new settings in its files, {} is not the code that was "
                              "measured, so they are not applied",
                              contract.package),
                  "A CARGO_PROFILE_ variable or another config file may override them. Remove "
                  "that, and run this again.");
    }
  } catch (...) {
    edits.undo();
    throw;
  }
}

}  // namespace soroprof
