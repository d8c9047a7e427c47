#include "base/process_group.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include "base/error.h"

namespace soroprof {

ProcessGroup::ProcessGroup() {
  const auto fail = [](int code) {
    return SystemError(fmt::format("cannot start /bin/sh: {}", std::strerror(code)),
                       "Check that it is there, and that more processes and files are allowed.");
  };
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) throw fail(errno);
  for (const int end : ends) ::fcntl(end, F_SETFD, FD_CLOEXEC);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  // Whoever reads our output must not have to wait for the shell.
  for (const int output : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&actions, output, "/dev/null", O_WRONLY, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const std::array<const char*, 4> words{
      "sh", "-c", "trap '' HUP TERM; read -r _; kill -TERM 0; sleep 2; kill -KILL 0", nullptr};
  const std::array<const char*, 2> variables{"PATH=/usr/bin:/bin", nullptr};
  const int code =
      ::posix_spawn(&leader_, "/bin/sh", &actions, &attributes, const_cast<char**>(words.data()),
                    const_cast<char**>(variables.data()));
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  ::close(ends[0]);
  if (code != 0) {
    ::close(ends[1]);
    throw fail(code);
  }
  pipe_ = ends[1];
}

ProcessGroup::~ProcessGroup() {
  ::kill(-leader_, SIGKILL);
  stop();
  while (::waitpid(leader_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

void ProcessGroup::stop() {
  if (pipe_ >= 0) ::close(std::exchange(pipe_, -1));
}

void ProcessGroup::join_as_copy() {
  ::setpgid(0, leader_);
  ::close(std::exchange(pipe_, -1));
}

}  // namespace soroprof
