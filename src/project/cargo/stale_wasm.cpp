#include "project/cargo/stale_wasm.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/lists.h"
#include "base/text.h"
#include "project/cargo/crate_build.h"

namespace soroprof {
namespace {

namespace fs = std::filesystem;

// This looks at every package, since a needless build costs only time. Dates are coarse, so a
// source file with the same date as the Wasm counts as newer.
bool has_newer_source(const CargoWorkspace& workspace, const Path& wasm_file) {
  std::vector<Path> files{workspace.root / "Cargo.toml", workspace.root / "Cargo.lock"};
  for (const CargoPackage& package : workspace.packages) {
    files.push_back(package.manifest);
    if (!package.source.empty()) append(files, files_under(package.source.parent_path()));
  }
  return std::ranges::any_of(files, [written = fs::last_write_time(wasm_file)](const Path& file) {
    return is_file(file) && fs::last_write_time(file) >= written;
  });
}

// The file may be Cargo's own output, or stellar-cli's optimised one.
bool is_build_of(const wasm::Module& module, CrateOptions crate) {
  return std::ranges::any_of(std::array{true, false}, [&](bool optimizes) {
    crate.optimize = optimizes;
    return has_same_code(module, wasm::decode(build_crate(crate).wasm));
  });
}

}  // namespace

bool has_same_code(const wasm::Module& one, const wasm::Module& other) {
  const auto contents = [](const wasm::Module& module) {
    std::vector<ByteView> sections;
    for (const wasm::Section& section : module.sections) {
      if (section.id != wasm::SectionId::custom) sections.push_back(module.payload(section));
    }
    return sections;
  };
  return contents(one) == contents(other);
}

std::string library_of(const Path& wasm_file) {
  return replaced(split(wasm_file.filename().string(), '.').front(), "-", "_");
}

Unknown not_built(const std::string& package, const Error& failure) {
  return {UnknownKind::not_built, printable(package),
          printable(fmt::format("{} has no build to run, because {}", package, failure.what())),
          printable(failure.remedy)};
}

Unknowns unknowns_of_file(const Path& wasm_file) {
  // Its path is ROOT/target/TRIPLE/PROFILE/LIBRARY.wasm.
  const Path profile = fs::weakly_canonical(fs::absolute(wasm_file)).parent_path();
  const Path target = profile.parent_path().parent_path();
  const Path manifest = target.parent_path() / "Cargo.toml";
  if (!profile.parent_path().filename().string().starts_with("wasm32") ||
      target.filename() != "target" || !is_file(manifest))
    return {};
  const CargoWorkspace workspace = read_workspace(manifest);
  const auto package =
      std::ranges::find(workspace.packages, library_of(wasm_file), &CargoPackage::library);
  if (package == workspace.packages.end() || !has_newer_source(workspace, wasm_file)) return {};

  CrateOptions crate{.path = package->manifest};
  // Only a folder that Cargo has filled is named after a profile.
  if (is_folder(profile / "deps"))
    crate.profile = profile.filename() == "debug" ? "dev" : profile.filename().string();
  const wasm::Module module = wasm::decode(read_file(wasm_file));
  Unknowns unknowns;
  const auto failure = refusal_of([&] {
    if (is_build_of(module, crate)) return;
    unknowns.add({UnknownKind::stale, printable(package->name),
                  printable(wasm_file.string()) + " is older than its source, and not its build",
                  "Build it again. In a scenario, crate = \"FOLDER\" in place of wasm builds it "
                  "each time."});
  });
  if (failure) unknowns.add(not_built(package->name, *failure));
  return unknowns;
}

}  // namespace soroprof
