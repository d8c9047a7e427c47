#include "query/labels.h"

#include <fmt/format.h>

#include "base/text.h"

namespace soroprof {

std::string label_of(const Frame& frame) {
  return frame.wraps.empty() ? frame.name : fmt::format("{} ({})", frame.name, frame.wraps);
}

std::string label_of(const CallTree& tree, SourceLine at) {
  return at.line == 0 ? "" : fmt::format("{}:{}", tree[at.file], at.line);
}

std::string contract_name(const CallTree& tree, const std::string& address) {
  for (const Frame& frame : tree.frames()) {
    if (frame.kind == FrameKind::contract && frame.contract == address)
      return frame.name.substr(0, frame.name.rfind("::"));
  }
  return abbreviated(address);
}

std::string definition_of(const Frame& frame) {
  return frame.line == 0 ? frame.file : fmt::format("{}:{}", frame.file, frame.line);
}

std::string key_frame_of(const Frame& frame) {
  return frame.kind == FrameKind::host && !frame.key.empty() ? "[" + frame.key + "]" : "";
}

}  // namespace soroprof
