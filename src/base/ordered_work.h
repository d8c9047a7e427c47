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
  // A job returns one of these, and the thread that owns the OrderedWork runs it, in the jobs'
  // order.
  using Sequel = std::function<void()>;

  // With one thread, each job runs at once, on the caller's.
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
