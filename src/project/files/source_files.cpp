#include "project/files/source_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "base/crypto.h"
#include "project/cargo/cargo_workspace.h"
#include "project/files/files_read.h"

namespace soroprof {
namespace {

bool holds_sources(const Path& folder) {
  const std::string name = folder.filename();
  return (name == ".cargo" || !name.starts_with('.')) && name != "target" &&
         name != "node_modules" && name != "test_snapshots" && !is_present(folder / "CACHEDIR.TAG");
}

// An editor's lock and backup files have names such as .#lib.rs and lib.rs~.
bool is_authors(const Path& file) {
  const std::string name = file.filename();
  return !name.starts_with('.') && !name.ends_with('~');
}

bool is_source(const Path& file) {
  if (!is_authors(file)) return false;
  return file.extension() == ".rs" || file.extension() == ".toml" ||
         (file.extension() == ".tsv" && file.parent_path().filename() == "baselines");
}

// Files come and go while they are listed, and that is no error.
std::set<Path> files_in(const std::set<Path>& roots, bool (*counts)(const Path&)) {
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
      } else if (counts(*entry) && entry->is_regular_file(failure)) {
        files.insert(*entry);
      }
    }
  }
  return files;
}

std::set<Path> inputs_of(const SourceFiles& sources) {
  std::set<Path> files = files_in(sources.roots, is_source);
  files.merge(files_in(sources.read, is_authors));
  return files;
}

std::set<Path> all_files_of(const SourceFiles& sources) {
  std::set<Path> files = inputs_of(sources);
  files.merge(files_in(sources.possibly_read, is_authors));
  return files;
}

Bytes hash_of_file(const Path& file) {
  std::ostringstream contents;
  contents << std::ifstream(file, std::ios::binary).rdbuf();
  return sha256(contents.view());
}

}  // namespace

void SourceFiles::add_workspace(const Path& crate) {
  if (roots.contains(std::filesystem::weakly_canonical(crate))) return;
  const CargoWorkspace workspace = read_workspace(crate);
  roots.insert(workspace.root);
  const std::vector<CargoPackage> packages = local_packages(workspace);
  for (const CargoPackage& package : packages) roots.insert(package.manifest.parent_path());
  FilesRead found = files_read(workspace, packages);
  read.merge(found.named);
  possibly_read.merge(found.possible);
}

bool SourceFiles::covers(const Path& file) const {
  return read.contains(file) || std::ranges::any_of(roots, [&](const Path& root) {
           return root == file ||
                  (is_source(file) && std::ranges::mismatch(root, file).in1 == root.end());
         });
}

Bytes SourceFiles::stamp() const {
  std::string all;
  for (const Path& file : all_files_of(*this)) {
    std::error_code gone;
    all += fmt::format(
        "{} {} {}\n", file.string(), file_size(file, gone),
        static_cast<std::int64_t>(last_write_time(file, gone).time_since_epoch().count()));
  }
  return sha256(all);
}

Bytes SourceFiles::digest() const {
  std::string all;
  for (const Path& file : all_files_of(*this)) all += file.string() + hash_of_file(file);
  return sha256(all);
}

SourceSnapshot SourceFiles::snapshot() const {
  SourceSnapshot snapshot{std::filesystem::file_time_type::clock::now()};
  for (const Path& file : inputs_of(*this)) snapshot.hashes[file] = hash_of_file(file);
  return snapshot;
}

bool SourceFiles::changed_since(const SourceSnapshot& start) const {
  const auto has_changed = [&](const auto& known) {
    return !is_file(known.first) || hash_of_file(known.first) != known.second;
  };
  const auto is_new = [&](const Path& file) {
    std::error_code gone;
    return !start.hashes.contains(file) && last_write_time(file, gone) >= start.time;
  };
  return std::ranges::any_of(start.hashes, has_changed) ||
         std::ranges::any_of(inputs_of(*this), is_new);
}

}  // namespace soroprof
