#include "features/optimize/search.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/crypto.h"
#include "base/json.h"
#include "base/task.h"
#include "features/cargo/cargo_config.h"
#include "features/optimize/apply.h"
#include "features/optimize/optimize_report.h"

namespace soroprof {
namespace {

class Search {
 public:
  Search(const Measurer& measurer, const SearchOptions& options)
      : measurer_(measurer),
        contracts_(measurer.workload().contracts),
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
      try_inlining();
      try_packages();
      check_other_stacks();
      try_wasm_opt();
    }
    found_.changes = changes_for(measurer_, best().settings);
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
    const Json own = profile_setting(measurer_.workspace(), contracts_[0].crate.profile, keys);
    return own.is_null() ? otherwise : to_text(own);
  }
  [[nodiscard]] std::string opt_level() const { return setting({"opt-level"}, "3"); }
  [[nodiscard]] bool builds_for_size() const { return opt_level().starts_with('"'); }

  void try_stack() {
    std::vector<NamedWasm> all = named(best().builds);
    found_.stack = plan(all);
    if (!options_.stack_size && !found_.stack.saves_pages) return;
    append(all, build_others({}));
    found_.stack = plan(all);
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

  // LLVM's own thresholds are 5 at opt-level z, 50 at s, 225 at 2 and 250 at 3.
  void try_inlining() {
    for (const std::uint32_t threshold :
         builds_for_size() ? std::array{25U, 100U} : std::array{75U, 600U}) {
      BuildSettings settings = best().settings;
      settings.inline_threshold = threshold;
      attempt(settings);
    }
  }

  // Each package in turn gets the opposite aim to the rest. "*" is all from outside the workspace.
  void try_packages() {
    std::vector<std::string> packages = mapped(contracts_, &WorkloadContract::package);
    packages.emplace_back("*");
    for (const CargoPackage& package : measurer_.workspace().packages) {
      if (std::ranges::count(contracts_, package.name, &WorkloadContract::package) == 0) continue;
      for (const std::string& dependency : package.dependencies) add_once(packages, dependency);
    }
    for (const std::string& package : packages) {
      const std::vector<std::string> keys{"package", package, "opt-level"};
      BuildSettings settings = best().settings;
      settings.profile[keys] = setting(keys, opt_level()).starts_with('"') ? "3" : R"("z")";
      attempt(settings);
    }
  }

  void try_wasm_opt() {
    BuildSettings settings = best().settings;
    std::size_t best_of_all = found_.best;
    for (const char* level : {"-O3", "-Os", contracts_[0].crate.optimize ? "" : "-Oz"}) {
      settings.wasm_opt = level;
      attempt(settings);
      const Candidate& last = found_.candidates.back();
      if (last.settings == settings && last.measurement && last.stack_doubt.empty() &&
          found_.goal.prefers(*last.measurement, *found_.candidates[best_of_all].measurement))
        best_of_all = found_.candidates.size() - 1;
    }
    if (best_of_all == found_.best) return;
    found_.by_command = best_of_all;
    found_.commands = commands_for(measurer_, *found_.candidates[best_of_all].settings.wasm_opt);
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
    for (const WorkloadContract& contract : contracts_) {
      CrateOptions crate = contract.crate;
      crate.candidate = candidate.settings;
      candidate.builds[sha256(contract.wasm)] = build_crate(crate).wasm;
    }
    const auto same = std::ranges::find(found_.candidates, candidate.builds, &Candidate::builds);
    const bool is_known = same != found_.candidates.end() && same->measurement;
    candidate.measurement = is_known ? same->measurement : measurer_.measure(candidate.builds);
    candidate.stack_doubt = doubt_about(candidate.settings, named(candidate.builds));
  }

  void choose_best() {
    found_.best = 0;
    for (std::size_t i = 1; i < found_.candidates.size(); ++i) {
      const Candidate& candidate = found_.candidates[i];
      if (candidate.can_be_applied() && found_.goal.prefers(*candidate.measurement, found_.after()))
        found_.best = i;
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

  // The settings hold for every contract of the workspace, whether or not the workload runs it.
  [[nodiscard]] std::vector<CargoPackage> other_contracts() const {
    std::vector<CargoPackage> others = measurer_.workspace().packages;
    std::erase_if(others, [&](const CargoPackage& package) {
      return !package.is_contract || package.needs_testutils ||
             std::ranges::count(contracts_, package.name, &WorkloadContract::package) > 0;
    });
    return others;
  }

  // wasm-opt adds no frame, so their bounds are known without it.
  std::vector<NamedWasm> build_others(BuildSettings settings) {
    settings.wasm_opt = "";
    std::vector<NamedWasm> built;
    for (const CargoPackage& package : other_contracts()) {
      tell(fmt::format("Bounding the stack of {}, which the workload does not run.", package.name));
      const CrateOptions& like = contracts_[0].crate;
      const CrateOptions crate{.path = package.manifest,
                               .profile = like.profile,
                               .cli = like.cli,
                               .locked = like.locked,
                               .candidate = settings};
      if (const auto refusal = refusal_of([&] {
            built.push_back({package.name, build_crate(crate).wasm});
          }))
        add_once(found_.notes, printable(fmt::format("The stack of {} is not checked, because {}.",
                                                     package.name, refusal->what())));
    }
    return built;
  }

  void check_other_stacks() {
    while (!options_.stack_size && best().settings.stack_size &&
           best().settings != BuildSettings{.stack_size = best().settings.stack_size}) {
      const std::string doubt = doubt_about(best().settings, build_others(best().settings));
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
    if (const auto others = mapped(other_contracts(), &CargoPackage::name);
        !others.empty() && found_.best != 0)
      notes.push_back(printable(
          "The settings also change contracts that the workload does not run: " + listed(others) +
          "."));
    if (!measurer_.left_alone().empty())
      notes.push_back(printable(
          "Contracts of other workspaces are left as they are: " + listed(measurer_.left_alone()) +
          ". --manifest-path chooses the workspace."));
    if (options_.stack_size && found_.stack.bound > *options_.stack_size)
      notes.push_back(
          fmt::format("A call may use {} bytes of stack, which is more than --stack-size.",
                      grouped(found_.stack.bound)));
    const auto has_local_path = [](const auto& build) {
      return build.second.find(cargo_home().string()) != Bytes::npos;
    };
    if (std::ranges::any_of(best().builds, has_local_path) &&
        std::ranges::none_of(found_.candidates[0].builds, has_local_path))
      notes.emplace_back(
          "Flags in .cargo/config.toml hide stellar-cli's remapping of paths, so this Wasm holds "
          "the path of your Cargo folder. Another machine builds other bytes.");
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
