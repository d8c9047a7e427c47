#include "query/span_text.h"

namespace soroprof {

std::vector<std::string> shown_arguments(const Profile& profile, const Span& span) {
  std::vector<std::string> arguments = span.arguments;
  const Frame& frame = profile.tree.frame_of(span.position.node);
  if (frame.key.empty() || frame.key.kind == KeyKind::instance || arguments.size() < 2)
    return arguments;
  const bool extends = frame.access() == StorageAccess::extend;
  arguments.front() = profile.labels.key(frame);
  arguments.erase(extends ? arguments.begin() + 1 : arguments.end() - 1);
  return arguments;
}

}  // namespace soroprof
