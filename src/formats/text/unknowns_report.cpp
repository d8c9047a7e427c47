#include "formats/text/unknowns_report.h"

#include <fmt/format.h>

#include "base/json.h"
#include "base/lists.h"
#include "base/text.h"

namespace soroprof {

std::vector<std::string> unknown_lines(const Unknowns& unknowns) {
  std::vector<std::string> lines;
  for (const Unknown& unknown : unknowns.all()) {
    std::string reason = unknown.reason + ".";
    if (unknown.count > 1) reason += fmt::format(" That is one of {}.", grouped(unknown.count));
    if (unknown.is_accepted) {
      lines.push_back(fmt::format("Accepted as {}: {}", unknown.name(), reason));
      continue;
    }
    lines.push_back("Unknown: " + reason);
    lines.push_back("  " + unknown.remedy);
    lines.push_back("  To pass in spite of it, give --accept " + unknown.name());
  }
  return lines;
}

Json unknowns_json(const Unknowns& unknowns) {
  return mapped(unknowns.all(), [](const Unknown& unknown) {
    return Json{{"name", unknown.name()},
                {"reason", unknown.reason},
                {"remedy", unknown.remedy},
                {"count", unknown.count},
                {"accepted", unknown.is_accepted}};
  });
}

void add_verdict_json(Json& report, Verdict verdict, const Unknowns& unknowns) {
  report["verdict"] = name_of(verdict);
  report["unknowns"] = unknowns_json(unknowns);
}

}  // namespace soroprof
