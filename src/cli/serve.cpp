#include "cli/command.h"
#include "cli/store_options.h"
#include "monitor/web/server.h"

namespace soroprof {
namespace {

struct ServeCommand : Command {
  std::optional<std::string> store;
  ServeOptions serving;

  ServeCommand()
      : Command("serve",
                "Show a store in a web app: costs, percentiles, regressions and their causes",
                "soroprof serve --db profiles.db") {
    add_store_option(options, store);
    add_serve_options(options, serving);
    options.put_first({"--port", "--host", "--token"});
  }

  ExitCode run() override {
    check_serve_options(serving);
    serve_until_stopped(store_address(store), serving);
    return ExitCode::done;
  }
};

const bool has_serve = register_command<ServeCommand>(Topic::monitoring, 20);

}  // namespace
}  // namespace soroprof
