#include "base/task.h"

#include <utility>

#include "base/interrupts.h"

namespace soroprof {
namespace {

thread_local const Task* current_task = nullptr;

}  // namespace

TaskScope::TaskScope(const Task& task) : outer_(std::exchange(current_task, &task)) {}

TaskScope::~TaskScope() { current_task = outer_; }

void tell(std::string_view line, MessageKind kind) {
  if (current_task != nullptr && current_task->report) current_task->report(kind, line);
}

bool is_cancelled() {
  return is_interrupted() ||
         (current_task != nullptr && current_task->is_cancelled && current_task->is_cancelled());
}

void stop_if_cancelled() {
  if (is_cancelled()) throw Cancelled();
}

}  // namespace soroprof
