#include "cli/store_options.h"
#include "monitor/store/schema.h"

namespace soroprof {
namespace {

ExitCode serve(const Arguments& arguments) {
  const ServeOptions options = chosen_serving(arguments);
  serve_until_stopped(*open_store(chosen_store(arguments), DatabaseAccess::read), options);
  return ExitCode::done;
}

Command serve_command() {
  return {"serve", "Show a store in a web app: costs, percentiles, regressions and their causes",
          "soroprof serve --db profiles.db", store_options() + serve_options(), serve};
}

const Registration serve_registration(210, serve_command);

}  // namespace
}  // namespace soroprof
