#include "formats/flamegraph/page_file.h"

#include <fmt/format.h>

#include "base/crypto.h"
#include "base/output_file.h"
#include "embedded/refresh_script.h"

namespace soroprof {

void write_page(const Path& file, std::string page, bool refreshes) {
  if (!refreshes || file == "-") return write_output(file, page);
  const std::string version = to_hex(sha256(page));
  const std::string script = fmt::format("{{\n{}}}", embedded::refresh_script());
  // Both places are in viewer/page.html, before and after all that a contract can put in a page.
  constexpr std::string_view policy = "script-src ";
  page.insert(page.rfind("</body>"),
              fmt::format(R"(<script data-version="{}">{}</script>)", version, script));
  page.insert(page.find(policy) + policy.size(),
              fmt::format("'strict-dynamic' 'sha256-{}' ", to_base64(sha256(script))));
  write_output(file, page);
  write_file(file.string() + ".version.js",
             fmt::format("document.currentScript.dataset.version = '{}';\n", version));
}

}  // namespace soroprof
