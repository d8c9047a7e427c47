// From a profiled call to what people read.
#pragma once

#include "engine/profiler/profiler.h"
#include "engine/symbols/symbolize.h"
#include "formats/flamegraph/formats.h"

namespace soroprof {

struct ViewRequest {
  const Metric* metric = &cpu_metric();
  bool metric_is_chosen = false;
  LibraryFrames library_frames = LibraryFrames::folded;
  double calls_per_day = 0;
  bool with_source = true;
  bool page_refreshes = false;  // When it is written again.
};

// For a page: unless the user has chosen one, the metric that the call is about.
const Metric& leading_metric(const ViewRequest& view, const Profile& profile);
// The same for a summary, which is about the fee unless CPU or memory is near its limit.
const Metric& summary_metric(const ViewRequest& view, const Profile& profile);

// Throws an Error if the call cannot be measured in that metric.
Profile view_call(const ProfiledCall& call, const ViewRequest& view);

// The contents of a file in that format.
std::string render_call(const ProfiledCall& call, const ViewRequest& view, const Format& format);

}  // namespace soroprof
