#include "base/ordered_work.h"

#include <algorithm>
#include <chrono>
#include <memory>
#include <thread>

#include "base/error.h"

namespace soroprof {
namespace {

constexpr std::size_t jobs_ahead_per_thread = 32;

bool is_ready(const std::future<OrderedWork::Sequel>& result) {
  return result.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace

// The owner counts as one of the threads, since it runs a job whenever it would otherwise wait.
OrderedWork::OrderedWork(std::size_t threads) : helpers_(std::max<std::size_t>(threads, 1) - 1) {}

void OrderedWork::add(std::function<Sequel()> job) {
  const auto task = std::make_shared<std::packaged_task<Sequel()>>(std::move(job));
  results_.push_back(task->get_future());
  try {
    jobs_.add([task] { (*task)(); });
  } catch (const SystemError&) {
    (*task)();  // No thread could be started for it, so the owner runs it.
  }
  while (!results_.empty() &&
         (results_.size() > jobs_ahead_per_thread * helpers_ || is_ready(results_.front())))
    conclude_first();
}

void OrderedWork::finish() {
  while (!results_.empty()) conclude_first();
}

void OrderedWork::conclude_first() {
  std::future<Sequel> result = std::move(results_.front());
  results_.pop_front();
  while (!is_ready(result) && jobs_.run_one()) {
  }
  result.get()();
}

std::size_t core_count() { return std::max(1U, std::thread::hardware_concurrency()); }

}  // namespace soroprof
