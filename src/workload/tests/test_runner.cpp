// Makes the calls of many tests again, on every core.
#include <fmt/format.h>

#include <chrono>
#include <mutex>
#include <span>
#include <thread>

#include "base/ordered_work.h"
#include "base/task.h"
#include "base/text.h"
#include "workload/tests/test_sandbox.h"
#include "workload/tests/tests_workload.h"

namespace soroprof {
namespace {

// Null if there is code to run.
const char* why_not_run(ContractKind callee) {
  switch (callee) {
    case ContractKind::mock: return "no build has that function: it is a mock's, or only for tests";
    case ContractKind::not_built: return "the contract did not build";
    case ContractKind::absent: return "the call reached no contract";
    default: return nullptr;
  }
}

// A finder keeps what it has read, and is for one thread at a time.
class SymbolFinders {
 public:
  explicit SymbolFinders(const SymbolFinder& first) : first_(first) {}

  SymbolFinder& of_this_thread() {
    const std::scoped_lock lock(mutex_);
    return finders_.try_emplace(std::this_thread::get_id(), first_).first->second;
  }

 private:
  const SymbolFinder& first_;
  std::mutex mutex_;
  std::map<std::thread::id, SymbolFinder> finders_;
};

}  // namespace

class TestsWorkload::Run {
 public:
  Run(TestsWorkload& workload, const CallReplayer& replayer, const Plan& plan, const Visit& visit)
      : workload_(workload),
        replayer_(replayer),
        plan_(plan),
        visit_(visit),
        finders_(workload.symbols),
        report_{.failures = workload.failures_, .unknowns = workload.tests_.unknowns} {
    for (const auto& [index, change] : plan.changes) {
      if (!change.arguments.empty())
        arguments_[index] = workload.arguments_with(workload.calls.at(index), change.arguments);
    }
  }

  // It is told of each call that is made. That needs them in order, so the depth must not be
  // totals.
  StorageHistory* history = nullptr;

  RunReport make_calls() && {
    // Each test is made as far as its last wanted call.
    std::map<std::size_t, std::size_t> lengths;
    for (const WorkloadCall& call : workload_.calls) {
      if (!is_wanted(call)) continue;
      lengths[call.sequence] = call.index + 1 - call.sequence;
      ++wanted_;
      if (plan_.depth > Depth::totals) ++alike_[workload_.origin_of(call).call().fingerprint].left;
    }
    OrderedWork work(core_count());
    for (const auto& [first, length] : lengths) {
      const auto test = std::span(workload_.calls).subspan(first, length);
      // The time goes on breaking calls down, if they are, so then those are spread over the cores.
      // Otherwise it goes on making them, and whole tests are spread.
      if (plan_.depth > Depth::totals) {
        make_test(test, [&](Job job) { work.add(std::move(job)); });
      } else {
        work.add([this, test] { return make_whole_test(test); });
      }
    }
    work.finish();
    return std::move(report_);
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Sequel = OrderedWork::Sequel;
  using Job = std::function<Sequel()>;

  // The calls that the tests made alike. Their takes are kept only until the last of them is made.
  struct Alike {
    std::size_t left = 0;
    std::map<Bytes, std::shared_ptr<Take>> takes;  // By the fingerprint of the replay.
  };

  [[nodiscard]] bool is_wanted(const WorkloadCall& call) const {
    return (call.is_chosen || !call.is_deployment) && plan_.wants(call);
  }

  Sequel make_whole_test(std::span<const WorkloadCall> test) {
    std::vector<Sequel> sequels;
    make_test(test, [&](const Job& job) { sequels.push_back(job()); });
    return [all = std::move(sequels)] {
      for (const Sequel& sequel : all) sequel();
    };
  }

  void make_test(std::span<const WorkloadCall> test, const std::function<void(Job)>& add_job) {
    TestSandbox sandbox(replayer_, *workload_.origin_of(test.front()).test);
    for (const WorkloadCall& call : test) {
      if (call.is_deployment && !is_wanted(call)) continue;
      const char* without_code = why_not_run(workload_.origin_of(call).callee.kind);
      const auto made = std::make_shared<TestReplay>();
      const std::string obstacle = without_code != nullptr
                                       ? without_code
                                       : obstacle_to([&] { *made = make_rounds(sandbox, call); });
      if (history != nullptr && obstacle.empty() && !call.is_deployment)
        history->add(call.sequence, made->input.invocation);
      for (Construction& construction : sandbox.take_constructions()) {
        if (plan_.unmeasured) add_job(job_for(call, std::move(construction)));
      }
      if (!is_wanted(call)) continue;
      // Of identical calls, the first one's job fills this in before the sequel of any other runs.
      const auto [take, is_first] = take_for(call, obstacle.empty() ? made->fingerprint : "");
      add_job([this, &call, made, obstacle, shared = take, is_new = is_first]() -> Sequel {
        if (is_new) *shared = obstacle.empty() ? visit(call, *made) : leave_out(obstacle);
        return [this, &call, shared] {
          (*shared)(call);
          count_call();
        };
      });
    }
  }

  // `next` is the first call after the constructor.
  Job job_for(const WorkloadCall& next, Construction construction) {
    const TestCall& constructor = *construction.constructor;
    WorkloadCall named{.function = printable(constructor.function)};
    const std::string function =
        replayer_.contracts().callee_of(constructor).name + "::" + named.function;
    named.name = fmt::format("{}: {} at {}", workload_.origin_of(next).test->title(), function,
                             abbreviated(constructor.contract));
    return [this, named, function, obstacle = printable(construction.obstacle),
            input = std::move(construction.made.input)]() -> Sequel {
      if (!obstacle.empty())
        return [this, named, function, obstacle] { doubt(named, function, obstacle); };
      std::optional<Outcome> outcome;
      const Take take = plan_.unmeasured(std::make_shared<CallResult>(
          run_call(input, outcome, workload_.run_options(plan_), finders_.of_this_thread())));
      return [take, named] { take(named); };
    };
  }

  TestReplay make_rounds(TestSandbox& sandbox, const WorkloadCall& call) {
    const auto change = plan_.changes.find(call.index);
    const std::uint64_t rounds =
        change == plan_.changes.end() ? 1 : change->second.rounds.value_or(1);
    const auto arguments = arguments_.find(call.index);
    const std::vector<Bytes>* changed =
        arguments == arguments_.end() ? nullptr : &arguments->second;
    const CallOrigin& origin = workload_.origin_of(call);
    if (origin.constructor)
      return sandbox.deploy(origin.place, *origin.constructor, call.name, changed);
    TestReplay made;
    for (std::uint64_t round = 1; round <= rounds; ++round) {
      made = sandbox.make(origin.place, call.name, changed);
      if (plan_.failed && fails_unasked(call, made, totals_of(made.input, made.outcome).status))
        plan_.failed(call, round);
    }
    // After an earlier call has been changed, the test's result says nothing of this one.
    if (!plan_.changes.empty())
      std::erase_if(made.input.notes, [](const Diagnostic& each) {
        return each.kind == &note::result_differs_from_test;
      });
    return made;
  }

  // Even a call that returns what it did in the test fails, if stellar-core would refuse it.
  bool fails_unasked(const WorkloadCall& call, const TestReplay& made, Status status) const {
    return status != Status::success &&
           (workload_.origin_of(call).call().succeeded() || made.difference);
  }

  // The second is false if an identical call has had this take before.
  std::pair<std::shared_ptr<Take>, bool> take_for(const WorkloadCall& call,
                                                  const Bytes& fingerprint) {
    std::pair result(std::make_shared<Take>(), true);
    if (plan_.depth == Depth::totals) return result;
    const auto alike = alike_.find(workload_.origin_of(call).call().fingerprint);
    if (!fingerprint.empty()) {
      const auto [known, is_new] = alike->second.takes.try_emplace(fingerprint, result.first);
      result = {known->second, is_new};
    }
    if (--alike->second.left == 0) alike_.erase(alike);
    return result;
  }

  Take visit(const WorkloadCall& call, TestReplay& made) {
    std::shared_ptr<CallResult> result;
    const std::string obstacle = obstacle_to([&] {
      std::optional<Outcome> outcome = std::move(made.outcome);
      result = std::make_shared<CallResult>(
          run_call(std::move(made.input), outcome, workload_.run_options(plan_),
                   finders_.of_this_thread(), std::move(made.recording)));
      RawProfile& profile = result->call.profile;
      if (plan_.depth == Depth::evidence)
        profile.evidence.histories =
            workload_.history_.value().of(result->call.input.value(), profile);
      const RunInfo& ran = profile.run;
      result->fails_unasked = fails_unasked(call, made, ran.status);
      if (made.difference) {
        result->difference = made.difference->text();
      } else if (result->fails_unasked) {
        result->difference =
            "In the test the call succeeded, but the network would refuse it: " + ran.result + ".";
      }
      // Asking for it here has it made on this thread.
      result->profile();
    });
    return obstacle.empty() ? visit_(result) : leave_out(obstacle);
  }

  Take leave_out(const std::string& obstacle) {
    return [this, reason = printable(obstacle)](const WorkloadCall& call) {
      const CallOrigin& origin = workload_.origin_of(call);
      ++report_.left_out[{reason, origin.function()}];
      // The network would never run a call that has no code, or that no transaction can hold.
      if (why_not_run(origin.callee.kind) != nullptr || !can_be_sent(origin.call())) return;
      doubt(call, origin.function(), reason);
    };
  }

  void doubt(const WorkloadCall& call, const std::string& function, const std::string& reason) {
    report_.unknowns.add({UnknownKind::left_out, function,
                          fmt::format("{} was left out, because {}", call.name, reason),
                          "Mend that cause, or measure the function in a scenario."});
  }

  void count_call() {
    constexpr std::chrono::seconds interval(2);
    stop_if_cancelled();
    ++done_;
    if (wanted_ == 1 || Clock::now() - last_told_ < interval) return;
    last_told_ = Clock::now();
    tell(fmt::format("Replayed {} of {}.", grouped(done_), grouped(wanted_)));
  }

  const TestsWorkload& workload_;
  const CallReplayer& replayer_;
  const Plan& plan_;
  const Visit& visit_;
  std::map<std::size_t, std::vector<Bytes>> arguments_;  // Of the calls that have other ones.
  SymbolFinders finders_;

  // These are for the thread that began the run.
  std::map<Bytes, Alike> alike_;  // By the fingerprint that the call had in its test.
  RunReport report_;
  std::size_t wanted_ = 0;
  std::size_t done_ = 0;
  Clock::time_point last_told_ = Clock::now();
};

RunReport TestsWorkload::run(const Plan& plan, const Visit& visit) {
  if (plan.depth == Depth::evidence && !history_) history_ = storage_history();
  if (plan.builds.empty() && !plan.keeps_behaviour) {
    Run run(*this, replayer_.value(), plan, visit);
    // A run of every call saves a later one, for advice on a few, from making them all again.
    const bool learns = !history_ && plan.depth > Depth::totals && plan.changes.empty() &&
                        std::ranges::all_of(calls, [&](const WorkloadCall& call) {
                          return call.is_deployment || plan.wants(call);
                        });
    StorageHistory history;
    if (learns) run.history = &history;
    RunReport report = std::move(run).make_calls();
    if (learns) history_ = std::move(history);
    return report;
  }
  TestReplayOptions rebuilt = replay_;
  rebuilt.builds = plan.builds;
  rebuilt.has_other_source = !plan.builds.empty() && !plan.has_same_source;
  rebuilt.detail = run_options(plan).detail();
  return Run(*this, CallReplayer(tests_, rebuilt), plan, visit).make_calls();
}

}  // namespace soroprof
