#include <fmt/format.h>

#include "base/text.h"
#include "cli/ingest_progress.h"
#include "cli/messages.h"
#include "cli/network_options.h"
#include "cli/sources.h"
#include "cli/store_options.h"
#include "cli/symbol_options.h"
#include "engine/profiler/naming.h"
#include "monitor/alerts/alert_formats.h"
#include "monitor/ingest/backfill.h"
#include "monitor/ingest/outbound.h"
#include "monitor/store/code.h"
#include "monitor/store/schema.h"

namespace soroprof {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto maintenance_interval = std::chrono::minutes(1);
constexpr std::uint64_t default_search_ledgers = 20;
constexpr std::size_t longest_release = 100;

// Empty when no server is to be read.
std::optional<BackfillOptions> chosen_backfill(const Arguments& arguments) {
  BackfillOptions range{arguments.ledger_number("--from-ledger"),
                        arguments.ledger_number("--to-ledger"), arguments.has("--follow")};
  const bool has_files = arguments.has("--ledgers") || arguments.has("traces");
  if (!range.first && !range.follow) {
    if (!range.last && (has_files || !names_a_network(arguments))) return std::nullopt;
    throw Error("it is not said which of the server's ledgers to read",
                "Give --from-ledger N, or --follow for those that close from now on.");
  }
  if (has_files || arguments.has("--state")) {
    throw Error("--from-ledger and --follow read a server, and cannot go with files",
                "Run ingest once for each source, with the same --db.");
  }
  if (range.last && (range.follow || *range.last < *range.first)) {
    throw Error(
        range.follow ? "--follow has no last ledger" : "--to-ledger is before --from-ledger",
        "Give a range with --from-ledger and --to-ledger, or --follow with no end.");
  }
  range.ledgers_per_batch = arguments.ledger_number("--share").value_or(range.ledgers_per_batch);
  range.lease_seconds =
      arguments.number("--lease", 2, seconds_in_day).value_or(range.lease_seconds);
  return range;
}

IngestOptions chosen_ingest(const Arguments& arguments) {
  IngestOptions options{.release = printable(arguments.text("--release").value_or("")),
                        .replay = chosen_replay(arguments),
                        .warn = warn};
  if (character_count(options.release) > longest_release)
    throw Error("--release has more than 100 characters", "Give a version, or a commit's hash.");
  for (const std::string& contract : arguments.all("--contract"))
    options.contracts.insert(checked_contract(contract));
  options.most_traces =
      arguments.number("--keep-traces", 0, INT32_MAX).value_or(options.most_traces);
  if (arguments.has("--follow")) options.patience = std::chrono::seconds::max();
  if (const auto seconds = arguments.number("--db-timeout", 0, INT32_MAX))
    options.patience = std::chrono::seconds(*seconds);
  return options;
}

std::optional<JsonService> chosen_service(const std::optional<std::string>& url,
                                          const char* option) {
  return url ? std::optional(JsonService(*url, option)) : std::nullopt;
}

std::optional<std::string> chosen_pyroscope(const Arguments& arguments) {
  const auto address = arguments.text("--pyroscope-url");
  return address ? std::optional(pyroscope_push_url(*address)) : std::nullopt;
}

// Its members check the options in turn, before the store is made.
class Ingest {
 public:
  explicit Ingest(const Arguments& arguments)
      : arguments_(arguments),
        range_(chosen_backfill(arguments)),
        options_(chosen_ingest(arguments)),
        days_kept_(arguments.number("--retain-days", 1, 36'500)),
        webhook_(chosen_service(arguments.text("--webhook"), "--webhook")),
        pyroscope_(chosen_service(chosen_pyroscope(arguments), "--pyroscope-url")),
        symbols_(chosen_symbols(arguments)),
        database_(open_store(chosen_store(arguments), DatabaseAccess::write)),
        reader_(*database_),
        progress_(arguments.has("--follow")) {}

  ExitCode run() {
    options_.written = std::bind_front(&Ingest::after_batch, this);
    Ingester ingester(*database_, options_);
    read_traces(ingester);
    if (arguments_.has("--ledgers")) read_ledger_files(ingester);
    if (range_) read_server(ingester);
    if (range_ || arguments_.has("--ledgers") || arguments_.has("traces")) {
      progress_.conclude(ingester.counts(), database_->label());
    } else {
      tell(
          "No calls were given. They come from --ledgers, --from-ledger, --follow or trace files.");
    }
    ingester.with_retries([&] { run_maintenance(); });
    symbols_.conclude(true);
    return post_failed_ ? ExitCode::system_failed : ExitCode::done;
  }

 private:
  void read_traces(Ingester& ingester) const {
    for (const std::string& given : arguments_.all("traces")) {
      const bool is_folder = std::filesystem::is_directory(given);
      for (const Path& file : is_folder ? files_under(given) : std::vector<Path>{given}) {
        if (is_folder && file.filename().string().find(".trace.json") == std::string::npos)
          continue;
        ingester.add(read_trace(file), file);
        if (ingester.batch_is_due()) ingester.write_batch();
      }
    }
    if (arguments_.has("traces")) ingester.write_batch();
  }

  void read_ledger_files(Ingester& ingester) const {
    std::map<std::uint32_t, std::uint64_t> without_host;
    for_each_call(
        file_sources(arguments_),
        [&](FoundCall found) {
          ingester.add(std::move(found.call));
          if (ingester.batch_is_due()) ingester.write_batch();
        },
        [&](std::uint32_t protocol) { ++without_host[protocol]; });
    ingester.write_batch();
    for (const auto& [protocol, calls] : without_host) {
      warn(fmt::format("{} left out: there is no host for protocol {}",
                       counted(calls, "call was", "calls were"), protocol));
    }
  }

  void read_server(Ingester& ingester) {
    FetchOptions fetching = chosen_fetching(arguments_);
    if (!arguments_.has("--search-ledgers")) fetching.search_ledgers = default_search_ledgers;
    range_->remaining = std::bind_front(&IngestProgress::set_remaining, &progress_);
    backfill(
        *database_, ingester, chosen_networks(arguments_).front(), fetching,
        {.settings = arguments_.text("--settings"), .wasm_folder = arguments_.text("--wasm-dir")},
        *range_);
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

  void after_batch(const IngestCounts& counts, const std::vector<const StoredCall*>& calls) {
    progress_.report(counts);
    if (pyroscope_ && !calls.empty()) {
      posting(counted(calls.size(), "call was", "calls were") + " not pushed to Pyroscope", [&] {
        if (const std::string body = pyroscope_body(reader_, calls); !body.empty())
          pyroscope_->post(body);
      });
    }
    if (!range_ || !range_->follow || Clock::now() < next_maintenance_) return;
    next_maintenance_ = Clock::now() + maintenance_interval;
    posting("Maintenance is put off", [&] { run_maintenance(); });
  }

  void run_maintenance() {
    // A debug build that fits none of the code is an error, so it is tried on all of it.
    const std::size_t named = add_late_symbols(
        *database_,
        [&](ByteView wasm, std::uint32_t protocol) -> const SymbolTable& {
          return symbols_of(wasm, protocol, symbols_);
        },
        arguments_.has("--symbols"));
    if (named > 0) tell("Added source lines to " + counted(named, "stored Wasm.", "stored Wasms."));
    if (const std::uint64_t removed = days_kept_ ? remove_old_calls(*database_, *days_kept_) : 0)
      tell("Removed " + counted(removed, "old call.", "old calls."));
    if (!webhook_) return;
    posting("Alerts were not posted, and will be next time", [&] {
      post_new_alerts(*database_, recent_alerts(reader_, {}, default_alert_days),
                      [&](const Alert& alert) { webhook_->post(webhook_body(alert)); });
    });
  }

  const Arguments& arguments_;
  std::optional<BackfillOptions> range_;
  IngestOptions options_;
  std::optional<std::uint64_t> days_kept_;
  std::optional<JsonService> webhook_;
  std::optional<JsonService> pyroscope_;
  SymbolFinder symbols_;
  std::unique_ptr<Database> database_;
  StoreReader reader_;
  IngestProgress progress_;
  Clock::time_point next_maintenance_;
  bool post_failed_ = false;
};

Command ingest_command() {
  const Options own{
      {"traces", "TRACE", "Trace files, or folders of them", Takes::many},
      {"--from-ledger", "N", "Read a server's ledgers from this one"},
      {"--to-ledger", "N", "The last of those [the latest]"},
      {"--follow", "", "Keep reading a server's ledgers as they close, from where it last stopped"},
      {"--contract", "ADDRESS", "Keep only the calls that reach this contract, at any depth",
       Takes::one_each_time},
      {"--release", "LABEL", "A label for these calls, to filter and compare by"},
      {"--retain-days", "N", "Remove calls that are more than N days older than the latest"},
      {"--keep-traces", "N", "The most whole traces to keep, of each of three sorts [3000]"},
      {"--webhook", "URL", "Post each new alert here, once"},
      {"--pyroscope-url", "URL", "Also push the profiles to this Grafana Pyroscope"},
      {"--share", "N", "How many ledgers of a range a worker takes at a time [1000]"},
      {"--lease", "SECONDS", "How long a silent worker keeps its share [60]"},
      {"--db-timeout", "SECONDS",
       "How long to wait for a database that goes down [60; --follow: for ever]"},
      {"--search-ledgers", "N", "How many ledgers to read to rewind entries never seen [20]"},
      {"--max-instructions", "N", "Stop a call's replay at this much billed fuel [100000000]"}};
  return {"ingest", "Profile every call in some ledgers, or on a live network, into a store",
          "soroprof ingest --db profiles.db --network testnet --follow --contract CDLZ…",
          store_options() + own + ledger_options() + server_options() + symbol_options(),
          [](const Arguments& arguments) { return Ingest(arguments).run(); }};
}

const Registration ingest_registration(200, ingest_command);

}  // namespace
}  // namespace soroprof
