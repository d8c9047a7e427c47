#include "base/json.h"
#include "cli/messages.h"
#include "cli/store_options.h"
#include "monitor/alerts/alert_formats.h"
#include "monitor/store/schema.h"

namespace soroprof {
namespace {

bool wants_json(const Arguments& arguments) {
  const std::string format = arguments.text("--format").value_or("markdown");
  if (format != "json" && format != "markdown")
    throw Error("there is no format '" + format + "'", "Use markdown or json.");
  return format == "json" || arguments.has("--json");
}

// A check that looked at nothing must not pass for one that found nothing.
void require_calls(StoreReader& reader, const CallFilter& filter) {
  reader.read([&] {
    const auto& all = reader.catalog().series();
    if (all.empty()) return warn("the store holds no calls yet");
    if (std::ranges::none_of(all, [&](const auto& item) { return filter.admits(*item.second); })) {
      throw Error("no stored call has that network, contract and release",
                  "`soroprof serve` lists those that there are.");
    }
  });
}

ExitCode alerts(const Arguments& arguments) {
  const bool as_json = wants_json(arguments);
  const std::uint64_t days = arguments.number("--days", 1, 36'500).value_or(default_alert_days);
  CallFilter filter{.network = arguments.text("--network"), .release = arguments.text("--release")};
  if (const auto contract = arguments.text("--contract"))
    filter.contract = checked_contract(*contract);
  const auto database = open_store(chosen_store(arguments), DatabaseAccess::read);
  StoreReader reader(*database);
  require_calls(reader, filter);
  const std::vector<Alert> found = recent_alerts(reader, filter, days);
  write_file("-", as_json ? to_text(alerts_json(found), 2) + "\n" : alerts_markdown(found, days));
  return found.empty() ? ExitCode::done : ExitCode::check_failed;
}

Command alerts_command() {
  return {"alerts", "List a store's regressions, low headroom and budget failures; exit 1 if any",
          "soroprof alerts --db profiles.db",
          store_options() +
              Options{{"--days", "N", "How far to look back from the latest stored call [7]"},
                      {"-n,--network", "NAME", "Only this network's calls"},
                      {"--contract", "ADDRESS", "Only the calls that reach this contract"},
                      {"--release", "LABEL", "Only the calls with this label"},
                      {"--format", "FORMAT", "markdown or json [markdown]"},
                      {"--json", "", "The same as --format json"}},
          alerts};
}

const Registration alerts_registration(220, alerts_command);

}  // namespace
}  // namespace soroprof
