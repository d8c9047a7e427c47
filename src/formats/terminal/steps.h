// A run as the terminal shows it: one step for the transaction, and one for each call in it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/profile.h"
#include "query/single_calls.h"

namespace soroprof::terminal {

struct CallStep {
  std::size_t parent = 0;
  std::size_t depth = 0;
  NodeId node = NodeId::root;
  NodeId line = NodeId::root;  // The node of the source line that led to it; the root for none.
  const Span* span = nullptr;  // Null for the transaction, and for a step that sums several calls.
  std::uint64_t cpu = 0;
  bool failed = false;
  bool minor = false;  // A call on objects or ledger info, shown only when asked for.
  std::optional<Suspicion> suspicion;
};

// It points into the profile, which must outlive it.
class Steps {
 public:
  // A profile with no spans gets a step for each path of its tree.
  Steps(const Profile& profile, const StoredValues& initial);

  [[nodiscard]] const Profile& profile() const { return profile_; }
  // In the order in which they began.
  [[nodiscard]] const std::vector<CallStep>& all() const { return steps_; }
  [[nodiscard]] const CallStep& operator[](std::size_t step) const { return steps_[step]; }
  [[nodiscard]] const Frame& frame_of(std::size_t step) const;
  // `name(arguments) → result`.
  [[nodiscard]] std::string text_of(std::size_t step) const;

  [[nodiscard]] const std::vector<StorageChange>& changes() const { return changes_; }
  [[nodiscard]] static std::size_t step_of(const StorageChange& change) { return change.span + 1; }
  // `before → after`.
  [[nodiscard]] static std::string text_of(const StorageChange& change);

  // Where the error that ended the run began; if there was none, the first that was caught.
  [[nodiscard]] std::optional<std::size_t> failure() const;
  // What a reader must know of the figures, and of calls that are not shown.
  [[nodiscard]] std::vector<std::string> notes() const;

 private:
  void add_spans();
  void add_paths();
  void add_lines();

  const Profile& profile_;
  std::vector<CallStep> steps_;
  std::vector<StorageChange> changes_;
};

// "token::transfer: success, 297,895 CPU instructions, 1,146,417 bytes (exact)".
std::string headline(const RunInfo& run);

}  // namespace soroprof::terminal
