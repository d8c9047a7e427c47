// A thread on which a host can run.
#pragma once

#include <pthread.h>

#include <functional>

namespace soroprof {

// A thread with a large stack. The host recurses deeply, and a std::thread has only 512 KiB on
// macOS.
class HostThread {
 public:
  // Throws SystemError if it cannot be started.
  explicit HostThread(std::function<void()> work);
  HostThread(const HostThread&) = delete;
  HostThread& operator=(const HostThread&) = delete;
  // It waits for the work to end.
  ~HostThread() { ::pthread_join(id_, nullptr); }

 private:
  std::function<void()> work_;
  pthread_t id_{};
};

}  // namespace soroprof
