// What a candidate's settings are in the user's files, or as commands where no file can hold them.
#pragma once

#include "tools/optimize/optimization.h"

namespace soroprof {

// Throws an Error if a build script cannot be given the stack.
std::vector<SettingChange> changes_for(const Measurer& measurer, const Candidate& candidate);

// The text of a manifest or a build script, with its comments, and with that change made.
std::string with_change(const std::string& text, const SettingChange& change);

// They build the candidate once its changes are made.
std::vector<std::string> commands_for(const Measurer& measurer, const BuildSettings& settings);

}  // namespace soroprof
