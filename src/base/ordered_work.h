// Runs jobs on every core, and hands their results back in the order in which they were given.
#pragma once

#include <deque>
#include <functional>
#include <future>

#include "base/job_queue.h"

namespace soroprof {

// Destroying it drops the jobs that have not started.
class OrderedWork {
 public:
  // What a job leaves to be done with its result. The thread that owns the OrderedWork runs the
  // sequels, in the order in which their jobs were added.
  using Sequel = std::function<void()>;

  // `threads` includes the caller's. With 1, each job runs at once on the caller's thread.
  explicit OrderedWork(std::size_t threads);

  // `add` and `finish` run the sequels that are ready, and throw whatever their jobs threw. `add`
  // blocks while too many jobs are waiting.
  void add(std::function<Sequel()> job);
  void finish();

 private:
  void conclude_first();

  std::size_t helpers_;  // The threads besides the owner's.
  std::deque<std::future<Sequel>> results_;
  JobQueue jobs_{helpers_};
};

std::size_t core_count();

}  // namespace soroprof
