// Replays a contract's past calls on a new build, before it is upgraded.
#pragma once

#include "features/compare/upgrade_replay.h"
#include "features/what_if/what_if.h"

namespace soroprof {

class UpgradeReplayer {
 public:
  // Each build names its contract. `contract` is the address whose calls are wanted.
  UpgradeReplayer(const Profiler& profiler, const std::string& contract,
                  std::vector<Replacement> builds);

  void add_files(const FileSources& sources);
  // `connect` is called now and then, since a network holds every ledger that it has fetched.
  void add_range(const std::function<std::shared_ptr<LiveNetwork>()>& connect, LedgerRange range,
                 const FileSources& files);

  [[nodiscard]] const UpgradeReplay& result() const { return result_; }

 private:
  void add(PastTransaction past);
  void add_replay(const PastTransaction& past, const WhatIf& changes, ReplayedCall call);

  const Profiler& profiler_;
  Bytes instance_key_;
  std::vector<Replacement> builds_;
  UpgradeReplay result_;
};

}  // namespace soroprof
