// What the viewer is given. viewer/types.d.ts has its shape; it is no stored format.
#pragma once

#include "analysis/listings.h"
#include "analysis/metric.h"
#include "base/json_fwd.h"

namespace soroprof {

Json page_data(const Profile& profile, const Metric& metric, const Listings& listings);

}  // namespace soroprof
