// What the viewer is given. viewer/types.d.ts has its shape; it is no stored format. Large
// tables have a column for each field, which is far smaller than an object for each item.
#pragma once

#include "base/json_fwd.h"
#include "model/listings.h"
#include "query/metric.h"

namespace soroprof {

Json page_data(const Profile& profile, const Metric& metric, const Listings& listings);

}  // namespace soroprof
