#include "monitor/alerts/alerts.h"

#include "base/json.h"
#include "cli/command.h"
#include "cli/store_options.h"
#include "monitor/store/schema.h"

namespace soroprof {
namespace {

// A filter that matches no call is an error, so that a typing mistake does not pass for no alerts.
void require_calls(const StoreCatalog& catalog, const CallFilter& filter) {
  const auto& all = catalog.series();
  if (all.empty()) return warn("the store holds no calls yet");
  if (std::ranges::none_of(all, [&](const auto& item) { return filter.admits(*item.second); })) {
    throw Error("no stored call has that network, contract and release",
                "`soroprof serve` lists those that there are.");
  }
}

struct AlertsCommand : Command {
  std::optional<std::string> store;
  std::uint64_t days = default_alert_days;
  CallFilter filter;
  std::string format = "markdown";
  bool as_json = false;

  AlertsCommand()
      : Command("alerts",
                "List a store's regressions, low headroom and budget failures; exit 1 if any",
                "soroprof alerts --db profiles.db") {
    add_store_option(options, store);
    options.number("--days", "N", "How far to look back from each network's latest call [7]", days,
                   1, 36'500U);
    options.text("-n,--network", "NAME", "Only this network's calls", filter.network);
    options.add(
        {"--contract", "ADDRESS", "Only the calls that reach this contract",
         [this](const std::string& address) { filter.contract = checked_contract(address); }});
    options.text("--release", "LABEL", "Only the calls with this label", filter.release);
    options.text("--format", "FORMAT", "markdown or json [markdown]", format);
    options.flag("--json", "The same as --format json", as_json);
  }

  ExitCode run() override {
    if (as_json && format != "json")
      options.refuse({"--format"}, "with --json", "Give one of them.");
    if (format != "json" && format != "markdown")
      throw Error("there is no format '" + format + "'", "Use markdown or json.");
    const auto database = open_store(store_address(store), DatabaseAccess::read);
    StoreReader reader(*database);
    std::vector<Alert> found;
    reader.read([&] {
      require_calls(reader.catalog(), filter);
      found = recent_alerts(reader, filter, days);
    });
    write_file("-", as_json || format == "json" ? to_text(alerts_json(found), 2) + "\n"
                                                : alerts_markdown(found, days));
    return exit_code(found.empty());
  }
};

const bool has_alerts = register_command<AlertsCommand>(Topic::monitoring, 30);

}  // namespace
}  // namespace soroprof
