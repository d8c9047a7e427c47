#include "cli/view.h"

#include "base/error.h"
#include "engine/profiler/profiler.h"

namespace soroprof {

Options view_options() {
  return {{"--profile-metric", "METRIC", "What to draw and rank by: " + names_in(all_metrics())},
          {"--all-frames", "", "Show every frame of core, soroban_sdk and other libraries"},
          {"--explain", "", "Print every limit, storage key and piece of advice"},
          {"--calls-per-day", "N", "Also give what advice puts at stake in XLM a day"}};
}

const Metric& chosen_metric(const Arguments& arguments) {
  return metric_named(arguments.text("--profile-metric").value_or("cpu"));
}

Profile named_profile(const Trace& trace, const Arguments& arguments) {
  Profile profile = named_profile(
      trace, arguments.has("--all-frames") ? LibraryFrames::all : LibraryFrames::folded);
  profile.calls_per_day = arguments.number("--calls-per-day", 1).value_or(0);
  if (!is_known(profile, chosen_metric(arguments))) {
    throw Error("the replay did not reach the end of this call, so it cannot say what never ran",
                profile.run.cut_short ? "Raise --max-instructions, or choose another metric."
                                      : "Choose another metric.");
  }
  return profile;
}

}  // namespace soroprof
