#include "features/scenario/demo.h"

#include <ctime>

#include "cli/messages.h"
#include "cli/output.h"
#include "cli/sources.h"
#include "cli/store_options.h"
#include "features/scenario/runner.h"
#include "monitor/ingest/demo_traffic.h"
#include "monitor/store/schema.h"

namespace soroprof {
namespace {

constexpr std::uint64_t default_calls = 6000;

ExitCode serve_demo(const Arguments& arguments) {
  const ServeOptions options = chosen_serving(arguments);
  const std::uint64_t calls = arguments.number("--calls", 1, 100'000'000).value_or(default_calls);
  const ScratchFolder folder;
  const auto database =
      open_store(arguments.text("--db").value_or(folder / "demo.db"), DatabaseAccess::write);
  if (database->number("SELECT max(id) FROM calls") != 0) {
    throw Error(database->label() + " holds calls already, and the demo's must not mix with them",
                "Leave out --db, or show that store with `soroprof serve`.");
  }
  tell("Generating two weeks of traffic for the example.");
  const auto now = static_cast<std::uint64_t>(std::time(nullptr));
  store_demo_traffic(*database, calls, now / seconds_in_day * seconds_in_day);
  serve_until_stopped(*database, options);
  return ExitCode::done;
}

ExitCode demo(Arguments arguments) {
  if (arguments.has("--serve")) return serve_demo(arguments);
  for (const std::string name : {"--calls", "--db", "--port", "--host", "--token"}) {
    if (arguments.has(name)) throw Error(name + " is for the web app", "Add --serve.");
  }
  arguments.values["--profile"];
  Output output(arguments);
  SymbolFinder symbols(warn, tell);
  const Scenario scenario = demo_scenario(symbols);
  run_scenario(scenario, world_for(scenario, {chosen_protocol(arguments)}),
               chosen_replay(arguments, output.spans()), symbols,
               {.profiled = [&](const ScenarioCall&, const Trace& trace) { output.write(trace); }});
  return ExitCode::done;
}

Command demo_command() {
  return {
      "demo", "Profile a built-in example, with no network and no files", "soroprof demo",
      output_options() + replay_options() +
          Options{{"--protocol-version", "N", "Run it on another protocol's host [29]"},
                  {"--serve", "",
                   "Show generated traffic in the web app, with a regression and an improvement"},
                  {"--calls", "N", "How many calls to generate [6000]"},
                  {"--db", "DB", "Keep them in this new store"}} +
          serve_options(),
      demo};
}

const Registration demo_registration(10, demo_command);

}  // namespace
}  // namespace soroprof
