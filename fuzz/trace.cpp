// Reads a trace, and reports on whatever is accepted.
#include "trace/trace.h"

#include "analysis/fee_frames.h"
#include "base/json.h"
#include "report/formats.h"
#include "report/json_report.h"
#include "report/summary.h"
#include "symbols/symbolize.h"
#include "target.h"

void soroprof::fuzz(ByteView input) {
  const Trace trace = read_trace(as_file(input));
  Profile profile = symbolize(trace.profile, trace.symbols);
  add_fee_frames(profile);
  summary(profile, cpu_metric(), true);
  full_report(profile);
  for (const Format& format : all_formats()) format.write(profile, cpu_metric());
}
