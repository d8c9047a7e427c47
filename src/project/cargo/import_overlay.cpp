#include "project/cargo/import_overlay.h"

#include <algorithm>
#include <set>

#include "project/cargo/cargo_config.h"

namespace soroprof {
namespace {

namespace fs = std::filesystem;

constexpr const char* importer_mark = ".soroprof-importer";

// The SDK's macros start from CARGO_MANIFEST_DIR, and include_bytes! from the current folder.
constexpr std::string_view enter_mirror = R"sh(#!/bin/sh
there=$SOROPROF_MIRROR${CARGO_MANIFEST_DIR#"$SOROPROF_MIRRORED"}
if [ -n "$CARGO_MANIFEST_DIR" ] && [ -e "$there/.soroprof-importer" ]; then
  here=$(pwd -P)
  cd "$SOROPROF_MIRROR${here#"$SOROPROF_MIRRORED"}" || exit
  CARGO_MANIFEST_DIR=$there
fi
)sh";
constexpr std::string_view run_rustc = R"sh(if [ "$CARGO_MANIFEST_DIR" = "$there" ]; then
  exec "$@" "--remap-path-prefix=$SOROPROF_MIRROR=${SOROPROF_MIRRORED:-/}"
fi
exec ${SOROPROF_RUSTC_WRAPPER:+"$SOROPROF_RUSTC_WRAPPER"} "$@"
)sh";
// `cargo test` has rustdoc read a library again, for its doc tests.
constexpr std::string_view run_rustdoc = R"sh(exec "$SOROPROF_RUSTDOC" "$@"
)sh";

bool is_within(const Path& path, const Path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

// Makes `copy` a folder with a link to each entry of `real` that `is_linked`.
void link_entries(const Path& real, const Path& copy,
                  const std::function<bool(const Path&)>& is_linked) {
  if (fs::is_symlink(copy)) fs::remove(copy);
  fs::create_directories(copy);
  std::set<Path> wanted;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(real, absent)) {
    if (is_linked(entry.path())) wanted.insert(entry.path());
  }
  for (const fs::directory_entry& entry : std::vector(fs::directory_iterator(copy), {})) {
    if (entry.is_symlink() && wanted.erase(fs::read_symlink(entry)) == 0) fs::remove(entry);
  }
  for (const Path& entry : wanted) {
    fs::remove_all(copy / entry.filename());
    fs::create_symlink(entry, copy / entry.filename());
  }
}

}  // namespace

ImportOverlay::ImportOverlay(const Path& folder, const CargoWorkspace& workspace,
                             const std::vector<WasmImport>& imports)
    : mirror_(folder / "mirror"), top_(workspace.root) {
  if (imports.empty()) return;
  // A path that climbs out of a link leaves the mirror, so these cannot be links.
  std::set<Path> folders{workspace.root};
  for (const WasmImport& import : imports)
    folders.insert(import.folders.begin(), import.folders.end());
  for (const Path& each : folders) {
    while (!is_within(each, top_)) top_ = top_.parent_path();
  }
  for (Path each : std::set(folders)) {
    while (each != top_) folders.insert(each = each.parent_path());
  }
  for (const Path& each : folders) {
    link_entries(each, mirrored(each), [&](const Path& entry) {
      return entry != folder && !folders.contains(entry) &&
             std::ranges::count(imports, entry, &WasmImport::file) == 0;
    });
  }
  for (const CargoPackage& package : workspace.packages) {
    if (std::ranges::count(imports, package.name, &WasmImport::importer) > 0)
      write_file(mirrored(package.manifest.parent_path()) / importer_mark, "");
  }
  write_script(folder / "rustc-wrapper", std::string(enter_mirror).append(run_rustc));
  write_script(folder / "rustdoc", std::string(enter_mirror).append(run_rustdoc));
  variables_ = {{"RUSTC_WRAPPER", folder / "rustc-wrapper"},
                {"SOROPROF_RUSTC_WRAPPER", users_rustc_wrapper(workspace)},
                {"RUSTDOC", folder / "rustdoc"},
                {"SOROPROF_RUSTDOC", environment("RUSTDOC").value_or("rustdoc")},
                {"SOROPROF_MIRROR", mirror_},
                {"SOROPROF_MIRRORED", top_.has_relative_path() ? top_ : ""}};
}

Path ImportOverlay::mirrored(const Path& path) const {
  return path == top_ ? mirror_ : mirror_ / path.lexically_relative(top_);
}

bool ImportOverlay::supply(const WasmImport& import, ByteView wasm) const {
  const Path file = mirrored(import.file);
  if (fs::exists(file) && read_file(file) == wasm) return false;
  write_file(file, wasm);
  return true;
}

}  // namespace soroprof
