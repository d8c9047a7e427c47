#include "project/cargo/cargo_features.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/lists.h"
#include "base/text.h"
#include "project/cargo/cargo.h"

namespace soroprof {
namespace {

// As Cargo takes it: FEATURE, or CRATE/FEATURE.
struct NamedFeature {
  std::string crate;
  std::string name;

  [[nodiscard]] bool is_of(const CargoPackage& package) const {
    return (crate.empty() || crate == package.name) &&
           std::ranges::count(package.features, name) > 0;
  }
  [[nodiscard]] bool is_taken_by(const CargoPackage& package) const {
    return is_of(package) || std::ranges::count(package.dependencies, crate) > 0;
  }
  [[nodiscard]] std::string text() const { return crate.empty() ? name : crate + "/" + name; }
};

std::vector<NamedFeature> named_features(const CrateOptions& options) {
  std::vector<NamedFeature> named;
  for (const std::string& word : split(replaced(joined(options.features, ","), " ", ","), ',')) {
    const std::size_t slash = word.find('/');
    if (!word.empty())
      named.push_back({slash == std::string::npos ? "" : replaced(word.substr(0, slash), "?", ""),
                       word.substr(slash + 1)});
  }
  return named;
}

CrateOptions with_only(CrateOptions options, std::vector<std::string> features) {
  options.features = std::move(features);
  options.all_features = false;
  return options;
}

std::vector<std::string> without_testutils(std::vector<std::string> features,
                                           const CargoWorkspace& workspace,
                                           const CrateOptions& options,
                                           const CargoPackage& package) {
  const auto turn_it_on = [&](const std::vector<std::string>& tried) {
    CrateOptions alone = with_only(options, tried);
    alone.default_features = false;
    return features_in_wasm(workspace, alone, package)["soroban-sdk"].contains("testutils");
  };
  if (!features.empty() && turn_it_on(features))
    std::erase_if(features, [&](const std::string& feature) { return turn_it_on({feature}); });
  return features;
}

// The member's own features that a run of tests asks for, but for those that turn on testutils.
// A name with no crate before it applies only to the members that are tested.
std::vector<std::string> asked_of(const CargoPackage& member, const CargoWorkspace& workspace,
                                  const CrateOptions& options, bool takes_plain_names) {
  std::vector<std::string> asked;
  if (options.all_features && takes_plain_names) asked = member.features;
  for (const NamedFeature& feature : named_features(options)) {
    if (feature.is_of(member) && (takes_plain_names || !feature.crate.empty()))
      add_once(asked, feature.name);
  }
  return without_testutils(std::move(asked), workspace, options, member);
}

}  // namespace

void require_known_features(const CrateOptions& options,
                            const std::vector<CargoPackage>& packages) {
  std::vector<std::string> known;
  for (const CargoPackage& package : packages) append(known, package.features);
  for (const NamedFeature& feature : named_features(options)) {
    if (std::ranges::none_of(packages, [&](const auto& it) { return feature.is_taken_by(it); }))
      throw Error(
          fmt::format("no contract here has the feature '{}'", feature.text()),
          known.empty() ? "They have no features." : "They have " + listed(known, 30) + ".");
  }
}

std::vector<std::string> feature_options_for(const CrateOptions& options,
                                             const CargoPackage& package) {
  std::vector<std::string> words;
  if (options.all_features) words.emplace_back("--all-features");
  if (!options.default_features) words.emplace_back("--no-default-features");
  for (const NamedFeature& feature : named_features(options)) {
    if (feature.is_taken_by(package))
      words.push_back("--features=" + (feature.is_of(package) ? feature.name : feature.text()));
  }
  return words;
}

std::map<std::string, std::set<std::string>> features_in_wasm(const CargoWorkspace& workspace,
                                                              const CrateOptions& options,
                                                              const CargoPackage& package) {
  Launch cargo{
      .words = {"cargo", "tree", "--quiet", "--edges=normal,no-proc-macro", "--prefix=none",
                "--format={f} {p}", "--target", target_of(workspace, options), "--manifest-path",
                package.manifest, "--package", package.name},
      .folder = workspace.manifest.parent_path()};
  append(cargo.words, feature_options_for(options, package));
  if (options.locked) cargo.words.emplace_back("--locked");
  const std::string tree = run_cargo(cargo, "Cargo cannot resolve the features of " + package.name);
  std::map<std::string, std::set<std::string>> features;
  for (const std::string& line : split(tree, '\n')) {
    const std::vector<std::string> words = split(line, ' ');
    if (words.size() < 2) continue;
    std::set<std::string>& of_crate = features[words[1]];
    for (const std::string& feature : split(words[0], ',')) {
      if (!feature.empty()) of_crate.insert(feature);
    }
  }
  return features;
}

std::vector<std::string> features_as_tested(const CargoWorkspace& workspace,
                                            const CrateOptions& options,
                                            const CargoPackage& package) {
  if (options.features.empty() && !options.all_features) return {};
  std::vector<std::string> features = asked_of(package, workspace, options, true);
  auto resolved = features_in_wasm(workspace, with_only(options, features), package);

  // Cargo gives a feature to every tested member that has it, and the contract may use that member.
  std::vector<NamedFeature> of_others;
  for (const CargoPackage& member : workspace.packages) {
    if (member.name == package.name || !resolved.contains(member.name)) continue;
    const bool is_tested =
        options.package.empty() ? member.is_default : member.name == options.package;
    for (const std::string& name : asked_of(member, workspace, options, is_tested))
      of_others.push_back({member.name, name});
  }
  for (const NamedFeature& feature : named_features(options)) {
    if (resolved.contains(feature.crate) &&
        std::ranges::count(workspace.packages, feature.crate, &CargoPackage::name) == 0)
      of_others.push_back(feature);
  }
  if (of_others.empty()) return features;
  for (const NamedFeature& feature : of_others) {
    if (feature.is_taken_by(package)) features.push_back(feature.text());
  }
  features = without_testutils(std::move(features), workspace, options, package);
  resolved = features_in_wasm(workspace, with_only(options, features), package);
  for (const NamedFeature& feature : of_others) {
    if (!feature.is_taken_by(package) && !resolved[feature.crate].contains(feature.name))
      throw Error(
          fmt::format("the tests turn on {}, and no build of {} can", feature.text(), package.name),
          fmt::format("Give {} a feature that turns it on, or leave it out.", package.name));
  }
  return features;
}

}  // namespace soroprof
