#include "cli/help.h"

#include <fmt/format.h>

#include <map>
#include <optional>

#include "base/text.h"

namespace soroprof {
namespace {

constexpr std::size_t help_width = 100;

const char* group_heading(OptionGroup group) {
  switch (group) {
    case OptionGroup::calls: return "Choosing the calls";
    case OptionGroup::gate: return "Baselines and the gate";
    case OptionGroup::output: return "Reports and files";
    case OptionGroup::monitoring: return "Keeping a store";
    case OptionGroup::serving: return "The web app";
    case OptionGroup::build: return "Building";
    case OptionGroup::ledger: return "The ledger";
    case OptionGroup::simulation: return "Simulating";
    case OptionGroup::replay: return "Replaying";
    case OptionGroup::network_name: return "The network";
    case OptionGroup::server: return "The RPC server";
  }
  return "";
}

HelpEntry entry_of(const Option& option) {
  const std::string value = option.value + (option.takes == Takes::many ? "..." : "");
  if (option.is_positional()) return {value, option.help};
  return {replaced(option.names, ",", ", ") + (value.empty() ? "" : " " + value), option.help};
}

// The meaning starts at `column`, on a line of its own if the term is too long, and wraps to it.
std::string entry_text(const HelpEntry& entry, std::size_t column) {
  std::vector<std::string> lines{"  " + entry.term};
  if (character_count(lines[0]) + 2 > column) lines.emplace_back();
  for (const std::string& word : split(entry.meaning, ' ')) {
    if (character_count(lines.back()) + character_count(word) >= help_width) lines.emplace_back();
    lines.back() = fmt::format("{:<{}} {}", lines.back(), column - 1, word);
  }
  return joined(lines, "\n") + "\n";
}

std::string sections_text(const std::vector<HelpSection>& sections, std::size_t column) {
  std::string text;
  for (const HelpSection& section : sections) {
    text += "\n" + section.heading + ":\n";
    for (const HelpEntry& entry : section.entries) text += entry_text(entry, column);
  }
  return text;
}

}  // namespace

std::vector<HelpSection> option_sections(const Command& command) {
  std::vector<HelpEntry> arguments;
  std::map<std::optional<OptionGroup>, std::vector<HelpEntry>> by_group;
  for (const Option& option : command.options.all()) {
    std::optional<OptionGroup> group;
    if (!option.is_first && !option.groups.empty()) group = option.groups.front();
    (option.is_positional() ? arguments : by_group[group]).push_back(entry_of(option));
  }
  std::vector<HelpSection> sections;
  if (!arguments.empty()) sections.push_back({"Arguments", arguments});
  const char* first_heading = by_group.size() > 1 ? "Main options" : "Options";
  for (const auto& [group, entries] : by_group)
    sections.push_back({group ? group_heading(*group) : first_heading, entries});
  return sections;
}

std::string heading_of(Topic topic) {
  switch (topic) {
    case Topic::profiling: return "Profile calls";
    case Topic::traces: return "Look into a saved trace";
    case Topic::improving: return "Compare and improve";
    case Topic::monitoring: return "Watch a network";
    case Topic::setup: return "Build and set up";
  }
  return "";
}

std::string help_of(const Command& command) {
  std::string usage = "soroprof " + command.name + " [OPTIONS]";
  for (const Option& option : command.options.all()) {
    if (option.is_positional()) usage += " [" + entry_of(option).term + "]";
  }
  if (command.after_dashes != nullptr) usage += " [-- FUNCTION --ARGUMENT VALUE...]";
  return fmt::format("{}\n\nUsage: {}\n\nExample:\n  {}\n{}", command.summary, usage,
                     replaced(command.example, "\n", "\n  "),
                     sections_text(option_sections(command), 32));
}

std::string help_of(const Commands& commands) {
  std::vector<HelpSection> sections;
  for (const Command& command : commands) {
    const std::string heading = heading_of(command.topic);
    if (sections.empty() || sections.back().heading != heading) sections.push_back({heading});
    sections.back().entries.push_back({command.name, command.summary});
  }
  sections.push_back({"Options",
                      {{"-h, --help", "Print this help, or after a command, its own"},
                       {"-V, --version", "Print the version, and those of the hosts"}}});
  return "soroprof says which Rust line, host call and storage key spent each instruction and "
         "byte\n"
         "of a Soroban call. The parts add up to exactly what the network charged.\n\n"
         "Usage: soroprof COMMAND [OPTIONS]\n" +
         sections_text(sections, 17) + "\nStart with `soroprof demo`.\n";
}

}  // namespace soroprof
