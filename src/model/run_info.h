// What was called, how it ended, and how far its profile can be trusted.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/cause.h"
#include "model/cost.h"
#include "model/diagnostic.h"
#include "model/simulation.h"

namespace soroprof {

// It is `unknown` only for a transaction that was not run, and whose source has no result.
enum class Status : std::uint8_t { success, failed, over_budget, unknown };
inline constexpr std::array status_names = {"success", "failed", "over_budget", "unknown"};

enum class Fidelity : std::uint8_t {
  exact,       // The chain's figures and result were reproduced.
  differs,     // They were not, or the replay of the guest diverged.
  incomplete,  // Inputs are missing, so there is no tree.
  unchecked,   // There is no chain figure to compare with.
};
inline constexpr std::array fidelity_names = {"exact", "differs", "incomplete", "unchecked"};

inline const char* name_of(Status status) {
  return status_names.at(static_cast<std::size_t>(status));
}
inline const char* name_of(Fidelity fidelity) {
  return fidelity_names.at(static_cast<std::size_t>(fidelity));
}

// All its text is printable.
struct RunInfo {
  std::string transaction;  // The hash in hex; empty for a local call.
  std::string name;         // What output files are called: the hash, or a local call's name.
  std::string call;         // "token::transfer", "upload Wasm".
  std::string network;
  std::uint32_t ledger = 0;
  std::uint32_t protocol = 0;
  std::uint64_t close_time = 0;

  Status status = Status::success;
  std::string result;  // The return value, or the error.
  Cost cost;
  Cost limit;  // The declared instructions, and the network's memory limit.
  std::optional<Cost> chain;

  Fidelity fidelity = Fidelity::unchecked;
  std::string cause;                 // Why it is not exact.
  std::vector<std::string> missing;  // Inputs that no source showed, and the call needs.
  std::vector<std::string> guessed;  // Inputs that no source showed, and what was taken for them.
  std::string divergence;            // Where our interpreter left the host's path.
  bool cut_short = false;
  bool folded = false;           // It had too many paths, so the smallest are summed together.
  std::string default_settings;  // Which built-in settings were used, if any.
  Diagnostics notes;             // What else a reader must know.
  std::optional<Simulation> simulation;
  std::optional<Cause> failure_cause;  // What the host showed of it. query/cause.h has the rest.
  std::optional<Risks> risks;          // Empty if none were looked for.
  std::vector<LoggedLine> log;

  // A call that was not run has only the chain's figures, and some sources lack those too.
  [[nodiscard]] bool has_cost() const {
    return fidelity != Fidelity::incomplete || chain || cost != Cost();
  }

  // It was measured here and is on no chain, so it is `unchecked` only because there is nothing to
  // check it against.
  [[nodiscard]] bool is_local() const {
    return fidelity == Fidelity::unchecked && protocol != 0 &&
           (transaction.empty() || (simulation && simulation->is_of_new_call()));
  }

  // Whether the tree has every instruction, and so can say which were billed but never run.
  [[nodiscard]] bool knows_what_ran() const { return divergence.empty() && !cut_short && !folded; }
  bool operator==(const RunInfo&) const = default;
};

}  // namespace soroprof
