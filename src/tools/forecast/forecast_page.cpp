// The page of a forecast: its JSON, the sentences of its report, and the viewer's data for its
// tree.
#include "base/text.h"
#include "embedded/forecast_script.h"
#include "embedded/forecast_style.h"
#include "engine/profiler/listings.h"
#include "formats/flamegraph/formats.h"
#include "formats/text/unknowns_report.h"
#include "tools/forecast/forecast_report.h"

namespace soroprof {

std::string forecast_page(const Forecast& bill, bool with_source) {
  Profile sum = bill.breakdown.sum;
  sum.run.name = sum.run.call = "The fees of " + counted(bill.days, "day", "days");
  sum.run.network =
      "the deployment, the upkeep and every call, of which those that are alike were counted and "
      "not made";
  const Listings listings{with_source
                              ? source_listings(sum, bill.breakdown.symbols, SourceFor::page)
                              : std::vector<SourceListing>()};
  Json data = forecast_json(bill);
  data.update({{"headline", forecast_headline(bill)},
               {"events", mapped(forecast_events(bill),
                                 [](const auto& it) {
                                   return Json::array({it.first, it.second});
                                 })},
               {"doubts", unknown_lines(bill.unknowns)},
               {"profile", page_data(sum, fee_metric(), listings)}});
  return standalone_page("Forecast of " + bill.workload, embedded::forecast_script(),
                         embedded::forecast_style(), data);
}

}  // namespace soroprof
