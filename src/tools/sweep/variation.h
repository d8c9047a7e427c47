// What a sweep changes in a scenario: numbers, lengths or set-up calls' repeats, which grow
// together.
#pragma once

#include <algorithm>

#include "ledger/view/ledger_view.h"
#include "stellar/contract_spec.h"
#include "workload/scenario/scenario.h"

namespace soroprof {

class Variation {
 public:
  // Each name is an argument of the scenario's last call, or "CALL.repeat" for the name or the
  // function of an earlier one. The code must be loaded. Throws an Error that says what can vary.
  Variation(Scenario scenario, const LedgerView& view, const std::vector<std::string>& names);

  // `size` is `most()` at most.
  [[nodiscard]] Scenario at(std::uint64_t size) const;
  // "count", "the length of items", "the repeats of hire".
  [[nodiscard]] std::string title() const;
  // Whether it varies the repeats of the scenario's call with that index.
  [[nodiscard]] bool repeats(std::size_t call) const {
    return std::ranges::count(repeated_, call) > 0;
  }
  [[nodiscard]] std::uint64_t most() const { return most_; }

 private:
  struct Argument {
    std::string name;
    std::string kind;  // Of its type.
    Json pattern;      // The items, or the text, that are repeated to make a length.

    [[nodiscard]] Json value_at(std::uint64_t size) const;
  };

  void choose_repeats(const std::string& call);
  void choose_argument(const SpecFunction& function, const std::string& name);

  Scenario scenario_;
  std::vector<std::string> titles_;
  std::uint64_t most_ = INT64_MAX;
  std::vector<std::size_t> repeated_;  // The indices of those calls.
  std::vector<Argument> arguments_;
};

}  // namespace soroprof
