#include "monitor/ingest/ingester.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "base/text.h"
#include "engine/host/xdr.h"
#include "engine/profiler/billing.h"
#include "engine/profiler/naming.h"
#include "state/ledger/networks.h"

namespace soroprof {
namespace {

using Clock = std::chrono::steady_clock;

// Each holds its code until it is written.
constexpr std::size_t most_calls_in_batch = 500;
constexpr auto longest_batch = std::chrono::seconds(1);
constexpr std::uint64_t longest_gap_between_ledgers = 600;

ReplayOptions for_ingest(ReplayOptions options) {
  options.thorough = false;
  options.sample_rate = UINT32_MAX;  // No timeline is stored.
  return options;
}

// A tree that is not what the chain ran must not count in any function's figures.
void keep_totals_only(Trace& trace, const std::string& reason) {
  RunInfo run = std::move(trace.profile.run);
  Bill bill = std::move(trace.profile.bill);
  run.fidelity = Fidelity::incomplete;
  run.cause = printable(reason);
  run.guessed.clear();
  run.notes.clear();
  trace.profile = {.run = std::move(run), .bill = std::move(bill)};
  if (!trace.chain) return;
  const ChainRecord& chain = *trace.chain;
  RunInfo& kept = trace.profile.run;
  if (chain.has_figures()) kept.chain = {chain.cpu(), chain.memory()};
  kept.cost = kept.chain.value_or(Figures{});
  kept.status = chain.succeeded() ? Status::success : Status::failed;
  if (chain.error == "Error(Budget, ExceededLimit)") kept.status = Status::over_budget;
  kept.result = printable(chain.error.empty() && !chain.succeeded() ? chain.result : chain.error);
  add_bill(trace, nullptr);
}

Bytes inner_hash_of(const Trace& trace) {
  constexpr std::uint32_t fee_bump = 5;
  if (!trace.envelope.starts_with(big_endian32(fee_bump))) return {};
  return decode_envelope(trace.envelope, trace.invocation.value().ledger.network_id).inner_hash;
}

}  // namespace

Ingester::Ingester(Database& database, IngestOptions options)
    : database_(database),
      options_(std::move(options)),
      profiler_(for_ingest(options_.replay), &finder_) {
  for (const std::string& contract : options_.contracts)
    instances_.insert(xdr::instance_key(contract));
}

bool Ingester::may_want(const std::vector<Bytes>& keys) const {
  return instances_.empty() ||
         std::ranges::any_of(keys, [&](const Bytes& key) { return instances_.contains(key); });
}

bool Ingester::is_stored(const PastCall& call) const {
  try {
    return has_tree_of(database_, call.hash, fingerprint_of(call.invocation));
  } catch (const DatabaseDown&) {
    return false;  // The batch's write will wait for it, and leave out what it has.
  }
}

// One call that we cannot take apart must not stop all that come after it.
Trace Ingester::profile(PastCall call) const {
  try {
    return profiler_.past_call(call);
  } catch (const Malformed& failure) {
    const LedgerInfo ledger = call.invocation.ledger;
    Trace trace{std::move(call.invocation), call.envelope, call.chain};
    trace.profile.run = {.transaction = to_hex(call.hash),
                         .call = call_label(trace),
                         .network = printable(network_name(call.passphrase)),
                         .ledger = ledger.sequence,
                         .protocol = ledger.protocol,
                         .close_time = ledger.close_time};
    keep_totals_only(trace, fmt::format("it could not be profiled: {}", failure.what()));
    return trace;
  }
}

void Ingester::add(PastCall call) {
  note_ledger(call.invocation.ledger.sequence, call.invocation.ledger.close_time);
  const auto is_wanted = [&](const FootprintEntry& entry) {
    return instances_.contains(entry.key);
  };
  if (!instances_.empty() && std::ranges::none_of(call.invocation.footprint, is_wanted)) return;
  if (is_stored(call)) {
    ++counts_.known;
  } else {
    keep(profile(std::move(call)));
  }
}

void Ingester::add(Trace trace, const std::string& file) {
  if (!trace.invocation) {
    throw Error(file + " does not hold the call itself, so it cannot be stored",
                "Give a trace that soroprof wrote, with --generate-trace.");
  }
  if (!trace.alteration.empty() || trace.profile.run.simulation) {
    throw Error(file + " is of a what-if or a simulation, and not of a call that was made",
                "Save the trace again without --wasm, --state-at or --protocol-version.");
  }
  constexpr std::uint64_t year_10000 = 253'402'300'800;
  if (trace.profile.run.close_time >= year_10000) {
    throw Error(file + " is of a ledger that closes after the year 9999",
                "Check the timestamp of its scenario, which is in seconds.");
  }
  keep(std::move(trace));
}

void Ingester::keep(Trace trace) {
  const RunInfo& run = trace.profile.run;
  if (run.fidelity == Fidelity::differs)
    keep_totals_only(trace, "its replay could not be trusted: " + run.cause);

  StoredCall call = stored_call(std::move(trace), options_.release);
  const auto is_reached = [&](const std::string& it) { return call.series.code.contains(it); };
  if (!options_.contracts.empty() && std::ranges::none_of(options_.contracts, is_reached)) return;

  call.inner_hash = inner_hash_of(*call.trace);
  batch_.push_back(std::move(call));
}

void Ingester::note_ledger(std::uint32_t sequence, std::uint64_t close_time) {
  const bool follows = counts_.ledger != 0 && close_time > counts_.close_time &&
                       close_time - counts_.close_time <= longest_gap_between_ledgers;
  if (follows) counts_.seconds_covered += close_time - counts_.close_time;
  counts_.ledger = sequence;
  counts_.close_time = close_time;
}

bool Ingester::batch_is_due() const {
  return batch_.size() >= most_calls_in_batch || Clock::now() - last_write_ >= longest_batch;
}

void Ingester::write_batch(const std::function<void()>& also) {
  std::vector<const StoredCall*> written;
  with_retries([&] {
    database_.transaction(DatabaseAccess::write, [&] {
      written = write_calls(database_, batch_, options_.most_traces);
      if (also) also();
    });
  });
  counts_.stored += written.size();
  counts_.known += batch_.size() - written.size();
  for (const StoredCall* call : written) {
    if (call->tree) continue;
    // One that the network stopped before the host ran has no tree either, and lacks nothing.
    const RunInfo run = unpack_report(call->wording, call->numbers).run;
    if (run.fidelity == Fidelity::incomplete && counts_.not_replayed++ == 0)
      counts_.first_reason = run.cause;
  }
  if (options_.written) options_.written(counts_, written);
  batch_.clear();
  last_write_ = Clock::now();
}

void Ingester::with_retries(const std::function<void()>& work) const {
  const Clock::time_point start = Clock::now();
  for (bool warned = false;; warned = true) {
    try {
      return work();
    } catch (const DatabaseDown& failure) {
      const auto waited = std::chrono::duration_cast<std::chrono::seconds>(Clock::now() - start);
      if (waited >= options_.patience) throw;
      if (!warned) options_.warn(fmt::format("{}. Waiting for it.", failure.what()));
      std::this_thread::sleep_for(std::chrono::milliseconds(500));
    }
  }
}

}  // namespace soroprof
