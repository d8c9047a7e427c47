// The builds that a search has tried, and which of them is best for a goal.
#pragma once

#include "tools/optimize/dead_code_trial.h"
#include "tools/optimize/stack_plan.h"

namespace soroprof {

enum class GoalKind : std::uint8_t { total, cpu, memory, fee, size };
inline constexpr std::array goal_names = {"total", "cpu", "memory", "fee", "size"};

struct Goal {
  GoalKind kind{};
  std::uint64_t calls_per_day = 1000;
  std::uint64_t rent_ledgers = 0;  // That an upload lives at first.

  // A ledger takes about five seconds.
  [[nodiscard]] double days() const { return static_cast<double>(rent_ledgers) * 5 / 86'400; }
  // The upload, its rent, and the fees of the calls in that time.
  [[nodiscard]] std::uint64_t total(const Measurement& measurement) const;
  [[nodiscard]] bool prefers(const Measurement& first, const Measurement& second) const;
};

struct Candidate {
  BuildSettings settings;
  Builds builds;
  std::optional<Measurement> measurement;  // None if it was rejected.
  std::string rejection;
  std::string stack_doubt;  // Why its stack may be too small for other calls.
  Unknowns unknowns;

  [[nodiscard]] Verdict verdict() const { return unknowns.verdict(!measurement); }
  // It has no risk that the user has not chosen.
  [[nodiscard]] bool is_safe() const { return verdict() == Verdict::passes && stack_doubt.empty(); }
  [[nodiscard]] bool can_be_applied() const { return is_safe() && !settings.needs_command(); }
};

inline constexpr const char* stack_key = "stack-size";

// One setting, where --apply writes it.
struct SettingChange {
  Path file;
  std::vector<std::string> keys;
  std::string value;   // As TOML.
  std::string before;  // Empty if it was not set.

  // Then the file is a build script, and otherwise a manifest.
  [[nodiscard]] bool is_of_stack() const { return keys.front() == stack_key; }
  bool operator==(const SettingChange&) const = default;
};

// When a candidate's code and calls together have cost less than the present build's.
struct BreakEven {
  enum class Kind : std::uint8_t { same, always, never, after, until };
  Kind kind{};
  std::uint64_t calls = 0;
};
BreakEven break_even(const Measurement& present, const Measurement& candidate);

struct Optimization {
  std::string workload;
  std::vector<std::string> packages;
  Goal goal;
  std::vector<Candidate> candidates;  // The first is the present build.
  std::size_t best = 0;
  // The best of those that are better still, and that only their unknowns keep from being applied.
  std::optional<std::size_t> held_back;
  StackPlan stack;
  bool ran_out_of_time = false;
  std::vector<SettingChange> changes;
  bool is_applied = false;
  // The best of all, if only a command gives it.
  std::optional<std::size_t> by_command;
  std::vector<std::string> commands;
  std::optional<DeadCodeTrial> without_dead_code;  // On top of the best.
  std::vector<std::string> notes;

  [[nodiscard]] const Measurement& before() const { return candidates[0].measurement.value(); }
  [[nodiscard]] const Measurement& after() const { return candidates[best].measurement.value(); }
  // The one that the report's verdict is of: the best, unless unknowns leave nothing to apply.
  [[nodiscard]] const Candidate& judged() const {
    return candidates[best == 0 ? held_back.value_or(0) : best];
  }
  // Those that no other betters in CPU, memory, fee or code without being worse in one, by the cost
  // of their code. The present build and the best are always there.
  [[nodiscard]] std::vector<std::size_t> unbeaten() const;
};

}  // namespace soroprof
