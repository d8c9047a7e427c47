#include "query/single_calls.h"

#include <algorithm>

namespace soroprof {
namespace {

constexpr std::size_t never = SIZE_MAX;

// For each span, the last one that still sees what it wrote: a failed call takes its writes back.
std::vector<std::size_t> last_to_see(const std::vector<Span>& spans) {
  std::vector<std::size_t> last_inside(spans.size());
  for (std::size_t index = spans.size(); index-- > 0;) {
    last_inside[index] = std::max(last_inside[index], index);
    if (const auto parent = spans[index].parent)
      last_inside[*parent] = std::max(last_inside[*parent], last_inside[index]);
  }
  std::vector<std::size_t> last(spans.size());
  for (std::size_t index = 0; index < spans.size(); ++index) {
    const auto parent = spans[index].parent;
    const std::size_t inherited = parent ? last[*parent] : never;
    last[index] = spans[index].ok ? inherited : last_inside[index];
  }
  return last;
}

}  // namespace

std::vector<StorageChange> storage_changes(const ProfileData& profile,
                                           const StoredValues& initial) {
  const std::vector<Span>& spans = profile.spans.kept;
  const std::vector<std::size_t> last = last_to_see(spans);
  std::vector<StorageChange> changes;
  std::map<StorageKey, std::vector<std::size_t>> histories;
  for (std::size_t index = 0; index < spans.size(); ++index) {
    const Frame& frame = profile.tree.frame_of(spans[index].position.node);
    if (!spans[index].ok || !frame.writes()) continue;
    StorageChange change{.span = index,
                         .undone = last[index] != never || profile.run.status != Status::success};
    if (frame.access() == StorageAccess::put) change.after = spans[index].arguments.at(1);
    std::vector<std::size_t>& history = histories[frame.key];
    while (!history.empty() && last[changes[history.back()].span] < index) history.pop_back();
    if (!history.empty()) {
      change.before = changes[history.back()].after;
    } else if (const auto held = initial.find(frame.key); held != initial.end()) {
      change.before = held->second;
    }
    history.push_back(changes.size());
    changes.push_back(std::move(change));
  }
  return changes;
}

std::vector<std::string> shown_arguments(const Profile& profile, const Span& span) {
  std::vector<std::string> arguments = span.arguments;
  const Frame& frame = profile.tree.frame_of(span.position.node);
  if (frame.key.empty() || frame.key.kind == KeyKind::instance || arguments.size() < 2)
    return arguments;
  const bool extends = frame.access() == StorageAccess::extend;
  arguments.front() = profile.labels.key(frame);
  arguments.erase(extends ? arguments.begin() + 1 : arguments.end() - 1);
  return arguments;
}

}  // namespace soroprof
