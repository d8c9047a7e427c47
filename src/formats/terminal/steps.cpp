#include "formats/terminal/steps.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "formats/text/phrases.h"
#include "query/group_by.h"
#include "query/lines.h"

namespace soroprof::terminal {

Steps::Steps(const Profile& profile, const StoredValues& initial)
    : profile_(profile),
      steps_{{.cpu = profile.run.cost.cpu, .failed = profile.run.status != Status::success}},
      changes_(storage_changes(profile, initial)) {
  if (profile.spans.kept.empty()) {
    add_paths();
  } else {
    add_spans();
  }
  add_lines();
}

void Steps::add_spans() {
  for (const Span& span : profile_.spans.kept) {
    const std::size_t parent = span.parent ? *span.parent + 1 : 0;
    const Category category = profile_.tree.frame_of(span.position.node).category;
    steps_.push_back(
        {.parent = parent,
         .depth = steps_[parent].depth + 1,
         .node = span.position.node,
         .span = &span,
         .cpu = span.end_cpu - span.start_cpu,
         .failed = !span.ok,
         .minor = span.ok && (category == Category::objects || category == Category::context)});
  }
  for (auto& [span, suspicion] : suspect_spans(profile_))
    steps_[span + 1].suspicion = std::move(suspicion);
  for (std::size_t step = steps_.size(); step-- > 1;) {
    if (!steps_[step].minor) steps_[steps_[step].parent].minor = false;
  }
}

void Steps::add_paths() {
  const std::vector<std::uint64_t> totals = inclusive_values(profile_, cpu_metric());
  const auto is_step = [&](NodeId id) {
    return id != NodeId::root && !profile_.tree.frame_of(id).is_fee();
  };
  std::size_t open = 0;
  depth_first(
      profile_.tree,
      [&](NodeId id) {
        if (!is_step(id)) return;
        steps_.push_back({.parent = open,
                          .depth = steps_[open].depth + 1,
                          .node = id,
                          .cpu = totals[index_of(id)]});
        open = steps_.size() - 1;
      },
      [&](NodeId id) {
        if (is_step(id)) open = steps_[open].parent;
      });
}

void Steps::add_lines() {
  const CallTree& tree = profile_.tree;
  const std::vector<NodeId> charged = charged_lines(tree);
  for (CallStep& step : steps_) {
    const bool is_contract = tree.frame_of(step.node).kind == FrameKind::contract;
    step.line = charged[index_of(is_contract ? tree[step.node].parent : step.node)];
  }
  // A trap is not a call, so the contract that it ended shows its line.
  if (const auto failed = failure(); failed && profile_.failure) {
    const NodeId line = charged[index_of(profile_.failure->position.node)];
    if (line != NodeId::root) steps_[*failed].line = line;
  }
}

const Frame& Steps::frame_of(std::size_t step) const {
  return profile_.tree.frame_of(steps_[step].node);
}

std::string Steps::text_of(std::size_t step) const {
  const Frame& frame = frame_of(step);
  const Span* span = steps_[step].span;
  if (span == nullptr) {
    const std::uint64_t calls = profile_.tree[steps_[step].node].calls;
    return std::string(
               trimmed(profile_.labels.title(frame) + " " + profile_.labels.key_frame(frame))) +
           (calls > 1 ? " ×" + grouped(calls) : "");
  }

  const bool says_nothing = span->result.empty() || span->result == "()";
  return fmt::format("{}({}){}", profile_.labels.name(frame),
                     joined(shown_arguments(profile_, *span), ", "),
                     says_nothing ? "" : " → " + span->result);
}

std::string Steps::text_of(const StorageChange& change) {
  return fmt::format("{} → {}{}", change.before.value_or("no value"),
                     change.after.value_or("deleted"), change.undone ? " (rolled back)" : "");
}

std::optional<std::size_t> Steps::failure() const {
  if (!steps_[0].failed) {
    auto caught = std::ranges::find_if(steps_, &CallStep::failed);
    if (caught == steps_.end()) return std::nullopt;
    return static_cast<std::size_t>(caught - steps_.begin());
  }
  // Erst's traces say which steps failed, and not where the run did.
  const std::vector<NodeId> stack =
      profile_.failure ? profile_.tree.stack(profile_.failure->position.node) : profile_.tree.ids();
  std::size_t found = 0;
  for (std::size_t step = 1; step < steps_.size(); ++step) {
    const CallStep& call = steps_[step];
    const bool may_have_failed = call.failed || (call.span == nullptr && profile_.failure);
    if (may_have_failed && std::ranges::binary_search(stack, call.node)) found = step;
  }
  return found;
}

std::vector<std::string> Steps::notes() const {
  const RunInfo& run = profile_.run;
  std::vector<std::string> lines = caveats(profile_);
  if (run.fidelity != Fidelity::exact && !run.is_local() && !run.cause.empty())
    lines.insert(lines.begin(),
                 fmt::format("Fidelity is {}: {}.", name_of(run.fidelity), run.cause));
  if (profile_.spans.left_out > 0)
    lines.push_back(counted(profile_.spans.left_out, "later call is", "later calls are") +
                    " left out.");
  if (profile_.spans.kept.empty())
    lines.emplace_back("There are no single calls to show, so each step sums those on one path.");
  return lines;
}

std::string headline(const RunInfo& run) {
  return fmt::format(
      "{}: {}, {} CPU instructions, {} bytes ({}{})", run.call,
      replaced(name_of(run.status), "_", " "), grouped(run.cost.cpu), grouped(run.cost.memory),
      run.is_local() ? "measured here" : name_of(run.fidelity), run.cut_short ? ", cut short" : "");
}

}  // namespace soroprof::terminal
