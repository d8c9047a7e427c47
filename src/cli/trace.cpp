#include <unistd.h>

#include "cli/command.h"
#include "cli/erst.h"
#include "cli/messages.h"
#include "cli/output.h"
#include "cli/sources.h"
#include "engine/profiler/calls_of_trace.h"
#include "engine/profiler/listings.h"
#include "engine/profiler/profiler.h"
#include "formats/terminal/call_lines.h"
#include "formats/terminal/full_screen.h"

namespace soroprof {
namespace {

// More than the network's CPU limit can pay for.
constexpr std::size_t max_steps = 1'000'000;

ExitCode trace(const Arguments& arguments) {
  const bool prints = arguments.has("--print") || !terminal::has_full_screen();
  const bool all_calls = arguments.has("--all-calls");
  const bool color = isatty(STDOUT_FILENO) == 1 && !arguments.has("--no-color") &&
                     environment("NO_COLOR").value_or("").empty() && environment("TERM") != "dumb";
  const Trace trace =
      with_spans(read_trace(chosen_trace(arguments)), {max_steps, all_calls || !prints});
  require_tree(trace.profile.run);
  const Profile profile = named_profile(trace, arguments);
  const terminal::Steps steps(profile, stored_values(trace));
  if (prints) {
    for (const std::string& note : steps.notes()) tell("note: " + note);
    write_file("-", terminal::printed_tree(steps, all_calls, color));
    return ExitCode::done;
  }
  terminal::Navigator navigator(steps, all_calls);
  terminal::Screen screen(source_listings(trace, profile, SourceFor::terminal));
  terminal::run_full_screen(navigator, screen, color);
  return ExitCode::done;
}

Command trace_command() {
  return {"trace",
          "Step through the calls of a trace, in the terminal",
          "soroprof trace swap.trace.json",
          trace_options() +
              Options{{"--print", "", "Print the call tree, as when the output is piped"},
                      {"--all-calls", "", "Also show host calls on objects and ledger info"},
                      {"--no-color", "", "Use no colour, as when NO_COLOR is set"}},
          trace,
          erst_refusals()};
}

const Registration trace_registration(85, trace_command);

}  // namespace
}  // namespace soroprof
