#include "ledger/history/reproduce.h"

#include <algorithm>
#include <deque>
#include <set>
#include <tuple>

#include "engine/billing/limits.h"
#include "engine/host/ttl_operation.h"
#include "engine/profiler/fidelity.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

// The search ends at whichever comes first, so that a heavy call is tried fewer times.
constexpr std::size_t max_attempts = 256;
constexpr std::uint64_t max_cpu = 8'000'000'000;

// The option taken for each unknown entry.
using Choice = std::vector<std::size_t>;

Invocation with_choice(const PastCall& call, const Choice& choice) {
  Invocation invocation = call.invocation;
  for (std::size_t i = 0; i < choice.size(); ++i) {
    const UnknownEntry& unknown = call.unknowns[i];
    if (choice[i] != 0) unknown.options[choice[i]].apply(invocation.footprint[unknown.entry]);
  }
  return invocation;
}

// Whether the result differs in a way that no change of cost can mend. A cost changes a result only
// when the budget runs out.
bool needs_another_result(const Outcome& outcome, const ChainRecord& chain) {
  const bool chain_ran_out =
      chain.result == OperationResult::resource_limit_exceeded || chain.error == budget_exceeded;
  return !outcome.over_budget() && !chain_ran_out && !difference_in_result(outcome, chain).empty();
}

// The choices that differ from `start` in one more entry. With `for_result`, it leaves out the
// options that can change only the cost.
std::vector<Choice> choices_after(const Choice& start, const PastCall& call, bool for_result) {
  std::vector<Choice> choices;
  for (std::size_t unknown = 0; unknown < call.unknowns.size(); ++unknown) {
    if (start[unknown] != 0) continue;
    for (std::size_t option = 1; option < call.unknowns[unknown].options.size(); ++option) {
      if (!for_result || call.unknowns[unknown].options[option].changes_result)
        choices.emplace_back(start)[unknown] = option;
    }
  }
  return choices;
}

// Searches breadth first: it changes one guess, then two, and so on. A change that has no effect on
// the outcome is not combined with others, so keys that the call never uses add few attempts.
std::optional<Choice> search(const PastCall& call, const Outcome& first, bool& tried_all) {
  const auto signature = [](const Outcome& outcome) {
    return std::tuple(outcome.cpu, outcome.memory, outcome.error);
  };
  std::deque<std::pair<Choice, bool>> open{
      {Choice(call.unknowns.size()), needs_another_result(first, call.chain)}};
  std::set seen{signature(first)};
  std::size_t attempts = 0;
  std::uint64_t cpu = 0;
  for (; !open.empty(); open.pop_front()) {
    const auto& [start, is_off_course] = open.front();
    for (Choice& choice : choices_after(start, call, is_off_course)) {
      if (++attempts > max_attempts || cpu > max_cpu) return std::nullopt;
      const Outcome outcome = run_on_host(with_choice(call, choice));
      if (difference_from_chain(outcome, call.chain).empty()) return choice;
      cpu += outcome.cpu;
      if (seen.insert(signature(outcome)).second)
        open.emplace_back(std::move(choice), needs_another_result(outcome, call.chain));
    }
  }
  tried_all = true;
  return std::nullopt;
}

// Whether the replay failed for lack of a contract's code or instance, which no guess can mend.
bool lacks_a_contract(const PastCall& call, const Outcome& outcome) {
  return outcome.error == entry_missing && call.chain.succeeded() &&
         std::ranges::any_of(call.unknowns, [&](const UnknownEntry& unknown) {
           const Bytes& key = call.invocation.footprint[unknown.entry].key;
           return unknown.missing && (xdr::is_code(key) || xdr::is_instance(key));
         });
}

// Why stellar-core would stop before the host. It is empty if our entries do not explain that.
std::string reason_to_stop(const PastCall& call) {
  const Invocation& invocation = call.invocation;
  const bool has_archived = std::ranges::any_of(invocation.footprint, [&](const auto& entry) {
    return entry.has_expired(invocation.ledger.sequence);
  });
  if (has_archived != (call.chain.result == OperationResult::entry_archived)) return "";
  return check_entries(invocation) +
         (call.archival_is_guessed ? ". That list is a guess, from what has been archived since"
                                   : "");
}

// `choice` is empty if no guess gave the chain's figures.
void note_guesses(CallInput& input, const PastCall& call, const std::optional<Choice>& choice) {
  const bool was_stopped = call.chain.stopped_before_host();
  for (std::size_t i = 0; i < call.unknowns.size(); ++i) {
    const UnknownEntry& unknown = call.unknowns[i];
    const Bytes& key = call.invocation.footprint[unknown.entry].key;
    if (!choice && (unknown.missing || was_stopped)) input.missing.push_back(key);
    input.guessed.push_back({key,
                             was_stopped ? "" : unknown.options[choice ? (*choice)[i] : 0].meaning,
                             !unknown.missing});
  }
  append(input.guessed, call.guessed_settings);
}

}  // namespace

CallInput input_of(const PastCall& call) {
  return {.invocation = call.invocation,
          .envelope = call.envelope,
          .chain = call.chain,
          .name = to_hex(call.hash),
          .transaction = to_hex(call.hash),
          .network = call.network,
          .default_settings = call.default_settings,
          .notes = call.notes};
}

ProfiledCall profile_past_call(const Profiler& profiler, const PastCall& call) {
  return try_past_call(profiler, call).call;
}

PastProfile try_past_call(const Profiler& profiler, const PastCall& call) {
  bool tried_all = false;
  CallInput input = input_of(call);
  const bool was_stopped = call.chain.stopped_before_host();
  Execution execution = was_stopped ? Execution{.stop_reason = reason_to_stop(call)}
                                    : profiler.execute(input.invocation);
  std::optional<Choice> choice = Choice(call.unknowns.size());
  if (was_stopped) {
    if (execution.stop_reason.empty()) choice.reset();
  } else if (const Outcome& outcome = execution.recording->outcome;
             !difference_from_chain(input, outcome).empty()) {
    choice = lacks_a_contract(call, outcome) || ttl_operation_of(call.invocation.function)
                 ? std::nullopt
                 : search(call, outcome, tried_all);
    if (choice) {
      input.invocation = with_choice(call, *choice);
      execution = profiler.execute(input.invocation);
    }
  }
  note_guesses(input, call, choice);
  ProfiledCall profiled = profiler.profile(std::move(input), execution);

  const bool lacks_a_value = std::ranges::any_of(call.unknowns, &UnknownEntry::missing);
  const Fidelity fidelity = profiled.profile.run.fidelity;
  // Without the chain's figures, a replay that fails on a missing entry could match by chance.
  const bool is_reproduced =
      !call.archival_is_guessed &&
      (fidelity == Fidelity::exact ||
       (fidelity == Fidelity::unchecked && (call.chain.succeeded() || !lacks_a_value)));
  // A TTL has only a few options. If all of them have been tried, finding the true one cannot help.
  const bool is_in_doubt =
      lacks_a_value || !call.guessed_settings.empty() || (!call.unknowns.empty() && !tried_all);
  return {std::move(profiled), !is_reproduced && is_in_doubt};
}

}  // namespace soroprof
