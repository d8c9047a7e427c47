#include "features/sweep/sweep_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/json.h"
#include "base/text.h"
#include "features/compare/comparison_json.h"
#include "features/compare/comparison_text.h"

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

void add_points(ReportWriter& writer, const Sweep& sweep, const Measure& measure) {
  const std::vector<std::string> limits = growing_limits(sweep);
  const std::string fullest =
      sweep.next && !sweep.next->limit.empty() ? sweep.next->limit : limits.at(0);
  std::uint64_t highest = 0;
  for (const SweepPoint& point : sweep.points)
    highest = std::max(highest, point.summary.total().*measure.of);
  std::vector<Cells> rows{{"Size", "CPU", "Memory", "Fee", "Limit on " + fullest, measure.label}};
  for (const SweepPoint& point : sweep.points) {
    const Spend total = point.summary.total();
    const Limit& limit = limit_named(point, fullest);
    rows.push_back({grouped(point.size), grouped(total.cpu), grouped(total.memory),
                    grouped(total.fee), percent(limit.used, limit.allowed.value_or(0)),
                    bar(total.*measure.of, highest)});
  }
  writer.table("", "rrrrrl", rows);
}

void add_growing(ReportWriter& writer, const std::vector<GrowingRow>& growing, bool are_lines,
                 const Measure& measure, std::size_t most) {
  std::vector<Cells> rows{
      {"Each more", "At the largest", "Growth", are_lines ? "Line" : "Function", "In"}};
  for (const auto& [row, growth] : growing) {
    if (most != 0 && rows.size() > most) break;
    const std::string& place = row.file.empty() ? row.contract : row.file;
    rows.push_back({slope_text(growth.slope), grouped(row.spend.*measure.of), order_text(growth),
                    are_lines ? line_label(row) : clipped(row.name, 70),
                    are_lines ? row.name : place});
  }
  writer.table(fmt::format("The {} that grow fastest, in {}:", are_lines ? "lines" : "functions",
                           measure.label),
               "rrlll", rows);
}

Json growth_json(const Growth& growth) {
  return {{"order", growth.order},
          {"exponent", growth.exponent ? Json(*growth.exponent) : Json()},
          {"slope", growth.slope}};
}

Json growing_json(const std::vector<GrowingRow>& growing) {
  Json json = Json::array();
  for (const auto& [row, growth] : growing) {
    json.push_back({{"name", row.name},
                    {"contract", or_null(row.contract)},
                    {"file", or_null(row.file)},
                    {"line", row.line == 0 ? Json() : Json(row.line)},
                    {"cost", spend_json(row.spend)},
                    {"growth", growth_json(growth)}});
  }
  return json;
}

}  // namespace

std::string sweep_verdict(const Sweep& sweep) {
  if (!sweep.next) {
    const Limit& fullest = limit_named(sweep.points.back(), growing_limits(sweep).at(0));
    return fmt::format("The whole range fits. At {} it uses {} of the limit on {}.",
                       grouped(sweep.points.back().size),
                       percent(fullest.used, fullest.allowed.value_or(0)), fullest.label);
  }
  const SweepPoint& next = *sweep.next;
  std::string reason = "it fails, though not on a limit of the network's: " + next.failure;
  if (!next.limit.empty()) {
    const Limit& limit = limit_named(next, next.limit);
    reason = fmt::format("it exceeds the limit of {} {}.", grouped(limit.allowed.value_or(0)),
                         limit.label);
  }
  if (sweep.points.empty())
    return fmt::format("Nothing fits: at {} {}", grouped(next.size), reason);
  return fmt::format("The largest that fits is {}: at {} {}", grouped(sweep.points.back().size),
                     grouped(next.size), reason);
}

std::string sweep_text(const Sweep& sweep, const Measure& measure, std::size_t rows) {
  ReportWriter writer;
  if (!sweep.points.empty()) {
    writer.heading(fmt::format("{}, against {}", sweep.points[0].summary.call, sweep.varied));
    add_points(writer, sweep, measure);
  }
  std::vector<std::string> lines{sweep_verdict(sweep)};
  for (const std::string& note : sweep.notes) lines.push_back("Note: " + note);
  writer.paragraph(lines);
  if (sweep.points.size() < 2) return writer.text();
  std::vector<Cells> orders{{"", "Each more", "Growth"}};
  for (const Measure& each : measures) {
    const Growth growth = growth_of(sweep, each);
    orders.push_back({resource_label(each.name), slope_text(growth.slope), order_text(growth)});
  }
  writer.table("", "lrl", orders);
  add_growing(writer, growing_lines(sweep, measure), true, measure, rows);
  add_growing(writer, growing_functions(sweep, measure), false, measure, rows);
  return writer.text();
}

Json sweep_json(const Sweep& sweep, const Measure& measure) {
  Json json{{"format", "soroprof-sweep"},
            {"version", 1},
            {"varied", sweep.varied},
            {"largest", sweep.points.empty() ? Json() : Json(sweep.points.back().size)},
            {"limit", sweep.next ? or_null(sweep.next->limit) : Json()},
            {"failure", sweep.next ? Json(sweep.next->failure) : Json()},
            {"notes", sweep.notes},
            {"points", Json::array()}};
  for (const SweepPoint& point : sweep.points)
    json["points"].push_back({{"size", point.size}, {"cost", point.summary.resources}});
  for (const Measure& each : measures)
    json["growth"][each.name] = growth_json(growth_of(sweep, each));
  json["lines"] = growing_json(growing_lines(sweep, measure));
  json["functions"] = growing_json(growing_functions(sweep, measure));
  return json;
}

}  // namespace soroprof
