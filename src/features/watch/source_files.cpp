#include "features/watch/source_files.h"

#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include "base/crypto.h"

namespace soroprof {
namespace {

bool holds_sources(const Path& folder) {
  const std::string name = folder.filename();
  return (name == ".cargo" || !name.starts_with('.')) && name != "target" &&
         name != "node_modules" && name != "test_snapshots" && !is_present(folder / "CACHEDIR.TAG");
}

bool is_source(const Path& file) {
  // An editor's lock and backup files have names such as .#lib.rs.
  if (file.filename().string().starts_with('.')) return false;
  return file.extension() == ".rs" || file.extension() == ".toml" ||
         (file.extension() == ".tsv" && file.parent_path().filename() == "baselines");
}

// Files come and go while they are listed, and that is no error.
std::set<Path> sources_in(const std::set<Path>& roots) {
  namespace fs = std::filesystem;
  std::set<Path> files;
  for (const Path& root : roots) {
    if (is_file(root)) files.insert(root);
    std::error_code failure;
    for (fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied,
                                                failure);
         entry != end(entry); entry.increment(failure)) {
      if (entry->is_directory(failure)) {
        if (!holds_sources(*entry)) entry.disable_recursion_pending();
      } else if (is_source(*entry) && entry->is_regular_file(failure)) {
        files.insert(*entry);
      }
    }
  }
  return files;
}

}  // namespace

void SourceFiles::add_workspace(const Path& crate) {
  if (roots.contains(std::filesystem::weakly_canonical(crate))) return;
  const CargoWorkspace workspace = read_workspace(crate);
  roots.insert(workspace.root);
  for (const CargoPackage& package : workspace.packages) {
    roots.insert(package.manifest.parent_path());
    roots.insert(package.local_dependencies.begin(), package.local_dependencies.end());
  }
}

void SourceFiles::add_scenario(const Scenario& scenario) {
  const auto add = [&](const std::optional<Path>& file) {
    if (file) roots.insert(*file);
  };
  add(scenario.folder / "baselines");
  add(scenario.state);
  add(scenario.settings);
  for (const ScenarioCall& call : scenario.calls) add(call.trace);
  for (const ScenarioContract& contract : scenario.contracts) {
    add(contract.wasm);
    if (contract.crate) add_workspace(contract.crate->path);
  }
  // One that only replays traces runs them on the workspace that it is in.
  if (const auto manifest = find_manifest(scenario.folder / ".");
      manifest && scenario.contracts.empty())
    add_workspace(*manifest);
}

bool SourceFiles::covers(const Path& file) const {
  return std::ranges::any_of(roots, [&](const Path& root) {
    return root == file || (is_source(file) && std::ranges::mismatch(root, file).in1 == root.end());
  });
}

Bytes SourceFiles::stamp() const {
  std::string all;
  for (const Path& file : sources_in(roots)) {
    std::error_code gone;
    all += fmt::format(
        "{} {} {}\n", file.string(), file_size(file, gone),
        static_cast<std::int64_t>(last_write_time(file, gone).time_since_epoch().count()));
  }
  return sha256(all);
}

Bytes SourceFiles::digest() const {
  std::string all;
  for (const Path& file : sources_in(roots)) {
    std::ostringstream contents;
    contents << std::ifstream(file, std::ios::binary).rdbuf();
    all += file.string() + sha256(contents.view());
  }
  return sha256(all);
}

}  // namespace soroprof
