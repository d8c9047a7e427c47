#include "features/compare/run_summary.h"

#include "base/crypto.h"
#include "base/json.h"

namespace soroprof {

std::string fingerprint_of(const Settings& settings) {
  return to_hex(sha256(to_text(settings_to_json(settings)))).substr(0, 16);
}

CostSummary summarize_run(const ProfiledCall& call, const Profile& profile) {
  CostSummary summary = summarize_costs(profile);
  summary.settings = call.input ? fingerprint_of(call.input->invocation.settings) : "unknown";
  return summary;
}

}  // namespace soroprof
