#include "formats/flamegraph/formats.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"

namespace soroprof {
namespace {

constexpr Format formats[] = {
    {"html", ".flamegraph.html", to_html},
    {"svg", ".flamegraph.svg", to_svg},
    {"pprof", ".pb.gz", to_pprof},
    {"folded", ".folded", to_folded},
    {"speedscope", ".speedscope.json", to_speedscope},
};

}  // namespace

std::span<const Format> all_formats() { return formats; }

const Format& format_named(std::string_view name) {
  const Format* found = std::ranges::find(formats, lowercase(name), &Format::name);
  if (found != std::end(formats)) return *found;
  throw Error(
      fmt::format("there is no profile format '{}'", name),
      "Use one of " + joined(mapped<std::string>(all_formats(), &Format::name), ", ") + ".");
}

const Format* format_of_file(std::string_view file) {
  for (const Format& format : formats) {
    if (file.ends_with(format.suffix) || file.ends_with("." + std::string(format.name)))
      return &format;
  }
  return nullptr;
}

}  // namespace soroprof
