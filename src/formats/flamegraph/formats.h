// The files that a profile can be written as. A new format needs a file in this folder and a row in
// formats.cpp.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/json_fwd.h"
#include "model/listings.h"
#include "query/metric.h"

namespace soroprof {

inline constexpr std::size_t max_spans_in_page = 5000;

struct Format {
  std::string_view name;    // As --profile-format takes it.
  std::string_view suffix;  // Of the default file name.
  std::string (*write)(const Profile&, const Metric&);
};

std::span<const Format> all_formats();
// Throws Error, listing the names.
const Format& format_named(std::string_view name);
// The format that a file's name suggests, if any.
const Format* format_of_file(std::string_view file);

// A script, its style and its data in one file.
std::string standalone_page(const std::string& title, std::string_view script,
                            std::string_view style, const Json& data);

// The page, with code to show costs against. `to_html` is the same with none.
std::string to_page(const Profile& profile, const Metric& metric, const Listings& listings);
std::string to_html(const Profile& profile, const Metric& metric);
std::string to_svg(const Profile& profile, const Metric& metric);
std::string to_pprof(const Profile& profile, const Metric& metric);
// Pyroscope refuses a hyphen in a sample type, and cannot query a profile that has no period type.
// It makes a series of each value of a sample's label, so there are none. The profile's time is
// `nanoseconds` past its close time.
std::string to_pyroscope_pprof(const Profile& profile, std::uint32_t nanoseconds);
std::string to_folded(const Profile& profile, const Metric& metric);
std::string to_speedscope(const Profile& profile, const Metric& metric);

// What the viewer is given, in the shape of viewer/types.d.ts. That is no stored format.
Json page_data(const Profile& profile, const Metric& metric, const Listings& listings);

}  // namespace soroprof
