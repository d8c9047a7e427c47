// What changed between one run of some calls and the next.
#pragma once

#include "tools/gate/suite.h"

namespace soroprof {

class RunChanges {
 public:
  [[nodiscard]] bool has_earlier_run() const { return earlier_.has_value(); }

  // Forgets the calls of a run that did not end.
  void begin() { calls_.clear(); }
  void add(const ProfiledCall& call);
  // Holds this run against the last one that ended.
  BenchReport conclude();

 private:
  std::vector<MeasuredCall> calls_;
  std::optional<Baseline> earlier_;
};

}  // namespace soroprof
