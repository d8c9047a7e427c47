#include "monitor/ingest/ingester.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "base/process.h"
#include "base/task.h"
#include "ledger/history/reproduce.h"
#include "ledger/view/asset_contracts.h"
#include "monitor/store/progress.h"
#include "monitor/store/push_queue.h"
#include "monitor/store/schema.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

using Clock = std::chrono::steady_clock;

// A call holds its Wasm in memory until it is written.
constexpr std::size_t most_calls_in_batch = 500;
constexpr auto longest_batch = std::chrono::seconds(1);
// A Wasm call costs some 300 instructions, so a transaction with fewer than this cannot have enough
// call paths to fill memory.
constexpr std::uint32_t large_call_instructions = 30'000'000;
constexpr std::uint64_t longest_gap_between_ledgers = 600;

ReplayOptions for_ingest(ReplayOptions options) {
  options.thorough = false;
  options.finds_causes = false;
  options.sample_rate = UINT32_MAX;  // No timeline is stored.
  return options;
}

Bytes inner_hash_of(const CallInput& input) {
  constexpr std::uint32_t fee_bump = 5;
  if (!input.envelope.starts_with(big_endian32(fee_bump))) return {};
  return decode_envelope(input.envelope, input.invocation.ledger.network_id).inner_hash;
}

}  // namespace

Ingester::Ingester(Database& database, IngestOptions options)
    : database_(database),
      options_(std::move(options)),
      profiler_(for_ingest(options_.replay), &finder_) {
  for (const std::string& contract : options_.contracts)
    instances_.insert(xdr::instance_key(contract));
}

bool Ingester::may_want(const Envelope& envelope) const {
  return instances_.empty() ||
         std::ranges::any_of(instances_, [&](const Bytes& key) { return envelope.names(key); });
}

bool Ingester::wants(const CallSeries& series) const {
  const auto is_reached = [&](const std::string& it) { return series.code.contains(it); };
  return options_.contracts.empty() || std::ranges::any_of(options_.contracts, is_reached);
}

bool Ingester::is_stored(const PastCall& call) const {
  try {
    return has_tree_of(database_, call.hash, fingerprint_of(call.invocation));
  } catch (const DatabaseDown&) {
    return false;  // The batch's write will wait for it, and leave out what it has.
  }
}

// A call that cannot be profiled is stored without a tree, so that it does not stop those after it.
void Ingester::profile_and_keep(const PastCall& call, StoredId tried) {
  // Running out of memory may end a process with no exception, so a call that is large enough for
  // that is tried in a copy of the process first.
  std::string reason = "soroprof ran out of memory on it, or crashed";
  try {
    if (call.invocation.declared.instructions < large_call_instructions ||
        survives([&] { profile_past_call(profiler_, call); }))
      return keep(profile_past_call(profiler_, call), tried);
  } catch (const SystemError&) {
    throw;  // Such as a host that cannot be loaded, which is no fault of this call.
  } catch (const Cancelled&) {
    throw;
  } catch (const std::bad_alloc&) {
    reason = "soroprof ran out of memory on it";
  } catch (const std::exception& failure) {
    reason = printable(failure.what());
  }
  keep(without_tree({input_of(call)}, "it could not be profiled: " + reason), tried);
}

void Ingester::add(const PastCall& call, StoredId tried) {
  const auto is_wanted = [&](const LedgerEntry& entry) { return instances_.contains(entry.key); };
  if (!instances_.empty() && std::ranges::none_of(call.invocation.footprint, is_wanted)) return;
  if (is_stored(call)) {
    ++counts_.known;
  } else {
    profile_and_keep(call, tried);
  }
}

void Ingester::add(ProfiledCall profiled, const std::string& file) {
  if (!profiled.input) {
    throw Error(file + " does not hold the call itself, so it cannot be stored",
                "Give a trace that soroprof wrote, with --generate-trace.");
  }
  if (!profiled.input->alteration.empty() || profiled.input->simulation) {
    throw Error(file + " is of a what-if or a simulation, and not of a call that was made",
                "Save the trace again without --wasm, --state-at or --protocol-version.");
  }
  constexpr std::uint64_t year_10000 = 253'402'300'800;
  if (profiled.profile.run.close_time >= year_10000) {
    throw Error(file + " is of a ledger that closes after the year 9999",
                "Check the timestamp of its scenario, which is in seconds.");
  }
  keep(std::move(profiled), 0);
}

void Ingester::keep(ProfiledCall profiled, StoredId tried) {
  const RunInfo& run = profiled.profile.run;
  if (run.fidelity == Fidelity::differs) {
    const std::string cause = "its replay could not be trusted: " + run.cause;
    profiled = without_tree(std::move(profiled), cause);
  }

  CallInput& input = profiled.input.value();
  input.names.merge(asset_names(input.invocation));
  for (const LedgerEntry& entry : input.invocation.footprint) {
    if (options_.aliases.empty() || !xdr::is_instance(entry.key)) continue;
    if (const auto alias = options_.aliases.find(xdr::owner_of(entry.key));
        alias != options_.aliases.end())
      input.names.insert(*alias);
  }
  StoredCall call = stored_call(std::move(profiled), options_.release);
  if (!wants(call.series)) return;
  call.inner_hash = inner_hash_of(*call.input);
  call.tried = tried;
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
  std::vector<WrittenCall> written;
  change([&] {
    written = write_calls(database_, batch_, options_.most_traces.value_or(default_most_traces));
    if (options_.queues_profiles) queue_profiles(database_, written);
    const auto exact = static_cast<std::uint64_t>(
        std::ranges::count_if(written, [](const WrittenCall& it) { return it.call->is_exact; }));
    add_progress(database_, {written.size(), exact, counts_.ledger, counts_.close_time});
    if (also) also();
  });
  counts_.stored += written.size();
  counts_.known += batch_.size() - written.size();
  for (const auto& [call, id, series] : written) {
    if (call->tree) continue;
    // A call that the network stopped before the host ran has no tree, but is no failed replay.
    const RunInfo run = unpack_report(call->wording, call->numbers).run;
    if (run.fidelity == Fidelity::incomplete && counts_.not_replayed++ == 0)
      counts_.first_reason = run.cause;
  }
  batch_.clear();
  if (options_.written) options_.written(counts_);
  last_write_ = Clock::now();
}

void Ingester::with_retries(const std::function<void()>& work) const {
  const Clock::time_point start = Clock::now();
  for (bool warned = false;; warned = true) {
    try {
      return work();
    } catch (const DatabaseDown& failure) {
      const auto waited = std::chrono::duration_cast<std::chrono::seconds>(Clock::now() - start);
      if (waited >= options_.database_timeout) throw;
      if (!warned) warn(fmt::format("{}. Waiting for it.", failure.what()));
      stop_if_cancelled();
      std::this_thread::sleep_for(std::chrono::milliseconds(500));
    }
  }
}

void Ingester::change(const std::function<void()>& work) const {
  with_retries([&] { change_store(database_, work); });
}

}  // namespace soroprof
