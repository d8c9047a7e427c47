#include "workload/revision/old_builds.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/crypto.h"
#include "base/task.h"
#include "base/text.h"
#include "project/cargo/cargo.h"
#include "project/files/files_read.h"
#include "project/revision/old_output.h"

namespace soroprof {
namespace {

namespace fs = std::filesystem;

bool is_toolchain_file(const Path& file) { return file.stem() == "rust-toolchain"; }

// A file that has been removed is among no build's records, so it is known by its name.
std::vector<Path> changed_sources(const OldTree& tree, const Workload& workload) {
  const SourceFiles read = workload.files();
  const auto is_read = [&](const Path& file) {
    return std::ranges::any_of(read.read, [&](const Path& named) {
      return std::ranges::mismatch(named, file).in1 == named.end();
    });
  };
  const bool has_script = std::ranges::any_of(
      read.read, [](const Path& file) { return file.filename() == "build.rs"; });
  return tree.changed_files([&](const Path& file) {
    const std::string ending = file.extension();
    // A build script may read any file at all.
    return has_script || ending == ".rs" || ending == ".toml" || ending == ".lock" ||
           ending == ".wasm" || is_toolchain_file(file) ||
           file.parent_path().filename() == ".cargo" || is_read(file);
  });
}

std::set<Path> sources_of(const CargoWorkspace& workspace, const Path& target_folder,
                          const CrateOptions& crate, const std::string& package) {
  const Path file = target_folder / "soroprof" /
                    built_file(target_of(workspace, crate), crate.profile,
                               chosen_packages(workspace, package)[0]);
  std::set<Path> sources = sources_of_wasm(file, workspace.root);
  // To go on with none would be to find no changed line, and so to pass.
  if (sources.empty())
    throw SystemError("Cargo has left no list of the sources of " + file.string(),
                      "Run `cargo clean`, and then this again.");
  return sources;
}

class OldBuilder {
 public:
  OldBuilder(Workload& workload, const Revision& revision)
      : workload_(workload),
        revision_(revision),
        tree_(revision),
        changed_(changed_sources(tree_, workload)) {}

  OldBuilds build() && {
    for (const Path& file : changed_) take_committed_wasm(file);
    bool is_any_compared = !old_.builds.empty();
    for (const WorkloadContract& contract : workload_.contracts) {
      if (contract.crate) is_any_compared = take_build(contract) || is_any_compared;
      if (contract.file) is_any_compared = take_file(contract) || is_any_compared;
    }
    if (!is_any_compared)
      throw Error(
          fmt::format("no contract of {} has its source or its Wasm in the repository at {}",
                      workload_.title, revision_.title),
          "Give a revision that has them. In a scenario, give a contract as crate = \"FOLDER\".");
    find_edited_lines(old_.edit, tree_, changed_);
    return std::move(old_);
  }

 private:
  struct Workspaces {
    CargoWorkspace today;
    std::optional<CargoWorkspace> old;
    std::string toolchain;
  };

  // The tests may import it, or a scenario name it.
  void take_committed_wasm(const Path& file) {
    if (file.extension() != ".wasm" || !is_file(file) || !is_file(tree_.old_path(file))) return;
    const auto is_its = [&](const WorkloadContract& contract) {
      return contract.file && fs::weakly_canonical(*contract.file) == file;
    };
    const auto contract = std::ranges::find_if(workload_.contracts, is_its);
    const Bytes hash = sha256(read_file(file));
    if (contract != workload_.contracts.end()) {
      keep(contract->wasm, workload_.symbols.load_contract(tree_.old_path(file)));
    } else if (workload_.wasm.contains(hash)) {
      // A copy of today's build is replaced by the old build, along with the contract itself.
      if (std::ranges::count(workload_.contracts, read_file(file), &WorkloadContract::wasm) > 0)
        return;
      old_.builds[hash] = read_file(tree_.old_path(file));
      old_.imports.push_back({workload_.wasm.at(hash), read_file(file)});
    }
  }

  // Both return whether the revision has the contract.
  bool take_file(const WorkloadContract& contract) {
    const Path file = fs::weakly_canonical(fs::absolute(contract.file.value()));
    if (!tree_.is_in_repository(file)) return false;
    if (is_file(tree_.old_path(file)) && !tree_.is_copy(file)) return true;
    // It may be somebody else's contract, but it may as well be a build of the source that changed.
    if (!changed_.empty())
      old_.unknowns.add(
          {UnknownKind::not_built, contract.name,
           printable(fmt::format("{} is not in {}, so both sides ran today's file",
                                 contract.file->string(), revision_.title)),
           "If it is a build of yours, give it in the scenario as crate = \"FOLDER\"."});
    return false;
  }

  bool take_build(const WorkloadContract& contract) {
    CrateOptions crate = contract.crate.value();
    if (!tree_.is_in_repository(fs::canonical(crate.path))) {
      old_.notes.push_back(contract.name +
                           " is outside the repository, so both sides ran today's build of it.");
      return false;
    }
    // With the same source, today's build is the old one.
    if (changed_.empty()) return true;
    const auto failure = refusal_of([&] {
      const Workspaces& both = workspaces_of(crate);
      if (!both.old ||
          std::ranges::count(both.old->packages, contract.package, &CargoPackage::name) == 0)
        return old_.new_contracts.push_back(contract.name);
      if (!asked_.insert(contract.wasm).second) return;
      crate.path = both.old->manifest;
      crate.package = contract.package;
      crate.toolchain = both.toolchain;
      crate.locked = false;  // It may have been given today's Cargo.lock.
      crate.apart = folder_for_old_builds(both.today);
      tell(fmt::format("Building {} as it was at {}.", contract.package, revision_.title));
      const BuiltContract built = build_crate(crate);
      if (built.wasm == contract.wasm) return;
      keep(contract.wasm, built.wasm);
      add_symbols(built);
      old_.edit.after.sources.merge(
          sources_of(both.today, both.today.target_folder, *contract.crate, contract.package));
      old_.edit.before.sources.merge(sources_of(*both.old, *crate.apart, crate, contract.package));
    });
    if (failure)
      throw Error(fmt::format("{} does not build as it was at {}: {}", contract.package,
                              revision_.title, failure->what()),
                  fmt::format("Give a revision that builds, or commit any file that the build "
                              "needs and Git ignores. "
                              "The old tree is in {}.\n{}",
                              tree_.old_path(revision_.repository).string(), failure->remedy));
    return std::ranges::count(old_.new_contracts, contract.name) == 0;
  }

  void keep(const Bytes& today, Bytes old) {
    if (old != today) old_.builds[sha256(today)] = std::move(old);
  }

  // Symbols are known by their code, and for the same code today's lines are the ones to show.
  void add_symbols(const BuiltContract& built) {
    const wasm::Module module = wasm::decode(built.wasm);
    const auto has_its_code = [&](const WorkloadContract& contract) {
      return wasm::decode(contract.wasm).code() == module.code();
    };
    if (std::ranges::none_of(workload_.contracts, has_its_code))
      workload_.symbols.add_stored(module, parse_stored_symbols(read_file(built.symbols)));
  }

  const Workspaces& workspaces_of(const CrateOptions& crate) {
    if (const auto known = workspaces_.find(crate.path); known != workspaces_.end())
      return known->second;
    Workspaces both{read_workspace(crate.path)};
    for (const CargoPackage& package : local_packages(both.today)) tree_.share(package.manifest);
    // From the workspace's root, a package is found even if it has moved since.
    for (const Path& manifest : {both.today.root / "Cargo.toml", both.today.manifest}) {
      if (!both.old && is_file(tree_.old_path(manifest)))
        both.old = read_workspace(tree_.old_path(manifest));
    }
    if (both.old) {
      choose_toolchain(both, crate);
      find_removed(both.today, *both.old);
      note_uncalled(both.today);
    }
    return workspaces_[crate.path] = std::move(both);
  }

  // rustup may choose today's by its folder, which the old tree does not share.
  void choose_toolchain(Workspaces& both, const CrateOptions& crate) {
    const Toolchain old = toolchain_of(both.old.value(), crate);
    const std::string version = toolchain_of(both.today, crate).version();
    if (old.version() == version) return;
    const std::optional<Toolchain> same = std::ranges::any_of(changed_, is_toolchain_file)
                                              ? std::nullopt
                                              : installed_toolchain(old.folder, version);
    if (same) {
      both.toolchain = same->name;
    } else {
      add_once(old_.notes, fmt::format("The old builds are of rustc {}, and today's of {}.",
                                       old.version(), version));
    }
  }

  void note_uncalled(const CargoWorkspace& today) {
    for (const CargoPackage& package : today.packages) {
      const Path folder = package.source.parent_path();
      const auto is_its = [&](const Path& file) {
        return std::ranges::mismatch(folder, file).in1 == folder.end();
      };
      if (package.is_contract && std::ranges::any_of(changed_, is_its) &&
          std::ranges::count(workload_.contracts, package.name, &WorkloadContract::package) == 0)
        add_once(
            old_.notes,
            printable(fmt::format(
                "The source of {} has changed too. It is no contract of {}, and was not compared.",
                package.name, workload_.title)));
    }
  }

  // Only the whole of the tests speak for a whole workspace.
  void find_removed(const CargoWorkspace& today, const CargoWorkspace& old) {
    if (!workload_.has_many_calls || workload_.is_partial) return;
    for (const CargoPackage& package : old.packages) {
      if (package.is_contract &&
          std::ranges::count(today.packages, package.name, &CargoPackage::name) == 0)
        add_once(old_.removed_contracts, printable(package.name));
    }
  }

  Workload& workload_;
  const Revision& revision_;
  OldTree tree_;
  std::vector<Path> changed_;
  std::map<Path, Workspaces> workspaces_;  // By the path of a crate.
  std::set<Bytes> asked_;                  // Today's builds. Several contracts may share one.
  OldBuilds old_;
};

}  // namespace

Revision revision_for(const Workload& workload, const std::string& name) {
  const Path place = fs::absolute(workload.options.workspace.value_or(workload.path));
  return find_revision(is_file(place / "Cargo.toml") ? place : place.parent_path(), name);
}

OldBuilds build_revision(Workload& workload, const Revision& revision) {
  return OldBuilder(workload, revision).build();
}

}  // namespace soroprof
