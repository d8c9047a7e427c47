#include "analysis/forecast/rates.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/aggregate.h"
#include "analysis/forecast/aging_ledger.h"
#include "base/lists.h"
#include "base/text.h"

namespace soroprof {
namespace {

using Candidates = std::vector<const WorkloadCall*>;

// The calls that one rate is for. Only tests have more than one.
struct RateRequest {
  std::string name;
  Candidates candidates;
  CallRates rates;
};

bool can_recur(const WorkloadCall& call) { return !call.is_set_up && !call.is_deployment; }

Candidates calls_where(const Workload& workload, const auto& test) {
  Candidates found;
  for (const WorkloadCall& call : workload.calls) {
    if (can_recur(call) && test(call)) found.push_back(&call);
  }
  return found;
}

std::vector<std::string> names_of(const Workload& workload, const Candidates& calls) {
  std::set<std::string> names;
  for (const WorkloadCall* call : calls)
    names.insert(workload.has_many_calls ? call->entry_point : call->name);
  return {names.begin(), names.end()};
}

std::string names_there_are(const Workload& workload) {
  const auto all = names_of(workload, calls_where(workload, [](const auto&) { return true; }));
  return all.empty() ? "Give a name to each call of the scenario that recurs."
                     : "The calls are " + listed(all, 40) + ".";
}

Candidates candidates_for(const Workload& workload, const std::string& given) {
  const std::string name = printable(given);
  Candidates found = calls_where(workload, [&](const WorkloadCall& it) { return it.name == name; });
  if (found.empty())
    found = calls_where(workload, [&](const WorkloadCall& it) {
      return name.empty() || it.function == name || it.entry_point == name;
    });
  const std::vector<std::string> names = names_of(workload, found);
  if (names.size() == 1) return found;
  if (found.empty()) {
    throw Error(fmt::format("a rate is given for '{}', and no call has that name", name),
                names_there_are(workload));
  }
  throw Error(name.empty() ? "a rate has no name, and there are several calls"
                           : fmt::format("a rate is given for '{}', which several calls are", name),
              "Write NAME=N, with one of these: " + listed(names, 40) + ".");
}

class RateBook {
 public:
  explicit RateBook(Workload& workload) : workload_(workload) {
    for (const auto& [index, rates] : workload.rates) set({&workload.calls.at(index)}, rates);
  }

  void set(const Candidates& calls, const CallRates& rates) {
    RateRequest& request = requests_[calls.front()->index];
    const bool is_one_of_many = workload_.has_many_calls && calls.front()->unmarked_name.empty();
    request.name =
        is_one_of_many || calls.size() > 1 ? calls.front()->entry_point : calls.front()->name;
    request.candidates = calls;
    if (rates.all) request.rates.all = rates.all;
    if (rates.by_new_users) request.rates.by_new_users = rates.by_new_users;
  }

  // A store knows a contract by its address and its crate, and the workload by a name of its own.
  void observe(const std::vector<ObservedRate>& observed) {
    std::map<std::size_t, const ObservedRate*> taken;
    for (const ObservedRate& each : observed) {
      Candidates calls = calls_where(workload_, [&](const WorkloadCall& it) {
        return it.entry_point == each.contract_name + "::" + each.function;
      });
      if (calls.empty())
        calls =
            calls_where(workload_, [&](const auto& it) { return it.function == each.function; });
      if (calls.empty()) {
        leave_out(each);
        continue;
      }
      if (!workload_.has_many_calls) calls = {calls.back()};
      std::erase_if(calls, [function = calls.back()->entry_point](const WorkloadCall* it) {
        return it->entry_point != function;
      });
      const ObservedRate& first = *taken.emplace(calls.front()->index, &each).first->second;
      if (&first != &each)
        throw Error(fmt::format("the store has calls to {} of both {} and {}", each.function,
                                first.contract, each.contract),
                    "Say which contracts are the workload's with --contract.");
      set(calls, {each.rate});
    }
    if (taken.empty() && !observed.empty())
      throw Error("no function in the store is one that " + printable(workload_.title) + " calls",
                  "The store has " + listed(mapped(observed, &ObservedRate::function), 20) + ".");
  }

  RatedCalls finish() && {
    std::erase_if(requests_, [](const auto& request) {
      const CallRates& rates = request.second.rates;
      return rates.all.value_or(Rate()).calls + rates.by_new_users.value_or(Rate()).calls == 0;
    });
    for (const auto& [first, request] : requests_) {
      const Rate new_users = request.rates.by_new_users.value_or(Rate());
      const Rate rate = request.rates.all.value_or(new_users);
      if (!rate.without(new_users))
        throw Error(fmt::format("{} has {} new users a day, and only {} calls", request.name,
                                new_users.text(), rate.text()),
                    "Each new user makes one of its calls, so give it at least as many.");
      made_.calls.push_back({request.name, choose(request), rate, new_users});
    }
    std::ranges::sort(made_.calls, {}, &RatedCall::index);
    return std::move(made_);
  }

 private:
  void leave_out(const ObservedRate& rate) {
    const std::string function = rate.contract_name + "::" + rate.function;
    made_.unknowns.add(
        {UnknownKind::left_out, function,
         fmt::format("the store has {} calls a day to {}, which {} does not call", rate.rate.text(),
                     function, printable(workload_.title)),
         "Add such a call, or say which contracts are the workload's with --contract."});
  }

  // Calls of one test share their contracts, so the tests that make most kinds of call come first.
  [[nodiscard]] Candidates likeliest(Candidates calls) const {
    constexpr std::size_t most = 40;
    std::map<std::size_t, std::size_t> kinds;  // By the sequence of calls.
    for (const auto& [first, request] : requests_) {
      const auto sequences = mapped(request.candidates, &WorkloadCall::sequence);
      for (const std::size_t sequence : std::set(sequences.begin(), sequences.end()))
        ++kinds[sequence];
    }
    std::ranges::stable_sort(calls, std::greater(), [&](const WorkloadCall* call) {
      return std::pair(used_sequences_.contains(call->sequence), kinds[call->sequence]);
    });
    calls.resize(std::min(calls.size(), most));
    return calls;
  }

  [[nodiscard]] bool can_be_repeated(std::size_t call) const {
    const Deployment deployment = workload_.deploy(
        {.recurring = {call}, .see = [](const std::string&, const CallInput&, const Outcome&) {}});
    AgingLedger ledger(deployment, true);
    for (std::uint64_t round = 1; round <= 3; ++round) {
      ledger.move_to(round * ledgers_per_day);
      if (!ledger.make({call}, round, round).passes()) return false;
    }
    return true;
  }

  std::size_t choose(const RateRequest& request) {
    constexpr std::size_t most_tries = 8;
    if (request.candidates.size() == 1) return request.candidates[0]->index;
    const Candidates calls = likeliest(request.candidates);
    std::map<std::size_t, std::uint64_t> fees;  // Without rent, of those that succeed.
    const auto is_one = [&](const WorkloadCall& call) {
      return std::ranges::count(calls, call.index, &WorkloadCall::index) > 0;
    };
    workload_.run({Depth::totals, is_one},
                  in_order([&](const WorkloadCall& call, CallResult& result) {
                    const RawProfile& profile = result.call.profile;
                    if (profile.run.status == Status::success)
                      fees[call.index] = profile.bill.fee->total() - profile.bill.fee->rent;
                  }));
    if (fees.empty()) return calls[0]->index;
    const std::uint64_t median =
        spread_of(mapped(fees, [](const auto& it) { return it.second; })).median;
    Candidates best = calls;
    std::erase_if(best, [&](const WorkloadCall* call) { return !fees.contains(call->index); });
    const std::size_t first_test = best[0]->sequence;
    std::ranges::stable_sort(best, {}, [&](const WorkloadCall* call) {
      const std::uint64_t fee = fees[call->index];
      return std::pair(requests_.size() > 1 && call->sequence != first_test,
                       std::max(fee, median) - std::min(fee, median));
    });
    best.resize(std::min(best.size(), most_tries));
    const auto repeated = std::ranges::find_if(
        best, [&](const WorkloadCall* call) { return can_be_repeated(call->index); });
    const WorkloadCall& chosen = **(repeated != best.end() ? repeated : best.begin());
    used_sequences_.insert(chosen.sequence);
    made_.assumptions.push_back(fmt::format("{} is the call \"{}\".", request.name, chosen.name));
    return chosen.index;
  }

  Workload& workload_;
  std::map<std::size_t, RateRequest> requests_;  // By their first candidate.
  std::set<std::size_t> used_sequences_;
  RatedCalls made_;
};

}  // namespace

RatedCalls rated_calls(Workload& workload, const GivenRates& given) {
  RateBook book(workload);
  book.observe(given.observed);
  std::set<std::pair<std::size_t, bool>> named;
  for (const NamedRate& each : given.named) {
    const Candidates calls = candidates_for(workload, each.name);
    if (!named.emplace(calls.front()->index, each.is_of_new_users).second)
      throw Error(fmt::format("{} gives {} two rates", each.option, names_of(workload, calls)[0]),
                  "Give one.");
    CallRates rates;
    const auto error = refusal_of([&] {
      (each.is_of_new_users ? rates.by_new_users : rates.all) =
          Rate::parse(each.per_day, each.option);
    });
    if (error) throw Error(error->what(), error->remedy + " " + names_there_are(workload));
    book.set(calls, rates);
  }
  RatedCalls rated = std::move(book).finish();
  if (!given.observation.empty()) rated.assumptions.push_back(given.observation);
  return rated;
}

}  // namespace soroprof
