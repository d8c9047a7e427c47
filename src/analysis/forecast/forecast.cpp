#include "analysis/forecast/forecast.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/aggregate.h"
#include "analysis/forecast/simulator.h"
#include "analysis/forecast/yearly_advice.h"
#include "base/text.h"
#include "engine/billing/usage.h"
#include "engine/host/diagnostics.h"
#include "engine/host/keys.h"
#include "query/cause.h"

namespace soroprof {
namespace {

// As compute_rent_write_fee_per_1kb in the host's fees.rs has it, up to the target size.
RentOutlook outlook_for(const LedgerInfo& ledger, const Settings& settings) {
  constexpr std::int64_t floor = 1000;
  const Wide target = std::max<std::int64_t>(settings.rent_state_target_bytes, 1);
  const Wide rise = settings.rent_high - settings.rent_low;
  const auto rate_at = [&](const LedgerInfo& at) {
    const Wide size = at.state_size;
    const Wide rate =
        size < target
            ? settings.rent_low + (((rise * size) + target - 1) / target)
            : settings.rent_high +
                  (((rise * (size - target) * settings.rent_growth_factor) + target - 1) / target);
    return static_cast<std::uint64_t>(std::max<Wide>(rate, floor));
  };
  RentOutlook outlook{.rate = rate_at(ledger),
                      .target_bytes = static_cast<std::uint64_t>(target),
                      .rate_at_target = rate_at(at_target_size(ledger, settings))};
  if (outlook.rate == floor && outlook.rate_at_target > floor && rise > 0)
    outlook.floor_ends_at =
        static_cast<std::uint64_t>(std::max<Wide>(floor - settings.rent_low, 0) * target / rise);
  return outlook;
}

// A function of the tests has the median of its calls that succeed.
std::vector<CallPrice> prices_of(Workload& workload, const Builds& builds) {
  const auto is_priced = [](const WorkloadCall& call) {
    return call.is_chosen && !call.is_deployment;
  };
  Interner<std::string> names;
  std::vector<std::vector<CallPrice>> calls;
  for (const MeasuredCall& call :
       aggregate_calls(workload, {Depth::totals, is_priced, builds}).calls) {
    const CostSummary& summary = call.figures->summary;
    if (summary.status != Status::success) continue;
    const std::string& name = workload.has_many_calls ? call.entry_point : call.name;
    calls.resize(std::max(calls.size(), names(name) + 1));
    const std::uint64_t rent = summary.resources.at(Resource::rent);
    calls[names(name)].push_back({name, summary.total().fee - rent, rent});
  }
  return mapped(calls, [](const std::vector<CallPrice>& alike) {
    return CallPrice{alike[0].name, spread_of(mapped(alike, &CallPrice::fee)).median,
                     spread_of(mapped(alike, &CallPrice::rent)).median};
  });
}

class Forecaster {
 public:
  Forecaster(Workload& workload, const RatedCalls& rated, const ForecastOptions& options)
      : workload_(workload), rated_(rated), options_(options) {}

  Forecast make() && {
    made_.workload = printable(workload_.title);
    made_.days = options_.days;
    made_.default_settings = workload_.view.default_settings;
    made_.by_day.resize(options_.days + 1);
    made_.unknowns = rated_.unknowns;
    const Deployment deployment = deploy();
    if (set_up_.empty() && deployment.keys.empty() && rated_.calls.empty()) {
      throw Error(workload_.title + " deploys nothing and has no rates, so it has no bill",
                  "Add a contract to it, or give a call a rate with --calls-per-day NAME=N.");
    }
    const std::vector<Stream> streams = streams_on(*deployment.calls);
    SimulatedPeriod period = simulate_period(AgingLedger(deployment, options_.has_upkeep), streams,
                                             options_.days, receipts_, options_.makes_every_call);
    names_.insert(period.ledger.names().begin(), period.ledger.names().end());
    const LedgerInfo start = period.ledger.header_at(0);
    made_.protocol = start.protocol;
    made_.calls_made = period.calls_made;
    made_.outlook = outlook_for(start, period.ledger.sandbox().settings());
    add_receipts(period.tally);
    add_upkeep(period.ledger, deployment.keys);
    add_first_expiry(period, deployment.keys);
    add_events(period.tally, streams);
    add_assumptions(deployment, period);
    made_.unknowns.accept(workload_.options.accepted);
    if (!options_.explains) return std::move(made_);
    const Payments payments{rows_, receipts_, period.tally.counts, upkeep_, names_};
    made_.breakdown =
        break_down_bill(payments, workload_.symbols, workload_.options.sources.replay);
    made_.advice = yearly_advice(workload_, payments, options_.days);
    if (rated_.calls.empty()) made_.prices = prices_of(workload_, options_.builds);
    add_limits();
    return std::move(made_);
  }

 private:
  // The recurring calls have the first rows.
  Deployment deploy() {
    DeploymentPlan plan{.builds = options_.builds};
    for (const RatedCall& call : rated_.calls) {
      plan.recurring.insert(call.index);
      rows_.push_back({call.name});
      made_.recurring.push_back({call});
    }
    std::map<std::string, std::size_t> rows;
    plan.see = [&](const std::string& name, const CallInput& input, const Outcome& outcome) {
      const std::size_t row = rows.emplace(name, rows_.size()).first->second;
      if (row == rows_.size()) rows_.push_back({name, true});
      names_.insert(input.names.begin(), input.names.end());
      set_up_.push_back(receipts_.add_call(receipts_.pricing_of(row, input, outcome), outcome));
    };
    Deployment deployment = workload_.deploy(plan);
    const std::uint32_t start = deployment.calls->sandbox().ledger().info.sequence;
    if (start + (options_.days * ledgers_per_day) > INT32_MAX)
      throw Error("the ledger's number would pass 2^31", "Forecast fewer days.");
    made_.unknowns.add(deployment.unknowns);
    return deployment;
  }

  [[nodiscard]] std::vector<Stream> streams_on(const DeployedCalls& calls) const {
    std::vector<Stream> streams;
    for (std::size_t row = 0; row < rated_.calls.size(); ++row) {
      const RatedCall& call = rated_.calls[row];
      const Rate others = call.rate.without(call.new_users).value();
      const std::uint64_t cycle = calls.cycle(call.index);
      if (others.calls > 0) streams.push_back({call.index, row, others, false, cycle});
      if (call.new_users.calls > 0)
        streams.push_back({call.index, row, call.new_users, true, cycle});
    }
    return streams;
  }

  void add_receipts(Tally& tally) {
    for (const ReceiptId id : set_up_) tally.count(receipts_, id, 1, 0);
    for (std::size_t id = 0; id < tally.counts.size(); ++id) {
      const Receipt& receipt = receipts_.all()[id];
      const std::uint64_t count = tally.counts[id];
      made_.outlook.total_at_target += (receipt.work + receipt.rent_at_target) * count;
      if (rows_[receipt.row].is_deployment) continue;
      RecurringCall& call = made_.recurring[receipt.row];
      call.succeeded += receipt.kind == Receipt::Kind::call ? count : 0;
      call.failed += receipt.kind == Receipt::Kind::failure ? count : 0;
      call.fees += receipt.work * count;
      call.rent += receipt.rent * count;
    }
    made_.deploy = made_.by_day[0].deploy = tally.days[0].work + tally.days[0].rent;
    for (std::size_t day = 1; day < tally.days.size(); ++day) {
      made_.calls += made_.by_day[day].calls = tally.days[day].work;
      made_.rent += made_.by_day[day].rent = tally.days[day].rent;
    }
  }

  void add_upkeep(AgingLedger& ledger, const std::set<Bytes>& keys) {
    const LedgerInfo start = ledger.header_at(0);
    const Settings& settings = ledger.sandbox().settings();
    // The deployment's own ledger is the first of the period's.
    const std::uint32_t last = ledger.sequence_at((options_.days * ledgers_per_day) - 1);
    for (const Bytes& key : keys) ledger.upkeep().keep_alive(ledger.sandbox(), key, last);
    for (const auto& [key, spans] : ledger.upkeep().spans()) {
      for (const Upkeep::Span& span : spans) {
        const std::uint64_t fee = fee_to_extend(key, span, start, settings);
        upkeep_[key] += fee;
        made_.upkeep += fee;
        made_.outlook.total_at_target +=
            fee_to_extend(key, span, at_target_size(start, settings), settings);
        add_to_days(span, start.sequence, fee);
      }
    }
  }

  // An extension can be bought at any time before it is needed, so each day gets what it uses up.
  void add_to_days(const Upkeep::Span& span, std::uint32_t start, std::uint64_t fee) {
    std::uint64_t placed = 0;
    for (std::uint64_t day = std::max<std::uint64_t>(day_of(excess(span.from + 1, start)), 1);
         placed < fee; ++day) {
      const std::uint64_t until = std::min<std::uint64_t>(span.to, start + (day * ledgers_per_day));
      const auto so_far =
          static_cast<std::uint64_t>(Wide{fee} * (until - span.from) / (span.to - span.from));
      made_.by_day.at(day).upkeep += so_far - std::exchange(placed, so_far);
    }
  }

  void add_first_expiry(SimulatedPeriod& period, const std::set<Bytes>& keys) {
    AgingLedger& ledger = period.ledger;
    std::map<Bytes, std::uint32_t> last_ledgers = period.tally.restored;
    for (const auto& [key, spans] : ledger.upkeep().spans()) last_ledgers[key] = spans[0].from;
    period.written.insert(keys.begin(), keys.end());
    for (const Bytes& key : period.written) {
      const LedgerEntry entry = ledger.sandbox().ledger().find(key);
      if (entry.has_expired(ledger.sequence_at((options_.days * ledgers_per_day) - 1)))
        last_ledgers.emplace(key, entry.live_until);
    }
    std::map<std::uint64_t, std::vector<Bytes>> by_day;
    for (const auto& [key, last] : last_ledgers)
      by_day[std::max<std::uint64_t>(day_of(excess(last + 1, ledger.sequence_at(0))), 1)].push_back(
          key);
    if (by_day.empty()) return;
    const auto& [day, expiring] = *by_day.begin();
    const Bytes& largest = *std::ranges::max_element(expiring, {}, [&](const Bytes& key) {
      return std::pair(xdr::is_code(key), ledger.sandbox().ledger().find(key).entry.size());
    });
    made_.first_expiry = {day, kind_of_key(storage_key_of(largest), names_), expiring.size() - 1};
  }

  [[nodiscard]] std::string cause_of_failure(const MadeCall& call) const {
    if (call.outcome.succeeded()) return "The network refuses it: " + call.refusal + ".";
    const Profile profile =
        profile_of(Profiler({.thorough = false}, &workload_.symbols)
                       .profile({.invocation = call.invocation, .names = names_}));
    const auto cause = cause_of(profile);
    return (cause ? cause->message : printable(explain_failure(call.outcome)) + ".") +
           (profile.site ? " It is at " + profile.label(profile.site->at) + "." : "");
  }

  void add_events(const Tally& tally, const std::vector<Stream>& streams) {
    if (const Tally::Worst& worst = tally.worst; worst.fee > 0) {
      made_.worst_call = {rows_[streams[worst.stream].row].name, worst.fee, day_of(worst.time),
                          worst.payer};
    }
    for (const auto& [row, failure] : tally.first_failures) {
      RecurringCall& call = made_.recurring[row];
      call.stop = {day_of(failure.time), cause_of_failure(*failure.call)};
      made_.unknowns.add(
          {UnknownKind::left_out, call.name,
           fmt::format("{} first fails on day {}, and the total leaves out the {} that fail",
                       call.name, call.stop->day, counted(call.failed, "call", "calls")),
           "If the contract is right to refuse, give the call arguments that can recur, with {i} "
           "or {$timestamp} in a scenario."});
    }
    for (const auto& [row, time] : tally.estimated_after) {
      made_.unknowns.add(
          {UnknownKind::not_run, rows_[row].name,
           fmt::format("{} keeps changing, and was followed only to day {}. Its later calls have "
                       "the fees of the last ones that were made, so their growth or failure is "
                       "not seen",
                       rows_[row].name, day_of(time)),
           "--every-call makes them all, which takes longer."});
    }
  }

  void add_limits() {
    LimitDays found = limit_days(workload_, rated_);
    made_.limits = std::move(found.days);
    if (!made_.limits.empty())
      made_.assumptions.emplace_back(
          "A limit is reached if each call adds as much as those of `soroprof sweep` did, and "
          "nothing is removed. The bill is of the calls as they are written.");
    if (!found.is_whole)
      made_.assumptions.emplace_back(
          "The search for limits ran out of time. `soroprof sweep` goes on for longer.");
  }

  void add_assumptions(const Deployment& deployment, const SimulatedPeriod& period) {
    std::vector<std::string>& all = made_.assumptions;
    all.emplace_back(
        "Prices stay as they are, and a ledger takes 5 seconds. Inclusion fees are left out.");
    all.emplace_back(options_.has_upkeep ? "Upkeep extends what was deployed, just in time. Others "
                                           "keep their own contracts alive."
                                         : "Nobody extends what the calls do not.");
    if (!rated_.calls.empty()) {
      all.emplace_back(
          "Calls are evenly spaced and declare just what they use. Callers stay funded.");
      all.emplace_back(
          "An entry with no upkeep may expire, and the next call that needs it restores it.");
    }
    const auto has_new_users = [](const RatedCall& call) { return call.new_users.calls > 0; };
    if (std::ranges::any_of(rated_.calls, has_new_users))
      all.emplace_back(
          "A new user makes one call, in the place of the first account among its arguments.");
    append(all, deployment.assumptions);
    append(all, rated_.assumptions);
    for (const Diagnostic& each : period.notes) add_once(all, each.text());
    if (workload_.view.is_snapshot && workload_.options.sources.ledger.state)
      all.emplace_back(
          "An entry whose TTL the snapshot does not give has that of a new one, or --assume-ttl.");
  }

  Workload& workload_;
  const RatedCalls& rated_;
  const ForecastOptions& options_;
  Forecast made_;
  std::vector<PayingRow> rows_;
  Receipts receipts_;
  std::vector<ReceiptId> set_up_;
  std::map<Bytes, std::uint64_t> upkeep_;
  ContractNames names_;
};

}  // namespace

Forecast forecast(Workload& workload, const RatedCalls& rated, const ForecastOptions& options) {
  return Forecaster(workload, rated, options).make();
}

}  // namespace soroprof
