// Jobs that a few threads take in turn. A thread is started only when a job finds none free.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <list>
#include <mutex>

#include "base/thread.h"

namespace soroprof {

class JobQueue {
 public:
  explicit JobQueue(std::size_t most_threads) : most_threads_(most_threads) {}
  JobQueue(const JobQueue&) = delete;
  JobQueue& operator=(const JobQueue&) = delete;
  // It waits for the jobs that have started, and drops the rest.
  ~JobQueue();

  // A job must not throw. If a thread cannot be started for it, this throws SystemError and the job
  // is not queued.
  void add(std::function<void()> job);
  // Runs the first waiting job on the caller's thread. Returns false if none was waiting.
  bool run_one();

 private:
  // Returns false once the queue is being destroyed.
  bool wait_for_job();

  std::size_t most_threads_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> jobs_;
  std::size_t idle_ = 0;
  bool is_stopping_ = false;
  std::list<HostThread> threads_;
};

}  // namespace soroprof
