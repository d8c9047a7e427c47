// How `compare --rev` and the Action find a revision. The contract is a committed file, so nothing
// is built.
#include "support/repository.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/process.h"
#include "support/data.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

using ::testing::HasSubstr;

// `get` returns that number, after so many idle instructions.
Bytes answering(std::uint64_t number, std::size_t idle = 0) {
  const Words drops(idle, "(drop (i64.const 0))");
  return contract_with_spec(
      {"get"}, fmt::format(R"((module (func (export "get") (result i64) {} (i64.const {}))))",
                           joined(drops, " "), (number << 32) + 4));
}

class Repository : public ::testing::Test {
 protected:
  void SetUp() override {
    cli.write("origin/c.wasm", answering(1));
    cli.write("origin/soroprof.toml", R"(contracts.c.wasm = "c.wasm"
calls = [{name = "read", contract = "c", function = "get"}])");
    start_repository(cli, "origin");
    first = commit_all(cli, "origin");
  }

  [[nodiscard]] Ran compare(const std::string& folder, const std::string& revision) const {
    return cli({"compare", "--scenario", folder + "/soroprof.toml", "--rev=" + revision, "--check",
                "--json"});
  }

  void clone_shallow(const std::string& branch) const {
    git(cli, {"clone", "--quiet", "--depth=1", "--branch", branch,
              "file://" + cli.path("origin").string(), "clone"});
  }

  [[nodiscard]] Ran action(const std::map<std::string, std::string>& variables) const {
    Words words{
        "env", "--chdir=clone", "SCENARIO=soroprof.toml", "TOLERANCE=0",
        "PATH=" + this_program().parent_path().string() + ":" + environment("PATH").value_or("")};
    for (const char* name : {"GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT"})
      words.push_back(fmt::format("{}={}", name, cli.path(name).string()));
    words.push_back("RUNNER_TEMP=" + cli.path("").string());
    for (const auto& [name, value] : variables) words.push_back(fmt::format("{}={}", name, value));
    return cli.program(words + Words{source_folder() / "action/check.sh"});
  }

  Cli cli;
  std::string first;
};

TEST_F(Repository, GivesTheFileThatARevisionHad) {
  cli.write("origin/c.wasm", answering(2));
  commit_all(cli, "origin");
  EXPECT_EQ(compare("origin", "HEAD").code, 0);
  for (const std::string& revision : {first, std::string("HEAD~1"), first.substr(0, 8)}) {
    const Ran ran = compare("origin", revision);
    EXPECT_EQ(ran.code, 1) << ran.err;
    EXPECT_EQ(ran.json()["differing"][0]["changes"][0]["before"], "1");
  }
  EXPECT_EQ(compare("origin", "main").code, 0);
  EXPECT_EQ(git(cli, {"-C", "origin", "status", "--porcelain", "--ignored"}), "");
}

TEST_F(Repository, GivesTheFilesOfASubmodule) {
  start_repository(cli, "outer");
  git(cli, {"-C", "outer", "submodule", "--quiet", "add", cli.path("origin"), "inner"});
  cli.write("outer/soroprof.toml",
            replaced(cli.read("origin/soroprof.toml"), "\"c.wasm", "\"inner/c.wasm"));
  commit_all(cli, "outer");
  EXPECT_EQ(compare("outer", "HEAD").code, 0);
  cli.write("outer/inner/c.wasm", answering(2));
  EXPECT_EQ(compare("outer", "HEAD").json()["behaviour"]["same"], false);
  EXPECT_EQ(cli.read("outer/inner/c.wasm"), answering(2));
}

TEST_F(Repository, DoesNotPassAFileThatGitIgnores) {
  git(cli, {"-C", "origin", "rm", "--quiet", "--cached", "c.wasm"});
  cli.write("origin/.gitignore", "*.wasm\n");
  commit_all(cli, "origin");
  cli.write("origin/c.wasm", answering(2));
  expect_refusal(compare("origin", "HEAD"), {"no contract", "crate = "});
}

TEST_F(Repository, SaysWhyItHasNoSuchRevision) {
  for (const char* name : {"nowhere", "--all", "^main", "main:c.wasm", ""})
    expect_refusal(compare("origin", name), {name[0] == 0 ? "rev" : "has no revision"});
  commit_all(cli, "origin");
  clone_shallow("main");
  expect_refusal(compare("clone", "HEAD~1"), {"shallow clone", "--unshallow", "fetch-depth: 0"});
  cli.write("plain/soroprof.toml", cli.read("origin/soroprof.toml"));
  cli.environment["GIT_CEILING_DIRECTORIES"] = cli.path("");
  expect_refusal(compare("plain", "HEAD"), {"no repository", "--wasm"});
  expect_refusal(cli({"compare", "--rev", "HEAD", "--wasm", "origin/c.wasm"}), {"takes no --wasm"});
}

TEST_F(Repository, TheActionComparesWithThePullRequestsBase) {
  git(cli, {"-C", "origin", "switch", "--quiet", "--create", "edit"});
  cli.write("origin/c.wasm", answering(2));
  const std::string head = commit_all(cli, "origin");
  git(cli, {"-C", "origin", "switch", "--quiet", "main"});
  cli.write("origin/README", "The base has moved on.");
  const std::string base = commit_all(cli, "origin");
  git(cli, {"-C", "origin", "switch", "--quiet", "--create", "merge"});
  git(cli, {"-C", "origin", "merge", "--quiet", "--no-edit", "edit"});

  // GitHub's merge is held to the base as it is now, and the branch itself to where they parted.
  for (const auto& [branch, against] : {std::pair("merge", base), std::pair("edit", first)}) {
    std::filesystem::remove_all(cli.path("clone"));
    clone_shallow(branch);
    std::map<std::string, std::string> event{{"PULL_REQUEST_BASE", base},
                                             {"PULL_REQUEST_HEAD", head}};
    const Ran ran = action(event);
    EXPECT_EQ(ran.code, 1) << ran.out;
    EXPECT_THAT(ran.out, ::testing::AllOf(HasSubstr("at " + against.substr(0, 7)),
                                          HasSubstr("Check failed: behaviour.")));
    event["BEHAVIOUR"] = "false";
    EXPECT_EQ(action(event).code, 0);
    cli.write("clone/c.wasm", answering(2, 5));
    EXPECT_THAT(action(event).out, HasSubstr("Check failed: cost."));
  }
  EXPECT_THAT(cli.read("GITHUB_STEP_SUMMARY"), HasSubstr("Behaviour differs in results"));

  // On the event pull_request_target the base is checked out, and would be compared with itself.
  std::filesystem::remove_all(cli.path("clone"));
  clone_shallow("main");
  EXPECT_EQ(action({{"PULL_REQUEST_BASE", base}, {"PULL_REQUEST_HEAD", head}}).code, 2);
  EXPECT_EQ(action({{"PUSHED_OVER", std::string(40, '0')}}).code, 2);
  EXPECT_EQ(action({{"PUSHED_OVER", first}}).code, 0);
  cli.prepare({"bench", "clone/soroprof.toml", "--save-baseline", "main"});
  EXPECT_THAT(action({}).out, HasSubstr("against the baseline main"));
}

}  // namespace
}  // namespace soroprof::test
