#include "monitor/ingest/ingest.h"

#include <fmt/format.h>

#include "engine/host/host_files.h"
#include "engine/profiler/naming.h"
#include "formats/trace/trace.h"
#include "monitor/alerts/alerts.h"
#include "monitor/ingest/ingest_progress.h"
#include "monitor/ingest/pyroscope.h"
#include "monitor/ingest/stored_chain.h"
#include "monitor/store/code.h"
#include "monitor/store/retention.h"
#include "monitor/store/schema.h"

namespace soroprof {
namespace {

using Clock = std::chrono::steady_clock;
constexpr auto maintenance_interval = std::chrono::minutes(1);
constexpr std::uint32_t ingest_search_ledgers = 20;

std::vector<Path> traces_under(const Path& folder) {
  std::vector<Path> files = files_under(folder, [](std::string_view name) {
    return name.find(".trace.json") != std::string_view::npos;
  });
  if (files.empty()) {
    throw Error("the folder " + folder.string() + " holds no *.trace.json",
                "Give a folder of traces, or name ledger files with --ledgers.");
  }
  return files;
}

class Ingest {
 public:
  explicit Ingest(const IngestRequest& request)
      : request_(request),
        options_(request.options),
        symbols_(request.sources.symbols()),
        progress_(request.range && request.range->follow) {
    if (request.webhook_url) webhook_.emplace(*request.webhook_url, "--webhook");
    std::optional<JsonService> pyroscope;
    if (request.pyroscope_url) pyroscope = pyroscope_at(*request.pyroscope_url);
    options_.queues_profiles = pyroscope.has_value();
    options_.replay = request.sources.replay;
    options_.aliases = request.sources.network.config().aliases();
    // Last, so that a bad request makes no store.
    database_ = open_store(request.store, DatabaseAccess::write);
    reader_.emplace(*database_);
    if (pyroscope) pyroscope_.emplace(std::move(*pyroscope), *database_);
  }

  bool run() {
    const bool has_files = request_.sources.has_ledgers();
    options_.written = std::bind_front(&Ingest::after_batch, this);
    Ingester ingester(*database_, options_);
    if (request_.accepts_reset) start_again();
    if (!request_.names.empty())
      ingester.with_retries([&] { rename_contracts(*database_, request_.names); });
    read_traces(ingester);
    if (has_files) read_ledger_files(ingester);
    if (request_.range) read_server(ingester);
    if (request_.range || has_files || !request_.traces.empty()) {
      progress_.conclude(ingester.counts(), database_->label());
    } else if (request_.names.empty() && !request_.accepts_reset) {
      tell(
          "No calls were given. They come from --ledgers, --lake, --from-ledger, --follow or trace "
          "files.");
    }
    ingester.with_retries([&] { run_maintenance(); });
    if (pyroscope_ && !pyroscope_->finish()) post_failed_ = true;
    symbols_.conclude(true);
    // The other calls are stored, but the run must still fail, because it left some out.
    if (!without_host_.empty()) require_host(without_host_.rbegin()->first);
    return !post_failed_;
  }

 private:
  void start_again() {
    const std::vector<std::string> networks = accept_resets(*database_);
    if (networks.empty()) {
      throw Error("no network of " + database_->label() + " has been found reset",
                  "Leave out --accept-reset.");
    }
    tell(fmt::format("The calls of {} are kept, and the next run reads its new ledgers.",
                     joined(networks, " and ")));
  }

  void read_traces(Ingester& ingester) const {
    for (const Path& given : request_.traces) {
      for (const Path& file : is_folder(given) ? traces_under(given) : std::vector<Path>{given}) {
        ingester.add(read_trace(file), file);
        if (ingester.batch_is_due()) ingester.write_batch();
      }
    }
    if (!request_.traces.empty()) ingester.write_batch();
  }

  void read_ledger_files(Ingester& ingester) {
    // Unwanted calls are visited too, because they show how far the reading has got.
    const auto take = [&](const std::shared_ptr<RecordedCall>& recorded) {
      const PastCall& call = recorded->rebuilt();
      ingester.note_ledger(call.invocation.ledger.sequence, call.invocation.ledger.close_time);
      ingester.add(call);
      if (ingester.batch_is_due()) ingester.write_batch();
    };
    const auto without_host = [&](std::uint32_t protocol) { ++without_host_[protocol]; };
    open_history(request_.sources)->for_each_call({every_call, take, without_host});
    ingester.write_batch();
    warn_of_missing_hosts(without_host_);
  }

  void read_server(Ingester& ingester) {
    NetworkRequest network = request_.sources.network;
    network.search_ledgers = network.search_ledgers.value_or(ingest_search_ledgers);
    network.tells_of_downloads = false;
    backfill(ingester, network.networks().front(), network.fetching(), request_.sources.files(),
             request_.range.value());
  }

  // A service that is down must not stop calls from being stored.
  void posting(const std::string& what, const std::function<void()>& post) {
    try {
      post();
    } catch (const SystemError& failure) {
      warn(what + ": " + failure.what());
      post_failed_ = true;
    }
  }

  void after_batch(const IngestCounts& counts) {
    progress_.report(counts);
    if (pyroscope_) pyroscope_->push_some();
    if (!request_.range || !request_.range->follow || Clock::now() < next_maintenance_) return;
    next_maintenance_ = Clock::now() + maintenance_interval;
    posting("Maintenance is put off", [&] { run_maintenance(); });
  }

  void run_maintenance() {
    // A debug build that fits no code is an error, so it is tried on code that has lines too.
    const std::size_t named = add_late_symbols(
        *database_,
        [&](ByteView wasm, std::uint32_t protocol) -> const SymbolTable& {
          return symbols_of(wasm, protocol, symbols_);
        },
        !request_.sources.debug_builds.empty());
    if (named > 0) tell("Added source lines to " + counted(named, "stored Wasm.", "stored Wasms."));
    if (const std::uint64_t removed =
            request_.days_kept ? remove_old_calls(*database_, *request_.days_kept) : 0)
      tell("Removed " + counted(removed, "old call.", "old calls."));
    if (const auto most = options_.most_traces)
      change_store(*database_, [&] { drop_surplus_traces(*database_, *most); });
    if (!webhook_) return;
    posting("Alerts were not posted, and will be next time", [&] {
      std::vector<Alert> alerts;
      reader_->read([&] { alerts = recent_alerts(*reader_, {}, default_alert_days); });
      post_new_alerts(*database_, alerts,
                      [&](const Alert& alert) { webhook_->post(webhook_body(alert)); });
    });
  }

  const IngestRequest& request_;
  IngestOptions options_;
  std::optional<JsonService> webhook_;
  SymbolFinder symbols_;
  std::unique_ptr<Database> database_;
  std::optional<StoreReader> reader_;
  std::optional<PyroscopePusher> pyroscope_;
  IngestProgress progress_;
  std::map<std::uint32_t, std::uint64_t> without_host_;  // Calls, by protocol.
  Clock::time_point next_maintenance_;
  bool post_failed_ = false;
};

}  // namespace

bool ingest_calls(const IngestRequest& request) { return Ingest(request).run(); }

}  // namespace soroprof
