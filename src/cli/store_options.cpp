#include "cli/store_options.h"

#include "base/files.h"
#include "base/text.h"
#include "cli/messages.h"
#include "state/sandbox/local_ledger.h"

namespace soroprof {

Options store_options() {
  return {{"--db", "DB", "The store: a SQLite file, or a postgres:// URL [$SOROPROF_DB]"}};
}

std::string chosen_store(const Arguments& arguments) {
  if (const auto address = arguments.text("--db")) return *address;
  if (const auto address = environment("SOROPROF_DB")) return *address;
  throw Error("no store was given", "Name a file with --db profiles.db, or a postgres:// URL.");
}

std::string checked_contract(const std::string& address) {
  if (is_contract_address(address)) return address;
  // It may be a secret key, pasted by mistake.
  throw Error("--contract " + clipped(address, 8) + " is not a contract's address",
              "One has 56 characters, and starts with C.");
}

Options serve_options() {
  return {{"--port", "N", "The port to listen on; 0 for any that is free [8080, if it is free]"},
          {"--host", "ADDRESS", "The address to listen on; any other needs a token [127.0.0.1]"},
          {"--token", "TOKEN", "What every request must show [$SOROPROF_TOKEN]"}};
}

ServeOptions chosen_serving(const Arguments& arguments) {
  ServeOptions options;
  options.host = arguments.text("--host").value_or(options.host);
  if (const auto port = arguments.number("--port", 0, UINT16_MAX))
    options.port = static_cast<std::uint16_t>(*port);
  options.token = arguments.text("--token").value_or(environment("SOROPROF_TOKEN").value_or(""));
  check_serve_options(options);
  return options;
}

void serve_until_stopped(Database& database, const ServeOptions& options) {
  serve_store(database, options, [&](const std::string& url) {
    write_file("-", "Serving on " + url + "\n");
    if (!options.token.empty()) tell("In a browser, add ?token= and the token to that, once.");
    tell("Press Ctrl-C to stop.");
  });
}

}  // namespace soroprof
