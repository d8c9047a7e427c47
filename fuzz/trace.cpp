// Reads a trace, and reports on whatever is accepted.
#include "formats/trace/trace.h"

#include "base/json.h"
#include "formats/flamegraph/formats.h"
#include "formats/json/json_report.h"
#include "formats/text/summary.h"
#include "target.h"

void soroprof::fuzz(ByteView input) {
  const Profile profile = profile_of(read_trace(as_file(input)));
  static_cast<void>(summary(profile, cpu_metric(), true).text());
  full_report(profile);
  for (const Format& format : all_formats()) format.write(profile, cpu_metric());
}
