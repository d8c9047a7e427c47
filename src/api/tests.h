// The request to profile a workspace's own tests.
#pragma once

#include "api/builds.h"
#include "formats/render/render.h"
#include "tools/cost_table/cost_table.h"
#include "tools/gate/suite.h"

namespace soroprof {

// Where in the tests a call was made.
struct CallOrigin {
  std::string package;
  std::string test;
  std::string contract;
  std::string function;
  bool has_same_result = true;
};

struct TestRequest {
  Sources sources;
  BuildRequest build;
  Path workspace = ".";
  std::string filter;
  bool ignores_marks = false;
  MockedAuth mocked_auth = MockedAuth::stand_in;
  bool rediscovers = false;
  std::optional<GateOptions> gate;
  std::vector<std::string> accepted;  // The names of unknowns, beside those in the manifests.
  std::function<void(const std::vector<BuiltContract>&)> take_builds;

  // The rest are for a run of all calls. `take` is for marked ones too.
  std::optional<Path> site;  // Its index.
  ViewRequest view;
  bool gives_advice = false;  // Summed over the calls, in the table.
  // Identical calls are replayed once, and come one after another.
  std::function<void(const ProfiledCall&, const CallOrigin&)> take;
  std::function<void(const CostTable&)> take_table;
};

// Whether just the calls that the tests mark would be profiled.
bool follows_marks(const TestRequest& request);

// With no gate, the report has only the run's failures and unknowns.
BenchReport profile_tests(const TestRequest& request, const Task& task);

}  // namespace soroprof
