#include "cli/messages.h"

#include <cstdio>

#include "base/text.h"

namespace soroprof {

void tell(std::string_view line) {
  // With standard error gone there is nobody left to tell, so a failure here is not one.
  static_cast<void>(std::fputs((printable(line) + "\n").c_str(), stderr));
}

void warn(std::string_view line) {
  const std::vector<std::string> lines = split(line, '\n');
  for (const std::string& each : lines) tell((&each == lines.data() ? "warning: " : "  ") + each);
}

void report_error(const Error& error) {
  tell(std::string("error: ") + error.what());
  for (const std::string& line : split(error.remedy, '\n')) tell("  " + line);
}

}  // namespace soroprof
