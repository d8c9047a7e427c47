#include "lsp/file_view.h"

#include <fmt/format.h>

#include "formats/text/document.h"

namespace soroprof::lsp {
namespace {

constexpr std::array short_units = {"CPU", "bytes", "stroops"};  // As cost_metrics.

const char* unit_of(const Metric& metric) {
  return short_units.at(static_cast<std::size_t>(&metric - cost_metrics.data()));
}

// A line that takes under a thousandth of every call has a hover and no hint.
bool is_costly(const LineFigures& line, const Metric& metric) {
  return std::ranges::any_of(line.costliest, [&](const LineInCall& each) {
    return each.total.*metric.of > 0 && each.total.*metric.of * 1000 >= each.whole.*metric.of;
  });
}

std::string hint_label(const LineInCall& cost, const Metric& metric) {
  std::string label = fmt::format("{}{} {}", cost.calls > 1 ? "mean " : "",
                                  grouped(cost.own(metric) / cost.calls), unit_of(metric));
  if (cost.total.*metric.of > cost.own(metric))
    label += fmt::format(" ({} with callees)", grouped(cost.total.*metric.of / cost.calls));
  return label;
}

std::string lens_title(const FunctionFigures& function, const std::string& against) {
  if (function.call.empty()) return "No measured call";
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < cost_metrics.size(); ++i) {
    const std::uint64_t figure = function.cost.*cost_metrics[i].of;
    // A store does not know every fee.
    if (figure == 0) continue;
    const std::int64_t change = function.change.at(i);
    parts.push_back(fmt::format("{} {}{}", grouped(figure / function.calls), short_units.at(i),
                                change == 0 ? "" : " (" + signed_grouped(change) + ")"));
  }
  if (function.is_compared && !parts.empty())
    parts.back() +=
        (function.change == decltype(function.change){} ? ", no change since " : " since ") +
        against;
  if (function.allowed > 0)
    parts.push_back(fmt::format("{} of the limit on {}", percent(function.used, function.allowed),
                                label_of(function.tightest)));
  const std::string call = function.calls > 1 ? fmt::format("mean of {} calls to {}",
                                                            grouped(function.calls), function.call)
                                              : function.call;
  parts.push_back(fmt::format("{}{}{}", function.is_nested ? "its part of " : "", clipped(call, 60),
                              function.failed ? ", which fails" : ""));
  return joined(parts, " · ");
}

void add_line_cost(soroprof::Document& hover, const LineInCall& cost) {
  const auto row = [](const char* label, const Cost& part) -> Cells {
    return {label, grouped(part.cpu), grouped(part.memory), grouped(part.fee)};
  };
  Cost own = cost.guest;
  std::vector<Cells> rows{row("This line", own += cost.host), row("  guest code", cost.guest),
                          row("  host", cost.host), row("With callees", cost.total)};
  rows.push_back({"Of the call", "", "", ""});
  for (std::size_t i = 0; i < cost_metrics.size(); ++i)
    rows.back()[i + 1] = percent(cost.total.*cost_metrics[i].of, cost.whole.*cost_metrics[i].of);
  hover.add({cost.calls > 1
                 ? fmt::format("Summed over {} calls to {}:", grouped(cost.calls), cost.call)
                 : "In " + cost.call + ":",
             "lrrr",
             {"", "CPU", "Memory", "Fee"},
             rows});

  std::vector<HostCalls> made = cost.host_calls;
  std::ranges::stable_sort(made, std::greater(),
                           [](const HostCalls& each) { return each.cost.cpu; });
  Table calls{"", "lrrr", {"Host function", "Calls", "CPU", "Memory"}};
  for (const HostCalls& each : made)
    calls.add(
        {each.function, grouped(each.calls), grouped(each.cost.cpu), grouped(each.cost.memory)});
  hover.add(calls);

  constexpr std::size_t most_keys = 8;
  Table keys{"", "l", {"Storage key"}};
  for (const std::string& key : cost.keys) {
    if (keys.rows.size() < most_keys) keys.add({clipped(key, 100)});
  }
  if (cost.keys.size() > most_keys) keys.add({and_more(cost.keys.size() - most_keys)});
  hover.add(keys);
}

std::string hover_text(const LineFigures& line, const Metric& metric,
                       const std::string& staleness) {
  constexpr std::size_t most_calls = 4;
  soroprof::Document hover;
  if (!staleness.empty()) hover.paragraph({"These figures are stale: " + staleness + "."});
  const auto ranked = line.ranked(metric);
  add_line_cost(hover, *ranked.front());
  if (ranked.size() == 1) return hover.text();
  Table table{"", "lr", {"Call", metric.label}};
  for (const LineInCall* each : top_of(ranked, most_calls)) {
    table.add(
        {clipped(each->call, 60) + (each->calls > 1 ? " (" + grouped(each->calls) + " calls)" : ""),
         grouped(each->own(metric))});
  }
  table.add({"All " + counted(line.calls, "call", "calls"), grouped(line.sum.*metric.of)});
  hover.add(table);
  return hover.text();
}

}  // namespace

Json FileView::hints(std::size_t first_line, std::size_t last_line) const {
  Json hints = Json::array();
  for (const auto& [measured, figures] : file.lines) {
    const auto line = document.line_now(measured);
    if (!line || *line < first_line || *line > last_line || !is_costly(figures, metric)) continue;
    hints.push_back({{"position", document.end_of(*line)},
                     {"label", hint_label(*figures.ranked(metric).front(), metric) +
                                   (staleness.empty() ? "" : ", stale")},
                     {"paddingLeft", true}});
  }
  return hints;
}

Json FileView::heat() const {
  Json lines = Json::array();
  for (const auto& [measured, figures] : file.lines) {
    const auto line = document.line_now(measured);
    if (!line || !is_costly(figures, metric)) continue;
    const LineInCall& cost = *figures.ranked(metric).front();
    const double share = static_cast<double>(cost.total.*metric.of) /
                         static_cast<double>(std::max<std::uint64_t>(cost.whole.*metric.of, 1));
    lines.push_back({{"line", *line}, {"share", share}});
  }
  return {{"lines", lines}, {"stale", !staleness.empty()}};
}

Json FileView::lenses() const {
  Json lenses = Json::array();
  for (const auto& [measured, function] : file.functions) {
    const auto line = document.line_now(measured);
    if (!line) continue;
    const std::string title = (staleness.empty() ? "" : "stale (" + staleness + ") · ") +
                              lens_title(function, costs.against);
    lenses.push_back({{"range", document.range_of(*line)},
                      {"command",
                       {{"title", title},
                        {"command", function.call.empty() ? "" : flamegraph_command},
                        {"arguments", Json::array({function.call})}}}});
  }
  return lenses;
}

Json FileView::hover(std::size_t line, bool as_markdown) const {
  const auto found = std::ranges::find(
      file.lines, line, [&](const auto& each) { return document.line_now(each.first); });
  if (found == file.lines.end()) return {};
  std::string text = hover_text(found->second, metric, staleness);
  if (as_markdown) {
    // No key or name can close a fence that is longer than any in the text.
    std::string fence = "```";
    while (text.find(fence) != std::string::npos) fence += fence;
    text = fence + "text\n" + text + fence;
  }
  return {{"contents", {{"kind", as_markdown ? "markdown" : "plaintext"}, {"value", text}}}};
}

Json FileView::diagnostics() const {
  Json diagnostics = Json::array();
  for (const Finding& finding : file.findings) {
    if (const auto line = document.line_now(finding.line))
      diagnostics.push_back({{"range", document.range_of(*line)},
                             {"severity", index_of(finding.severity) + 1},
                             {"code", finding.kind},
                             {"source", "soroprof"},
                             {"message", (staleness.empty() ? "" : "Stale: ") + finding.message}});
  }
  return diagnostics;
}

Json FileView::actions(std::size_t first_line, std::size_t last_line) const {
  constexpr const char* title = "Shrink the stack, in build.rs";
  Json actions = Json::array();
  for (const Json& diagnostic : diagnostics()) {
    const Json& line = diagnostic["range"]["start"]["line"];
    if (diagnostic["code"] == "untouched_memory" && line >= first_line && line <= last_line)
      actions.push_back({{"title", title},
                         {"kind", "quickfix"},
                         {"diagnostics", Json::array({diagnostic})},
                         {"command", {{"title", title}, {"command", stack_command}}}});
  }
  return actions;
}

}  // namespace soroprof::lsp
