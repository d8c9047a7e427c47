#include "cli/messages.h"

#include <cstdio>

#include "base/text.h"

namespace soroprof {

namespace {

void print_line(std::string_view line) {
  // With standard error gone there is nobody left to tell, so a failure here is not one.
  static_cast<void>(std::fputs((printable(line) + "\n").c_str(), stderr));
}

}  // namespace

void print_message(MessageKind kind, std::string_view line, bool with_details) {
  if (kind == MessageKind::detail && !with_details) return;
  if (kind != MessageKind::warning) return print_line(line);
  const std::vector<std::string> lines = split(line, '\n');
  for (const std::string& each : lines)
    print_line((&each == lines.data() ? "warning: " : "  ") + each);
}

void report_error(const Error& error) {
  print_line(std::string("error: ") + error.what());
  for (const std::string& line : split(error.remedy, '\n')) print_line("  " + line);
}

}  // namespace soroprof
