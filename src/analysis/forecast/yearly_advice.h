// The advice on a forecast's calls and code, by what it saves in a year.
#pragma once

#include "analysis/advice/summed_advice.h"
#include "analysis/forecast/breakdown.h"
#include "workload/workload.h"

namespace soroprof {

// `payments` are those of so many days. Each kind of call counts as often as it was made in them.
std::vector<SummedAdvice> yearly_advice(Workload& workload, const Payments& payments,
                                        std::uint64_t days);

}  // namespace soroprof
