// A function's source, with each line's cost beside it.
#pragma once

#include <functional>
#include <optional>

#include "query/metric.h"

namespace soroprof {

// The text of the file that a function is defined in, if it can be had.
using SourceReader = std::function<std::optional<std::string>(const Frame&)>;

// Of each function that has that name, or ends in it. Throws an Error that lists those with source.
std::string annotated_source(const Profile& profile, const Metric& metric, const std::string& name,
                             const SourceReader& read);

}  // namespace soroprof
