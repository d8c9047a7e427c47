// What a sweep changes in a workload: numbers, lengths or the repeats of earlier calls, which grow
// together.
#pragma once

#include <algorithm>

#include "workload/workload.h"

namespace soroprof {

class Variation {
 public:
  // Each name is an argument of the measured call, or "CALL.repeat" for the name or the function
  // of an earlier one. Throws an Error that says what can vary.
  Variation(Workload& workload, const WorkloadCall& measured,
            const std::vector<std::string>& names);

  // `size` is `most()` at most.
  [[nodiscard]] std::map<std::size_t, CallChange> at(std::uint64_t size) const;
  // "count", "the length of items", "the repeats of hire".
  [[nodiscard]] std::string title() const;
  // Whether it varies the repeats of the call with that index.
  [[nodiscard]] bool repeats(std::size_t call) const {
    return std::ranges::count(repeated_, call) > 0;
  }
  [[nodiscard]] std::uint64_t most() const { return most_; }

 private:
  struct Argument {
    std::string name;
    ValueKind kind{};
    Json pattern;  // The items, or the text, that are repeated to make a length.

    [[nodiscard]] Json value_at(std::uint64_t size) const;
  };

  void choose_repeats(const Workload& workload, const std::string& name);
  void choose_argument(const Signature& signature, const std::string& name);

  const WorkloadCall& measured_;
  std::vector<std::string> titles_;
  std::uint64_t most_ = INT64_MAX;
  std::vector<std::size_t> repeated_;  // The indices of those calls.
  std::vector<Argument> arguments_;
};

}  // namespace soroprof
