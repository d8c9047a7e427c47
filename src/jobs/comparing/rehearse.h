// Replays a contract's past calls on a new build, before it is upgraded.
#pragma once

#include "analysis/rehearsal.h"
#include "jobs/what_if/what_if.h"

namespace soroprof {

class Rehearser {
 public:
  // Each build names its contract. `contract` is the address whose calls are wanted.
  Rehearser(const Profiler& profiler, const std::string& contract, std::vector<Replacement> builds);

  void add_files(const FileSources& sources);
  // `connect` is called now and then, since a network holds every ledger that it has fetched.
  void add_range(const std::function<std::shared_ptr<LiveNetwork>()>& connect, LedgerRange range,
                 const FileSources& files);

  [[nodiscard]] const Rehearsal& result() const { return result_; }

 private:
  void add(PastTransaction past);
  void add_replay(const PastTransaction& past, const WhatIf& changes, RehearsedCall call);

  const Profiler& profiler_;
  Bytes instance_key_;
  std::vector<Replacement> builds_;
  Rehearsal result_;
};

}  // namespace soroprof
