// Runs a contract's past calls on new builds, and notes which of them behave otherwise.
#pragma once

#include "ledger/past/history.h"
#include "tools/compare/upgrade_replay.h"
#include "workload/what_if/code_swap.h"

namespace soroprof {

// `contract` is an address, and each build must name the address that it is for.
UpgradeReplay replay_calls_to(const std::string& contract, std::vector<Replacement> builds,
                              History& history, const Profiler& profiler);

}  // namespace soroprof
