#include "cli/gate_options.h"

#include "base/json.h"
#include "base/output_file.h"
#include "formats/text/unknowns_report.h"

namespace soroprof {
namespace {

std::uint64_t tolerance_in(const std::string& given) {
  constexpr std::size_t places = 4;
  constexpr std::uint64_t most = 1000 * parts_per_million;

  std::vector<std::string> parts =
      split(given.ends_with('%') ? given.substr(0, given.size() - 1) : given, '.');
  if (parts.size() == 1) parts.emplace_back();
  const bool is_decimal =
      parts.size() == 2 && parts[1].size() <= places && !(parts[0] + parts[1]).empty();
  const auto ppm =
      is_decimal ? parse_unsigned(parts[0] + parts[1] + std::string(places - parts[1].size(), '0'))
                 : std::nullopt;
  if (!ppm || *ppm > most)
    throw Error(fmt::format("--tolerance cannot be '{}'", given),
                "Give a percentage such as 2 or 0.5, with four decimals at most.");
  return *ppm;
}

ScopedLimit limit_in(const std::string& given) {
  std::vector<std::string> names = call_limit_names();
  append(names, code_limit_names());
  const std::size_t equals = given.rfind('=');
  const std::string what = given.substr(0, equals);
  const std::size_t dot = what.rfind('.');
  const std::string name = dot == std::string::npos ? what : what.substr(dot + 1);
  if (equals == std::string::npos || std::ranges::count(names, name) == 0)
    throw Error(
        fmt::format("--limit cannot be '{}'", given),
        "Write cpu=5000000 for every call, or pool::swap.fee=20000 for some. The names are " +
            joined(names, ", ") + ", and year for the yearly bill.");
  return {dot == std::string::npos ? "" : what.substr(0, dot), resource_named(name),
          number_in(given.substr(equals + 1), "--limit", 0, INT64_MAX)};
}

}  // namespace

std::uint64_t yearly_limit_in(const std::string& given) {
  if (!given.starts_with("year="))
    throw Error(fmt::format("--limit cannot be '{}'", given),
                "Write year=5000000000, in stroops. `soroprof bench` has limits on single calls.");
  return number_in(given.substr(given.find('=') + 1), "--limit", 0, INT64_MAX);
}

void add_gate_options(Options& options, GateOptions& gate) {
  options.group(OptionGroup::gate, [&] {
    options.text("--save-baseline", "NAME",
                 "Compare with this baseline if there is one, then save the run as it",
                 gate.save_as);
    options.text("--baseline", "NAME", "Compare with this baseline, and not with the previous run",
                 gate.baseline);
    options.flag("--reset", "Forget the previous run first", gate.reset);
    options.flag("--check", "Exit with 1 on a regression, a missing call, or a call past its limit",
                 gate.check);
  });
  add_cost_gate_options(options, gate.cost,
                        "The rise in CPU, memory, fee or code rent that is no regression [0]");
}

void add_cost_gate_options(Options& options, CostGate& gate, const char* help_for_tolerance) {
  options.group(OptionGroup::gate, [&] {
    options.add({"--tolerance", "PERCENT", help_for_tolerance,
                 [&](const std::string& given) { gate.tolerance_ppm = tolerance_in(given); }});
    options.add({"--limit", "[WHAT.]NAME=N",
                 "Exit with 1 if a call, some code or the year costs more, as in fee=20000",
                 [&](const std::string& given) {
                   if (!given.starts_with("year=")) return gate.limits.push_back(limit_in(given));
                   gate.year = std::min(gate.year.value_or(UINT64_MAX), yearly_limit_in(given));
                 },
                 Takes::one_each_time});
  });
}

void PullRequestFiles::add_options(Options& options) {
  options.output("--markdown-output", "Write that to a file, whatever is printed", markdown_file);
  options.output("--annotations-output",
                 "Write the GitHub commands that annotate the lines which rose", annotations_file);
}

void PullRequestFiles::write(const Document& comment, const BenchReport& gate) const {
  if (markdown_file) write_output(*markdown_file, comment.markdown());
  if (annotations_file)
    write_output(*annotations_file,
                 bench_annotations(gate, environment("GITHUB_WORKSPACE").value_or(".")));
}

void GateOutput::add_options(Options& options) {
  options.group(OptionGroup::gate, [&] {
    options.number("--top", "N", "How many rows of each table to show; 0 for all [5]", rows);
    options.format("--markdown", "Print a pull-request comment or a job summary", as_markdown);
    pull_request.add_options(options);
  });
}

void GateOutput::check(const Options& options, bool as_json) const {
  if (as_json && !pull_request.markdown_file)
    options.refuse({"--top"}, "on --json, which has every row", "Leave it out.");
}

void GateOutput::print(const BenchReport& report, bool as_json) const {
  pull_request.write(pull_request.markdown_file ? bench_comment(report, rows) : Document(), report);
  if (as_json) return print_json(bench_json(report));
  soroprof::print((as_markdown ? bench_comment : bench_report)(report, rows), as_markdown);
}

void add_accept_option(Options& options, std::vector<std::string>& names) {
  options.add({"--accept", "NAME", "Pass in spite of the unknown that a report names so",
               [&](const std::string& name) {
                 check_unknown_name(name);
                 names.push_back(name);
               },
               Takes::one_each_time});
}

void tell_of(const Unknowns& unknowns) {
  for (const std::string& line : unknown_lines(unknowns)) tell(line);
}

ExitCode conclude(const BenchReport& report) {
  for (const std::string& failure : report.failures) tell("failed: " + failure);
  if (report.saved) tell("Saved: " + report.saved->string());
  return exit_code(report.is_acceptable());
}

}  // namespace soroprof
