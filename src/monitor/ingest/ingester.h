// Profiles calls and stores them, a batch at a time. A batch is written whole or not at all, and
// writing it twice changes nothing, so the work can stop at any point and be started again.
#pragma once

#include <chrono>
#include <functional>
#include <set>

#include "engine/profiler/profiler.h"
#include "ledger/history/past_call.h"
#include "monitor/store/call_writer.h"

namespace soroprof {

struct IngestCounts {
  std::uint64_t stored = 0;
  std::uint64_t not_replayed = 0;  // Of those.
  std::uint64_t known = 0;         // They were in the store already.
  std::uint32_t ledger = 0;        // The last that was read.
  std::uint64_t close_time = 0;
  std::uint64_t seconds_covered = 0;          // Of the network's time.
  std::optional<std::uint64_t> ledgers_left;  // For all workers, if a server is being read.
  std::string first_reason;                   // Why a call was not replayed.
};

struct IngestOptions {
  std::set<std::string> contracts;  // Empty for every call.
  std::string release;
  ContractNames aliases;  // For the contracts that have no other name.
  std::optional<std::uint64_t> most_traces;
  bool queues_profiles = false;  // For Pyroscope.
  ReplayOptions replay;
  // How long to wait for a database that is down.
  std::chrono::seconds database_timeout{60};

  // After each batch.
  std::function<void(const IngestCounts&)> written;
};

class Ingester {
 public:
  Ingester(Database& database, IngestOptions options);

  [[nodiscard]] Database& database() const { return database_; }
  [[nodiscard]] const IngestCounts& counts() const { return counts_; }
  [[nodiscard]] const IngestOptions& options() const { return options_; }
  // Whether the call's footprint lets it reach one of the wanted contracts.
  [[nodiscard]] bool may_want(const Envelope& envelope) const;
  // Whether the calls of that series did reach one.
  [[nodiscard]] bool wants(const CallSeries& series) const;

  // `tried` is stored as StoredCall::tried.
  void add(const PastCall& call, StoredId tried = 0);
  // Throws an Error for a trace that is not of a call as it ran.
  void add(ProfiledCall profiled, const std::string& file);
  void note_ledger(std::uint32_t sequence, std::uint64_t close_time);
  void note_ledgers_left(std::uint64_t count) { counts_.ledgers_left = count; }

  [[nodiscard]] bool batch_is_due() const;
  // `also` runs in the same transaction.
  void write_batch(const std::function<void()>& also = {});
  // Runs `work`, and tries it again while the database is down, for up to `database_timeout`.
  void with_retries(const std::function<void()>& work) const;
  // The same, in a write transaction.
  void change(const std::function<void()>& work) const;

 private:
  [[nodiscard]] bool is_stored(const PastCall& call) const;
  void profile_and_keep(const PastCall& call, StoredId tried);
  void keep(ProfiledCall profiled, StoredId tried);

  Database& database_;
  IngestOptions options_;
  std::set<Bytes> instances_;
  SymbolFinder finder_;
  Profiler profiler_;
  IngestCounts counts_;
  std::vector<StoredCall> batch_;
  std::chrono::steady_clock::time_point last_write_ = std::chrono::steady_clock::now();
};

}  // namespace soroprof
