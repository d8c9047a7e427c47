// What the server is to show. The command line gives the defaults, and the editor may replace them.
#pragma once

#include "lsp/costs/measure_source.h"

namespace soroprof::lsp {

struct Settings {
  SourceCostsRequest workload;
  const Metric* metric = cost_metrics.data();

  // Applies the editor's settings, which may be under the key "soroprof". Throws an Error for a bad
  // one.
  [[nodiscard]] Settings with(const Json& given) const;
  // Throws an Error if one of them would have no effect.
  void require_one_meaning() const;
  // The request for the workload in `folder`, with its relative paths resolved against `root`.
  [[nodiscard]] SourceCostsRequest workload_in(const Path& root, const Path& folder) const;
};

}  // namespace soroprof::lsp
