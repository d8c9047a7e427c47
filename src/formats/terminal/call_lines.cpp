#include "formats/terminal/call_lines.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace soroprof::terminal {
namespace {

Style style_of(const Steps& steps, std::size_t step) {
  const Frame& frame = steps.frame_of(step);
  if (steps[step].failed) return Style::bad;
  if (steps[step].minor) return Style::quiet;
  if (frame.kind == FrameKind::contract) return Style::contract;
  return frame.category == Category::storage ? Style::storage : Style::plain;
}

std::string as_text(const Line& line, bool color) {
  // By Style.
  constexpr std::array codes = {"", "1", "2", "1", "36", "32", "33", "31", "7"};
  std::string text;
  for (const auto& [words, style] : line) {
    text += color && style != Style::plain
                ? fmt::format("\x1b[{}m{}\x1b[0m", codes.at(index_of(style)), words)
                : words;
  }
  return text + "\n";
}

}  // namespace

Line call_line(const Steps& steps, std::size_t step) {
  constexpr std::size_t deepest_indent = 40;
  const CallStep& call = steps[step];
  const std::uint64_t total = steps[0].cpu;
  std::string indent;
  for (std::size_t level = std::min(call.depth, deepest_indent); level > 0; --level) indent += "│ ";
  Line line{{fmt::format("{:>{}} ", grouped(call.cpu), grouped(total).size())},
            {fmt::format("{:>6}  {}", percent(call.cpu, total), indent), Style::quiet}};
  if (call.suspicion)
    line.push_back({"[" + call.suspicion->tag + "] ", call.failed ? Style::bad : Style::warning});
  line.push_back({steps.text_of(step), style_of(steps, step)});
  return line;
}

std::string printed_tree(const Steps& steps, bool all_calls, bool color) {
  const Profile& profile = steps.profile();
  std::string text = as_text({{headline(profile.run), Style::strong}}, color) + "\n";
  for (std::size_t step = 0; step < steps.all().size(); ++step) {
    if (steps[step].minor && !all_calls) continue;
    Line line = call_line(steps, step);
    if (steps[step].line != NodeId::root)
      line.push_back({"  " + profile.label(profile.tree[steps[step].line].at), Style::quiet});
    text += as_text(line, color);
  }
  if (!steps.changes().empty()) text += "\n" + as_text({{"Storage changes", Style::strong}}, color);
  for (const StorageChange& change : steps.changes()) {
    const Frame& frame = steps.frame_of(Steps::step_of(change));
    text += as_text({{"  " + abbreviated(frame.contract) + " ", Style::quiet},
                     {profile.labels.key(frame), Style::storage},
                     {": " + Steps::text_of(change)}},
                    color);
  }
  if (profile.run.status != Status::success)
    text += "\n" + as_text({{"Failed: " + profile.failure_reason(), Style::bad}}, color);
  return text;
}

}  // namespace soroprof::terminal
