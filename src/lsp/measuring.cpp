#include "lsp/measuring.h"

#include <fmt/format.h>

#include "lsp/costs/growth_findings.h"
#include "tools/optimize/optimize.h"
#include "tools/optimize/optimize_report.h"

namespace soroprof::lsp {
namespace {

constexpr const char* being_measured = "measuring again";

// Does as `optimize --apply` does, for the stack alone.
Optimization shrink_stack(const SourceCostsRequest& request) {
  WorkloadChoice choice = request.choice();
  if (request.trace) {
    choice.uses_tests = false;
    choice.traces = {*request.trace};
  }
  return optimize_builds(*open_workload(choice), {.goal = {GoalKind::memory}, .only_stack = true},
                         true);
}

}  // namespace

void Measuring::work() {
  // Git and other programs change files too, and the editor does not say so.
  constexpr auto time_between_looks = std::chrono::seconds(2);
  for (std::uint64_t run = 0; !is_stopped_;) {
    std::unique_lock lock(mutex_);
    woken_.wait_for(lock, time_between_looks,
                    [&] { return is_stopped_ || wanted_run_ != run || !fixes_.empty(); });
    if (is_stopped_ || !request_) continue;
    const SourceCostsRequest request = *request_;
    const std::vector<Json> fixes = std::exchange(fixes_, {});
    const bool is_asked = wanted_run_ != run;
    run = wanted_run_;
    lock.unlock();
    for (const Json& id : fixes) fix_stack(request, id);
    if (is_asked || files_.stamp() != stamp_) measure(request, run);
    if (unsearched_) search(run);
  }
}

// The figures are shown by now. Anything else that the user asks for comes first, and the search
// then starts again.
void Measuring::search(std::uint64_t run) {
  auto next_look = std::chrono::steady_clock::now();
  const Task task{[](MessageKind, std::string_view) {},
                  [&] {
                    if (is_stopped_ || wanted_run_ != run) return true;
                    if (std::chrono::steady_clock::now() < next_look) return false;
                    next_look = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
                    if (files_.stamp() != stamp_) return true;
                    const std::scoped_lock lock(mutex_);
                    return !fixes_.empty();
                  }};
  try {
    const TaskScope scope(task);
    if (auto more = with_growth_findings(*figures().costs, *unsearched_))
      publish(run,
              [&](Figures& now) { now.costs = std::make_shared<SourceCosts>(std::move(*more)); });
  } catch (const Cancelled&) {
    return;
  } catch (const std::exception& error) {
    connection_.show(Shown::log, "There is no search for growth: " + printable(error.what()));
  }
  unsearched_.reset();
}

void Measuring::stop() {
  const std::scoped_lock lock(mutex_);
  is_stopped_ = true;
  woken_.notify_one();
}

void Measuring::choose(const SourceCostsRequest& request, bool shows_progress) {
  const std::scoped_lock lock(mutex_);
  if (request_ == request) return;
  request_ = request;
  shows_progress_ = shows_progress;
  figures_ = {std::make_shared<SourceCosts>(cached_source_costs(request).value_or(SourceCosts()))};
  if (figures_.costs->sources.digest() != figures_.costs->digest)
    figures_.staleness = being_measured;
  ++wanted_run_;
  woken_.notify_one();
}

void Measuring::measure_again() {
  const std::scoped_lock lock(mutex_);
  figures_.staleness = being_measured;
  ++wanted_run_;
  woken_.notify_one();
}

void Measuring::shrink_stack_for(const Json& id) {
  const std::scoped_lock lock(mutex_);
  if (!request_) throw Error("there is no workspace", "Open the folder of a contract.");
  fixes_.push_back(id);
  woken_.notify_one();
}

Figures Measuring::figures() const {
  const std::scoped_lock lock(mutex_);
  return figures_;
}

void Measuring::measure(const SourceCostsRequest& request, std::uint64_t run) {
  stamp_ = files_.stamp();
  const std::shared_ptr<const SourceCosts> shown = figures().costs;
  const bool is_same_source = shown->sources.digest() == shown->digest;
  // A store gains calls while the source stays the same, so it is always read again.
  if (is_same_source && measured_ == request && !request.store)
    return publish(run, [](Figures& now) { now.staleness.clear(); });
  if (!is_same_source) publish(run, [](Figures& now) { now.staleness = being_measured; });

  bool is_done = false;
  unsearched_.reset();
  const auto error =
      with_progress([&] { return wanted_run_ != run; },
                    [&] {
                      // The folder is watched first, so that if the workload cannot be read, we
                      // notice when the user mends it.
                      files_.roots.insert(request.folder);
                      stamp_ = files_.stamp();
                      if (!has_contracts(request))
                        return tell("There is no Soroban contract in " + request.folder.string(),
                                    MessageKind::detail);
                      files_ = files_behind(request);
                      stamp_ = files_.stamp();
                      const auto costs = std::make_shared<SourceCosts>(measure_and_follow(request));
                      publish(run, [&](Figures& now) { now = {costs}; });
                      is_done = wanted_run_ == run;
                    });
  measured_ = is_done ? std::optional(request) : std::nullopt;
  if (is_done) last_error_.clear();
  if (!error) return;
  publish(run, [&](Figures& now) { now.staleness = clipped(*error, 80); });
  // An error is shown only once, since each save would repeat it until the build is mended.
  if (std::exchange(last_error_, *error) != *error)
    connection_.show(
        Shown::warning,
        fmt::format("soroprof cannot measure: {}. {}The server's log says more.", *error,
                    shown->files.empty() ? "" : "The last figures stay, marked as stale. "));
}

// Measures, and updates the list of files to watch. A build may read files that were not on it,
// even if the build fails. The stamp then differs, so the next check covers them too.
SourceCosts Measuring::measure_and_follow(const SourceCostsRequest& request) {
  try {
    MeasuredSource measured = measure_source(request, files_);
    files_ = measured.costs.sources;
    if (!request.skips_growth) unsearched_ = std::move(measured.workload);
    return std::move(measured.costs);
  } catch (...) {
    refusal_of([&] { files_ = files_behind(request); });
    throw;
  }
}

void Measuring::fix_stack(const SourceCostsRequest& request, const Json& id) {
  bool is_applied = false;
  const auto error = with_progress(
      [] { return false; },
      [&] {
        const Optimization found = shrink_stack(request);
        is_applied = found.is_applied;
        if (found.held_back)
          return connection_.show(Shown::warning, joined(held_back_lines(found), " "));
        const std::string& rejection = found.candidates.back().rejection;
        connection_.show(
            is_applied ? Shown::info : Shown::warning,
            stack_sentence(found) +
                (rejection.empty() ? ""
                                   : " A smaller one is rejected, because " + rejection + "."));
      });
  if (error) return connection_.fail(id, ErrorCode::request_failed, *error);
  connection_.respond(id, {{"applied", is_applied}});
}

std::optional<std::string> Measuring::with_progress(const std::function<bool()>& is_unwanted,
                                                    const std::function<void()>& job) {
  const std::string token = fmt::format("soroprof-{}", ++jobs_);
  const auto progress = [&](const Json& value) {
    if (shows_progress_) connection_.notify("$/progress", {{"token", token}, {"value", value}});
  };
  if (shows_progress_) connection_.request("window/workDoneProgress/create", {{"token", token}});
  progress({{"kind", "begin"}, {"title", "soroprof"}});
  const Task task{[&](MessageKind kind, std::string_view line) {
                    if (kind == MessageKind::progress)
                      progress({{"kind", "report"}, {"message", clipped(printable(line), 100)}});
                    connection_.show(Shown::log, line);
                  },
                  [&] { return is_stopped_ || is_unwanted(); }};
  std::optional<std::string> failure;
  try {
    const TaskScope scope(task);
    job();
  } catch (const Cancelled&) {
    connection_.show(Shown::log, "That run is out of date, so it is cancelled.");
  } catch (const Error& error) {
    failure = printable(error.what());
    connection_.show(Shown::log, fmt::format("{}. {}", error.what(), error.remedy));
  } catch (const std::exception& error) {
    failure = printable(error.what());
    connection_.show(Shown::log, *failure);
  }
  progress({{"kind", "end"}});
  return failure;
}

void Measuring::publish(std::uint64_t run, const std::function<void(Figures&)>& change) {
  {
    const std::scoped_lock lock(mutex_);
    if (wanted_run_ != run) return;
    change(figures_);
  }
  changed_();
}

}  // namespace soroprof::lsp
