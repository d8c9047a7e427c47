#include "cli/source_options.h"

#include "formats/trace/trace.h"

namespace soroprof {

void add_network_name_options(Options& options, NetworkRequest& network) {
  options.group(OptionGroup::network_name, [&] {
    options.text("-n,--network", "NAME",
                 "testnet, mainnet, futurenet, local, or one of stellar-cli's", network.flags.name);
    options.text("--network-passphrase", "TEXT", "The passphrase of any other network",
                 network.flags.passphrase);
    options.text("--config-dir", "DIR", "stellar-cli's configuration [~/.config/stellar]",
                 network.config_folder);
  });
}

void add_server_options(Options& options, NetworkRequest& network) {
  options.group(OptionGroup::server, [&] {
    options.text("--rpc-url", "URL", "A Stellar RPC server; with commas, others to fall back on",
                 network.flags.urls);
    options.list("--rpc-header", "'NAME: VALUE'", "A header for the server", network.flags.headers);
    options.text("--rpc-token", "TOKEN", "A bearer token for the server", network.flags.token);
    options.number("--rpc-timeout", "SECONDS", "The time for one request, with its retries [30]",
                   network.timeout_seconds, 1, 3600U);
    options.flag("--no-cache", "Neither read nor write the cache of ledgers and code",
                 network.uses_cache, false);
    options.number("--cache-limit", "MB", "The most that the cache may hold [500]",
                   network.cache_megabytes, 0, UINT32_MAX);
    options.number("--max-download", "MB", "Download no more ledgers than this",
                   network.most_megabytes, 1, UINT32_MAX);
  });
}

void add_ledger_file_options(Options& options, HistorySources& sources) {
  options.group(OptionGroup::ledger, [&] {
    options.list("--ledgers", "PATH", "LedgerCloseMeta files, or folders of them",
                 sources.ledger_files, Takes::many);
    options.text("--lake", "URL",
                 "A data lake of ledgers: https://, s3://, gs://, a folder, or public",
                 sources.lake);
    options.text(
        "--settings", "FILE",
        "Settings as ConfigUpgradeSet JSON: what ledger files do not show, or else others to try",
        sources.ledger.settings);
    options.text("--state", "FILE", "Entries that the ledgers do not show, as a ledger snapshot",
                 sources.ledger.state);
    options.text("--wasm-dir", "DIR", "Contract code and debug builds, found by hash",
                 sources.ledger.wasm_folder);
  });
  add_network_name_options(options, sources.network);
}

void add_ledger_range_option(Options& options, HistorySources& sources) {
  options.add(
      {"--ledger-range", "FIRST..LAST", "The ledgers to read", [&](const std::string& given) {
         const std::size_t dots = given.find("..");
         const auto first = parse_unsigned(given.substr(0, dots));
         const auto last =
             dots == std::string::npos ? first : parse_unsigned(given.substr(dots + 2));
         if (!first || !last || *first == 0 || *first > *last || *last > INT32_MAX)
           throw Error(fmt::format("--ledger-range cannot be '{}'", given),
                       "Write it as FIRST..LAST, such as 63000000..63000099.");
         sources.ledger_range = {static_cast<std::uint32_t>(*first),
                                 static_cast<std::uint32_t>(*last)};
       }});
}

void add_protocol_option(Options& options, Sources& sources, const char* help) {
  options.add({"--protocol-version", "N", help, [&](const std::string& text) {
                 sources.ledger.protocol =
                     require_host(static_cast<std::uint32_t>(
                                      number_in(text, "--protocol-version", 0, UINT32_MAX)))
                         .protocol;
               }});
}

void add_timestamp_option(Options& options, Sources& sources) {
  options.number("--timestamp", "SECONDS", "The ledger's time, since 1970",
                 sources.ledger.timestamp, 0, std::uint64_t{INT64_MAX});
}

void add_override_option(Options& options, Sources& sources) {
  options.text("--override", "FILE",
               "Entries to try in place of the ledger's, as --state takes them",
               sources.ledger.overrides);
}

void add_snapshot_options(Options& options, Sources& sources) {
  add_timestamp_option(options, sources);
  options.number("--assume-ttl", "LEDGERS",
                 "The TTL of entries whose own the snapshot lacks [a new entry's]",
                 sources.ledger.assumed_ttl, 0, std::uint32_t{INT32_MAX});
}

void add_risk_option(Options& options, Sources& sources) {
  options.group(OptionGroup::ledger, [&] {
    options.number("--risk-ledgers", "N",
                   "How far ahead to look for what will make it fail; 0 for not at all [100]",
                   sources.ledger.risk_ledgers, 0, std::uint32_t{INT32_MAX});
  });
}

void add_symbol_options(Options& options, Sources& sources) {
  options.list("--symbols", "DEBUG.wasm", "A debug build of code that runs, stripped or optimised",
               sources.debug_builds);
}

void add_replay_options(Options& options, Sources& sources, Timelines timelines) {
  options.group(OptionGroup::replay, [&] {
    if (timelines == Timelines::drawn) {
      options.number("--sample-rate", "N",
                     "The timeline's finest step, in fuel; it changes no total [1000]",
                     sources.replay.sample_rate, 1, UINT32_MAX);
    }
    options.number("--max-instructions", "N",
                   "Stop the replay at this much billed fuel [100000000]", sources.replay.max_fuel,
                   1);
  });
}

void check_ledger_options(const Options& options, const HistorySources& sources) {
  if (sources.lake && !sources.network.flags.urls)
    options.refuse({"--rpc-header", "--rpc-token"}, "on a lake", "Leave it out, or add --rpc-url.");
  if (sources.ledger_files.empty()) return;
  options.refuse({"--ledger", "--search-ledgers"}, "with --ledgers, which are all read",
                 "Leave it out.");
  if (!sources.network.flags.urls)
    options.refuse(OptionGroup::server, "with --ledgers alone", "Leave it out, or add --rpc-url.");
}

void add_past_call_options(Command& command, PastCallRequest& request, Timelines timelines) {
  Options& options = command.options;
  add_ledger_file_options(options, request.sources);
  add_server_options(options, request.sources.network);
  options.group(OptionGroup::ledger, [&] {
    options.ledger(
        "--ledger",
        "The transaction's ledger, for a lake, or if it is older than the server's index",
        request.ledger);
    options.number("--search-ledgers", "N",
                   "How many ledgers to search each way for past state [100]",
                   request.sources.network.search_ledgers, 0, 1'000'000U);
  });
  options.add(
      {"--wasm", "[CONTRACT=]FILE", "Replay it with this build in place of a contract's code",
       [&](const std::string& given) {
         const std::size_t equals = is_present(given) ? std::string::npos : given.find('=');
         request.builds.push_back({equals == std::string::npos ? "" : given.substr(0, equals),
                                   given.substr(equals + 1)});
       },
       Takes::one_each_time});
  options.group(OptionGroup::replay, [&] {
    options.ledger("--state-at", "Replay it on the state that the earlier ledger N left",
                   request.state_at);
    add_protocol_option(options, request.sources, "Replay it on another protocol's host");
    add_symbol_options(options, request.sources);
    add_replay_options(options, request.sources, timelines);
    options.flag("-v,--verbose", "Say more of what is being done", command.is_verbose);
  });
  command.refusals = erst_refusals();
  request.on_traces_alone = [&options, &request] {
    constexpr const char* when = "on a trace, which holds its own ledger";
    const std::string remedy =
        "Leave it out, or give the transaction's hash in place of the trace.";
    options.refuse(OptionGroup::server, when, remedy);
    options.refuse({"--ledgers", "--lake", "--ledger", "--search-ledgers", "--network",
                    "--network-passphrase"},
                   when, remedy);
    if (request.builds.empty()) options.refuse({"--state", "--config-dir"}, when, remedy);
    if (request.calls.size() > 1) options.refuse({"--settings"}, when, remedy);
  };
}

void take_hashes(std::vector<Path>& ledger_files, std::vector<std::string>& subjects) {
  const auto hashes = std::ranges::stable_partition(
      ledger_files, [](const Path& word) { return !as_transaction_hash(word.string()); });
  subjects.insert(subjects.end(), hashes.begin(), hashes.end());
  if (!ledger_files.empty() && hashes.size() == ledger_files.size())
    throw Error("no ledgers were given",
                "Name LedgerCloseMeta files, or a folder of them, with --ledgers.");
  ledger_files.erase(hashes.begin(), hashes.end());
}

void add_trace_options(Options& options, std::optional<Path>& trace) {
  options.text("trace", "TRACE", "A file that --generate-trace wrote, or one of Erst's traces",
               trace);
  options.text("-f,--file", "TRACE", "The same, as Erst takes it", trace);
}

ProfiledCall read_given_trace(const Options& options, const std::optional<Path>& trace) {
  if (options.has("trace")) options.refuse({"--file"}, "beside another trace", "Give one trace.");
  if (!trace)
    throw Error("no trace was given",
                "Name one. `soroprof debug HASH --generate-trace` saves a trace.");
  return read_trace(*trace);
}

}  // namespace soroprof
