// How a request reports its progress, and learns that it is no longer wanted.
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <string_view>

namespace soroprof {

enum class MessageKind : std::uint8_t { detail, progress, warning };

struct Task {
  // A message may hold untrusted text, so whoever shows it must make it printable.
  std::function<void(MessageKind, std::string_view)> report;
  // This is called often, on the thread that does the work.
  std::function<bool()> is_cancelled;
};

// It is not an Error, so that code which recovers from errors does not carry on after it.
struct Cancelled : std::exception {};

// While this lives, the functions below use `task` on this thread. A thread with no task drops its
// messages.
class TaskScope {
 public:
  explicit TaskScope(const Task& task);
  TaskScope(const TaskScope&) = delete;
  TaskScope& operator=(const TaskScope&) = delete;
  ~TaskScope();

 private:
  const Task* outer_;
};

void tell(std::string_view line, MessageKind kind = MessageKind::progress);
inline void warn(std::string_view line) { tell(line, MessageKind::warning); }

bool is_cancelled();
// Throws Cancelled if the task is cancelled. Call it before each host run, ledger and wait.
void stop_if_cancelled();

}  // namespace soroprof
