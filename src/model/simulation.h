// What the network would make of a call that it has not applied: one that has not been sent, or a
// past one that has been changed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace soroprof {

// How one of the two runs of such a call ended.
struct TrialResult {
  std::string failure;

  [[nodiscard]] bool passes() const { return failure.empty(); }
  bool operator==(const TrialResult&) const = default;
};

// One of the numbers that a transaction declares.
struct DeclaredResource {
  std::string name;
  std::uint64_t measured = 0;
  std::optional<std::uint64_t> declared;
  std::uint64_t suggested = 0;
  bool operator==(const DeclaredResource&) const = default;
};

// All its text is printable.
struct Simulation {
  std::string change;                      // "on protocol 28"; empty if nothing was changed.
  std::optional<TrialResult> as_declared;  // Empty when it declares nothing yet.
  TrialResult within_limits;               // With whatever declaration and signatures it needs.
  bool profiled_as_declared = false;
  bool needs_signatures = false;
  std::vector<std::string> new_keys;         // Keys that its footprint lacks, or has as read-only.
  std::vector<std::string> changed_entries;  // Since the earlier ledger that it ran on.
  std::vector<std::string> guesses_read;     // The guessed entries that its outcome rests on.
  std::vector<DeclaredResource> resources;   // Empty for a local call, and one that cannot fit.
  bool is_unsent = false;

  [[nodiscard]] bool is_of_new_call() const { return is_unsent || change.empty(); }
  // Of the call that was profiled.
  [[nodiscard]] const TrialResult& verdict() const {
    return profiled_as_declared && as_declared ? *as_declared : within_limits;
  }
  bool operator==(const Simulation&) const = default;
};

}  // namespace soroprof
