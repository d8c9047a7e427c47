// One file's figures, as the protocol's hints, lenses, hovers and diagnostics.
#pragma once

#include "lsp/costs/source_costs.h"
#include "lsp/document.h"

namespace soroprof::lsp {

inline constexpr const char* flamegraph_command = "soroprof.showFlamegraph";
inline constexpr const char* stack_command = "soroprof.shrinkStack";

struct FileView {
  const SourceCosts& costs;
  const FileCosts& file;
  const Document& document;
  const Metric& metric;
  std::string staleness;  // Why the figures may be out of date. Empty if they are not.

  [[nodiscard]] Json hints(std::size_t first_line, std::size_t last_line) const;
  // Each costly line's share of its call, for a gutter.
  [[nodiscard]] Json heat() const;
  [[nodiscard]] Json lenses() const;
  [[nodiscard]] Json hover(std::size_t line, bool as_markdown) const;
  [[nodiscard]] Json diagnostics() const;
  [[nodiscard]] Json actions(std::size_t first_line, std::size_t last_line) const;
};

}  // namespace soroprof::lsp
