// Builds and measures in the background, whenever the workload's files have changed.
#pragma once

#include <condition_variable>

#include "lsp/connection.h"
#include "lsp/costs/measure_source.h"

namespace soroprof::lsp {

struct Figures {
  std::shared_ptr<const SourceCosts> costs = std::make_shared<SourceCosts>();
  std::string staleness;  // Why they are not of the files on disk. Empty if they are.
};

// One thread calls `work`. The other public methods are for the thread that reads the messages.
class Measuring {
 public:
  // `changed` is called on the working thread whenever the result of `figures` changes.
  Measuring(Connection& connection, std::function<void()> changed)
      : connection_(connection), changed_(std::move(changed)) {}

  // Returns once it is stopped.
  void work();
  void stop();

  // These two cancel any run that is under way, and start another. `choose` also shows the cached
  // figures at once.
  void choose(const SourceCostsRequest& request, bool shows_progress);
  void measure_again();
  // Queues the fix that shrinks the stack, and answers the request `id` once that is done.
  void shrink_stack_for(const Json& id);

  [[nodiscard]] Figures figures() const;

 private:
  void measure(const SourceCostsRequest& request, std::uint64_t run);
  SourceCosts measure_and_follow(const SourceCostsRequest& request);
  void search(std::uint64_t run);
  void fix_stack(const SourceCostsRequest& request, const Json& id);
  // Returns the message of an error from `job`, which has been logged in full.
  std::optional<std::string> with_progress(const std::function<bool()>& is_unwanted,
                                           const std::function<void()>& job);
  void publish(std::uint64_t run, const std::function<void(Figures&)>& change);

  Connection& connection_;
  std::function<void()> changed_;
  std::atomic<std::uint64_t> wanted_run_ = 0;
  std::atomic<bool> is_stopped_ = false;
  std::atomic<bool> shows_progress_ = false;

  mutable std::mutex mutex_;
  std::condition_variable woken_;
  std::optional<SourceCostsRequest> request_;
  std::vector<Json> fixes_;
  Figures figures_;

  // These are the working thread's own.
  SourceFiles files_;
  Bytes stamp_;
  std::optional<SourceCostsRequest> measured_;  // By the last run, if that succeeded.
  std::unique_ptr<Workload> unsearched_;        // That run's, until it is searched for growth.
  std::string last_error_;
  std::uint64_t jobs_ = 0;
};

}  // namespace soroprof::lsp
