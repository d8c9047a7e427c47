// Past calls as a user asks for them: by hash or by file, and with the changes to try on them.
#pragma once

#include "ledger/past/history.h"
#include "workload/what_if/what_if.h"

namespace soroprof {

// What the user gave for one call. Just one of the two is set.
struct GivenCall {
  std::optional<HeldTransaction> held;
  std::optional<ProfiledCall> trace;
};
// `subject` is a trace's file, or else as read_held takes it.
GivenCall read_given_call(const std::string& subject);

struct NewBuild {
  std::string contract;  // As in Replacement, or an alias of stellar-cli's.
  Path file;
};

// The protocol, settings, timestamp and overrides in `sources` are changes too.
struct PastCallRequest {
  HistorySources sources;
  std::vector<GivenCall> calls;
  std::optional<std::uint32_t> ledger;  // That holds them, if they are older than a server's index.
  std::vector<NewBuild> builds;
  std::optional<std::uint32_t> state_at;
  // It is called if every call turns out to be a trace, for which no ledger is looked up.
  std::function<void()> on_traces_alone = [] {};
};

// Replays the call unchanged. A trace comes as it was saved, and is not run.
PastTransaction find_past(const Profiler& profiler, const PastCallRequest& request,
                          const GivenCall& call);

// Whether the sources hold the ledger that applied it, or it names its ledger, or it is only a
// hash.
bool is_in_history(const HistorySources& sources, const HeldTransaction& held);

std::vector<Replacement> load_builds(const PastCallRequest& request, SymbolFinder& symbols);

// What the request asks to change in `past`, where `builds` are its loaded builds.
WhatIf changes_to(const PastTransaction& past, const PastCallRequest& request,
                  std::vector<Replacement> builds);

}  // namespace soroprof
