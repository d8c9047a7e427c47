#include "analysis/forecast/simulator.h"

#include <fmt/format.h>

#include <chrono>
#include <numeric>

#include "analysis/forecast/cycle_finder.h"
#include "analysis/forecast/lane.h"
#include "base/task.h"
#include "base/text.h"

namespace soroprof {
namespace {

// A stream's first calls are all made, so that work which a contract does on every so many calls
// is seen. A stream that has few calls is made whole.
constexpr std::uint64_t first_calls_made = 128;
constexpr std::uint64_t few_calls = 400;
// After more than these, a long run of like calls is taken for luck.
constexpr std::uint64_t most_relapses = 4;
constexpr std::uint64_t longest_window = 8 * ledgers_per_day;
// A stream that never settles is followed for this many calls. If it has many more, the rest get
// the fees of a sample of those that come next.
constexpr std::uint64_t calls_followed = 20'000;
constexpr std::uint64_t most_calls_made = 50'000;
constexpr std::size_t sample_calls = 2'000;

struct Progress {
  std::uint64_t done = 0;  // Calls that were made or counted.
  std::uint64_t next_time = 0;
  std::vector<Lane> lanes;  // A call's is its number's remainder.
  std::size_t habits = 0;
  bool is_unchecked = false;  // It has counted calls since it last made one.
  bool must_make_next = false;
  std::uint64_t last_change = 0;  // The number of the last call that was not like the one before.
  bool has_counted_since_change = false;
  std::uint64_t relapses = 0;     // How often like calls have changed again by themselves.
  std::uint64_t patience = 2;     // How many like calls in a row it takes to count the next.
  std::uint64_t highest_fee = 0;  // That a counted call was expected to have.
};

struct Estimate {
  std::vector<ReceiptId> receipts;  // They take turns.
  std::shared_ptr<TtlModel> ttls;
};

// What is kept of a stream when a window is undone.
struct Lessons {
  std::uint64_t cycle = 1;     // That its calls have shown.
  bool is_looked_for = false;  // Another stream looks for entries that only making its calls gives.
  bool makes_every_call = false;  // Even if that takes very long.
  bool must_make_all = false;
  std::uint64_t calls_made = 0;
  CycleFinder cycle_finder;
  std::vector<TtlRule> hints;
  std::vector<std::shared_ptr<const MadeCall>> sample;
  std::optional<Estimate> estimate;
  std::uint64_t estimated_after = 0;
};

// A stream has shown that its calls must be counted in another way, from the first day on.
struct MustStartAgain : std::exception {};

enum class Check : std::uint8_t { holds, differs, drifts };

class Simulator {
 public:
  Simulator(const AgingLedger& start, const std::vector<Stream>& streams, std::uint64_t days,
            Receipts& receipts, std::vector<Lessons>& lessons)
      : streams_(streams),
        end_(days * ledgers_per_day),
        receipts_(receipts),
        lessons_(lessons),
        state_{start, {.days = std::vector<Tally::Day>(days + 1)}} {
    for (const Stream& stream : streams)
      state_.streams.push_back({.next_time = stream.rate.time_of(1)});
  }

  SimulatedPeriod run() && {
    std::uint64_t span = 1;
    std::uint64_t trouble = 0;  // The time of a call that was not like the counted ones before it.
    for (std::uint64_t from = next_time(); from <= end_; from = next_time()) {
      if (trouble >= from) span = std::min(span, (trouble - from) / 2);
      const std::uint64_t until = span == 0 ? from : end_of_window(from, span);
      std::optional<State> saved;
      if (span > 0 && can_any_count()) saved.emplace(state_);
      const Check check = run_window(saved ? until : from, saved.has_value());
      if (check == Check::holds) {
        span = std::min(std::max<std::uint64_t>(2 * span, 1), longest_window);
        continue;
      }
      if (check == Check::differs) trouble = now_;
      span = (until - from + 1) / 2;
      table_.forget();
      pending_.clear();
      state_ = std::move(saved).value();
    }
    std::uint64_t made = 0;
    for (std::size_t index = 0; index < streams_.size(); ++index) {
      made += lessons_[index].calls_made;
      if (lessons_[index].estimate)
        state_.tally.estimated_after.emplace(streams_[index].row, lessons_[index].estimated_after);
    }
    return {std::move(state_.ledger), std::move(state_.tally), std::move(written_),
            std::move(notes_), made};
  }

 private:
  struct State {
    AgingLedger ledger;
    Tally tally;
    std::vector<Progress> streams;
  };

  [[nodiscard]] std::size_t next_stream() const {
    return static_cast<std::size_t>(
        std::ranges::min_element(state_.streams, {}, &Progress::next_time) -
        state_.streams.begin());
  }

  [[nodiscard]] std::uint64_t next_time() const {
    return streams_.empty() ? UINT64_MAX : state_.streams[next_stream()].next_time;
  }

  // Whether it has been steady for long enough that its habits are worth learning.
  [[nodiscard]] bool is_calm(std::size_t index) const {
    const Progress& progress = state_.streams[index];
    return !lessons_[index].must_make_all && progress.done >= first_calls_made &&
           progress.done - progress.last_change >= progress.patience &&
           streams_[index].rate.calls_in(end_) > few_calls;
  }

  [[nodiscard]] bool can_count(std::size_t index) const {
    return state_.streams[index].habits == streams_[index].cycle && is_calm(index);
  }

  [[nodiscard]] bool can_any_count() const {
    for (std::size_t index = 0; index < streams_.size(); ++index) {
      if (lessons_[index].estimate || can_count(index)) return true;
    }
    return false;
  }

  // A stream whose calls keep changing may change what the others cost. So they are checked before
  // its next call.
  [[nodiscard]] std::uint64_t end_of_window(std::uint64_t from, std::uint64_t span) const {
    std::uint64_t until = std::min(end_, from + span - 1);
    for (std::size_t index = 0; index < streams_.size(); ++index) {
      const Progress& progress = state_.streams[index];
      if (progress.last_change == progress.done && progress.next_time > from &&
          !lessons_[index].estimate)
        until = std::min(until, progress.next_time - 1);
    }
    return until;
  }

  // The number of the first of the calls that check a stream at the end of the window. It must not
  // need the entries of the counted calls before it.
  [[nodiscard]] std::uint64_t first_check(std::size_t index, std::uint64_t until) const {
    const Stream& stream = streams_[index];
    const std::uint64_t last = stream.rate.calls_in(until);
    for (std::uint64_t number = last; number > 0 && number + stream.cycle > last; --number) {
      const Lane& lane = state_.streams[index].lanes[(number - 1) % stream.cycle];
      if (stream.has_new_users || !lane.shape->needs_earlier_calls()) return number;
    }
    return 0;
  }

  Check run_window(std::uint64_t until, bool may_count) {
    std::vector<std::optional<std::uint64_t>> checks(streams_.size());
    while (next_time() <= until) {
      const std::size_t index = next_stream();
      now_ = state_.streams[index].next_time;
      if (lessons_[index].estimate) {
        count_estimated(index, *lessons_[index].estimate);
        continue;
      }
      if (may_count && can_count(index) && !state_.streams[index].must_make_next) {
        if (!checks[index]) checks[index] = first_check(index, until);
        if (count(index, *checks[index])) continue;
      }
      if (!settle()) return Check::differs;
      if (const Check check = make(index); check != Check::holds) return check;
    }
    return settle() ? Check::holds : Check::differs;
  }

  void pass_calls(std::size_t index, std::uint64_t calls) {
    Progress& progress = state_.streams[index];
    progress.done += calls;
    progress.next_time = streams_[index].rate.time_of(progress.done + 1);
  }

  // Counts the stream's next call, and as many after it as pay the same on the same day. Returns
  // false if that call must be made.
  bool count(std::size_t index, std::uint64_t first_check) {
    const Stream& stream = streams_[index];
    Progress& progress = state_.streams[index];
    if (progress.done + 1 >= first_check) return false;
    const std::size_t place = progress.done % stream.cycle;
    Lane& lane = progress.lanes[place];
    const Habit& habit = *lane.habit;
    const std::uint32_t start = state_.ledger.sequence_at(0);
    const std::uint32_t now = state_.ledger.sequence_at(now_);
    const TtlModel::Effect effect = habit.ttls->effect_at(now, state_.ledger.sandbox().ledger());
    // The last call before an entry expires checks those before it, and the next one is another.
    const std::uint64_t live_calls =
        stream.rate.calls_in(std::min<std::uint64_t>(effect.live_until - start, 2 * end_));
    const std::uint64_t end = std::min(first_check, live_calls);
    if (effect.finds_expired || progress.done + 1 >= end) return false;

    std::uint64_t calls = 1;
    if (effect.extensions) {
      // The worst fee is always that of a call which was made.
      const std::uint64_t fee =
          receipts_[habit.receipt].fee() + receipts_[*effect.extensions].fee();
      if (fee > std::max(progress.highest_fee, state_.tally.worst.fee)) {
        progress.highest_fee = fee;
        return false;
      }
      habit.ttls->apply(now, state_.ledger);
      state_.tally.count(receipts_, *effect.extensions, 1, now_);
    }
    if (stream.cycle == 1) {
      const std::uint64_t quiet = std::min<std::uint64_t>(std::max(effect.quiet_until, now) - start,
                                                          day_of(now_) * ledgers_per_day);
      if (effect.quiet_until >= now)
        calls = std::min(stream.rate.calls_in(quiet), end - 1) - progress.done;
    }
    state_.tally.count(receipts_, habit.receipt, calls, now_);
    if (lane.pending == 0) pending_.emplace_back(index, place);
    lane.pending += calls;
    progress.is_unchecked = progress.has_counted_since_change = true;
    pass_calls(index, calls);
    return true;
  }

  void count_estimated(std::size_t index, const Estimate& estimate) {
    const ReceiptId receipt =
        estimate.receipts[state_.streams[index].done % estimate.receipts.size()];
    state_.tally.count(receipts_, receipt, 1, now_);
    pass_calls(index, 1);
    if (receipts_[receipt].kind == Receipt::Kind::failure) return;
    const std::uint32_t now = state_.ledger.sequence_at(now_);
    const auto extensions =
        estimate.ttls->effect_at(now, state_.ledger.sandbox().ledger()).extensions;
    if (!extensions) return;
    estimate.ttls->apply(now, state_.ledger);
    state_.tally.count(receipts_, *extensions, 1, now_);
    state_.tally.note_fee(receipts_[receipt].fee() + receipts_[*extensions].fee(), now_, index,
                          lessons_[index].sample.back()->payer);
  }

  [[nodiscard]] SkippedEntries::Run run_of(std::size_t index, const Lane& lane) const {
    return {index, streams_[index], lane.last, lane.settled, lane.pending};
  }

  // Gives the ledger what the counted calls have done. Returns false if it cannot hold that.
  bool settle() {
    LocalLedger& entries = state_.ledger.sandbox().ledger();
    table_.write_to(entries);
    for (const auto& [index, place] : std::exchange(pending_, {})) {
      const Stream& stream = streams_[index];
      Lane& lane = state_.streams[index].lanes[place];
      state_.ledger.skipped_entries().add(run_of(index, lane), *lane.shape);
      lane.settled += lane.pending;
      const std::uint64_t last = lane.last->number + (lane.settled * stream.cycle);
      const LedgerInfo header = state_.ledger.header_at(std::min(now_, stream.rate.time_of(last)));
      if (!lane.habit->steps.apply(entries, std::exchange(lane.pending, 0), header)) return false;
    }
    return true;
  }

  // New users and the others share the count of their call's rounds.
  [[nodiscard]] std::uint64_t rounds_of(std::size_t call) const {
    std::uint64_t rounds = 0;
    for (std::size_t index = 0; index < streams_.size(); ++index) {
      if (streams_[index].call == call) rounds += state_.streams[index].done;
    }
    return rounds;
  }

  Check make(std::size_t index) {
    const Stream& stream = streams_[index];
    Progress& progress = state_.streams[index];
    const std::size_t place = progress.done % stream.cycle;
    if (place == progress.lanes.size()) progress.lanes.emplace_back();
    Lane& lane = progress.lanes[place];
    state_.ledger.move_to(now_);
    const bool meets_expiry = finds_expired_entry(lane);
    const auto made = std::make_shared<const MadeCall>(
        state_.ledger.make(stream, progress.done + 1, rounds_of(stream.call) + 1, lane.last.get()));
    ++lessons_[index].calls_made;
    show_progress();
    require_found_entries(index, *made);
    // What an expiry brings back is a cycle of time, which the TTLs already foretell.
    if (!meets_expiry) look_for_cycle(index, *made);

    const bool turns_back = lane.shape && has_turned_back(*lane.shape, *lane.last, *made);
    const bool fits = lane.shape && !turns_back && lane.shape->fits(*made);
    if (progress.is_unchecked && !(fits && lane.habit->ttls->holds_for(*made)))
      return Check::differs;
    if (turns_back) lessons_[index].must_make_all = true;
    if (fits && lane.settled > 0)
      state_.ledger.skipped_entries().check(run_of(index, lane), *lane.shape, *made);
    const std::shared_ptr<const MadeCall> earlier = std::exchange(lane.last, made);
    const bool was_unchecked = std::exchange(progress.is_unchecked, false);
    const bool was_asked_for = std::exchange(progress.must_make_next, false);
    const std::uint64_t counted = std::exchange(lane.settled, 0);
    pass_calls(index, 1);
    record(index, made);
    if (!fits) reshape(index, lane, earlier.get(), meets_expiry || was_asked_for);
    if (lane.shape && is_calm(index) && !(lane.habit && renew_habit(index, lane, counted))) {
      // Only calls that were counted in this window can be undone.
      if (was_unchecked) return Check::drifts;
      learn_habit(index, lane, *earlier);
    }
    take_for_sample(index, made);
    return Check::holds;
  }

  bool finds_expired_entry(const Lane& lane) {
    LocalLedger& entries = state_.ledger.sandbox().ledger();
    return lane.last && std::ranges::any_of(lane.last->invocation.footprint, [&](const auto& it) {
             return !xdr::is_nonce(it.key) && !state_.ledger.upkeep().covers(it.key) &&
                    entries.find(it.key).has_expired(entries.info.sequence);
           });
  }

  void require_found_entries(std::size_t index, const MadeCall& made) {
    if (streams_[index].has_new_users) return;
    const auto other = state_.ledger.skipped_entries().missed_by(made, index);
    if (!other) return;
    lessons_[*other].is_looked_for = true;
    throw MustStartAgain();
  }

  void look_for_cycle(std::size_t index, const MadeCall& made) {
    // Learning the habit of each lane takes about this many calls.
    constexpr std::uint64_t calls_a_lane = 10;
    const Stream& stream = streams_[index];
    Lessons& lessons = lessons_[index];
    if (lessons.makes_every_call || lessons.is_looked_for) return;
    const std::uint64_t cycle = std::lcm(stream.cycle, lessons.cycle_finder.add(made));
    if (cycle == stream.cycle || cycle * calls_a_lane > calls_followed ||
        made.number + (cycle * calls_a_lane) > stream.rate.calls_in(end_))
      return;
    lessons.cycle = cycle;
    throw MustStartAgain();
  }

  // The lane's last call was not like those before it.
  void reshape(std::size_t index, Lane& lane, const MadeCall* earlier, bool is_explained) {
    Progress& progress = state_.streams[index];
    if (std::exchange(lane.habit, nullptr)) --progress.habits;
    lane.shape = earlier != nullptr ? CallShape::shared_by(*earlier, *lane.last) : nullptr;
    if (lane.shape) return;
    // A change that comes back by itself must be waited for, or it would be stepped over.
    if (!is_explained && !progress.has_counted_since_change) {
      const std::uint64_t gap = progress.done - progress.last_change;
      progress.patience = std::max(progress.patience, 2 * gap);
      if (gap > 2 && ++progress.relapses > most_relapses) lessons_[index].must_make_all = true;
    }
    progress.last_change = progress.done;
    progress.has_counted_since_change = false;
    for (Progress& other : state_.streams) other.must_make_next = &other != &progress;
  }

  [[nodiscard]] TryCall calls_after(std::size_t index, const Lane& lane) const {
    return [this, &stream = streams_[index], &lane](AgingLedger& trial, std::uint64_t ahead) {
      const std::uint64_t calls = ahead * stream.cycle;
      return trial.make(stream, lane.last->number + calls, rounds_of(stream.call) + calls);
    };
  }

  // Returns false if the `counted` calls before the lane's last have moved a number along a curve.
  bool renew_habit(std::size_t index, Lane& lane, std::uint64_t counted) {
    const auto steps = renewed_steps(lane, state_.ledger, calls_after(index, lane));
    if (!steps) return false;
    Habit renewed = *lane.habit;
    const Steps missed = std::exchange(renewed.steps, *steps).short_of(*steps);
    lane.habit = std::make_shared<Habit>(std::move(renewed));
    return missed.apply(state_.ledger.sandbox().ledger(), counted / 2, {});
  }

  void learn_habit(std::size_t index, Lane& lane, const MadeCall& earlier) {
    const TryCall try_call = calls_after(index, lane);
    const std::set<Bytes>& keys = lane.shape->fixed_keys();
    const Habit habit{steady_receipt(streams_[index], *lane.last, keys),
                      ttl_model(index, *lane.last, keys)};
    if (!lane.habit) ++state_.streams[index].habits;
    lane.habit = std::make_shared<Habit>(with_steps(habit, lane, earlier, state_.ledger, try_call));
    const Progress& progress = state_.streams[index];
    if (draws_at_random(*lane.last) ||
        (progress.habits == streams_[index].cycle &&
         has_rare_work(progress.lanes, lane.habit->steps, state_.ledger, try_call)))
      lessons_[index].must_make_all = true;
  }

  std::shared_ptr<TtlModel> ttl_model(std::size_t index, const MadeCall& made,
                                      const std::set<Bytes>& keys) {
    return std::make_shared<TtlModel>(made, keys, streams_[index].row, state_.ledger,
                                      lessons_[index].hints, receipts_, table_);
  }

  // It leaves out the extensions of those keys.
  ReceiptId steady_receipt(const Stream& stream, const MadeCall& made,
                           const std::set<Bytes>& keys) {
    if (!made.passes()) return receipts_.add_failure(stream.row);
    const CallInput input{.invocation = made.invocation, .names = state_.ledger.names()};
    return receipts_.add_call(receipts_.pricing_of(stream.row, input, made.outcome),
                              without_extensions(made.outcome, keys));
  }

  void record(std::size_t index, const std::shared_ptr<const MadeCall>& made) {
    Tally& tally = state_.tally;
    const ReceiptId receipt = steady_receipt(streams_[index], *made, {});
    tally.count(receipts_, receipt, 1, now_);
    tally.note_fee(receipts_[receipt].fee(), now_, index, made->payer);
    if (made->number == 1) append(notes_, made->notes);
    if (!made->passes()) {
      tally.first_failures.emplace(streams_[index].row, Tally::Failure{now_, made});
      return;
    }
    for (const LedgerEntry& entry : made->invocation.footprint) {
      if (entry.writable && xdr::has_ttl(entry.key) && !xdr::is_temporary(entry.key))
        written_.insert(entry.key);
    }
    tally.restored.insert(made->restored.begin(), made->restored.end());
  }

  void take_for_sample(std::size_t index, const std::shared_ptr<const MadeCall>& made) {
    const Stream& stream = streams_[index];
    Lessons& lessons = lessons_[index];
    const std::uint64_t left = stream.rate.calls_in(end_) - made->number;
    if (lessons.makes_every_call || lessons.calls_made < calls_followed ||
        (lessons.sample.empty() && lessons.calls_made + left <= most_calls_made))
      return;
    lessons.must_make_all = true;
    lessons.sample.push_back(made);
    if (lessons.sample.size() < sample_calls) return;
    const MadeCall* passing = made.get();
    std::optional<std::set<Bytes>> shared;
    for (const auto& call : lessons.sample) {
      if (!call->passes()) continue;
      passing = call.get();
      if (!shared) shared = live_keys_of(call->invocation);
      std::erase_if(*shared,
                    [&](const Bytes& key) { return call->invocation.find(key) == nullptr; });
    }
    const std::set<Bytes> keys = shared.value_or(std::set<Bytes>());
    lessons.estimate = {
        mapped(lessons.sample,
               [&](const auto& call) { return steady_receipt(stream, *call, keys); }),
        ttl_model(index, *passing, keys)};
    lessons.estimated_after = now_;
  }

  void show_progress() {
    constexpr std::chrono::seconds interval(5);
    stop_if_cancelled();
    if (std::chrono::steady_clock::now() - last_told_ < interval) return;
    last_told_ = std::chrono::steady_clock::now();
    tell(fmt::format("The calls keep changing, so each is made. This is day {}.", day_of(now_)));
  }

  const std::vector<Stream>& streams_;
  std::uint64_t end_;
  Receipts& receipts_;
  std::vector<Lessons>& lessons_;
  State state_;
  std::uint64_t now_ = 0;
  TtlTable table_;
  std::vector<std::pair<std::size_t, std::size_t>> pending_;  // Streams, and their lanes.
  std::set<Bytes> written_;
  Diagnostics notes_;
  std::chrono::steady_clock::time_point last_told_ = std::chrono::steady_clock::now();
};

}  // namespace

SimulatedPeriod simulate_period(const AgingLedger& start, std::vector<Stream> streams,
                                std::uint64_t days, Receipts& receipts, bool makes_every_call) {
  std::vector<Lessons> lessons(streams.size());
  for (;;) {
    for (std::size_t index = 0; index < streams.size(); ++index) {
      Lessons& each = lessons[index];
      streams[index].cycle = std::max(streams[index].cycle, each.cycle);
      each = {.is_looked_for = each.is_looked_for,
              .makes_every_call = makes_every_call,
              .must_make_all = makes_every_call || each.is_looked_for};
    }
    try {
      return Simulator(start, streams, days, receipts, lessons).run();
    } catch (const MustStartAgain&) {
      continue;
    }
  }
}

}  // namespace soroprof
