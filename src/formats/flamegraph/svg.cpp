// A flamegraph as a plain image: no script, and a style sheet that follows the reader's theme.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/text.h"
#include "formats/flamegraph/formats.h"
#include "formats/flamegraph/markup.h"
#include "formats/flamegraph/palette.h"
#include "formats/text/phrases.h"

namespace soroprof {
namespace {

constexpr double image_width = 1200;
constexpr double margin = 12;
constexpr double row_height = 18;
constexpr double header_height = 58;
constexpr double letter_width = 6.7;  // Of the 11-pixel monospaced font.
constexpr double thinnest = 0.2;

constexpr std::string_view flamegraph_style =
    "text{font:11px ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace;fill:#4c4f69}"
    ".page{fill:#fff}.title{font:600 16px system-ui,sans-serif;fill:#1e1e2e}"
    "g text{fill:#11111b;pointer-events:none}g rect{stroke:#fff;stroke-width:.5}"
    "@media (prefers-color-scheme:dark){.page{fill:#1e1e2e}text,.title{fill:#cdd6f4}"
    "g rect{stroke:#1e1e2e}}";

// One function on one path, whatever its lines.
struct Box {
  std::size_t parent = 0;
  std::size_t depth = 0;
  std::string label;
  FrameId frame{};
  std::uint64_t value = 0;
  std::uint64_t start = 0;
  std::uint64_t filled = 0;
};

std::vector<Box> lay_out(const Profile& profile, const Metric& metric) {
  const CallTree& tree = profile.tree;
  const std::vector<std::uint64_t> values = inclusive_values(profile, metric);
  std::vector<Box> boxes{{0, 0, profile.labels.name(tree.frame_of(NodeId::root)), {}, values[0]}};
  std::map<std::tuple<std::size_t, std::string, std::string>, std::size_t> children;
  std::vector<std::size_t> box_of(values.size());
  for (std::size_t index = 1; index < values.size(); ++index) {
    const Node& node = tree.nodes()[index];
    const Frame& frame = tree[node.frame];
    std::size_t box = box_of[index_of(node.parent)];
    for (const std::string& label :
         {profile.labels.title(frame), profile.labels.key_frame(frame)}) {
      if (label.empty()) continue;
      const auto [place, added] = children.try_emplace(
          {box, label, frame.contract + profile.labels.definition(frame)}, boxes.size());
      if (added) boxes.push_back({box, boxes[box].depth + 1, label, node.frame});
      box = place->second;
      boxes[box].value += values[index];
    }
    box_of[index] = box;
  }
  for (std::size_t index = 1; index < boxes.size(); ++index) {
    Box& parent = boxes[boxes[index].parent];
    boxes[index].start = parent.start + parent.filled;
    parent.filled += boxes[index].value;
  }
  return boxes;
}

std::string tooltip(const Box& box, const Profile& profile, std::uint64_t total,
                    const Metric& metric) {
  const Frame& frame = profile.tree[box.frame];
  std::vector<std::string> lines{fmt::format("{} ({} {}, {})", box.label, grouped(box.value),
                                             metric.label, percent(box.value, total))};
  for (const std::string& detail : {profile.labels.definition(frame), frame.contract}) {
    if (!detail.empty()) lines.push_back(detail);
  }
  return escape_markup(joined(lines, "\n"));
}

// Returns the legend's markup, and moves `y` below it.
std::string legend(const Palette& palette, const std::vector<Box>& boxes, double& y) {
  std::set<std::size_t> drawn;
  for (const Box& box : boxes) drawn.insert(palette.swatches[index_of(box.frame)]);
  std::string svg;
  double x = margin;
  for (const std::size_t index : drawn) {
    const Swatch& swatch = palette.legend[index];
    const std::string label = clipped(swatch.label, 30);
    const double width = 30 + letter_width * static_cast<double>(character_count(label));
    if (x + width > image_width) {
      x = margin;
      y += row_height;
    }
    svg += fmt::format(R"(<rect x="{:.0f}" y="{:.0f}" width="11" height="11" rx="2" fill="{}"/>)"
                       R"(<text x="{:.0f}" y="{:.0f}">{}</text>)"
                       "\n",
                       x, y, swatch.color, x + 15, y + 9.5, escape_markup(label));
    x += width;
  }
  y += row_height + 6;
  return svg;
}

}  // namespace

std::string to_svg(const Profile& profile, const Metric& metric) {
  const RunInfo& run = profile.run;
  const Palette palette = palette_for(profile);
  std::vector<Box> boxes = lay_out(profile, metric);
  const std::uint64_t total = boxes[0].value;
  const double scale =
      (image_width - 2 * margin) / static_cast<double>(std::max<std::uint64_t>(total, 1));
  std::erase_if(boxes,
                [&](const Box& box) { return static_cast<double>(box.value) * scale < thinnest; });
  const std::size_t rows = boxes.empty() ? 0 : std::ranges::max(boxes, {}, &Box::depth).depth + 1;

  double y = header_height;
  std::string body = legend(palette, boxes, y);
  const double bottom = y + static_cast<double>(rows) * row_height;
  for (const Box& box : boxes) {
    const double x = margin + static_cast<double>(box.start) * scale;
    const double top = bottom - static_cast<double>(box.depth + 1) * row_height;
    const double width = static_cast<double>(box.value) * scale;
    body += fmt::format(
        R"(<g><title>{}</title><rect x="{:.2f}" y="{:.0f}" width="{:.2f}" height="{:.0f}" rx="2" fill="{}"/>)",
        tooltip(box, profile, total, metric), x, top, width, row_height - 1,
        palette.colors[index_of(box.frame)]);
    if (const auto letters = static_cast<std::size_t>(std::max(width - 6, 0.0) / letter_width);
        letters >= 3) {
      body += fmt::format(R"(<text x="{:.2f}" y="{:.1f}">{}</text>)", x + 3, top + 12.5,
                          escape_markup(clipped(box.label, letters)));
    }
    body += "</g>\n";
  }
  const std::string subtitle =
      fmt::format("{} {} · {} · {}{} · {}", grouped(total), metric.label, name_of(run.status),
                  name_of(run.fidelity), run.cut_short ? ", cut short" : "",
                  run.transaction.empty() ? where_it_ran(run) : run.transaction);
  const SvgImage image{image_width,      bottom + margin,        margin,
                       "Flamegraph",     clipped(run.call, 110), subtitle,
                       flamegraph_style, std::move(body)};
  return image.markup();
}

}  // namespace soroprof
