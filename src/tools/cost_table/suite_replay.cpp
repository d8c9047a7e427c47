#include "tools/cost_table/suite_replay.h"

#include <chrono>
#include <mutex>
#include <thread>

#include "base/json.h"
#include "base/ordered_work.h"
#include "base/task.h"

namespace soroprof {
namespace {

using SameCalls = std::vector<NamedCall>;

std::vector<SameCalls> distinct_calls(const std::vector<NamedCall>& calls,
                                      CostTableBuilder& table) {
  std::vector<SameCalls> distinct;
  Interner<Bytes> fingerprints;
  for (const NamedCall& call : calls) {
    if (call.callee.kind == ContractKind::mock) {
      table.leave_out(call, "no build has that function: it is a mock's, or only for tests");
    } else if (call.callee.kind == ContractKind::not_built) {
      table.leave_out(call, "the contract did not build");
    } else if (call.callee.kind == ContractKind::absent) {
      table.leave_out(call, "the call reached no contract");
    } else {
      const std::size_t index = fingerprints(call.call->fingerprint);
      (index < distinct.size() ? distinct[index] : distinct.emplace_back()).push_back(call);
    }
  }
  return distinct;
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

Replayed replay_one(const NamedCall& named, const CallReplayer& replayer, const SuiteReplay& replay,
                    SymbolFinders& finders) {
  Replayed made;
  const auto work = [&] {
    TestReplay replayed = replayer.replay(*named.call, named.name);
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

CostTable replay_suite(const TestRun& run, const CallReplayer& replayer,
                       const SuiteReplay& replay) {
  CostTableBuilder table;
  const std::vector<NamedCall> calls = named_calls(run, replayer);
  const std::vector<SameCalls> distinct = distinct_calls(calls, table);
  tell(fmt::format("The tests made {}. Replaying {}, as identical calls are replayed once.",
                   counted(calls.size(), "call", "calls"), grouped(distinct.size())));
  ReplayProgress progress(distinct.size());
  SymbolFinders finders;
  OrderedWork work(core_count());
  for (const SameCalls& same : distinct) {
    work.add([&]() -> OrderedWork::Sequel {
      return [&, made = std::make_shared<Replayed>(
                     replay_one(same.front(), replayer, replay, finders))] {
        for (const NamedCall& call : same) {
          made->refusal.empty() ? table.add(call, made->figures)
                                : table.give_up_on(call, made->refusal);
        }
        if (made->refusal.empty() && made->call)
          replay.take(same, *made->call, made->profile, made->figures);
        progress.add_one();
      };
    });
  }
  work.finish();
  return table.finish(run, replayer);
}

}  // namespace soroprof
