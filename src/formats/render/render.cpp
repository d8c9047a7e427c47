#include "formats/render/render.h"

#include "base/text.h"
#include "engine/profiler/listings.h"
#include "engine/profiler/single_calls.h"
#include "engine/symbols/source_text.h"
#include "query/failure_site.h"
#include "query/post_mortem.h"

namespace soroprof {

const Metric& leading_metric(const ViewRequest& view, const Profile& profile) {
  if (view.metric_is_chosen) return *view.metric;
  if (profile.is_ttl_operation()) return fee_metric();
  return binding_limit(profile) == Resource::memory ? memory_metric() : *view.metric;
}

const Metric& summary_metric(const ViewRequest& view, const Profile& profile) {
  constexpr double near = 0.5;
  if (view.metric_is_chosen || !profile.bill.fee || profile.run.status == Status::over_budget)
    return leading_metric(view, profile);
  const Limit* tightest = profile.bill.tightest_limit();
  if (tightest == nullptr || tightest->share() < near) return fee_metric();
  // What fills any other limit, such as the bytes written, shows in the fee.
  const auto metric = std::ranges::find(cost_metrics, tightest->resource, &Metric::resource);
  return metric != cost_metrics.end() ? *metric : fee_metric();
}

Profile view_call(const ProfiledCall& call, const ViewRequest& view) {
  Profile profile = profile_of(call, view.library_frames);
  profile.calls_per_day = view.calls_per_day;
  if (profile.site) {
    const SourceFile& file = profile.tree[profile.site->at.file];
    const auto table = call.symbols().find(file.wasm);
    if (const auto text =
            table != call.symbols().end() ? author_source(table->second, file.path) : std::nullopt)
      profile.site =
          read_in_source(*profile.site, split(*text, '\n'), profile.failure.value().is_panic());
    if (!view.with_source) profile.site->text.clear();
  }
  if (!is_known(profile, *view.metric)) {
    throw Error(
        profile.run.folded
            ? "this call has too many paths for its profile to say what never ran"
            : "the replay did not reach the end of this call, so it cannot say what never ran",
        profile.run.cut_short ? "Raise --max-instructions, or choose another metric."
                              : "Choose another metric.");
  }
  return profile;
}

std::string render_call(const ProfiledCall& call, const ViewRequest& view, const Format& format) {
  if (format.write != to_html) {
    require_tree(call.profile.run);
    return format.write(view_call(call, view), *view.metric);
  }
  // A saved trace has no spans, so it is run again for them.
  const Profile profile = view_call(with_spans(call, {max_spans_in_page}), view);
  Listings listings = wasm_listings(call);
  if (view.with_source)
    listings.sources = source_listings(profile, call.symbols(), SourceFor::page);
  return to_page(profile, leading_metric(view, profile), listings);
}

}  // namespace soroprof
