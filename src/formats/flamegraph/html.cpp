// The standalone page: the viewer's script and style, and the profile as JSON, in one file.
#include <fmt/format.h>

#include "base/crypto.h"
#include "base/json.h"
#include "base/text.h"
#include "embedded/viewer_page.h"
#include "embedded/viewer_script.h"
#include "embedded/viewer_style.h"
#include "formats/flamegraph/formats.h"
#include "formats/flamegraph/markup.h"

namespace soroprof {

std::string standalone_page(const std::string& title, std::string_view script,
                            std::string_view style, const Json& data) {
  // With no `<` in it, nothing that a contract says can end the element that holds it.
  const std::string text = replaced(to_text(data), "<", "\\u003c");
  return fmt::format(fmt::runtime(embedded::viewer_page()), fmt::arg("title", escape_markup(title)),
                     fmt::arg("script_hash", to_base64(sha256(script))), fmt::arg("style", style),
                     fmt::arg("data", text), fmt::arg("script", script));
}

std::string to_page(const Profile& profile, const Metric& metric, const Listings& listings) {
  return standalone_page(profile.run.call, embedded::viewer_script(), embedded::viewer_style(),
                         page_data(profile, metric, listings));
}

std::string to_html(const Profile& profile, const Metric& metric) {
  return to_page(profile, metric, {});
}

}  // namespace soroprof
