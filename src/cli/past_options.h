// The options that name a past call, and those that change it.
#pragma once

#include <string>

#include "cli/command.h"
#include "features/what_if/what_if.h"

namespace soroprof {

// All the places where a transaction can be found: ledger files, and live networks.
Options past_options();
// `subject` is a hash or a trace file. A trace comes as it was saved, and is not run.
PastTransaction chosen_past(const Profiler& profiler, const Arguments& arguments,
                            const std::string& subject);

Options what_if_options();
// The builds that --wasm names. Their symbols go to `symbols`.
std::vector<Replacement> chosen_builds(const Arguments& arguments, SymbolFinder& symbols);
// It turns an alias in `builds` into the address that it has on the network of `past`.
WhatIf chosen_changes(const Arguments& arguments, std::vector<Replacement> builds,
                      const PastTransaction& past);

}  // namespace soroprof
