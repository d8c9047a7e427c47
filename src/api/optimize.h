// The request to find, and perhaps to apply, better build settings.
#pragma once

#include "api/builds.h"
#include "tools/optimize/search.h"

namespace soroprof {

struct OptimizeRequest {
  Sources sources;
  BuildRequest build;
  std::optional<Path> workspace;

  // The workload is one of these three.
  std::optional<Path> scenario;
  std::vector<Path> traces;  // Files, or folders of them.
  bool uses_tests = false;

  std::vector<std::string>
      calls;           // The scenario's calls whose cost counts. By default, all that have a name.
  std::string filter;  // Of the tests.
  std::vector<std::string> accepted;  // The names of unknowns.
  SearchOptions search;
  bool applies = false;
};

Optimization optimize_builds(const OptimizeRequest& request, const Task& task);

}  // namespace soroprof
