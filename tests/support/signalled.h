// Sends soroprof a signal while one of its children is at work.
#pragma once

#include <gmock/gmock.h>

#include "support/cli.h"

namespace soroprof::test {

// For a shell. It says that it has begun, and then it and a child that ignores SIGTERM hold a pipe
// open for as long as they live.
inline constexpr const char* stall =
    R"(exec 3>"$STALLED"; (trap '' TERM; echo >&3; sleep 200) & sleep 200)";

// Returns soroprof's exit code. It fails the test unless all that `stall` started has ended.
inline int signal_when_stalled(Cli& cli, const std::string& signal, const Words& arguments,
                               const std::string& input = "") {
  cli.environment["STALLED"] = cli.path("../stalled");
  cli.environment["INPUT"] = input;
  // A job in the background starts with SIGINT ignored. Its input must not end before the signal.
  const std::string script = R"(rm -f "$STALLED" ../input; mkfifo "$STALLED" ../input
    exec 5<>../input; printf %s "$INPUT" >&5
    env --default-signal=INT "$@" >&2 <&5 & program=$!
    exec 4<"$STALLED"; read -r <&4
    kill -s "$0" $program; wait $program; code=$?
    timeout 100 cat <&4 && echo ended; exit $code)";
  const Ran ran = cli.program(
      Words{"timeout", "--foreground", "600", "bash", "-c", script, signal, soroprof_program()} +
      arguments);
  EXPECT_THAT(ran.out, ::testing::EndsWith("ended\n")) << ran.err;
  return ran.code;
}

}  // namespace soroprof::test
