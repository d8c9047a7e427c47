// Advice in words.
#pragma once

#include "analysis/advice/summed_advice.h"
#include "formats/text/document.h"

namespace soroprof {

// "Saves 1,200 stroops, 30,000 CPU instructions (estimated), which helps the fee."
std::string saving_sentence(const Advice& advice, double calls_per_day = 0);
std::string saving_sentence(const SummedAdvice& item);
// Its finding, and then its change with what that gives up.
Lines advice_details(const Advice& advice);

// The best `most` pieces, or with 0 all. It is empty if no advice was looked for.
Document advice_report(const Profile& profile, std::size_t most);
// It is empty if there is no advice.
Document summed_advice_report(const std::vector<SummedAdvice>& advice, std::size_t most);

}  // namespace soroprof
