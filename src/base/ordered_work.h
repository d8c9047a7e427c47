// Runs jobs on every core, and hands their results back in the order in which they were given.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <list>
#include <mutex>

#include "base/thread.h"

namespace soroprof {

class OrderedWork {
 public:
  // A job returns one of these, and the thread that owns the OrderedWork runs it, in the jobs'
  // order.
  using Sequel = std::function<void()>;

  // With one thread, each job runs at once, on the caller's.
  explicit OrderedWork(std::size_t threads);
  OrderedWork(const OrderedWork&) = delete;
  OrderedWork& operator=(const OrderedWork&) = delete;
  // Drops the jobs that have not started.
  ~OrderedWork();

  // `add` and `finish` run the sequels that are ready, and throw whatever their jobs threw. `add`
  // blocks while too many jobs are waiting.
  void add(std::function<Sequel()> job);
  void finish();

 private:
  void work();
  // Returns false if none was waiting.
  bool run_one();
  void conclude_first();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::packaged_task<Sequel()>> waiting_;
  bool stopping_ = false;
  std::deque<std::future<Sequel>> results_;
  std::list<HostThread> helpers_;
};

std::size_t core_count();

}  // namespace soroprof
