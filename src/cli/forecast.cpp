#include "analysis/forecast/forecast.h"

#include <fmt/format.h>

#include "analysis/forecast/year.h"
#include "base/file_names.h"
#include "cli/command.h"
#include "cli/gate_options.h"
#include "cli/local_options.h"
#include "cli/output.h"
#include "cli/rate_options.h"
#include "cli/source_options.h"
#include "cli/store_options.h"
#include "cli/workload_options.h"
#include "monitor/store/call_rates.h"
#include "monitor/store/schema.h"
#include "tools/forecast/forecast_report.h"

namespace soroprof {
namespace {

struct ForecastCommand : Command {
  WorkloadChoice choice{
      {.measures_constructors = true, .needs_calls = false, .builds_uncalled = true}};
  GivenRates rates;
  ForecastOptions period;
  std::optional<std::string> store;
  std::optional<std::string> network;
  std::vector<std::string> contracts;
  std::optional<std::uint64_t> limit;
  bool draws = false;
  Path page;
  bool with_source = true;
  std::size_t rows = 3;
  bool as_json = false;
  bool as_markdown = false;

  ForecastCommand()
      : Command("forecast", "Show what it costs to deploy the contracts and to run them for a year",
                "soroprof forecast\n"
                "soroprof forecast --calls-per-day swap=1000 --calls-per-day claim=1/7 --profile\n"
                "soroprof forecast --calls-per-day deposit=500 --new-users-per-day deposit=20\n"
                "soroprof forecast --db profiles.db --contract C…") {
    add_call_options(*this, choice);
    add_workload_options(options, choice);
    add_rate_options(options, rates);
    options.number("--days", "N", "How many days to forecast [365]", period.days, 1,
                   ForecastOptions::most_days);
    options.flag("--no-upkeep", "Let entries expire, so that the next call restores them",
                 period.has_upkeep, false);
    options.flag("--every-call", "Make each call on the host, which is slow at a high rate",
                 period.makes_every_call);
    options.group(OptionGroup::monitoring, [&] {
      options.text("--db", "DB", "Take the rates of this store's last 30 days", store);
      options.add(
          {"--contract", "ADDRESS", "Only the store's calls to this contract",
           [this](const std::string& given) { contracts.push_back(checked_contract(given)); },
           Takes::one_each_time});
      options.text("-n,--network", "NAME", "Only the store's calls on this network", network);
    });
    options.group(OptionGroup::gate, [&] {
      options.add({"--limit", "year=N", "Exit with 1 if a year costs more stroops, or is unknown",
                   [this](const std::string& given) { limit = yearly_limit_in(given); }});
      add_accept_option(options, choice.accepted);
    });
    options.group(OptionGroup::output, [&] {
      options.flag("--profile", "Write a page, as NAME.forecast.html", draws);
      options.output("-o,--output", "Another name for that file; - is standard output", page);
      options.flag("--no-source", "Leave your source text out of the page", with_source, false);
      options.number("--top", "N", "How much advice and how many rows of each split; 0 for all [3]",
                     rows);
      options.format("--json", "Print the forecast as JSON, and nothing else", as_json);
      options.format("--markdown", "Print it as Markdown", as_markdown);
    });
    add_local_ledger_options(options, choice.sources);
    add_build_options(options, choice.build);
    options.put_first({"--calls-per-day", "--new-users-per-day", "--db", "--scenario", "--tests",
                       "--profile", "--json"});
  }

  ExitCode run() override {
    check_options();
    if (store) read_store();
    const std::unique_ptr<Workload> workload = open_given_workload(options, choice);
    workload->load();
    const Forecast bill = forecast(*workload, rated_calls(*workload, rates), period);
    if (page != "-")
      as_json ? print_json(forecast_json(bill)) : print(forecast_report(bill, rows), as_markdown);
    if (draws || !page.empty()) {
      if (page.empty() || is_folder(page))
        page /= as_file_name(workload->path.filename().string()) + ".forecast.html";
      save_picture(page, forecast_page(bill, with_source), as_json || as_markdown);
    }
    if (as_json || page == "-") tell_of(bill.unknowns);
    if (!limit) return ExitCode::done;
    const std::string excess = past_yearly_limit(bill, *limit);
    if (!excess.empty()) tell("failed: " + excess);
    return exit_code(bill.unknowns.verdict(!excess.empty()) == Verdict::passes);
  }

 private:
  void check_options() {
    if (!store) options.refuse({"--contract", "--network"}, "without a store", "Add --db.");
    if (as_json) options.refuse({"--top"}, "on --json, which has every row", "Leave it out.");
    if (!draws && page.empty()) options.refuse({"--no-source"}, "without a page", "Add --profile.");
    if (limit && period.days != ForecastOptions().days)
      throw Error(fmt::format("--limit is on a year, and --days is {}", period.days),
                  "Leave one of them out.");
    take_crate_as_workspace(choice);
    refuse_idle_workspace(options, choice);
  }

  void read_store() {
    const auto database = open_store(*store, DatabaseAccess::read);
    StoreReader reader(*database);
    StoredRates stored;
    reader.read([&] { stored = read_call_rates(reader, network, contracts); });
    rates.observed = std::move(stored.rates);
    rates.observation = fmt::format(
        "The store's calls on {} from {} to {} go on at the same rates{}.",
        printable(stored.network), utc_time(stored.from), utc_time(stored.to - 1),
        stored.failed == 0 ? "" : ", without the " + grouped(stored.failed) + " that failed");
  }
};

const bool has_forecast = register_command<ForecastCommand>(Topic::improving, 5);

}  // namespace
}  // namespace soroprof
