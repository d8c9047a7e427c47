#include "tools/optimize/search.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/crypto.h"
#include "base/json.h"
#include "base/task.h"
#include "engine/wasm/stack_shortfall.h"
#include "project/cargo/cargo_config.h"
#include "project/cargo/deploy_checks.h"
#include "tools/optimize/changes.h"
#include "tools/optimize/optimize_report.h"

namespace soroprof {
namespace {

class Search {
 public:
  Search(const Measurer& measurer, const SearchOptions& options)
      : measurer_(measurer),
        contracts_(measurer.contracts()),
        options_(options),
        found_{.workload = measurer.workload().title, .goal = options.goal} {
    found_.goal.rent_ledgers =
        static_cast<std::uint64_t>(measurer.workload().view.settings.min_persistent_ttl);
    Candidate& present =
        found_.candidates.emplace_back(Candidate{.measurement = measurer.before()});
    for (const WorkloadContract& contract : contracts_) {
      present.builds[sha256(contract.wasm)] = contract.wasm;
      found_.packages.push_back(printable(contract.package));
    }
  }

  Optimization run() && {
    try_stack();
    if (!options_.only_stack) {
      try_opt_levels();
      try_lto();
      try_packages();
      check_other_stacks();
      try_commands();
      measure_dead_code();
    }
    find_held_back();
    found_.changes = changes_for(measurer_, best());
    add_notes();
    return std::move(found_);
  }

 private:
  [[nodiscard]] const Candidate& best() const { return found_.candidates[found_.best]; }
  [[nodiscard]] bool wants_speed() const {
    return found_.goal.kind == GoalKind::cpu || found_.goal.kind == GoalKind::fee;
  }

  // As TOML, in the best build so far.
  [[nodiscard]] std::string setting(const std::vector<std::string>& keys,
                                    const std::string& otherwise) const {
    if (const auto tried = best().settings.profile.find(keys);
        tried != best().settings.profile.end())
      return tried->second;
    const Json own = profile_setting(measurer_.workspace(), contracts_[0].crate->profile, keys);
    return own.is_null() ? otherwise : to_text(own);
  }
  [[nodiscard]] std::string opt_level() const { return setting({"opt-level"}, "3"); }
  [[nodiscard]] bool builds_for_size() const { return opt_level().starts_with('"'); }

  void try_stack() {
    found_.stack = plan(named(best().builds));
    const std::uint64_t size = options_.stack_size.value_or(found_.stack.size);
    if (options_.stack_size || found_.stack.saves_pages) attempt({.stack_size = size});
  }

  void try_opt_levels() {
    std::vector<std::string> levels{R"("s")", R"("z")", "2", "3"};
    if (wants_speed()) levels = {"2", "3", R"("s")", R"("z")"};
    std::erase(levels, opt_level());
    BuildSettings settings = best().settings;
    for (const std::string& level : levels) {
      settings.profile[{"opt-level"}] = level;
      attempt(settings);
    }
  }

  void try_lto() {
    BuildSettings settings = best().settings;
    const std::string lto = setting({"lto"}, "false");
    const bool is_whole = lto == "true" || lto == R"("fat")";
    if (!is_whole) settings.profile[{"lto"}] = "true";
    if (setting({"codegen-units"}, "16") != "1") settings.profile[{"codegen-units"}] = "1";
    if (settings == best().settings) settings.profile[{"lto"}] = R"("thin")";
    attempt(settings);
  }

  // Each package in turn gets the opposite aim to the rest. "*" is all from outside the workspace.
  void try_packages() {
    std::vector<std::string> packages = mapped(contracts_, &WorkloadContract::package);
    packages.emplace_back("*");
    for (const CargoPackage& package : measurer_.workspace().packages) {
      if (!measurer_.measures(package)) continue;
      for (const std::string& dependency : package.dependencies) add_once(packages, dependency);
    }
    for (const std::string& package : packages) {
      const std::vector<std::string> keys{"package", package, "opt-level"};
      BuildSettings settings = best().settings;
      settings.profile[keys] = setting(keys, opt_level()).starts_with('"') ? "3" : R"("z")";
      attempt(settings);
    }
  }

  // These come last, so that no candidate which can be applied is built on one of them.
  void try_commands() {
    std::size_t best_of_all = found_.best;
    const auto consider = [&](const BuildSettings& settings) {
      attempt(settings);
      const Candidate& last = found_.candidates.back();
      if (last.settings == settings && last.is_safe() &&
          found_.goal.prefers(*last.measurement, *found_.candidates[best_of_all].measurement))
        best_of_all = found_.candidates.size() - 1;
    };
    // LLVM's own thresholds are 5 at opt-level z, 50 at s, 225 at 2 and 250 at 3.
    BuildSettings settings = best().settings;
    for (const std::uint32_t threshold :
         builds_for_size() ? std::array{25U, 100U} : std::array{75U, 600U}) {
      settings.inline_threshold = threshold;
      consider(settings);
    }
    settings = found_.candidates[best_of_all].settings;
    for (const char* level : {"-O3", "-Os", contracts_[0].crate->optimize ? "" : "-Oz"}) {
      settings.wasm_opt = level;
      consider(settings);
    }
    if (best_of_all == found_.best) return;
    found_.by_command = best_of_all;
    found_.commands = commands_for(measurer_, found_.candidates[best_of_all].settings);
  }

  // This is no candidate, since no setting or command gives that build. It shows what an edit to
  // the source would save.
  void measure_dead_code() {
    if (const auto refusal = refusal_of(
            [&] { found_.without_dead_code = try_without_dead_code(measurer_, best().builds); }))
      found_.notes.push_back(printable(fmt::format(
          "A build without its dead code could not be measured: {}.", refusal->what())));
  }

  void attempt(const BuildSettings& settings) {
    if (std::ranges::count(found_.candidates, settings, &Candidate::settings) > 0) return;
    // The first is always tried, since that is most often the stack, which saves the most.
    found_.ran_out_of_time = found_.candidates.size() > 1 &&
                             std::chrono::steady_clock::now() - start_ >= options_.time_limit;
    if (found_.ran_out_of_time) return;
    tell(fmt::format("Candidate {}: {}", found_.candidates.size(), settings_text(settings)));
    Candidate candidate{settings};
    if (const auto refusal = refusal_of([&] { build_and_measure(candidate); }))
      candidate.rejection = printable(refusal->what());
    tell("  " + outcome_text(found_.before(), candidate));
    found_.candidates.push_back(std::move(candidate));
    choose_best();
  }

  void build_and_measure(Candidate& candidate) const {
    candidate.builds = measurer_.build(candidate.settings);
    const auto same = std::ranges::find(found_.candidates, candidate.builds, &Candidate::builds);
    const bool is_known = same != found_.candidates.end() && same->measurement;
    Measurement measurement = is_known ? *same->measurement : measurer_.measure(candidate.builds);
    for (const WorkloadContract& contract : contracts_)
      require_deployable(contract, candidate.builds.at(sha256(contract.wasm)));
    // This throws if its settings cannot be written.
    changes_for(measurer_, candidate);
    candidate.stack_doubt = doubt_about(candidate.settings, named(candidate.builds));
    candidate.unknowns = unknowns_about(candidate, measurement);
    candidate.measurement = std::move(measurement);
  }

  [[nodiscard]] Unknowns unknowns_about(const Candidate& candidate,
                                        const Measurement& measurement) const {
    Unknowns unknowns;
    if (candidate.builds != found_.candidates[0].builds) unknowns = measurement.unknowns;
    for (const CargoPackage& package : other_contracts(candidate.settings))
      unknowns.add({UnknownKind::left_out, printable(package.name),
                    printable(fmt::format("the Cargo profile holds for {} too, and no call of the "
                                          "workload runs that contract",
                                          package.name)),
                    "Call it in the workload."});
    unknowns.accept(measurer_.workload().options.accepted);
    return unknowns;
  }

  // Nothing is applied that `build` would then refuse.
  void require_deployable(const WorkloadContract& contract, const Bytes& wasm) const {
    if (home_path_in(contract.wasm).empty())
      require_no_home_path(wasm, measurer_.workspace(), package_of(contract));
    if (const auto shortfall = wasm::stack_shortfall(wasm::decode(wasm), contract.package);
        shortfall && shortfall->is_certain)
      throw Error(shortfall->cause, shortfall->remedy);
  }

  [[nodiscard]] CargoPackage package_of(const WorkloadContract& contract) const {
    return chosen_packages(measurer_.workspace(), contract.package)[0];
  }

  void choose_best() {
    // A stack that the user names is kept, even if it costs more than the present one.
    const Candidate& first = found_.candidates[1];
    found_.best =
        options_.stack_size && first.can_be_applied() && first.builds != found_.candidates[0].builds
            ? 1
            : 0;
    for (std::size_t i = 1; i < found_.candidates.size(); ++i) {
      const Candidate& candidate = found_.candidates[i];
      if (candidate.can_be_applied() && found_.goal.prefers(*candidate.measurement, found_.after()))
        found_.best = i;
    }
  }

  void find_held_back() {
    for (std::size_t i = 1; i < found_.candidates.size(); ++i) {
      const Candidate& candidate = found_.candidates[i];
      const Candidate& rival = found_.candidates[found_.held_back.value_or(found_.best)];
      if (candidate.verdict() == Verdict::unknown && candidate.stack_doubt.empty() &&
          !candidate.settings.needs_command() &&
          found_.goal.prefers(*candidate.measurement, *rival.measurement))
        found_.held_back = i;
    }
  }

  // Other settings give other frames, so each build has a bound of its own.
  [[nodiscard]] std::string doubt_about(const BuildSettings& settings,
                                        const std::vector<NamedWasm>& builds) const {
    if (options_.stack_size) return "";
    if (settings.stack_size && !found_.stack.obstacle.empty()) return found_.stack.obstacle;
    const StackPlan own = plan(builds);
    // A stack that the user has made small may be too small for larger frames too.
    if (!settings.stack_size && (!own.obstacle.empty() || own.bound <= found_.stack.bound))
      return "";
    if (!own.obstacle.empty()) return own.obstacle;
    const std::uint64_t size = settings.stack_size.value_or(own.present);
    return own.bound + own.bound / 8 <= size
               ? ""
               : fmt::format("a call may use {} bytes of it", grouped(own.bound));
  }

  // Those that the settings may change, and that the workload does not run. A profile holds for the
  // whole workspace, unless it names a measured package that no other package uses.
  [[nodiscard]] std::vector<CargoPackage> other_contracts(const BuildSettings& settings) const {
    std::vector<CargoPackage> others = measurer_.workspace().packages;
    std::erase_if(others, [&](const CargoPackage& package) { return measurer_.measures(package); });
    const auto is_private = [&](const auto& setting) {
      const std::vector<std::string>& keys = setting.first;
      return keys.size() > 1 &&
             std::ranges::count(contracts_, keys[1], &WorkloadContract::package) > 0 &&
             std::ranges::none_of(others, [&](const CargoPackage& other) {
               return std::ranges::count(other.dependencies, keys[1]) > 0;
             });
    };
    if (std::ranges::all_of(settings.profile, is_private)) return {};
    std::erase_if(others, [](const CargoPackage& package) {
      return !package.is_contract || package.needs_testutils;
    });
    return others;
  }

  // Why a profile's settings will not do for a contract that the workload does not run. wasm-opt
  // adds no frame, so its bound is known without it.
  [[nodiscard]] std::string doubt_about_others(const BuildSettings& settings) const {
    const CrateOptions& like = contracts_[0].crate.value();
    for (const CargoPackage& package : other_contracts(settings)) {
      tell(fmt::format("Bounding the stack of {}, which the workload does not run.", package.name));
      const CrateOptions crate{.path = package.manifest,
                               .profile = like.profile,
                               .cli = like.cli,
                               .locked = like.locked,
                               .candidate = {{.profile = settings.profile, .wasm_opt = ""}}};
      if (const auto refusal = refusal_of(
              [&] { require_enough_stack(wasm::decode(build_crate(crate).wasm), package); }))
        return printable(refusal->what());
    }
    return "";
  }

  void check_other_stacks() {
    while (!best().settings.profile.empty()) {
      const std::string doubt = doubt_about_others(best().settings);
      if (doubt.empty()) return;
      found_.candidates[found_.best].stack_doubt = doubt;
      choose_best();
    }
  }

  [[nodiscard]] std::vector<NamedWasm> named(const Builds& builds) const {
    return mapped(contracts_, [&](const WorkloadContract& contract) {
      return NamedWasm{contract.package, builds.at(sha256(contract.wasm))};
    });
  }

  [[nodiscard]] StackPlan plan(const std::vector<NamedWasm>& builds) const {
    const std::uint64_t peak =
        std::ranges::max(mapped(found_.before().calls, &WorkloadFigures::stack_peak));
    return plan_stack(builds, peak, measurer_.workload().view.ledger.protocol);
  }

  void add_notes() {
    std::vector<std::string>& notes = found_.notes;
    if (!measurer_.left_alone().empty())
      notes.push_back(printable(
          "Contracts of other workspaces are left as they are: " + listed(measurer_.left_alone()) +
          ". --manifest-path chooses the workspace."));
    for (const WorkloadContract& contract : contracts_) {
      const auto refusal = refusal_of(
          [&] { require_enough_stack(wasm::decode(contract.wasm), package_of(contract)); });
      if (refusal && !best().settings.stack_size)
        notes.push_back(printable(
            fmt::format("`build` fails, because {}. {}", refusal->what(), refusal->remedy)));
    }
    if (const auto files = configs_with_stack_flag(measurer_.workspace()); !files.empty())
      notes.push_back(printable(
          fmt::format("A flag in {} sets the stack of every contract that has none in its "
                      "build.rs, and can hide "
                      "stellar-cli's own flags. Remove it, and run this again with --apply.",
                      listed(files))));
  }

  const Measurer& measurer_;
  const std::vector<WorkloadContract>& contracts_;
  const SearchOptions& options_;
  Optimization found_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace

Optimization search_builds(const Measurer& measurer, const SearchOptions& options) {
  return Search(measurer, options).run();
}

}  // namespace soroprof
