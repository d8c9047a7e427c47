#include <unistd.h>

#include "base/files.h"
#include "cli/command.h"
#include "cli/source_options.h"
#include "engine/profiler/listings.h"
#include "engine/profiler/profiler.h"
#include "engine/profiler/single_calls.h"
#include "formats/render/render.h"
#include "formats/terminal/call_lines.h"
#include "formats/terminal/full_screen.h"
#include "formats/terminal/navigator.h"
#include "formats/terminal/screen.h"
#include "formats/text/phrases.h"

namespace soroprof {
namespace {

// More than the network's CPU limit can pay for.
constexpr std::size_t max_steps = 1'000'000;

struct TraceCommand : Command {
  std::optional<Path> trace;
  bool prints = false;
  bool all_calls = false;
  bool color = true;

  TraceCommand()
      : Command("trace", "Step through the calls of a trace, in the terminal",
                "soroprof trace swap.trace.json") {
    add_trace_options(options, trace);
    options.flag("--print", "Print the call tree, as when the output is piped", prints);
    options.flag("--all-calls", "Also show host calls on objects and ledger info", all_calls);
    options.flag("--no-color", "Use no colour, as when NO_COLOR is set", color, false);
    refusals = erst_refusals();
  }

  ExitCode run() override {
    prints = prints || !terminal::has_full_screen();
    color = color && isatty(STDOUT_FILENO) == 1 && environment("NO_COLOR").value_or("").empty() &&
            environment("TERM") != "dumb";
    const ProfiledCall call =
        with_spans(read_given_trace(options, trace), {max_steps, all_calls || !prints});
    require_tree(call.profile.run);
    const Profile profile = view_call(call, {});
    const terminal::Steps steps(profile, stored_values(call));
    if (prints) {
      for (const std::string& note : steps.notes()) tell("note: " + note);
      write_file("-", terminal::printed_tree(steps, all_calls, color));
      Table findings = Table::of_facts();
      for (const auto& [label, text] : cause_lines(profile)) findings.add({label, text});
      findings.add_lines("Log", log_lines(profile));
      for (const Risk& risk : profile.run.risks.value_or(Risks()))
        findings.add({"Risk", risk_sentence(risk, profile)});
      Document report;
      report.add(findings);
      print(report);
      return ExitCode::done;
    }
    terminal::Navigator navigator(steps, all_calls);
    terminal::Screen screen(source_listings(profile, call.symbols(), SourceFor::terminal));
    terminal::run_full_screen(navigator, screen, color);
    return ExitCode::done;
  }
};

const bool has_trace = register_command<TraceCommand>(Topic::traces, 20);

}  // namespace
}  // namespace soroprof
