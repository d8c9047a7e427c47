#include "monitor/ingest/ingest.h"

#include "cli/command.h"
#include "cli/source_options.h"
#include "cli/store_options.h"
#include "monitor/ingest/backfill.h"

namespace soroprof {
namespace {

constexpr std::size_t longest_release = 100;

bool reads_server(const IngestRequest& request, const BackfillOptions& range) {
  const bool has_files = request.sources.has_ledgers() || !request.traces.empty();
  if (!range.first && !range.last && !range.follow &&
      (has_files || !request.sources.network.is_named()))
    return false;
  if (has_files) {
    throw Error(
        "--from-ledger, --to-ledger and --follow read a server, and cannot go with files or a lake",
        "Run ingest once for each source, with the same --db. Files take --ledger-range.");
  }
  if (!range.first && !range.follow) {
    throw Error("it is not said which of the server's ledgers to read",
                "Give --from-ledger N, or --follow for those that close from now on.");
  }
  if (range.last && (range.follow || *range.last < *range.first)) {
    throw Error(
        range.follow ? "--follow has no last ledger" : "--to-ledger is before --from-ledger",
        "Give a range with --from-ledger and --to-ledger, or --follow with no end.");
  }
  return true;
}

void refuse_for_server(const Options& options, const BackfillOptions& range) {
  options.refuse({"--state"}, "with a server's ledgers",
                 "The server gives the entries. Leave it out.");
  if (range.follow)
    options.refuse({"--ledgers-per-batch"}, "with --follow", "Only a range is cut into batches.");
}

void refuse_for_files(const Options& options, const HistorySources& sources) {
  const NetworkFlags& flags = sources.network.flags;
  if (flags.name && flags.passphrase &&
      sources.network.config().network(*flags.name).passphrase != *flags.passphrase)
    throw Error("--network and --network-passphrase name different networks", "Give one of them.");
  if (flags.urls) return;
  const char* remedy = "Name a server with --rpc-url, or leave it out.";
  options.refuse({"--rpc-header", "--rpc-token", "--search-ledgers"}, "without --rpc-url", remedy);
  if (sources.lake && !is_folder(*sources.lake)) return;
  options.refuse({"--rpc-timeout", "--no-cache", "--cache-limit", "--max-download"},
                 "when nothing is downloaded", remedy);
}

void refuse_what_has_no_effect(const Options& options, const IngestRequest& request) {
  const char* add_source =
      "Name calls with --ledgers, --lake, --from-ledger or --follow, or leave it out.";
  const bool replays = request.range || request.sources.has_ledgers();
  if (request.range) {
    refuse_for_server(options, *request.range);
  } else {
    options.refuse({"--ledgers-per-batch", "--lease"}, "unless a server's ledgers are read",
                   "Workers share only those. Leave out --ledgers-per-batch and --lease.");
  }
  if (request.sources.has_ledgers()) refuse_for_files(options, request.sources);
  if (options.has("--no-cache"))
    options.refuse({"--cache-limit"}, "with --no-cache", "Give one of them.");
  if (!replays) {
    options.refuse(
        {"--ledger-range", "--search-ledgers", "--max-instructions", "--settings", "--state",
         "--network", "--network-passphrase", "--rpc-url", "--rpc-header", "--rpc-token",
         "--rpc-timeout", "--no-cache", "--cache-limit", "--max-download"},
        "when no ledgers are read", add_source);
  }
  if (!replays && request.traces.empty()) {
    options.refuse({"--contract", "--release", "--config-dir"}, "when no calls are read",
                   add_source);
  } else if (request.accepts_reset) {
    // Otherwise it would stay in a service's command, and accept every later reset too.
    throw Error("--accept-reset cannot go with a source of calls", "Run it once with just --db.");
  }
}

struct IngestCommand : Command {
  IngestRequest request;
  std::optional<std::string> store;
  BackfillOptions range;
  std::optional<std::uint32_t> timeout;

  IngestCommand()
      : Command("ingest", "Profile every call in some ledgers, or on a live network, into a store",
                "soroprof ingest --db profiles.db --network testnet --follow --contract CDLZ…") {
    add_store_option(options, store);
    options.list("traces", "TRACE", "Trace files, or folders of them", request.traces, Takes::many);
    options.ledger("--from-ledger", "Read a server's ledgers from this one", range.first);
    options.ledger("--to-ledger", "The last of those [the latest]", range.last);
    options.flag("--follow",
                 "Keep reading a server's ledgers as they close, from where it last stopped",
                 range.follow);
    options.flag("--accept-reset", "Let ingest go on with a network that it found reset",
                 request.accepts_reset);
    options.add({"--contract", "ADDRESS",
                 "Keep only the calls that reach this contract, at any depth",
                 [this](const std::string& address) {
                   request.options.contracts.insert(checked_contract(address));
                 },
                 Takes::one_each_time});
    options.group(OptionGroup::monitoring, [&] {
      options.text("--release", "LABEL", "A label for these calls, to filter and compare by",
                   request.options.release);
      options.add(
          {"--name", "ADDRESS=NAME", "Name a contract, in all of the store's calls",
           [this](const std::string& given) {
             const std::size_t equals = given.find('=');
             const std::string label(equals == std::string::npos
                                         ? ""
                                         : trimmed(std::string_view(given).substr(equals + 1)));
             if (label.empty() || character_count(label) > longest_release)
               throw Error("--name needs a name of 1 to 100 characters",
                           "Write --name ADDRESS=NAME.");
             request.names[checked_contract(given.substr(0, equals), "--name")] = printable(label);
           },
           Takes::one_each_time});
      options.number("--retain-days", "N",
                     "Remove calls that are more than N days older than their network's latest",
                     request.days_kept, 1, 36'500U);
      options.number("--keep-traces", "N",
                     "How many whole traces to keep of examples, of failures, and of calls near a "
                     "limit [3000 each]",
                     request.options.most_traces, 0, std::uint32_t{INT32_MAX});
      options.text("--webhook", "URL", "Post each new alert here, once", request.webhook_url);
      options.text("--pyroscope-url", "URL", "Also push the profiles to this Grafana Pyroscope",
                   request.pyroscope_url);
      options.ledger("--ledgers-per-batch",
                     "How many ledgers of a range a worker takes at a time [1000]",
                     range.ledgers_per_batch);
      options.number("--lease", "SECONDS", "How long a silent worker keeps its batch [60]",
                     range.lease_seconds, 2, seconds_in_day);
      options.number("--db-timeout", "SECONDS",
                     "How long to wait for a database that goes down [60; --follow: for ever]",
                     timeout, 0, std::uint32_t{INT32_MAX});
    });
    options.group(OptionGroup::replay, [&] {
      options.number("--search-ledgers", "N",
                     "How many ledgers to read to rewind entries never seen [20; for files, 100]",
                     request.sources.network.search_ledgers, 0, 1'000'000U);
      options.number("--max-instructions", "N",
                     "Stop a call's replay at this much billed fuel [100000000]",
                     request.sources.replay.max_fuel, 1);
    });
    add_ledger_file_options(options, request.sources);
    add_ledger_range_option(options, request.sources);
    add_server_options(options, request.sources.network);
    add_symbol_options(options, request.sources);
    options.put_first({"--ledgers", "--network"});
  }

  ExitCode run() override {
    if (const auto& given = request.sources.ledger_range;
        given && !request.sources.has_ledgers() && request.traces.empty()) {
      if (range.first || range.last)
        throw Error("the range is given twice",
                    "Give --ledger-range, or --from-ledger and --to-ledger.");
      range.first = given->first;
      range.last = given->last;
    }
    if (reads_server(request, range)) request.range = range;
    refuse_what_has_no_effect(options, request);
    request.options.release = printable(request.options.release);
    if (character_count(request.options.release) > longest_release)
      throw Error("--release has more than 100 characters", "Give a version, or a commit's hash.");
    if (range.follow) request.options.database_timeout = std::chrono::seconds::max();
    if (timeout) request.options.database_timeout = std::chrono::seconds(*timeout);
    request.store = store_address(store);
    return ingest_calls(request) ? ExitCode::done : ExitCode::system_failed;
  }
};

const bool has_ingest = register_command<IngestCommand>(Topic::monitoring, 10);

}  // namespace
}  // namespace soroprof
