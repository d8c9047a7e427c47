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
  // It is asked often, on the thread that does the work.
  std::function<bool()> is_cancelled;
};

// It is not an Error, so that code which recovers from errors does not carry on after it.
struct Cancelled : std::exception {};

// While this lives, the functions below speak to `task` on this thread. With none they do nothing.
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
// Each run of a host, each ledger and each wait begins with this. It throws Cancelled.
void stop_if_cancelled();

}  // namespace soroprof
