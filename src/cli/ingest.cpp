#include "api/monitoring.h"
#include "cli/command.h"
#include "cli/source_options.h"
#include "cli/store_options.h"
#include "monitor/ingest/backfill.h"

namespace soroprof {
namespace {

constexpr std::size_t longest_release = 100;

bool reads_server(const IngestRequest& request, const BackfillOptions& range) {
  const bool has_files = !request.sources.ledger_files.empty() || !request.traces.empty();
  if (!range.first && !range.follow) {
    if (!range.last && (has_files || !request.sources.network.is_named())) return false;
    throw Error("it is not said which of the server's ledgers to read",
                "Give --from-ledger N, or --follow for those that close from now on.");
  }
  if (has_files || request.sources.ledger.state) {
    throw Error("--from-ledger and --follow read a server, and cannot go with files",
                "Run ingest once for each source, with the same --db.");
  }
  if (range.last && (range.follow || *range.last < *range.first)) {
    throw Error(
        range.follow ? "--follow has no last ledger" : "--to-ledger is before --from-ledger",
        "Give a range with --from-ledger and --to-ledger, or --follow with no end.");
  }
  return true;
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
    options.add({"--contract", "ADDRESS",
                 "Keep only the calls that reach this contract, at any depth",
                 [this](const std::string& address) {
                   request.options.contracts.insert(checked_contract(address));
                 },
                 Takes::one_each_time});
    options.text("--release", "LABEL", "A label for these calls, to filter and compare by",
                 request.options.release);
    options.number("--retain-days", "N",
                   "Remove calls that are more than N days older than the latest",
                   request.days_kept, 1, 36'500U);
    options.number("--keep-traces", "N",
                   "How many whole traces to keep of examples, of failures, and of calls near a "
                   "limit [3000 each]",
                   request.options.most_traces, 0, std::uint32_t{INT32_MAX});
    options.text("--webhook", "URL", "Post each new alert here, once", request.webhook_url);
    options.text("--pyroscope-url", "URL", "Also push the profiles to this Grafana Pyroscope",
                 request.pyroscope_url);
    options.ledger("--ledgers-per-batch,--share",
                   "How many ledgers of a range a worker takes at a time [1000]",
                   range.ledgers_per_batch);
    options.number("--lease", "SECONDS", "How long a silent worker keeps its batch [60]",
                   range.lease_seconds, 2, seconds_in_day);
    options.number("--db-timeout", "SECONDS",
                   "How long to wait for a database that goes down [60; --follow: for ever]",
                   timeout, 0, std::uint32_t{INT32_MAX});
    options.number("--search-ledgers", "N",
                   "How many ledgers to read to rewind entries never seen [20]",
                   request.sources.network.search_ledgers, 0, 1'000'000U);
    options.number("--max-instructions", "N",
                   "Stop a call's replay at this much billed fuel [100000000]",
                   request.sources.replay.max_fuel, 1);
    add_ledger_file_options(options, request.sources);
    add_server_options(options, request.sources.network);
    add_symbol_options(options, request.sources);
  }

  ExitCode run() override {
    if (reads_server(request, range)) request.range = range;
    request.options.release = printable(request.options.release);
    if (character_count(request.options.release) > longest_release)
      throw Error("--release has more than 100 characters", "Give a version, or a commit's hash.");
    if (range.follow) request.options.database_timeout = std::chrono::seconds::max();
    if (timeout) request.options.database_timeout = std::chrono::seconds(*timeout);
    request.store = store_address(store);
    return ingest_calls(request, task) ? ExitCode::done : ExitCode::system_failed;
  }
};

const bool has_ingest = register_command<IngestCommand>(200);

}  // namespace
}  // namespace soroprof
