// The standalone page: the viewer's script and style, and the profile as JSON, in one file.
#include <fmt/format.h>

#include "base/crypto.h"
#include "base/json.h"
#include "base/text.h"
#include "formats/flamegraph/formats.h"
#include "formats/flamegraph/markup.h"
#include "formats/flamegraph/page_data.h"

namespace soroprof {
namespace embedded {

std::string_view viewer_page();
std::string_view viewer_script();
std::string_view viewer_style();

}  // namespace embedded

std::string to_page(const Profile& profile, const Metric& metric, const Listings& listings) {
  const std::string_view script = embedded::viewer_script();
  // With no `<` in it, nothing that a contract says can end the element that holds it.
  const std::string data = replaced(to_text(page_data(profile, metric, listings)), "<", "\\u003c");
  return fmt::format(fmt::runtime(embedded::viewer_page()),
                     fmt::arg("title", escape_markup(profile.run.call)),
                     fmt::arg("script_hash", to_base64(sha256(script))),
                     fmt::arg("style", embedded::viewer_style()), fmt::arg("data", data),
                     fmt::arg("script", script));
}

std::string to_html(const Profile& profile, const Metric& metric) {
  return to_page(profile, metric, {});
}

}  // namespace soroprof
