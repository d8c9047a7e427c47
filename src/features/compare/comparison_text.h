// The tables of a comparison, which `compare` and `bench` share.
#pragma once

#include "features/compare/comparison.h"
#include "formats/text/report_writer.h"

namespace soroprof {

// "+1.25%", "new", or empty for no change.
std::string relative_change(std::uint64_t before, std::uint64_t after);
// "+1,204", or "0".
std::string absolute_change(std::uint64_t before, std::uint64_t after);
// "bytes written" for write_bytes.
std::string resource_label(const std::string& name);
// "src/lib.rs:12"; for a line that only a baseline has, its place in its function.
std::string line_label(const CostRow& line);

// The measures, and the other resources that changed. `with_phases` splits the CPU.
void add_totals(ReportWriter& writer, const Comparison& comparison, bool with_phases);
// The functions, lines and keys that changed: at most `most` of each, or with 0 all.
void add_changed_rows(ReportWriter& writer, const Comparison& comparison, const Metric& metric,
                      std::size_t most);

}  // namespace soroprof
