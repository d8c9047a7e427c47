#include "features/compare/run_summary.h"

#include "base/crypto.h"
#include "base/json.h"

namespace soroprof {

std::string fingerprint_of(const Settings& settings) {
  return to_hex(sha256(to_text(settings_to_json(settings)))).substr(0, 16);
}

CostSummary summarize_costs(const Trace& trace, const Profile& named,
                            const ContractLabels& labels) {
  CostSummary summary = summarize_costs(named, labels);
  summary.settings = trace.invocation ? fingerprint_of(trace.invocation->settings) : "unknown";
  return summary;
}

}  // namespace soroprof
