// A Git repository in the command line's folder.
#pragma once

#include <gtest/gtest.h>

#include "base/text.h"
#include "support/cli.h"

namespace soroprof::test {

// Fails the test unless it succeeds. Returns what it printed, with no last newline.
inline std::string git(const Cli& cli, const Words& words) {
  const Ran ran =
      cli.program(Words{"git", "-c", "user.name=test", "-c", "user.email=test@example.invalid",
                        "-c", "protocol.file.allow=always"} +
                  words);
  EXPECT_EQ(ran.code, 0) << joined(words, " ") << "\n" << ran.err;
  return std::string(trimmed(ran.out));
}

// Returns the commit.
inline std::string commit_all(const Cli& cli, const std::string& folder = ".") {
  git(cli, {"-C", folder, "add", "--all"});
  git(cli, {"-C", folder, "commit", "--quiet", "--allow-empty", "--message=work"});
  return git(cli, {"-C", folder, "rev-parse", "HEAD"});
}

// Git reads none of this machine's settings.
inline void start_repository(Cli& cli, const std::string& folder = ".") {
  cli.environment["GIT_CONFIG_GLOBAL"] = "/dev/null";
  cli.environment["GIT_CONFIG_NOSYSTEM"] = "1";
  git(cli, {"init", "--quiet", "--initial-branch=main", folder});
}

}  // namespace soroprof::test
