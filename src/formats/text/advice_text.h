// Advice as a terminal shows it.
#pragma once

#include "analysis/advice/summed_advice.h"

namespace soroprof {

// "Saves about 1,200 stroops and 30,000 CPU instructions (estimated). That helps the fee."
std::string saving_sentence(const Advice& advice, std::uint64_t calls_per_day = 0);

// 0 items means all.
std::string advice_text(const Profile& profile, std::size_t items);
// Empty if there is none.
std::string summed_advice_text(const std::vector<SummedAdvice>& advice, std::size_t items);

}  // namespace soroprof
