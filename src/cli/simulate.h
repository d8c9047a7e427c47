// What `simulate` shares with `debug`, and with `profile --xdr`, which does the same.
#pragma once

#include "cli/options.h"
#include "cli/output.h"
#include "ledger/history/held_transaction.h"
#include "ledger/past/sources.h"

namespace soroprof {

// Where a transaction that has not been sent is run.
void add_simulation_options(Options& options, Sources& sources);

// Checks those options, simulates `given` as read_given_call takes it, and writes the result.
void simulate_given(const std::string& given, const Options& options, Sources& sources,
                    Output& output);

// Gives "-". Throws an Error if standard input is a terminal, since nothing was piped in.
std::string piped_input();

void write_simulation(const HeldTransaction& held, const Sources& sources, Output& output);
// Reports what the input says by itself, and refuses the options that need a run.
void write_unrun(const HeldTransaction& held, const Options& options, const Sources& sources,
                 Output& output);

}  // namespace soroprof
