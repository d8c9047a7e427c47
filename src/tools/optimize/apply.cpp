#include "tools/optimize/apply.h"

#include <fmt/format.h>

#include "base/crypto.h"
#include "base/interrupts.h"
#include "base/task.h"
#include "project/cargo/deploy_checks.h"
#include "tools/optimize/changes.h"

namespace soroprof {
namespace {

class FileEdits {
 public:
  void make(const SettingChange& change) {
    const bool exists = is_file(change.file);
    // A link stays one.
    const Path file = exists ? std::filesystem::canonical(change.file) : change.file;
    const auto original = exists ? std::optional(read_file(file)) : std::nullopt;
    const std::string text = with_change(as_utf8(original.value_or("")), change);
    write_file(file, text);
    edits_.try_emplace(file, Edit{original}).first->second.written = text;
  }

  void undo() const {
    for (const auto& [file, edit] : edits_) {
      if (!is_file(file) || read_file(file) != edit.written) {
        warn(file.string() + " was edited meanwhile, so it is not put back. Check its settings.");
      } else if (edit.original) {
        write_file(file, *edit.original);
      } else {
        std::filesystem::remove(file);
      }
    }
  }

 private:
  struct Edit {
    std::optional<Bytes> original;
    Bytes written;
  };
  std::map<Path, Edit> edits_;
};

Error not_as_measured(const std::string& package, const std::string& remedy) {
  return {fmt::format("with the new settings in its files, {} is not the code that was measured, "
                      "so they are not applied",
                      package),
          remedy};
}

// A crate's build script is part of its symbols' hashes, which order the code. So a new script can
// give other bytes than the trial did, and then those are measured in their turn.
void measure_with_scripts(const Measurer& measurer, Candidate& best) {
  BuildSettings settings = best.settings;
  settings.stack_size.reset();
  const Builds builds = measurer.build(settings);
  if (builds == best.builds) return;
  for (const WorkloadContract& contract : measurer.contracts()) {
    const Bytes hash = sha256(contract.wasm);
    if (wasm::decode(builds.at(hash)).initial_pages !=
        wasm::decode(best.builds.at(hash)).initial_pages)
      throw not_as_measured(contract.package,
                            "Its build script, or a dependency's, may print another stack size.");
  }
  best.measurement = measurer.measure(builds);
  best.builds = builds;
}

void check_plain_builds(const Measurer& measurer, const Candidate& best) {
  const CargoWorkspace edited = read_workspace(measurer.workspace().manifest);
  for (const WorkloadContract& contract : measurer.contracts()) {
    const Bytes wasm = build_crate(*contract.crate).wasm;
    if (wasm != best.builds.at(sha256(contract.wasm)))
      throw not_as_measured(contract.package,
                            "A CARGO_PROFILE_ variable or a config file may override them. Remove "
                            "that, and run this again.");
    require_enough_stack(wasm::decode(wasm), chosen_packages(edited, contract.package)[0]);
  }
}

}  // namespace

void apply_best(const Measurer& measurer, Optimization& found) {
  Candidate& best = found.candidates[found.best];
  const HeldInterrupts interrupts;
  FileEdits edits;
  try {
    tell("Building with the new settings, to check them.");
    for (const SettingChange& change : found.changes) {
      if (change.is_of_stack()) edits.make(change);
    }
    if (best.settings.stack_size) measure_with_scripts(measurer, best);
    for (const SettingChange& change : found.changes) {
      if (!change.is_of_stack()) edits.make(change);
    }
    check_plain_builds(measurer, best);
    stop_if_cancelled();
  } catch (...) {
    edits.undo();
    throw;
  }
}

}  // namespace soroprof
