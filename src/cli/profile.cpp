#include "cli/command.h"
#include "cli/output.h"
#include "cli/simulate.h"
#include "cli/source_options.h"
#include "formats/flamegraph/formats.h"
#include "ledger/past/sources.h"

namespace soroprof {
namespace {

struct ProfileCommand : Command {
  std::optional<Path> trace;
  std::optional<std::string> envelope;
  Sources sources;
  Output output;

  ProfileCommand()
      : Command("profile", "Convert a trace: to pprof, as profile.pb.gz, unless told otherwise",
                "soroprof profile swap.trace.json && go tool pprof -top profile.pb.gz") {
    add_trace_options(options, trace);
    output.add_options(options);
    options.text("--xdr", "XDR", "Do as `soroprof simulate XDR` does, with the same options",
                 envelope);
    add_simulation_options(options, sources);
    options.put_first({"--profile-format", "--output"});
    refusals = erst_refusals();
  }

  ExitCode run() override {
    if (envelope) {
      options.refuse({"trace", "--file"}, "with --xdr", "Give a trace or an envelope.");
      simulate_given(*envelope, options, sources, output);
      return ExitCode::done;
    }
    options.refuse(OptionGroup::simulation, "on a trace, which is converted as it was saved",
                   "It goes with --xdr. `soroprof debug TRACE` runs the call again, and can give "
                   "it other symbols, settings or code.");
    options.refuse({"--explain"}, "here, since no summary is printed",
                   "`soroprof top TRACE --explain` prints one.");
    const Format* pprof = &format_named("pprof");
    if (output.format == nullptr && !output.writes_profile &&
        format_of_file(output.file.value_or("")) == nullptr)
      output.format = pprof;
    if (output.format == pprof && !output.file) output.file = "profile.pb.gz";
    output.shows_summary = false;
    output.prepare();
    output.write(read_given_trace(options, trace));
    return ExitCode::done;
  }
};

const bool has_profile = register_command<ProfileCommand>(Topic::traces, 30);

}  // namespace
}  // namespace soroprof
