// The one thing that a sweep changes in a scenario: a number, a length, or a set-up call's repeats.
#pragma once

#include "features/scenario/scenario.h"
#include "state/ledger/ledger_view.h"

namespace soroprof {

class Variation {
 public:
  // `name` is an argument of the scenario's last call, or "CALL.repeat" for the name or the
  // function of an earlier one. The code must be loaded. Throws an Error that says what can vary.
  Variation(Scenario scenario, const LedgerView& view, const std::string& name);

  // `size` is `most()` at most.
  [[nodiscard]] Scenario at(std::uint64_t size) const;
  // "count", "the length of items", "the repeats of hire".
  [[nodiscard]] const std::string& title() const { return title_; }
  [[nodiscard]] std::uint64_t most() const { return most_; }

 private:
  void choose_repeats(const std::string& call);
  void choose_argument(const LedgerView& view, const std::string& name);
  [[nodiscard]] Json value_at(std::uint64_t size) const;

  Scenario scenario_;
  std::string title_;
  std::uint64_t most_ = INT64_MAX;
  std::optional<std::size_t> repeated_;  // The index of that call.
  std::string argument_;
  std::string kind_;  // Of the argument's type.
  Json pattern_;      // The items, or the text, that are repeated to make a length.
};

}  // namespace soroprof
