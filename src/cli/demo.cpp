#include "jobs/demo.h"

#include "cli/messages.h"
#include "cli/output.h"
#include "cli/sources.h"
#include "jobs/play.h"

namespace soroprof {
namespace {

ExitCode demo(Arguments arguments) {
  arguments.values["--profile"];
  Output output(arguments);
  SymbolFinder symbols(warn, tell);
  const Scenario scenario = demo_scenario(symbols);
  play(scenario, world_for(scenario, {chosen_protocol(arguments)}),
       chosen_replay(arguments, output.spans()), symbols,
       {.profiled = [&](const ScenarioCall&, const Trace& trace) { output.write(trace); }});
  return ExitCode::done;
}

Command command() {
  return {"demo", "Profile a built-in example, with no network and no files", "soroprof demo",
          output_options() + replay_options() +
              Options{{"--protocol-version", "N", "Run it on another protocol's host [29]"}},
          demo};
}

const Registration registration(10, command);

}  // namespace
}  // namespace soroprof
