// Puts a candidate's settings where a plain build finds them.
#pragma once

#include "features/optimize/optimization.h"

namespace soroprof {

// Throws an Error if a variable would hide the flags that are to be tried.
void require_plain_environment();

std::vector<SettingChange> changes_for(const Measurer& measurer, const BuildSettings& settings);
// For a level of wasm-opt, which no file can set. Empty `level` leaves it out.
std::vector<std::string> commands_for(const Measurer& measurer, const std::string& level);

// The text of a manifest or a config file, with its comments, and with that change made. A flag
// takes the place of one that differs only in its number.
std::string with_change(const std::string& text, const SettingChange& change);

// Edits the files, and builds with them. Unless that gives the code that was measured, it puts them
// back and throws an Error.
void apply_best(const Measurer& measurer, const Optimization& found);

}  // namespace soroprof
