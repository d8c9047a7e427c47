#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "formats/text/summary.h"
#include "query/lines.h"

namespace soroprof {
namespace {

using LineCosts = std::map<std::uint32_t, LineCost>;

// Line tables give a function's first statement. Its `fn` is usually just above.
std::uint32_t heading_line(const Frame& frame, const std::vector<std::string>& text,
                           std::uint32_t first) {
  constexpr std::uint32_t longest_heading = 20;
  const std::string heading = "fn " + frame.bare_name();
  for (std::uint32_t line = first;
       line > 0 && line <= text.size() && first - line < longest_heading; --line) {
    if (text[line - 1].find(heading) != std::string::npos) return line;
  }
  return first;
}

Table listing(const Labels& labels, const Frame& frame, const LineCosts& costs,
              const std::set<std::uint32_t>& own_lines, const std::optional<std::string>& source) {
  const std::vector<std::string> text = split(source.value_or(""), '\n');
  const std::uint32_t first = heading_line(frame, text, *own_lines.begin());
  std::set<std::uint32_t> shown = own_lines;
  for (std::uint32_t line = first;
       source && line <= std::min<std::size_t>(*own_lines.rbegin(), text.size()); ++line)
    shown.insert(line);

  const auto figure = [](std::uint64_t value) {
    return value == 0 ? std::string(".") : grouped(value);
  };
  Table table{.title = fmt::format("{}, in {}", frame.name, labels.place(frame.file)),
              .alignment = "rrrrl",
              .headings = {"Guest", "Host", "Total", "Line"},
              .is_indented = false};
  for (const std::uint32_t line : shown) {
    const LineCost cost = costs.contains(line) ? costs.at(line) : LineCost();
    const std::string code =
        line <= text.size() ? replaced(replaced(text[line - 1], "\t", "    "), "\r", "") : "";
    table.add(
        {figure(cost.guest), figure(cost.host), figure(cost.total), std::to_string(line), code});
  }
  return table;
}

}  // namespace

Document annotated_source(const Profile& profile, const Metric& metric, const std::string& name,
                          const SourceReader& read) {
  const CallTree& tree = profile.tree;
  std::map<SourceFile, LineCosts> by_file;
  for (const LineCost& cost : line_costs(profile, metric))
    by_file[tree[cost.at.file]][cost.at.line] = cost;

  // Inlining can make one function of the source into several frames.
  std::map<std::pair<SourceFile, std::uint32_t>, std::pair<Frame, std::set<std::uint32_t>>> found;
  std::set<std::string> others;
  for (const Node& node : tree.nodes()) {
    const Frame& frame = tree[node.frame];
    if (!frame.is_guest_code() || node.at.line == 0 || tree[node.at.file] != frame.file) continue;
    if (!frame.library) others.insert(frame.name);
    if (frame.name != name && !frame.name.ends_with("::" + name) &&
        !name.ends_with("::" + frame.name))
      continue;
    found.try_emplace({frame.file, frame.line}, frame, std::set<std::uint32_t>())
        .first->second.second.insert(node.at.line);
  }
  if (found.empty()) {
    throw Error(fmt::format("no function named '{}' has source lines in this trace", name),
                others.empty() ? "None has. Build the contract with `soroprof build`, or pass its "
                                 "debug build as --symbols."
                               : "These have: " + listed({others.begin(), others.end()}, 40) + ".");
  }
  // The export that #[contractimpl] makes has the same name as the function that it wraps.
  if (std::ranges::any_of(found, [](const auto& item) { return !item.second.first.library; }))
    std::erase_if(found, [](const auto& item) { return item.second.first.library; });
  Document report;
  for (const auto& [place, function] : found) {
    const auto& [frame, lines] = function;
    const std::optional<std::string> source = read(frame);
    report.add(listing(profile.labels, frame, by_file[frame.file], lines, source));
    if (!source)
      report.footnote(
          "Its file was not found. Run this in the contract's workspace to see the text.");
  }
  return report;
}

}  // namespace soroprof
