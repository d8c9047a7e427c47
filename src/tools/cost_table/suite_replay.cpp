#include "tools/cost_table/suite_replay.h"

#include <chrono>
#include <mutex>
#include <span>
#include <thread>

#include "base/json.h"
#include "base/ordered_work.h"
#include "base/task.h"
#include "workload/tests/test_sandbox.h"

namespace soroprof {
namespace {

// Null if the call can be profiled.
const char* why_left_out(ContractKind callee) {
  if (callee == ContractKind::mock)
    return "no build has that function: it is a mock's, or only for tests";
  if (callee == ContractKind::not_built) return "the contract did not build";
  return callee == ContractKind::absent ? "the call reached no contract" : nullptr;
}

SameCalls make_in(TestSandbox& sandbox, const NamedCall& call) {
  SameCalls made{{call}};
  const auto index = static_cast<std::size_t>(call.call - call.test->calls.data());
  const auto error = refusal_of([&] {
    decoding([&] { made.replay = sandbox.make(index, call.name); },
             [](const std::string& reason) { return Error("it cannot be replayed: " + reason, ""); });
  });
  if (error) made.refusal = error->what();
  return made;
}

// A finder keeps what it has read, and is for one thread at a time.
class SymbolFinders {
 public:
  SymbolFinder& of_this_thread() {
    const std::scoped_lock lock(mutex_);
    return finders_.try_emplace(std::this_thread::get_id()).first->second;
  }

 private:
  std::mutex mutex_;
  std::map<std::thread::id, SymbolFinder> finders_;
};

struct Replayed {
  std::string refusal;
  TableFigures figures;
  std::optional<ProfiledCall> call;
  Profile profile;
};

Replayed replay_one(SameCalls& same, const SuiteReplay& replay,
                    SymbolFinders& finders) {
  Replayed made{same.refusal};
  if (!made.refusal.empty()) return made;
  const auto work = [&] {
    TestReplay replayed = std::move(same.replay);
    made.figures = figures_of(replayed);
    if (!replay.take) return;

    made.call =
        Profiler(replay.options, &finders.of_this_thread()).profile(std::move(replayed.input));
    made.profile = profile_of(*made.call, replay.library_frames);
  };
  const auto error = refusal_of([&] {
    decoding(work, [](const std::string& reason) {
      return Error("it cannot be replayed: " + reason, "");
    });
  });
  if (error) made.refusal = error->what();
  return made;
}

class ReplayProgress {
 public:
  explicit ReplayProgress(std::size_t total) : total_(total) {}

  void add_one() {
    constexpr std::chrono::seconds interval(2);
    stop_if_cancelled();
    ++done_;
    if (Clock::now() - last_ < interval) return;
    last_ = Clock::now();
    tell(fmt::format("Replayed {} of {}.", grouped(done_), grouped(total_)));
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::size_t total_;
  std::size_t done_ = 0;
  Clock::time_point last_ = Clock::now();
};

}  // namespace

std::vector<SameCalls> make_calls(const std::vector<NamedCall>& calls, const CallReplayer& replayer) {
  std::vector<SameCalls> distinct;
  Interner<Bytes> fingerprints;
  const auto take = [&](SameCalls& made) {
    const std::size_t index =
        fingerprints(made.refusal.empty() ? made.replay.fingerprint : made.calls[0].name);
    if (index < distinct.size()) return append(distinct[index].calls, made.calls);
    distinct.push_back(std::move(made));
  };
  OrderedWork work(core_count());
  for (auto first = calls.begin(), last = first; first != calls.end(); first = last) {
    while (last != calls.end() && last->test == first->test) ++last;
    work.add([&, first, last]() -> OrderedWork::Sequel {
      TestSandbox sandbox(replayer, *first->test);
      const auto made = std::make_shared<std::vector<SameCalls>>();
      for (const NamedCall& call : std::span(first, last)) {
        if (why_left_out(call.callee.kind) == nullptr) made->push_back(make_in(sandbox, call));
      }
      return [&, made] { std::ranges::for_each(*made, take); };
    });
  }
  work.finish();
  return distinct;
}

TestReplay make_call(const NamedCall& call, const CallReplayer& replayer) {
  TestSandbox sandbox(replayer, *call.test);
  for (const TestCall& earlier : std::span(call.test->calls.data(), call.call)) {
    if (why_left_out(replayer.contracts().callee_of(earlier).kind) == nullptr)
      make_in(sandbox, {call.test, &earlier});
  }
  return sandbox.make(static_cast<std::size_t>(call.call - call.test->calls.data()), call.name);
}

CostTable replay_suite(const TestRun& run, const CallReplayer& replayer,
                       const SuiteReplay& replay) {
  CostTableBuilder table;
  const std::vector<NamedCall> calls = named_calls(run, replayer);
  for (const NamedCall& call : calls) {
    if (const char* reason = why_left_out(call.callee.kind)) table.leave_out(call, reason);
  }
  std::vector<SameCalls> distinct = make_calls(calls, replayer);
  tell(fmt::format("The tests made {}. Replaying {}, as identical calls are replayed once.",
                   counted(calls.size(), "call", "calls"), grouped(distinct.size())));
  ReplayProgress progress(distinct.size());
  SymbolFinders finders;
  OrderedWork work(core_count());
  for (SameCalls& same : distinct) {
    work.add([&]() -> OrderedWork::Sequel {
      return [&, made = std::make_shared<Replayed>(
                     replay_one(same, replay, finders))] {
        for (const NamedCall& call : same.calls) {
          made->refusal.empty() ? table.add(call, made->figures)
                                : table.give_up_on(call, made->refusal);
        }
        if (made->refusal.empty() && made->call)
          replay.take(same.calls, *made->call, made->profile, made->figures);
        progress.add_one();
      };
    });
  }
  work.finish();
  return table.finish(run, replayer);
}

}  // namespace soroprof
