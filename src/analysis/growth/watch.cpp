// The rounds are looked at when their count comes to a mark, each three times the one before.
#include "analysis/growth/watch.h"

#include <algorithm>

#include "base/lists.h"
#include "engine/billing/usage.h"
#include "workload/arithmetic.h"

namespace soroprof {
namespace {

constexpr std::uint64_t first_mark = 2;
// Something may be added only on every tenth call, or once a month. So rounds that count, or that
// are days, get another look after this many.
constexpr std::uint64_t second_look = 100;
// Growth that needs longer than this to meet a limit is no finding.
constexpr std::uint64_t most_ledgers = 25 * ledgers_per_year;
// A failure that needs more than either of these is predicted, and not run to.
constexpr std::uint64_t most_rounds = 20'000;
constexpr std::uint64_t most_work = 160'000'000'000;

bool has_sizes_above(const Gauges& later, const Gauges& earlier) {
  for (std::size_t gauge = static_cast<std::size_t>(Resource::memory) + 1; gauge < limit_count;
       ++gauge) {
    if (later.at(gauge) > earlier.at(gauge)) return true;
  }
  return false;
}

ScenarioCall in_fixed_round(ScenarioCall call, std::uint64_t round) {
  call.args = as_item(call.args, round);
  call.contract = string_of(as_item(call.contract, round));
  call.source = string_of(as_item(call.source, round));
  return call;
}

}  // namespace

GrowthWatch::GrowthWatch(Site site, Recipe recipe, std::vector<Victim> victims, bool watches_itself)
    : site_(site), first_victims_(std::move(victims)), watches_itself_(watches_itself) {
  start(std::move(recipe));
}

void GrowthWatch::start(Recipe recipe) {
  recipe_ = std::move(recipe);
  repetition_.emplace(site_.seed->terms, site_.step().before, recipe_.round);
  watched_ = mapped(first_victims_, [](const Victim& victim) { return Watched{victim}; });
  peaks_.clear();
  early_round_.clear();
  causer_.reset();
  growing_.clear();
  is_level_ = false;
  rising_marks_ = 0;
  found_ = {};
}

void GrowthWatch::follow(std::uint64_t rounds) {
  while (!is_over_ && next_mark() <= rounds) go_to_next_mark();
}

std::uint64_t GrowthWatch::next_mark() const {
  if (peaks_.empty()) return first_mark;
  return is_level_ ? second_look : 3 * peaks_.back().count;
}

std::uint64_t GrowthWatch::horizon() const {
  return std::min(max_repeats - 1,
                  most_ledgers / std::max<std::uint64_t>(recipe_.round.advance.ledgers, 1));
}

std::optional<Projection> GrowthWatch::own_projection() const {
  return project(peaks_, site_.step().trial.allowed(), horizon());
}

std::optional<Projection> GrowthWatch::projection_of(const Watched& watched) const {
  if (watched.is_over) return std::nullopt;
  return project(watched.victim.readings, site_.step().trial.allowed(), horizon(), watched.sending);
}

// A victim cannot be followed past the round that fails by itself.
std::optional<std::uint64_t> GrowthWatch::nearest_failure() const {
  const std::optional<Projection> own = own_projection();
  std::optional<std::uint64_t> nearest;
  if (own && watches_itself_) nearest = own->count;
  for (const Watched& watched : watched_) {
    const std::optional<Projection> its = projection_of(watched);
    if (its && (!own || its->count < 2 * own->count))
      nearest = std::min(nearest.value_or(UINT64_MAX), its->count);
  }
  return nearest;
}

std::uint64_t GrowthWatch::rounds_to_go() const {
  return excess(nearest_failure().value_or(UINT64_MAX), repetition_->made());
}

void GrowthWatch::go_to_next_mark() {
  Repetition& rounds = repetition_.value();
  const std::uint64_t before = peaks_.empty() ? 0 : peaks_.back().count;
  const std::uint64_t last = std::min(horizon(), std::max(most_rounds, least_rounds));
  const std::uint64_t mark = std::min(next_mark(), last);
  const bool is_short = [&] {
    try {
      rounds.extend_to(std::min(mark, least_rounds));
      rounds.extend_to(mark, most_work);
      return rounds.made() < mark;
    } catch (const OutOfTime&) {
      // The rounds that were made still sharpen what is predicted.
      if (rounds.made() > 2 * before && !peaks_.empty()) add_peak();
      throw;
    }
  }();
  if (rounds.has_stopped() && !rounds.has_met_limit() && goes_further_otherwise()) return;
  if (rounds.made() > before) {
    add_peak();
    for (Watched& watched : watched_) look_at(watched);
  }
  const bool rises = nearest_failure().has_value();
  if (rises && !causer_ && peaks_.size() > 2) find_who();
  rising_marks_ += rises ? 1 : 0;
  is_level_ = !rises && peaks_.size() > 1;
  const bool may_rise_later = recipe_.counts && mark < second_look && !has_grown();
  if (rounds.has_stopped()) {
    add_stop();
  } else if (is_short || mark == last) {
    is_over_ = true;
  } else if (is_level_ && !may_rise_later) {
    is_over_ = true;
    needs_prediction_ = false;
    if (watches_itself_ && has_grown()) add_bound(BoundKind::plateau, last_rise());
  }
}

void GrowthWatch::add_peak() {
  const Repetition& rounds = repetition_.value();
  Reading peak = peaks_.empty() ? Reading() : peaks_.back();
  for (const Reading& reading : std::span(rounds.readings()).subspan(peak.count))
    std::ranges::transform(peak.used, reading.used, peak.used.begin(), std::ranges::max);
  // The first round often makes what the others only add to, and so may use more than they do.
  if (peaks_.empty()) peak.used = rounds.readings().back().used;
  peak.count = rounds.made();
  peaks_.push_back(peak);
  if (early_round_.empty()) early_round_ = rounds.last_round();
  if (peaks_.size() < 4) later_round_ = rounds.last_round();
}

// A little more CPU is only noise, as from where a new key falls in a map. With time, a call also
// comes to restore entries, which is no growth either.
bool GrowthWatch::has_grown() const {
  if (!found_.breaches.empty() || peaks_.empty()) return false;
  const Gauges& first = peaks_.front().used;
  const Gauges& last = peaks_.back().used;
  if (!recipe_.round.advance.empty())
    return gauge_of(last, Resource::entry_bytes) > gauge_of(first, Resource::entry_bytes);
  return has_sizes_above(last, first) || !growing_.empty() ||
         gauge_of(last, Resource::cpu) > gauge_of(first, Resource::cpu) * 21 / 20;
}

std::uint64_t GrowthWatch::last_rise() const {
  const std::vector<Reading>& readings = repetition_->readings();
  if (!has_sizes_above(peaks_.back().used, peaks_.front().used))
    return peaks_[peaks_.size() - 2].count;
  return std::ranges::find_if(readings,
                              [&](const Reading& reading) {
                                return !has_sizes_above(peaks_.back().used, reading.used) ||
                                       &reading == &readings.back();
                              })
      ->count;
}

// What stopped it may be no cap on the count, but the funds that the story happened to have.
bool GrowthWatch::goes_further_otherwise() {
  if (recipe_.round.function.empty() || (peaks_.size() > 1 && rising_marks_ == 0)) return false;
  if (!other_recipes_) other_recipes_ = thriftier(site_, recipe_);
  const std::uint64_t made = repetition_->made();
  while (!other_recipes_->empty()) {
    Recipe other = std::move(other_recipes_->front());
    other_recipes_->erase(other_recipes_->begin());
    Repetition trial(site_.seed->terms, site_.step().before, other.round);
    trial.extend_to(made + 1);
    if (trial.made() <= made) continue;
    start(std::move(other));
    return true;
  }
  return false;
}

void GrowthWatch::look_at(Watched& watched) {
  if (watched.is_over) return;
  const std::uint64_t count = repetition_->made();
  Trial trial = watched.victim.probe(repetition_->state_after(count));
  if (trial.passes(watched.sending)) {
    watched.victim.note(count, trial);
    if (const auto its = projection_of(watched); its && its->is_steady)
      growing_.insert(trial.function);
    return;
  }
  // It may have passed a limit on the way, before something else came to fail it.
  const std::optional<Projection> expected = projection_of(watched);
  const bool is_worth_a_look =
      trial.broken_limit(watched.sending) || (expected && expected->count <= count);
  if (is_worth_a_look) add_failure(watched, {count, std::move(trial)});
  watched.is_over = watched.is_over || !is_worth_a_look;
}

void GrowthWatch::add_failure(Watched& watched, Probed failed) {
  Victim& victim = watched.victim;
  const Probed first =
      first_failure(
          victim.readings, failed, failed.count, site_.step().trial.allowed(),
          [&](std::uint64_t count) { return victim.probe(repetition_->state_after(count)); },
          watched.sending)
          .value();
  const std::optional<Resource> limit = first.trial.broken_limit(watched.sending);
  // With no round at all it must pass, or the rounds are not what fails it.
  const bool is_finding =
      limit && (first.count > 1 || victim.probe(repetition_->state_after(0)).passes());
  if (is_finding && watched.breach) {
    found_.breaches[*watched.breach].finding.simulation_fails = {
        first.count + calls_before(victim.calls()), *limit};
  } else if (is_finding) {
    find_who();
    Breach breach = breach_of(site_, victim, *limit);
    breach.finding.is_confirmed = true;
    growing_.insert(breach.finding.fails);
    add_breach(std::move(breach), first.count, first.count - 1);
    if (found_.breaches.back().finding.is_view && first.trial.passes(Sending::simulated)) {
      watched.sending = Sending::simulated;
      watched.breach = found_.breaches.size() - 1;
      return look_at(watched);
    }
  }
  watched.is_over = true;
}

void GrowthWatch::add_stop() {
  const std::vector<Trial> round = repetition_->explain_stop();
  const std::uint64_t made = repetition_->made();
  const Trial& failed = round.back();
  const std::size_t failing = round.size() - 1;
  const bool is_funding =
      failing < recipe_.round.before.size() && only_funds(recipe_.round.before[failing]);
  const std::optional<Resource> limit = failed.broken_limit();
  if (limit && watches_itself_ && made > 0 && failed.is_subject && !is_funding) {
    find_who();
    add_own_breach(failed.function, failing, *limit, made);
    found_.breaches.back().finding.is_confirmed = true;
  }
  is_over_ = true;
  needs_prediction_ = !limit && (is_funding || failed.is_refused_by_asset());
  if (!limit && !needs_prediction_ && watches_itself_ && has_grown())
    add_bound(BoundKind::cap, made, failed.failure);
}

void GrowthWatch::add_own_breach(const std::string& function, std::size_t failing, Resource limit,
                                 std::uint64_t rounds) {
  const auto its = [&](const std::vector<Trial>& round) {
    const auto found = std::ranges::find(round, function, &Trial::function);
    return found != round.end() ? *found : round.back();
  };
  Breach breach{.site = site_, .smaller = its(early_round_), .larger = its(later_round_)};
  breach.finding = {.fails = function,
                    .limit = limit,
                    .allowed = gauge_of(breach.larger.allowed(), limit),
                    .moves_funds = breach.larger.moves_funds(),
                    .curve = curve_of(repetition_->readings(), limit)};
  const ScenarioCall& round = recipe_.round;
  for (std::size_t i = 0; i <= failing && failing < round.before.size(); ++i)
    breach.calls.push_back(in_fixed_round(round.before[i], rounds + 1));
  if (!breach.calls.empty()) breach.calls.front().advance = round.advance;
  add_breach(std::move(breach), rounds, std::min(rounds, repetition_->made()));
}

// The story's own calls to that function count too, since they are in the scenario.
std::uint64_t GrowthWatch::calls_before(const std::vector<ScenarioCall>& after_rounds) const {
  std::vector<ScenarioCall> calls = after_rounds;
  if (!calls.empty()) calls.pop_back();
  for (std::size_t index = 0; index < site_.index; ++index) {
    if (site_.seed->steps[index].is_kept) calls.push_back(site_.seed->steps[index].written);
  }
  std::uint64_t count = 0;
  for (const ScenarioCall& call : calls) {
    if (!call.function.empty() && call.function == recipe_.round.function &&
        replaced(call.contract, "$", "") == replaced(recipe_.round.contract, "$", ""))
      count += call.repeat;
  }
  return count;
}

// With no calls of its own, it is the next round that fails.
void GrowthWatch::add_breach(Breach breach, std::uint64_t rounds, std::uint64_t fitted) {
  GrowthFinding& finding = breach.finding;
  const std::uint64_t others = calls_before(breach.calls);
  ScenarioCall repeated = recipe_.round;
  repeated.repeat = rounds + (breach.calls.empty() ? 1 : 0);
  breach.calls.insert(breach.calls.begin(), repeated);
  breach.growers = later_round_;
  finding.driver = driver();
  finding.after = rounds + others;
  finding.seen_to_fit = fitted + others;
  finding.cost = repetition_->cost_of(rounds);
  finding.causer = causer_.value();
  // A user who fills their own entry may mean to stop someone else's call, such as a liquidation.
  if (finding.causer.harms_only_self && !finding.is_view &&
      breach.larger.signers() != later_round_.back().signers())
    finding.causer.harms_only_self = false;
  for (GrowthPoint& point : finding.curve) point.count += others;
  found_.breaches.push_back(std::move(breach));
}

void GrowthWatch::find_who() {
  if (!causer_) causer_ = causer_of(site_, recipe_.round);
}

void GrowthWatch::add_bound(BoundKind kind, std::uint64_t rounds, const std::string& refusal) {
  found_.bounds.push_back({kind, driver(), rounds + calls_before({}), std::nullopt, refusal});
}

Driver GrowthWatch::driver() const {
  Driver made{.fresh = recipe_.fresh,
              .has_new_users = recipe_.has_new_users,
              .clock = recipe_.round.advance};
  made.repeat = mapped(repetition_->last_round(), &Trial::function);
  if (made.repeat.empty() && !recipe_.round.function.empty())
    made.repeat = {site_.step().trial.function};
  return made;
}

void GrowthWatch::predict() {
  const std::optional<Projection> own = own_projection();
  if (own && own->is_steady && watches_itself_)
    add_own_breach(site_.step().trial.function, recipe_.round.before.size(), own->limit,
                   own->count - 1);
  for (const Watched& watched : watched_) {
    const std::optional<Projection> its = projection_of(watched);
    if (its && its->is_steady && !watched.breach && (!own || its->count < own->count))
      add_breach(breach_of(site_, watched.victim, its->limit), its->count,
                 watched.victim.readings.back().count);
  }
  if (is_over_ && watches_itself_ && has_grown())
    add_bound(BoundKind::far_off, repetition_->made());
}

Discoveries GrowthWatch::conclude() && {
  if (needs_prediction_ && causer_) predict();
  return std::move(found_);
}

}  // namespace soroprof
