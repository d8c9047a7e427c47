// Where growth will meet a limit, and the search for the very count at which it does.
#pragma once

#include <span>

#include "analysis/growth/trial.h"

namespace soroprof {

// What a call used after that many rounds, or at that size of an argument.
struct Reading {
  std::uint64_t count = 0;
  Gauges used{};
  std::uint64_t fee = 0;  // Without rent.
};

struct Projection {
  std::uint64_t count = 0;  // The first at which a limit is passed.
  Resource limit{};
  bool is_steady = false;  // Three readings show that the growth does not slow down.
};

// From the last three readings, by a line, or by a parabola if they curve upward. It is empty
// unless a limit is passed by the count `horizon`.
std::optional<Projection> project(std::span<const Reading> readings, const Gauges& allowed,
                                  std::uint64_t horizon, Sending sending = Sending::sent);

struct Probed {
  std::uint64_t count = 0;
  Trial trial;
};
using Prober = std::function<Trial(std::uint64_t count)>;

// The least count at which the call fails, if it does by `most`. `passed` has the readings of some
// counts at which it passes, in order, and gets those of the others that are tried. `failed` is a
// count that is known to fail, if there is one.
std::optional<Probed> first_failure(std::vector<Reading>& passed, std::optional<Probed> failed,
                                    std::uint64_t most, const Gauges& allowed, const Prober& probe,
                                    Sending sending = Sending::sent);

}  // namespace soroprof
