// The options that say where calls come from, and how they are replayed.
#pragma once

#include <optional>
#include <string_view>

#include "cli/command.h"
#include "engine/replay/replay.h"
#include "state/history/file_history.h"
#include "state/ledger/snapshot.h"

namespace soroprof {

Options ledger_options();
FileSources file_sources(const Arguments& arguments);

Options replay_options();
ReplayOptions chosen_replay(const Arguments& arguments, SpanOptions spans = {});
std::optional<std::uint32_t> chosen_protocol(const Arguments& arguments);

// For what a snapshot may leave out. The choices include the protocol.
Options snapshot_options();
SnapshotChoices chosen_for_snapshot(const Arguments& arguments);

// In either case, with or without `0x`, or in the address of an explorer's page.
std::optional<Bytes> as_transaction_hash(std::string_view text);

// The trace that `profile` and `top` take, by position or by --file.
Options trace_options();
Path chosen_trace(const Arguments& arguments);

}  // namespace soroprof
