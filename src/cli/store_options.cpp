#include "cli/store_options.h"

#include "base/files.h"
#include "base/text.h"
#include "stellar/address.h"

namespace soroprof {

void add_store_option(Options& options, std::optional<std::string>& store) {
  options.text("--db", "DB", "The store: a SQLite file, or a postgres:// URL [$SOROPROF_DB]",
               store);
}

std::string store_address(const std::optional<std::string>& given) {
  if (const auto address = given ? given : environment("SOROPROF_DB")) return *address;
  throw Error("no store was given", "Name a file with --db profiles.db, or a postgres:// URL.");
}

std::string checked_contract(const std::string& address, const std::string& option) {
  if (is_contract_address(address)) return address;
  // Only its start is shown, since it may be a secret key that was pasted by mistake.
  throw Error(option + " " + clipped(address, 8) + " is not a contract's address",
              "One has 56 characters, and starts with C.");
}

void add_serve_options(Options& options, ServeOptions& serving) {
  serving.token = environment("SOROPROF_TOKEN").value_or("");
  options.group(OptionGroup::serving, [&] {
    options.number<std::uint16_t>(
        "--port", "N", "The port to listen on; 0 for any that is free [8080, if it is free]",
        serving.port);
    options.text("--host", "ADDRESS",
                 "The address to listen on; any other needs a token [127.0.0.1]", serving.host);
    options.text("--token", "TOKEN", "What every request must show [$SOROPROF_TOKEN]",
                 serving.token);
  });
}

}  // namespace soroprof
