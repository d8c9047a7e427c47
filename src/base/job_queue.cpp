#include "base/job_queue.h"

namespace soroprof {

JobQueue::~JobQueue() {
  {
    const std::scoped_lock lock(mutex_);
    is_stopping_ = true;
  }
  changed_.notify_all();
  threads_.clear();
}

void JobQueue::add(std::function<void()> job) {
  const std::scoped_lock lock(mutex_);
  if (jobs_.size() >= idle_ && threads_.size() < most_threads_) {
    threads_.emplace_back([this] {
      while (wait_for_job()) run_one();
    });
  }
  jobs_.push_back(std::move(job));
  changed_.notify_one();
}

bool JobQueue::run_one() {
  std::unique_lock lock(mutex_);
  if (jobs_.empty()) return false;
  const std::function<void()> job = std::move(jobs_.front());
  jobs_.pop_front();
  lock.unlock();
  job();
  return true;
}

bool JobQueue::wait_for_job() {
  std::unique_lock lock(mutex_);
  ++idle_;
  changed_.wait(lock, [&] { return is_stopping_ || !jobs_.empty(); });
  --idle_;
  return !is_stopping_;
}

}  // namespace soroprof
