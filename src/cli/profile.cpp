#include "cli/command.h"
#include "cli/erst.h"
#include "cli/output.h"
#include "cli/simulate.h"
#include "cli/sources.h"

namespace soroprof {
namespace {

ExitCode profile(const Arguments& arguments) {
  if (const auto envelope = arguments.text("--xdr")) return run_simulation(arguments, *envelope);
  Output output(arguments);
  output.hide_summary();
  output.always_write_profile("pprof", "profile.pb.gz");
  output.write(read_trace(chosen_trace(arguments)));
  return ExitCode::done;
}

Command profile_command() {
  return {"profile",
          "Convert a trace: to pprof, as profile.pb.gz, unless told otherwise",
          "soroprof profile swap.trace.json && go tool pprof -top profile.pb.gz",
          trace_options() + output_options() +
              Options{{"--xdr", "XDR",
                       "Do as `soroprof simulate XDR` does; the options below are for that"}} +
              simulation_options(),
          profile,
          erst_refusals()};
}

const Registration profile_registration(70, profile_command);

}  // namespace
}  // namespace soroprof
