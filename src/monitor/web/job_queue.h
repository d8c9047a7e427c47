// Jobs that a few threads take in turn.
#pragma once

#include <condition_variable>
#include <deque>
#include <list>
#include <mutex>

#include "base/thread.h"

namespace soroprof {

class JobQueue {
 public:
  JobQueue() = default;
  JobQueue(const JobQueue&) = delete;
  JobQueue& operator=(const JobQueue&) = delete;
  // It waits for the jobs that have started, and drops the rest.
  ~JobQueue();

  // A job must not throw.
  void add(std::function<void()> job);

 private:
  void work();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> jobs_;
  std::size_t idle_ = 0;
  bool is_stopping_ = false;
  std::list<HostThread> threads_;
};

}  // namespace soroprof
