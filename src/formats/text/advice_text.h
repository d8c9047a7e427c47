// Advice in words.
#pragma once

#include "analysis/advice/summed_advice.h"
#include "formats/text/document.h"

namespace soroprof {

// "Saves 1,200 stroops, 30,000 CPU instructions (estimated), which helps the fee."
std::string saving_sentence(const Advice& advice, std::uint64_t calls_per_day = 0);

// The best `most` pieces, or with 0 all. It is empty if no advice was looked for.
Document advice_report(const Profile& profile, std::size_t most);
// It is empty if there is no advice.
Document summed_advice_report(const std::vector<SummedAdvice>& advice, std::size_t most);

}  // namespace soroprof
