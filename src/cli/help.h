// What --help prints, and the sections that it shares with the man page.
#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

namespace soroprof {

struct HelpEntry {
  std::string term;  // "-o, --output FILE", or a command's name.
  std::string meaning;
};

struct HelpSection {
  std::string heading;
  std::vector<HelpEntry> entries;
};

// Its arguments, then the options that most people need, then each group of the others.
std::vector<HelpSection> option_sections(const Command& command);
std::string heading_of(Topic topic);

std::string help_of(const Command& command);
std::string help_of(const Commands& commands);

}  // namespace soroprof
