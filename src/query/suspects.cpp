#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "query/single_calls.h"

namespace soroprof {
namespace {

using Suspects = std::map<std::size_t, Suspicion>;

// Two values that were cut short, or never recorded, can read the same and still differ.
bool is_whole(const std::string& text) {
  const auto has = [&](std::string_view part) { return text.find(part) != std::string::npos; };
  return !text.ends_with("…") && !has("obj#") && !(has("0x") && has("…"));
}

void flag_failures(const Profile& profile, Suspects& suspects) {
  const std::vector<Span>& spans = profile.spans.kept;
  for (std::size_t index = 0; index < spans.size(); ++index) {
    if (!spans[index].ok)
      suspects.try_emplace(index, Suspicion{"failed", "It ended in " + spans[index].result + "."});
  }
}

void flag_storage(const Profile& profile, Suspects& suspects) {
  std::set<StorageKey> read;
  std::set<StorageKey> written;
  const std::vector<Span>& spans = profile.spans.kept;
  for (std::size_t index = 0; index < spans.size(); ++index) {
    const NodeId node = spans[index].position.node;
    const Frame& frame = profile.tree.frame_of(node);
    // What an asset contract does is built into the host, so nobody can change it.
    if (frame.key.empty() || !profile.tree.caller_of(node).is_guest_code()) continue;
    const StorageKey& key = frame.key;
    if (frame.access() == StorageAccess::get && !read.insert(key).second) {
      suspects.try_emplace(
          index, Suspicion{"read again", "This key was read before, and not written since."});
    }
    if (!frame.writes()) continue;
    read.erase(key);
    if (!written.insert(key).second) {
      suspects.try_emplace(
          index,
          Suspicion{"written again", "This key was written before in the same transaction."});
    }
  }
}

void flag_repeats(const Profile& profile, Suspects& suspects) {
  std::set<std::pair<FrameId, std::vector<std::string>>> seen;
  const std::vector<Span>& spans = profile.spans.kept;
  for (std::size_t index = 0; index < spans.size(); ++index) {
    const Span& span = spans[index];
    const FrameId frame = profile.tree[span.position.node].frame;
    if (profile.tree[frame].kind != FrameKind::contract) continue;
    if (std::ranges::all_of(span.arguments, is_whole) &&
        !seen.emplace(frame, span.arguments).second) {
      suspects.try_emplace(
          index,
          Suspicion{"same call", "This function was called before, with the same arguments."});
    }
  }
}

// The outermost call is most of any bill, so it is never flagged.
void flag_costly(const Profile& profile, Suspects& suspects) {
  constexpr std::uint64_t parts = 10;
  const std::vector<Span>& spans = profile.spans.kept;
  std::vector<bool> explained(spans.size());
  for (std::size_t index = spans.size(); index-- > 0;) {
    const Span& span = spans[index];
    const std::uint64_t cpu = span.end_cpu - span.start_cpu;
    if (!span.parent || cpu == 0 || cpu < profile.run.cost.cpu / parts) continue;
    explained[*span.parent] = true;
    if (explained[index]) continue;
    suspects.try_emplace(index,
                         Suspicion{"costly", fmt::format("This one call is {} of the CPU.",
                                                         percent(cpu, profile.run.cost.cpu))});
  }
}

}  // namespace

Suspects suspect_spans(const Profile& profile) {
  Suspects suspects;
  // A span keeps the first reason that it is given.
  for (const auto flag : {flag_failures, flag_storage, flag_repeats, flag_costly})
    flag(profile, suspects);
  return suspects;
}

}  // namespace soroprof
