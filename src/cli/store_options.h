// The options that name a store, and those that say how it is served.
#pragma once

#include "cli/command.h"
#include "monitor/web/server.h"

namespace soroprof {

Options store_options();
std::string chosen_store(const Arguments& arguments);
// Throws an Error unless it is a contract's address.
std::string checked_contract(const std::string& address);

Options serve_options();
ServeOptions chosen_serving(const Arguments& arguments);
// Says where, and returns when it is told to stop.
void serve_until_stopped(Database& database, const ServeOptions& options);

}  // namespace soroprof
