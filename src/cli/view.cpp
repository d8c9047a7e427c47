#include "cli/view.h"

#include "symbols/symbolize.h"

namespace soroprof {

Options view_options() {
  return {{"--profile-metric", "METRIC", "What to draw and rank by: " + names_in(all_metrics())},
          {"--all-frames", "", "Show every frame of core, soroban_sdk and other libraries"}};
}

const Metric& chosen_metric(const Arguments& arguments) {
  return metric_named(arguments.text("--profile-metric").value_or("cpu"));
}

Profile named_profile(const Trace& trace, const Arguments& arguments) {
  return symbolize(trace.profile, trace.symbols,
                   arguments.has("--all-frames") ? LibraryFrames::all : LibraryFrames::folded);
}

}  // namespace soroprof
