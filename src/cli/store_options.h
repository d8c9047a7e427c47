// The options that name a store, and those that say how it is served.
#pragma once

#include "cli/options.h"
#include "monitor/web/server.h"

namespace soroprof {

void add_store_option(Options& options, std::optional<std::string>& store);
// The one that was given, or else the environment's.
std::string store_address(const std::optional<std::string>& given);

// Throws an Error unless it is a contract's address.
std::string checked_contract(const std::string& address, const std::string& option = "--contract");

void add_serve_options(Options& options, ServeOptions& serving);

}  // namespace soroprof
