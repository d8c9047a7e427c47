// What `run` starts from: a ledger in memory, a snapshot, or a live network.
#pragma once

#include <memory>
#include <optional>
#include <set>

#include "cli/command.h"
#include "features/scenario/scenario.h"
#include "state/ledger/moment.h"
#include "state/sandbox/world.h"

namespace soroprof {

Options live_options();

class RunWorld {
 public:
  // On a network's state, it puts the addresses of stellar-cli's names into `scenario`.
  RunWorld(const Arguments& arguments, Scenario& scenario);

  [[nodiscard]] const World& world() const { return world_; }
  // If --save-state asks for it: the entries that were fetched, as they were before any call.
  void save_state() const;

 private:
  World world_;
  std::optional<Moment> live_;
  std::shared_ptr<std::set<Bytes>> fetched_ = std::make_shared<std::set<Bytes>>();
  std::optional<Path> state_file_;
};

}  // namespace soroprof
