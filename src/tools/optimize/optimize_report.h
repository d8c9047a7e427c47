// A search for better settings, as text, as JSON and as a chart.
#pragma once

#include "formats/text/document.h"
#include "tools/optimize/optimization.h"

namespace soroprof {

// "opt-level 3, stack 32,768".
std::string settings_text(const BuildSettings& settings);
// How it compares with the present build, or why it was rejected.
std::string outcome_text(const Measurement& present, const Candidate& candidate);
std::string break_even_text(const BreakEven& point);
// What became of the stack, and why.
std::string stack_sentence(const Optimization& found);
// Why the candidate that is held back cannot be applied, and what would settle it.
std::vector<std::string> held_back_lines(const Optimization& found);

Document optimization_report(const Optimization& found);
Json optimization_json(const Optimization& found);
std::string optimization_chart(const Optimization& found);

}  // namespace soroprof
