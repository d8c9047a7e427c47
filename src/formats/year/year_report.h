// What the gate and `compare` say of the yearly bill.
#pragma once

#include "analysis/forecast/year.h"
#include "base/json.h"
#include "formats/text/document.h"

namespace soroprof {

// Its four parts, and their total.
Json charges_json(const Charges& charges);

// "A year costs 320.50 XLM: …".
std::string year_sentence(const YearlyBill& bill);
Table year_change_table(const Charges& before, const Charges& after);

}  // namespace soroprof
