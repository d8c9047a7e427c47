#include "base/ordered_work.h"

#include <algorithm>
#include <chrono>
#include <memory>

#include "base/error.h"

namespace soroprof {
namespace {

constexpr std::size_t jobs_ahead_per_thread = 32;

bool is_ready(const std::future<OrderedWork::Sequel>& result) {
  return result.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace

OrderedWork::OrderedWork(std::size_t threads) {
  // The owner counts as one of the threads, since it runs a job whenever it would otherwise wait.
  try {
    while (helpers_.size() + 1 < threads) helpers_.emplace_back([this] { work(); });
  } catch (const SystemError&) {
    return;  // Work goes on with the threads that did start.
  }
}

OrderedWork::~OrderedWork() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  helpers_.clear();
}

void OrderedWork::add(std::function<Sequel()> job) {
  {
    const std::scoped_lock lock(mutex_);
    results_.push_back(waiting_.emplace_back(std::move(job)).get_future());
  }
  changed_.notify_one();
  while (!results_.empty() &&
         (results_.size() > jobs_ahead_per_thread * helpers_.size() || is_ready(results_.front())))
    conclude_first();
}

void OrderedWork::finish() {
  while (!results_.empty()) conclude_first();
}

void OrderedWork::conclude_first() {
  std::future<Sequel> result = std::move(results_.front());
  results_.pop_front();
  while (!is_ready(result) && run_one()) {
  }
  result.get()();
}

bool OrderedWork::run_one() {
  std::unique_lock lock(mutex_);
  if (waiting_.empty()) return false;
  std::packaged_task<Sequel()> job = std::move(waiting_.front());
  waiting_.pop_front();
  lock.unlock();
  job();
  return true;
}

void OrderedWork::work() {
  while (true) {
    {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [&] { return stopping_ || !waiting_.empty(); });
      if (stopping_) return;
    }
    run_one();
  }
}

std::size_t core_count() { return std::max(1U, std::thread::hardware_concurrency()); }

}  // namespace soroprof
