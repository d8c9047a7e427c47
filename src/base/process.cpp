#include "base/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>
#include <mutex>
#include <utility>

#include "base/descriptor.h"
#include "base/error.h"
#include "base/lists.h"
#include "base/task.h"
#include "base/text.h"

#ifdef __APPLE__
extern char** environ;
#endif

namespace soroprof {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  auto pointers = mapped(strings, [](std::string& text) { return text.data(); });
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_with(const std::map<std::string, std::string>& changes) {
  std::vector<std::string> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!changes.contains(split(*variable, '=')[0])) variables.emplace_back(*variable);
  }
  for (const auto& [name, value] : changes) variables.push_back(fmt::format("{}={}", name, value));
  return variables;
}

// How a child is to be started: with which files, and in which process group.
struct Spawning {
  // With a `group` of 0, the child leads a new one.
  explicit Spawning(pid_t group) {
    posix_spawn_file_actions_init(&files);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setpgroup(&attributes, group);
    // The child is in a background process group, which is stopped if it uses the terminal, and we
    // would then wait for ever. With these signals blocked, its writes work and its reads fail.
    sigset_t blocked;
    sigemptyset(&blocked);
    for (const int signal : {SIGTTIN, SIGTTOU}) sigaddset(&blocked, signal);
    posix_spawnattr_setsigmask(&attributes, &blocked);
  }
  Spawning(const Spawning&) = delete;
  Spawning& operator=(const Spawning&) = delete;
  ~Spawning() {
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
  }

  // Sets `child` and returns 0, or else returns an error number.
  int start(pid_t& child, std::vector<std::string> words,
            std::vector<std::string> variables) const {
    return posix_spawnp(&child, words.at(0).c_str(), &files, &attributes, pointers_to(words).data(),
                        pointers_to(variables).data());
  }

  posix_spawn_file_actions_t files{};
  posix_spawnattr_t attributes{};
};

// Returns its exit code, or 128 plus the signal that ended it.
int wait_for_child(pid_t child) {
  constexpr int signalled = 128;
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : signalled + WTERMSIG(status);
}

}  // namespace

// A process group that cannot outlive this program, however that ends. Its leader is a shell that
// waits on a pipe from us. The system closes the pipe when we end, even by SIGKILL or a crash, and
// the shell then ends the group. So no signal handler is needed.
class ProcessGroup {
 public:
  // Throws SystemError.
  ProcessGroup() {
    const auto fail = [](int code) {
      return SystemError(fmt::format("cannot start /bin/sh: {}", std::strerror(code)),
                         "Check that it is there, and that more processes and files are allowed.");
    };
    std::array<int, 2> ends{};
    if (::pipe(ends.data()) != 0) throw fail(errno);
    for (const int end : ends) ::fcntl(end, F_SETFD, FD_CLOEXEC);
    const Descriptor its_end(ends[0]);
    pipe_.emplace(ends[1]);

    Spawning shell(0);
    posix_spawn_file_actions_adddup2(&shell.files, its_end.get(), STDIN_FILENO);
    // Whoever reads our output must not have to wait for the shell.
    for (const int output : {STDOUT_FILENO, STDERR_FILENO})
      posix_spawn_file_actions_addopen(&shell.files, output, "/dev/null", O_WRONLY, 0);
    const char* script = "trap '' HUP TERM; read -r _; kill -TERM 0; sleep 2; kill -KILL 0";
    const int code = shell.start(leader_, {"/bin/sh", "-c", script}, {"PATH=/usr/bin:/bin"});
    if (code != 0) throw fail(code);
  }
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;
  // It kills whatever is left in the group.
  ~ProcessGroup() {
    ::kill(-leader_, SIGKILL);
    stop();
    wait_for_child(leader_);
  }

  [[nodiscard]] pid_t id() const { return leader_; }
  // Has the shell send SIGTERM to the group, and SIGKILL two seconds later.
  void stop() { pipe_.reset(); }
  // For a forked copy of this program, which must not keep the pipe open.
  void join_as_copy() {
    ::setpgid(0, leader_);
    pipe_.reset();
  }

 private:
  pid_t leader_ = -1;
  std::optional<Descriptor> pipe_;
};

Process::Process(const Launch& launch) {
  const auto fail = [&](int code) {
    return SystemError(fmt::format("cannot start {}: {}", launch.words.at(0), std::strerror(code)),
                       "Check that it is installed and on the PATH.");
  };
  // A program that another thread started meanwhile would inherit the socket, and keep it open.
  static std::mutex starting;
  const std::scoped_lock lock(starting);
  group_ = std::make_unique<ProcessGroup>();

  // One socket serves both directions, and writing to it after the program has gone raises no
  // signal.
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) throw fail(errno);
  for (const int end : ends) ::fcntl(end, F_SETFD, FD_CLOEXEC);
  const Descriptor its_end(ends[1]);

  Spawning program(group_->id());
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO})
    posix_spawn_file_actions_adddup2(&program.files, its_end.get(), stream);
  if (launch.errors) {
    posix_spawn_file_actions_addopen(&program.files, STDERR_FILENO, launch.errors->c_str(),
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
  }
  if (launch.folder) posix_spawn_file_actions_addchdir_np(&program.files, launch.folder->c_str());
  const int code = program.start(id_, launch.words, environment_with(launch.environment));
  if (code != 0) {
    ::close(ends[0]);
    throw fail(code);
  }
  channel_ = ends[0];
}

Process::~Process() { wait(); }

// NOLINTNEXTLINE(readability-make-member-function-const): it acts on the process.
bool Process::send(std::string_view text) {
  while (!text.empty()) {
    const ssize_t sent = ::send(channel_, text.data(), text.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) text.remove_prefix(static_cast<std::size_t>(sent));
  }
  return true;
}

bool Process::read_more() {
  constexpr int milliseconds_between_checks = 100;
  pollfd channel{channel_, POLLIN};
  stop_if_cancelled();
  while (::poll(&channel, 1, milliseconds_between_checks) <= 0) stop_if_cancelled();
  std::array<char, 16384> block{};
  const ssize_t size = ::read(channel_, block.data(), block.size());
  if (size > 0) unread_.append(block.data(), static_cast<std::size_t>(size));
  return size > 0 || (size < 0 && errno == EINTR);
}

std::optional<std::string> Process::read_line() {
  while (unread_.find('\n') == std::string::npos) {
    if (!read_more()) return std::nullopt;
  }
  std::string line = unread_.substr(0, unread_.find('\n'));
  unread_.erase(0, line.size() + 1);
  return line;
}

std::string Process::read_to_end() {
  ::shutdown(channel_, SHUT_WR);
  while (read_more()) {
  }
  return std::exchange(unread_, {});
}

int Process::wait() {
  if (!group_) return 0;  // It has been waited for already.
  // A cancelled task must not wait for work that no one wants.
  if (is_cancelled()) group_->stop();
  ::close(std::exchange(channel_, -1));
  const int code = wait_for_child(id_);
  group_.reset();
  return code;
}

Finished run_program(const Launch& launch) {
  Process process(launch);
  std::string output = process.read_to_end();
  return {process.wait(), std::move(output)};
}

bool survives(const std::function<void()>& work) {
  ProcessGroup group;
  const pid_t copy = ::fork();
  if (copy < 0)
    throw SystemError(fmt::format("cannot start a process: {}", std::strerror(errno)),
                      "Free some memory.");
  if (copy == 0) {
    group.join_as_copy();
    // The program goes on if this copy dies, so the copy must not report its end.
    static_cast<void>(std::signal(SIGABRT, SIG_DFL));
    std::ofstream("/proc/self/oom_score_adj") << 1000;
    try {
      work();
    } catch (const std::bad_alloc&) {
      ::_exit(1);
    } catch (...) {
      ::_exit(0);
    }
    ::_exit(0);
  }
  return wait_for_child(copy) == 0;
}

std::optional<Path> find_program(const std::string& name) {
  for (const std::string& folder : split(environment("PATH").value_or(""), ':')) {
    Path path = Path(folder) / name;
    if (!folder.empty() && ::access(path.c_str(), X_OK) == 0) return path;
  }
  return std::nullopt;
}

Path this_program() {
#ifdef __APPLE__
  std::array<char, 4096> path{};
  auto size = static_cast<std::uint32_t>(path.size());
  _NSGetExecutablePath(path.data(), &size);
  return std::filesystem::canonical(path.data());
#else
  return std::filesystem::read_symlink("/proc/self/exe");
#endif
}

}  // namespace soroprof
