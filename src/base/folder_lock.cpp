#include "base/folder_lock.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <chrono>
#include <set>
#include <system_error>
#include <thread>

#include "base/task.h"

namespace soroprof {
namespace {

thread_local std::set<Path> locks_of_this_thread;

// Some network file systems have no locks. As Cargo does, we then go on without one.
bool is_taken(int descriptor) {
  return ::flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

}  // namespace

FolderLock::FolderLock(const Path& folder) {
  std::filesystem::create_directories(folder);
  file_ = std::filesystem::canonical(folder) / "soroprof.lock";
  if (locks_of_this_thread.contains(file_)) return;
  // A child that outlives us, such as sccache's server, must not keep the lock.
  const int opened =
      descriptor_.emplace(::open(file_.c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, 0666)).get();
  if (opened < 0) {
    throw std::filesystem::filesystem_error("cannot lock", file_,
                                            std::error_code(errno, std::generic_category()));
  }
  if (is_taken(opened)) tell("Waiting for another soroprof to finish in " + folder.string());
  while (is_taken(opened)) {
    stop_if_cancelled();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  locks_of_this_thread.insert(file_);
}

FolderLock::~FolderLock() {
  if (descriptor_) locks_of_this_thread.erase(file_);
}

}  // namespace soroprof
