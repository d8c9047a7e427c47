#include "query/span_text.h"

namespace soroprof {

std::vector<std::string> shown_arguments(const Frame& frame, const Span& span) {
  std::vector<std::string> arguments = span.arguments;
  const bool extends = frame.name.starts_with("extend_contract_data");
  if (frame.kind != FrameKind::host || frame.key.empty() || arguments.size() < 2 ||
      !(extends || frame.name.ends_with("_contract_data"))) {
    return arguments;
  }
  arguments.front() = frame.key;
  arguments.erase(extends ? arguments.begin() + 1 : arguments.end() - 1);
  return arguments;
}

}  // namespace soroprof
