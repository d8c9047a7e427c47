#include "engine/replay/folding.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace soroprof {

// SplitMix64's finaliser. Two paths that collide are weighed and kept together, and no sum changes.
CallKey combined(CallKey key, std::uint64_t more) {
  std::uint64_t hash = (static_cast<std::uint64_t>(key) + 1) * 0x9e37'79b9'7f4a'7c15 + more;
  hash = (hash ^ hash >> 30) * 0xbf58'476d'1ce4'e5b9;
  hash = (hash ^ hash >> 27) * 0x94d0'49bb'1331'11eb;
  return CallKey{hash ^ hash >> 31};
}

CallKey combined(CallKey key, ByteView more) {
  for (const char byte : more) key = combined(key, static_cast<std::uint8_t>(byte));
  return combined(key, more.size());
}

CallKey Folding::path_to(CallKey call) const {
  return combined(open_.empty() ? CallKey{} : open_.back().path, static_cast<std::uint64_t>(call));
}

void Folding::open(CallKey call, std::uint64_t cpu, std::uint32_t instructions) {
  open_.push_back({path_to(call), cpu, instructions});
}

void Folding::close(std::uint64_t cpu) {
  const Weight call = open_.back();
  open_.pop_back();
  last_closed_ = call.path;
  if (!has_chosen_) closed_.push_back({call.path, cpu - call.cpu, call.instructions});
}

// The last call that closed is included, because a host call that failed without logging a return
// is closed before its failure is seen.
void Folding::note_failure() {
  failure_ = {last_closed_};
  for (const Weight& call : open_) failure_.insert(call.path);
}

void Folding::choose(wasm::PathLimits limits) {
  std::ranges::sort(closed_, {}, &Weight::path);
  std::size_t count = 0;
  for (const Weight& call : closed_) {
    if (count > 0 && closed_[count - 1].path == call.path) {
      closed_[count - 1].cpu += call.cpu;
    } else {
      closed_[count++] = {call.path, call.cpu, call.instructions, failure_.contains(call.path)};
    }
  }
  closed_.resize(count);
  // A path costs no more than its caller's path does, so callers are kept before their callees.
  std::ranges::sort(closed_, std::greater(), [](const Weight& weight) {
    return std::tuple(weight.leads_to_failure, weight.cpu, weight.path);
  });
  for (const Weight& weight : std::exchange(closed_, {})) {
    // Only a third of the limit is filled. The rest is for the `folded paths` frames under these.
    if (3 * kept_.size() >= limits.paths || weight.instructions > limits.instructions) break;
    limits.instructions -= weight.instructions;
    kept_.insert(weight.path);
  }
  has_chosen_ = true;
}

}  // namespace soroprof
