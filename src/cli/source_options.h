// The options that say where calls come from, and how they are replayed.
#pragma once

#include "cli/command.h"
#include "ledger/past/sources.h"
#include "workload/what_if/past_request.h"

namespace soroprof {

// --network, --network-passphrase and --config-dir, which need no server.
void add_network_name_options(Options& options, NetworkRequest& network);
void add_server_options(Options& options, NetworkRequest& network);
void add_ledger_file_options(Options& options, HistorySources& sources);
void add_ledger_range_option(Options& options, HistorySources& sources);
void add_protocol_option(Options& options, Sources& sources,
                         const char* help = "The protocol to run on [29]");
void add_timestamp_option(Options& options, Sources& sources);
void add_override_option(Options& options, Sources& sources);
// For what a snapshot may leave out.
void add_snapshot_options(Options& options, Sources& sources);
void add_risk_option(Options& options, Sources& sources);
void add_symbol_options(Options& options, Sources& sources);
// A command that draws no timeline has no --sample-rate.
enum class Timelines : std::uint8_t { drawn, none };
void add_replay_options(Options& options, Sources& sources, Timelines timelines = Timelines::drawn);

// Refuses the options of a server and of the search for past state, where ledger files are all that
// is read.
void check_ledger_options(const Options& options, const HistorySources& sources);

// Where a past call can be found, and what can be changed in it.
void add_past_call_options(Command& command, PastCallRequest& request, Timelines timelines);
// `--ledgers` takes every word after it, so hashes that come last are moved from there to
// `subjects`.
void take_hashes(std::vector<Path>& ledger_files, std::vector<std::string>& subjects);

// The trace that a command takes, by position or by --file.
void add_trace_options(Options& options, std::optional<Path>& trace);
ProfiledCall read_given_trace(const Options& options, const std::optional<Path>& trace);

}  // namespace soroprof
