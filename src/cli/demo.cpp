#include "workload/scenario/demo.h"

#include "cli/command.h"
#include "cli/output.h"
#include "cli/source_options.h"
#include "cli/store_options.h"
#include "ledger/past/sources.h"
#include "monitor/ingest/demo_traffic.h"
#include "monitor/web/server.h"
#include "workload/scenario/scenario_workload.h"

namespace soroprof {
namespace {

struct DemoCommand : Command {
  Sources sources;
  Output output;
  bool serves = false;
  std::uint64_t calls = 6000;
  std::optional<std::string> store;
  ServeOptions serving;

  DemoCommand()
      : Command("demo", "Profile a built-in example, with no network and no files",
                "soroprof demo") {
    output.add_options(options);
    add_replay_options(options, sources);
    add_protocol_option(options, sources, "Run it on another protocol's host [29]");
    options.flag("--serve",
                 "Show generated traffic in the web app, with a regression and an improvement",
                 serves);
    options.group(OptionGroup::serving, [&] {
      options.number("--calls", "N", "How many calls to generate [6000]", calls, 1, 100'000'000U);
      options.text("--db", "DB", "Keep them in this new store", store);
      add_serve_options(options, serving);
    });
  }

  ExitCode run() override {
    if (serves) {
      const std::string remedy = "Leave it out, or --serve.";
      for (const OptionGroup group : {OptionGroup::output, OptionGroup::replay})
        options.refuse(group, "with --serve", remedy);
      options.refuse({"--protocol-version"}, "with --serve", remedy);
      check_serve_options(serving);
      const ScratchFolder folder;
      const std::string address = store.value_or(folder / "demo.db");
      make_demo_store(address, calls);
      serve_until_stopped(address, serving);
      return ExitCode::done;
    }
    options.refuse(OptionGroup::serving, "without the web app", "Add --serve.");
    output.writes_profile = true;
    sources.replay.spans = output.prepare();
    SymbolFinder symbols = sources.symbols();
    ScenarioWorkload demo(demo_scenario(symbols), {}, {sources});
    demo.symbols = std::move(symbols);
    demo.load();
    demo.run({Depth::evidence}, in_order([&](const WorkloadCall&, const CallResult& result) {
               output.write(result.call);
             }));
    return ExitCode::done;
  }
};

const bool has_demo = register_command<DemoCommand>(Topic::profiling, 10);

}  // namespace
}  // namespace soroprof
