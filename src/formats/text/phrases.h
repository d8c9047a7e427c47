// What the summary, the JSON, the page and the image all say of a run.
#pragma once

#include <string>
#include <vector>

#include "model/profile.h"
#include "model/run_info.h"

namespace soroprof {

// "testnet, ledger 9, protocol 27, 2026-06-19T08:15:00Z".
std::string where_it_ran(const RunInfo& run);
// Why the run has its fidelity, to follow the name of that fidelity.
std::string fidelity_reason(const RunInfo& run);
// Everything else that a reader must know before trusting the figures.
std::vector<std::string> caveats(const Profile& profile);

// "src/lib.rs:38, in quote", which says so if it is in doubt. Empty with no site.
std::string site_phrase(const Profile& profile);
std::string risk_sentence(const Risk& risk, const Profile& profile);
// Each line that a contract logged, after its name.
std::vector<std::string> log_lines(const Profile& profile);
// The cause, its details, its place and its remedy, each with a label. Empty for a success.
std::vector<std::pair<std::string, std::string>> cause_lines(const Profile& profile);

// Empty for a run that is not a simulation.
std::vector<std::string> simulation_sentences(const RunInfo& run);

}  // namespace soroprof
