#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/json.h"
#include "base/text.h"
#include "formats/changes/changes.h"
#include "tools/sweep/sweep.h"

namespace soroprof {
namespace {

std::string slope_text(double slope) {
  return std::abs(slope) < 10 ? fmt::format("{:+.2f}", slope) : signed_grouped(std::llround(slope));
}

std::string order_text(const Growth& growth) {
  return growth.exponent > 0.25 ? fmt::format("{} (n^{:.2f})", growth.order, *growth.exponent)
                                : growth.order;
}

std::string bar(std::uint64_t part, std::uint64_t whole) {
  constexpr const char* eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  constexpr std::uint64_t width = 24;
  const std::uint64_t length =
      std::max<std::uint64_t>(1, part * width * 8 / std::max<std::uint64_t>(whole, 1));
  std::string text;
  for (std::uint64_t i = 0; i < length / 8; ++i) text += "█";
  return text + eighths[length % 8];
}

Table points_table(const Sweep& sweep, const Metric& metric) {
  const Resource fullest =
      sweep.next && sweep.next->limit ? *sweep.next->limit : growing_limits(sweep).at(0);
  std::uint64_t highest = 0;
  for (const SweepPoint& point : sweep.points)
    highest = std::max(highest, point.summary.total().*metric.of);
  Table table{
      "",
      "rrrrrl",
      {"Size", "CPU", "Memory", "Fee", std::string("Limit on ") + name_of(fullest), metric.label}};
  for (const SweepPoint& point : sweep.points) {
    const Cost total = point.summary.total();
    const Limit& limit = limit_on(point, fullest);
    table.add({grouped(point.size), grouped(total.cpu), grouped(total.memory), grouped(total.fee),
               percent(limit.used, limit.allowed.value_or(0)), bar(total.*metric.of, highest)});
  }
  return table;
}

Table growing_table(const std::vector<GrowingRow>& growing, bool are_lines, const Metric& metric,
                    std::size_t most) {
  Table table{fmt::format("The {} that grow fastest, in {}:", are_lines ? "lines" : "functions",
                          metric.label),
              "rrlll",
              {"Each more", "At the largest", "Growth", are_lines ? "Line" : "Function", "In"}};
  for (const auto& [row, growth] : top_of(growing, most)) {
    table.add({slope_text(growth.slope), grouped(row.cost.*metric.of), order_text(growth),
               are_lines ? line_label(row) : clipped(row.title(), 70),
               are_lines ? row.title() : row.place()});
  }
  return table;
}

Json growth_json(const Growth& growth) {
  return {{"order", growth.order}, {"exponent", or_null(growth.exponent)}, {"slope", growth.slope}};
}

Json growing_json(const std::vector<GrowingRow>& growing) {
  return mapped(growing, [](const GrowingRow& each) {
    const auto& [row, growth] = each;
    return Json{{"name", row.name},
                {"contract", or_null(row.contract.text())},
                {"file", or_null(row.file)},
                {"line", or_null(row.line)},
                {"cost", cost_json(row.cost)},
                {"growth", growth_json(growth)}};
  });
}

}  // namespace

std::string sweep_verdict(const Sweep& sweep) {
  if (!sweep.next) {
    const Limit& fullest = limit_on(sweep.points.back(), growing_limits(sweep).at(0));
    return fmt::format("The whole range fits. At {} it uses {} of the limit on {}.",
                       grouped(sweep.points.back().size),
                       percent(fullest.used, fullest.allowed.value_or(0)),
                       label_of(fullest.resource));
  }
  const SweepPoint& next = *sweep.next;
  const std::string subject =
      next.failed_call.empty() ? "it" : "an earlier call (" + next.failed_call + ")";
  std::string reason = subject + " fails, though not on a limit of the network's: " + next.failure;
  if (next.is_over_budget) reason = subject + " runs out of CPU or of memory.";
  if (next.limit) {
    const Limit& limit = limit_on(next, *next.limit);
    reason = fmt::format("{} exceeds the limit of {} {}.", subject,
                         grouped(limit.allowed.value_or(0)), label_of(limit.resource));
  }
  if (sweep.points.empty())
    return fmt::format("Nothing fits: at {} {}", grouped(next.size), reason);
  return fmt::format("The largest that fits is {}: at {} {}", grouped(sweep.points.back().size),
                     grouped(next.size), reason);
}

Document sweep_report(const Sweep& sweep, const Metric& metric, std::size_t rows) {
  Document report;
  if (!sweep.points.empty()) {
    report.heading(fmt::format("{}, against {}", sweep.points[0].summary.call, sweep.varied));
    report.add(points_table(sweep, metric));
  }
  std::vector<std::string> lines{sweep_verdict(sweep)};
  append(lines, prefixed("Note: ", sweep.notes));
  report.paragraph(lines);
  if (sweep.points.size() < 2) return report;
  Table orders{"", "lrl", {"", "Each more", "Growth"}};
  for (const Metric& each : cost_metrics) {
    const Growth growth = growth_of(sweep, each);
    orders.add({label_of(each.resource), slope_text(growth.slope), order_text(growth)});
  }
  report.add(orders);
  report.add(growing_table(growing_lines(sweep, metric), true, metric, rows));
  report.add(growing_table(growing_functions(sweep, metric), false, metric, rows));
  return report;
}

Json sweep_json(const Sweep& sweep, const Metric& metric) {
  Json json{{"format", "soroprof-sweep"},
            {"version", 1},
            {"varied", sweep.varied},
            {"largest", sweep.points.empty() ? Json() : Json(sweep.points.back().size)},
            {"limit", sweep.next && sweep.next->limit ? Json(name_of(*sweep.next->limit)) : Json()},
            {"failure", sweep.next ? Json(sweep.next->failure) : Json()},
            {"failed_call", sweep.next ? or_null(sweep.next->failed_call) : Json()},
            {"notes", sweep.notes},
            {"points", Json::array()}};
  for (const SweepPoint& point : sweep.points)
    json["points"].push_back(
        {{"size", point.size}, {"cost", resources_json(point.summary.resources)}});
  for (const Metric& each : cost_metrics)
    json["growth"][each.name] = growth_json(growth_of(sweep, each));
  json["lines"] = growing_json(growing_lines(sweep, metric));
  json["functions"] = growing_json(growing_functions(sweep, metric));
  return json;
}

}  // namespace soroprof
