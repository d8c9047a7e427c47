// The one model in the middle: every source leads to it, and every output reads it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/bill.h"
#include "model/call_tree.h"
#include "model/evidence.h"
#include "model/run_info.h"
#include "model/span.h"
#include "model/timeline.h"

namespace soroprof {

// Where the error that ended the call began.
struct Failure {
  Position position;
  std::string reason;
  std::string charge;  // If it ran out: the cost types that the last charge may have been of.
  bool operator==(const Failure&) const = default;
};

struct Profile {
  RunInfo run;
  CallTree tree;  // Its own costs sum to run.cost, unless the run is incomplete.
  Timeline timeline;
  Spans spans;
  std::optional<Failure> failure;
  Bill bill;
  Evidence evidence;
  std::uint64_t calls_per_day = 0;  // If the user says, to put advice in XLM a day.
  std::vector<std::string> cost_types;
  std::uint64_t cpu_per_fuel = 0;

  // Visits everything outside the tree that points into it.
  template <typename Visit>
  void for_each_position(Visit visit) {
    for (TimelinePoint& point : timeline.points) visit(point.position);
    for (Span& span : spans.kept) visit(span.position);
    for (EventRecord& event : bill.events) visit(event.position);
    if (failure) visit(failure->position);
  }
};

}  // namespace soroprof
