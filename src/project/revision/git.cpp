#include "project/revision/git.h"

#include <fmt/format.h>

#include "base/crypto.h"
#include "base/lists.h"
#include "base/process.h"
#include "base/text.h"

namespace soroprof {
namespace {

using Words = std::vector<std::string>;

Launch git_in(const Path& folder, const Words& words) {
  Launch git{.words = {"git"}, .environment = {{"GIT_OPTIONAL_LOCKS", "0"}}, .folder = folder};
  // Each of these would write in the repository, run the user's programs, or leave files out.
  for (const char* setting :
       {"core.hooksPath=/dev/null", "core.fsmonitor=false", "core.splitIndex=false",
        "core.sparseCheckout=false", "submodule.recurse=false"})
    git.words.insert(git.words.end(), {"-c", setting});
  append(git.words, words);
  return git;
}

std::string output_of(const Launch& git) {
  Finished finished = run_program(git);
  if (finished.code != 0)
    throw Error("Git cannot read the repository at " + git.folder.value().string(),
                "Its message is above.");
  return std::move(finished.output);
}

// For a command with -z.
Words records_of(const Launch& git) {
  Words records = split(output_of(git), '\0');
  std::erase(records, "");
  return records;
}

std::optional<std::string> commit_named(const Path& repository, const std::string& name) {
  const Finished found = run_program(git_in(
      repository, {"rev-parse", "--verify", "--quiet", "--end-of-options", name + "^{commit}"}));
  return found.code == 0 ? std::optional(std::string(trimmed(found.output))) : std::nullopt;
}

Error no_such_revision(const Path& repository, const std::string& name) {
  if (trimmed(output_of(git_in(repository, {"rev-parse", "--is-shallow-repository"}))) == "true")
    return {
        fmt::format("this is a shallow clone, and it does not have the revision '{}'", name),
        "Run `git fetch --unshallow`, and fetch that branch if it is another. In GitHub Actions, "
        "give actions/checkout `fetch-depth: 0`."};
  const std::string cause =
      fmt::format("the repository at {} has no revision '{}'", repository.string(), name);
  if (!commit_named(repository, "HEAD")) return {cause, "It has no commit yet. Make one first."};
  if (commit_named(repository, "origin/" + name))
    return {cause, fmt::format("Give origin/{}.", name)};
  return {cause,
          "Give a branch, a tag or a commit, such as HEAD or main. `git fetch` brings those of a "
          "remote."};
}

bool is_repository(const Path& folder) { return is_present(folder / ".git"); }

}  // namespace

Revision find_revision(const Path& folder, const std::string& name) {
  if (!find_program("git"))
    throw SystemError("git is not on the PATH",
                      "Install Git, or give the other build with --wasm.");
  const Finished top = run_program(git_in(folder, {"rev-parse", "--show-toplevel"}));
  if (top.code != 0)
    throw Error(fmt::format("Git finds no repository at {}, so there is no revision '{}'",
                            folder.string(), name),
                "Run this in a clone, or give the other build with --wasm.");
  const Path repository = std::filesystem::canonical(top.output.substr(0, top.output.size() - 1));
  const std::optional<std::string> commit = commit_named(repository, name);
  // A name such as ^main is a range, for which Git prints no plain hash.
  if (!commit || !from_hex(*commit)) throw no_such_revision(repository, name);
  const std::string brief = commit->substr(0, 7);
  return {repository, *commit,
          commit->starts_with(name) ? brief : fmt::format("{} ({})", printable(name), brief)};
}

std::vector<Path> files_in_work_tree(const Path& repository) {
  std::vector<Path> files;
  for (const Path name : records_of(
           git_in(repository, {"ls-files", "-z", "--cached", "--others", "--exclude-standard"}))) {
    if (std::filesystem::is_symlink(repository / name) || !is_repository(repository / name)) {
      files.push_back(name);
      continue;
    }
    for (const Path& inner : files_in_work_tree(repository / name)) files.push_back(name / inner);
  }
  return files;
}

std::vector<Path> ignored_files(const Path& repository, const Words& patterns) {
  Words words{"ls-files",
              "-z",
              "--others",
              "--ignored",
              "--exclude-standard",
              "--",
              ":(exclude,glob)**/target/**",
              ":(exclude,glob)**/node_modules/**"};
  for (const std::string& pattern : patterns) words.push_back(":(glob)**/" + pattern);
  return mapped<Path>(records_of(git_in(repository, words)), std::identity());
}

std::vector<Path> check_out(const Revision& revision, const Path& tree, const Path& index) {
  std::filesystem::create_directories(tree);
  const auto git = [&](const Words& words) {
    Launch launch = git_in(revision.repository, words);
    launch.environment.insert({{"GIT_INDEX_FILE", index}, {"GIT_WORK_TREE", tree}});
    return launch;
  };
  // The caller has the folder to itself, so a lock is one that an interrupted run has left.
  std::filesystem::remove(index.string() + ".lock");
  output_of(git({"read-tree", "--reset", "-u", revision.commit}));

  std::vector<Path> files;
  // Each record is "MODE HASH STAGE\tPATH".
  for (const std::string& record : records_of(git({"ls-files", "-z", "--stage"}))) {
    const Path name = record.substr(record.find('\t') + 1);
    if (!record.starts_with("160000 ")) {
      files.push_back(name);
      continue;
    }
    // A submodule that is not checked out today is not needed today, and probably was not then.
    const Revision inner{revision.repository / name, split(record, ' ').at(1)};
    if (!is_repository(inner.repository)) continue;
    if (!commit_named(inner.repository, inner.commit))
      throw Error(fmt::format("the submodule {} lacks the commit {}, which it had at that revision",
                              name.string(), inner.commit),
                  "Run `git fetch` in it, with --unshallow if it is a shallow clone.");
    const Path inner_index = index.string() + "." + to_hex(sha256(name.string())).substr(0, 16);
    for (const Path& file : check_out(inner, tree / name, inner_index))
      files.push_back(name / file);
  }
  return files;
}

}  // namespace soroprof
