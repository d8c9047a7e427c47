// A forecast as a report, as JSON and as a page.
#pragma once

#include "analysis/forecast/forecast.h"
#include "base/json.h"
#include "formats/text/document.h"

namespace soroprof {

// At most `rows` of each split; 0 means all.
Document forecast_report(const Forecast& bill, std::size_t rows);
Json forecast_json(const Forecast& bill);
std::string forecast_page(const Forecast& bill, bool with_source);

// "365 days of soroprof.toml, on protocol 29 with …".
std::string forecast_headline(const Forecast& bill);
// What will happen in the period, each after its label.
std::vector<std::pair<std::string, std::string>> forecast_events(const Forecast& bill);

}  // namespace soroprof
