// Calls the functions that a story does not, with invented arguments.
#pragma once

#include "analysis/growth/seed.h"

namespace soroprof {

// Deploys a story's only contract beside a few tokens, and guesses those of its constructor's
// arguments that are not given. Throws an Error if no guess deploys it.
std::unique_ptr<Seed> deploy_bare_contract(const SearchTerms& terms, const Story& bare);

// The name in the story of a contract that runs each Wasm of the search, by that Wasm's name.
std::map<std::string, std::string> subjects_in(const Seed& seed);

// Adds a step for each function of that contract which has none yet, and which a guess gets
// through.
void explore(Seed& seed, const std::string& subject, const std::string& contract);

}  // namespace soroprof
