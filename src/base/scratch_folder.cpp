#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "base/error.h"
#include "base/files.h"

namespace soroprof {
namespace {

// The folders to remove on a signal. A command has two or three at once, and any that do not fit
// here would be left behind.
std::array<std::atomic<const char*>, 8> live_folders;

// A handler must not allocate, which walking a folder does, so another process does the walking.
extern "C" void remove_and_stop(int signal) {
  for (const auto& live : live_folders) {
    const std::array<const char*, 5> words{"rm", "-rf", "--", live.load(), nullptr};
    const std::array<char*, 1> no_variables{};
    pid_t child = 0;
    if (words[3] != nullptr &&
        ::posix_spawn(&child, "/bin/rm", nullptr, nullptr, const_cast<char**>(words.data()),
                      no_variables.data()) == 0) {
      ::waitpid(child, nullptr, 0);
    }
  }
  static_cast<void>(std::raise(signal));
}

// A signal that is ignored, or that a command handles itself, is left as it is.
void handle_stopping_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    struct sigaction action {};
    if (::sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    action.sa_handler = remove_and_stop;
    action.sa_flags = static_cast<int>(SA_RESETHAND);
    ::sigaction(signal, &action, nullptr);
  }
}

void replace_live(const char* old, const char* with) {
  for (auto& live : live_folders) {
    if (const char* expected = old; live.compare_exchange_strong(expected, with)) return;
  }
}

}  // namespace

ScratchFolder::ScratchFolder() {
  std::string name = (Path(environment("TMPDIR").value_or("/tmp")) / "soroprof-XXXXXX").string();
  if (::mkdtemp(name.data()) == nullptr) {
    throw SystemError(fmt::format("cannot make {}: {}", name, std::strerror(errno)),
                      "Point TMPDIR at a folder that you can write to.");
  }
  path_ = name;
  handle_stopping_signals();
  replace_live(nullptr, path_.c_str());
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
  replace_live(path_.c_str(), nullptr);
}

}  // namespace soroprof
