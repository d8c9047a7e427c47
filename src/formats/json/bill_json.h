// The report's fields for the bill.
#pragma once

#include "base/json_fwd.h"
#include "model/profile.h"

namespace soroprof {

// `fee`, `limits`, `limit` and `needed`.
void add_bill_figures(Json& report, const Profile& profile);
// `post_mortem`, `storage` and `advice`, which refer to the nodes of a named tree.
void add_explanation(Json& report, const Profile& profile);

}  // namespace soroprof
