// Folded stacks, as flamegraph.pl reads them: frames joined by semicolons, a space, and a count.
#include <fmt/format.h>

#include <map>

#include "base/text.h"
#include "formats/flamegraph/formats.h"
#include "query/group_by.h"

namespace soroprof {
namespace {

std::string escaped(const std::string& label) {
  std::string text = replaced(label, ";", ",");
  // flamegraph.pl reads a line that ends in two numbers as a differential, so a label must not end
  // in a space and a number.
  const std::size_t before_number = text.find_last_not_of("0123456789.");
  if (before_number != std::string::npos && text[before_number] == ' ') text[before_number] = '_';
  return text;
}

}  // namespace

std::string to_folded(const Profile& profile, const Metric& metric) {
  const CallTree& tree = profile.tree;
  std::map<std::string, std::uint64_t> counts;
  std::string stack;
  std::vector<std::size_t> lengths;
  depth_first(
      tree,
      [&](NodeId id) {
        const Frame& frame = tree.frame_of(id);
        lengths.push_back(stack.size());
        const std::string line = profile.label(tree[id].at);
        if (id != NodeId::root) stack += ';';
        stack += escaped(profile.labels.name(frame) + (line.empty() ? "" : " (" + line + ")"));
        if (const std::string key = profile.labels.key_frame(frame); !key.empty())
          stack += ';' + escaped(key);
        if (const std::uint64_t value = metric.own(profile, tree[id])) counts[stack] += value;
      },
      [&](NodeId) {
        stack.resize(lengths.back());
        lengths.pop_back();
      });
  // Deep stacks make hundreds of megabytes, so the text must not be copied as it grows.
  constexpr std::size_t longest_count = 22;
  std::size_t size = 0;
  for (const auto& [frames, count] : counts) size += frames.size() + longest_count;
  std::string text;
  text.reserve(size);
  for (; !counts.empty(); counts.erase(counts.begin()))
    text += fmt::format("{} {}\n", counts.begin()->first, counts.begin()->second);
  return text;
}

}  // namespace soroprof
