#include "cli/command.h"
#include "lsp/server.h"

namespace soroprof {
namespace {

struct LspCommand : Command {
  lsp::Settings settings;

  LspCommand()
      : Command("lsp", "Show costs in an editor, as a language server on standard input and output",
                "soroprof lsp\nsoroprof lsp --trace swap.trace.json") {
    SourceCostsRequest& workload = settings.workload;
    options.text("--scenario", "FILE", "Measure this scenario [soroprof.toml, or else the tests]",
                 workload.scenario);
    options.flag("--tests", "Measure the calls that the workspace's tests make",
                 workload.uses_tests);
    options.text("--trace", "FILE", "Show a saved call", workload.trace);
    options.text("--db", "STORE", "Show the last week of a store's traffic", workload.store);
    options.text("--baseline", "NAME", "Show changes since this baseline", workload.baseline);
    options.list("--features", "LIST", "Cargo features to turn on", workload.features);
    options.flag("--all-features", "Turn on all of a contract's Cargo features",
                 workload.all_features);
    options.flag("--no-default-features", "Turn off its default ones",
                 workload.no_default_features);
    options.add({"--profile-metric", "METRIC", "What the hints show: cpu, memory or fee [cpu]",
                 [&](const std::string& metric) { settings.metric = &cost_metric_named(metric); }});
    options.add(
        {"--stdio", "", "Does nothing; some editors always pass it", [](const std::string&) {}});
  }

  ExitCode run() override {
    settings.require_one_meaning();
    // The protocol sets these two exit codes.
    return exit_code(lsp::serve(settings));
  }
};

const bool has_lsp = register_command<LspCommand>(Topic::improving, 60);

}  // namespace
}  // namespace soroprof
