#include "monitor/web/job_queue.h"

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
  // Each may come to hold a connection to the database.
  constexpr std::size_t most_threads = 4;
  const std::scoped_lock lock(mutex_);
  if (jobs_.size() >= idle_ && threads_.size() < most_threads)
    threads_.emplace_back([this] { work(); });
  jobs_.push_back(std::move(job));
  changed_.notify_one();
}

void JobQueue::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    ++idle_;
    changed_.wait(lock, [&] { return is_stopping_ || !jobs_.empty(); });
    --idle_;
    if (is_stopping_) return;
    const std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job();
    lock.lock();
  }
}

}  // namespace soroprof
