// The report that --json prints. docs/json.md describes it; its fields are a promise.
#pragma once

#include "analysis/advice/summed_advice.h"
#include "base/json_fwd.h"
#include "model/profile.h"

namespace soroprof {

// Everything but the functions and the lines.
Json brief_report(const Profile& profile);
// The same, with all that explains the bill. Its `nodes` are indices into the profile's tree.
Json explained_report(const Profile& profile);
Json full_report(const Profile& profile);

// `fee`, `limits`, `limit` and `needed`.
void add_bill_figures(Json& report, const Profile& profile);
// `post_mortem`, `storage` and `advice`, which refer to the nodes of a named tree.
void add_explanation(Json& report, const Profile& profile);

Json summed_advice_json(const std::vector<SummedAdvice>& advice);

}  // namespace soroprof
