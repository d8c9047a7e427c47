#include "formats/terminal/step_details.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "formats/text/phrases.h"
#include "query/single_calls.h"

namespace soroprof::terminal {
namespace {

// The byte at which to wrap the text: within `letters` characters, and after a space if possible.
std::size_t break_in(std::string_view text, std::size_t letters) {
  std::size_t end = 0;
  for (; end < text.size(); ++end) {
    const bool starts_letter = (static_cast<unsigned char>(text[end]) & 0xc0U) != 0x80;
    if (starts_letter && letters-- == 0) break;
  }
  const std::size_t space = text.substr(0, end).rfind(' ');
  return end == text.size() || space == std::string_view::npos ? end : space + 1;
}

class Fields {
 public:
  Fields(std::size_t width, std::size_t label_width)
      : label_width_(label_width), room_(std::max(width, label_width + 8) - label_width) {}

  void add(std::string_view label, std::string_view text, Style style = Style::plain) {
    for (; !text.empty(); label = "") {
      const std::size_t end = break_in(text, room_);
      lines.push_back({{fmt::format("{:<{}}", label, label_width_), Style::quiet},
                       {std::string(text.substr(0, end)), style}});
      text.remove_prefix(end);
    }
  }

  std::vector<Line> lines;

 private:
  std::size_t label_width_;
  std::size_t room_;
};

void add_span(Fields& fields, const Profile& profile, const Span& span) {
  const std::uint64_t total = profile.run.cost.cpu;
  fields.add("So far", fmt::format("{} before, {} after ({})", grouped(span.start_cpu),
                                   grouped(span.end_cpu), percent(span.end_cpu, total)));
  if (span.end_memory > 0) fields.add("Memory", grouped(span.end_memory) + " bytes after");
  fields.add("Result", span.result, span.ok ? Style::good : Style::bad);
  const std::vector<std::string> arguments = shown_arguments(profile, span);
  for (const std::string& argument : arguments)
    fields.add(&argument == &arguments.front() ? "Arguments" : "", argument);
}

}  // namespace

std::vector<Line> call_details(const Steps& steps, std::size_t step, std::size_t width) {
  const CallStep& call = steps[step];
  const Frame& frame = steps.frame_of(step);
  const RunInfo& run = steps.profile().run;
  Fields fields(width, 10);
  fields.add("Call", step == 0 ? run.call : steps.profile().labels.title(frame), Style::strong);
  if (step == 0 || step == steps.failure()) {
    for (const auto& [label, text] : cause_lines(steps.profile()))
      fields.add(label == "What to do" ? "To do" : label, text, Style::bad);
  }
  fields.add("Cost", fmt::format("{} CPU instructions ({})", grouped(call.cpu),
                                 percent(call.cpu, run.cost.cpu)));
  if (call.span != nullptr) add_span(fields, steps.profile(), *call.span);
  if (call.suspicion && !call.failed) fields.add("Suspect", call.suspicion->reason, Style::warning);

  fields.add("Contract", frame.contract);
  if (step == 0) {
    fields.add("Result", run.result, call.failed ? Style::bad : Style::good);
    for (const std::string& note : steps.notes()) fields.add("Note", note, Style::warning);
    for (const std::string& line : log_lines(steps.profile())) fields.add("Log", line);
    for (const Risk& risk : run.risks.value_or(Risks()))
      fields.add("Risk", risk_sentence(risk, steps.profile()), Style::warning);
    fields.add("Hash", run.transaction);
  }
  return std::move(fields.lines);
}

std::vector<Line> source_details(const Steps& steps, std::size_t step,
                                 const std::vector<SourceListing>& sources, std::size_t rows) {
  const CallTree& tree = steps.profile().tree;
  if (steps[step].line == NodeId::root) return {{{"This step has no source line.", Style::quiet}}};
  const Node& node = tree[steps[step].line];
  const Frame& function = tree[node.frame];
  const std::optional<FailureSite>& site = steps.profile().site;
  const SourceLine at =
      site && site->function == node.frame && site->at.line != 0 && step == steps.failure()
          ? site->at
          : node.at;
  std::vector<Line> lines{{{steps.profile().label(at), Style::strong},
                           {" in " + steps.profile().labels.name(function), Style::quiet}}};
  const auto source = std::ranges::find(sources, tree[at.file], &SourceListing::file);
  if (source == sources.end() || rows < 2) return lines;
  const std::size_t first = at.line - std::min<std::size_t>((rows - 2) / 2, at.line - 1);
  for (std::size_t line = first; line <= source->lines.size() && lines.size() < rows; ++line) {
    const bool here = line == at.line;
    lines.push_back({{fmt::format("{}{:>4} {}", here ? ">" : " ", line, source->lines[line - 1]),
                      here ? Style::strong : Style::quiet}});
  }
  return lines;
}

std::vector<Line> storage_details(const Steps& steps, std::size_t step, std::size_t rows,
                                  std::size_t width) {
  const std::vector<StorageChange>& changes = steps.changes();
  auto change = std::ranges::upper_bound(changes, step, {}, Steps::step_of);
  if (change == changes.begin()) return {{{"None up to this step.", Style::quiet}}};
  Fields fields(width, 2);
  while (change != changes.begin() && fields.lines.size() < rows) {
    --change;
    const Frame& frame = steps.frame_of(Steps::step_of(*change));
    fields.lines.push_back({{steps.profile().labels.key(frame), Style::storage},
                            {" of " + abbreviated(frame.contract), Style::quiet}});
    fields.add("", Steps::text_of(*change),
               Steps::step_of(*change) == step ? Style::strong : Style::plain);
  }
  return std::move(fields.lines);
}

}  // namespace soroprof::terminal
