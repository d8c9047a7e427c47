// A scenario that is ready to run, and that can be written to a file: a test, a user's scenario, or
// a contract with no calls.
#pragma once

#include <set>

#include "ledger/view/ledger_view.h"
#include "workload/scenario/scenario.h"

namespace soroprof {

struct Story {
  std::string name;   // Printable.
  Scenario scenario;  // With its code loaded.
  LedgerView view;
  // The entries of `view` that it starts from, if no file holds them yet.
  std::set<Bytes> state_keys;
  std::vector<std::string> notes;  // How it differs from what it was made of.
};

// Writes a scenario that `soroprof run` takes into `folder`, and returns its path. Wasm and state
// that no file holds go beside it. Each file's name ends in a hash of what it holds, and no file is
// replaced, so one that the user has kept or edited is safe. `comment` has lines for its top.
Path save_story(const Story& story, const Path& folder, const std::vector<std::string>& comment);

}  // namespace soroprof
