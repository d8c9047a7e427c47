// Files as the protocol has them: by URI, with lines from 0 and columns in UTF-16 units.
#pragma once

#include <map>

#include "base/json.h"

namespace soroprof::lsp {

// Returns the canonical path, or an empty one if the URI is not a file's, as for an unsaved buffer.
Path path_of(const std::string& uri);
std::string uri_of(const Path& path);

// A file's current text, and where each line of the measured version has moved to in it.
class Document {
 public:
  Document(std::string_view text, std::string_view measured);

  [[nodiscard]] bool is_as_measured() const { return is_as_measured_; }
  // `measured_line` counts from 1. Empty if it is gone.
  [[nodiscard]] std::optional<std::size_t> line_now(std::uint32_t measured_line) const;
  [[nodiscard]] Json end_of(std::size_t line) const;
  // Without its indent.
  [[nodiscard]] Json range_of(std::size_t line) const;

 private:
  struct Run {
    std::size_t after = 0;
    std::size_t count = 0;
  };

  std::vector<std::string> lines_;
  std::map<std::size_t, Run> runs_;  // By the measured line that each starts at.
  bool is_as_measured_;
};

}  // namespace soroprof::lsp
