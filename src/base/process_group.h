// A process group that cannot outlive this program, however that ends.
#pragma once

#include <sys/types.h>

namespace soroprof {

// Its leader is a shell that waits on a pipe from us. The system closes the pipe when we end, even
// by SIGKILL or a crash, and the shell then ends the group. So no signal handler is needed.
class ProcessGroup {
 public:
  // Throws SystemError.
  ProcessGroup();
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;
  // It kills whatever is left in the group.
  ~ProcessGroup();

  [[nodiscard]] pid_t id() const { return leader_; }
  // Sends SIGTERM to the group, and SIGKILL two seconds later.
  void stop();
  // For a forked copy of this program, which must not keep the pipe open.
  void join_as_copy();

 private:
  pid_t leader_ = -1;
  int pipe_ = -1;
};

}  // namespace soroprof
