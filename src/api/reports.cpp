#include "api/reports.h"

#include "engine/profiler/listings.h"
#include "engine/profiler/single_calls.h"

namespace soroprof {

Profile view_call(const ProfiledCall& call, const ViewRequest& view) {
  Profile profile = profile_of(call, view.library_frames);
  profile.calls_per_day = view.calls_per_day;
  if (!is_known(profile, *view.metric)) {
    throw Error("the replay did not reach the end of this call, so it cannot say what never ran",
                profile.run.cut_short ? "Raise --max-instructions, or choose another metric."
                                      : "Choose another metric.");
  }
  return profile;
}

std::string render_call(const ProfiledCall& call, const ViewRequest& view, const Format& format) {
  require_tree(call.profile.run);
  if (format.write != to_html) return format.write(view_call(call, view), *view.metric);
  // A saved trace has no spans, so it is run again for them.
  const Profile profile = view_call(with_spans(call, {max_spans_in_page}), view);
  Listings listings = wasm_listings(call);
  if (view.with_source)
    listings.sources = source_listings(profile, call.symbols(), SourceFor::page);
  return to_page(profile, *view.metric, listings);
}

}  // namespace soroprof
