#include "analysis/growth/breach.h"

#include <algorithm>

#include "base/text.h"
#include "engine/host/keys.h"
#include "engine/profiler/profiler.h"
#include "query/lines.h"

namespace soroprof {
namespace {

bool has_name(const StorageKey& key) {
  return xdr::decode<Value>(key.id).head().is(ValueKind::symbol);
}

struct GrownKey {
  const Trial* writer = nullptr;
  WrittenKey written;
};

// Of the keys that the rounds change, the one that the failing call is likeliest to suffer from.
std::optional<GrownKey> grown_key(const Breach& breach) {
  std::optional<GrownKey> best;
  std::tuple<std::size_t, bool, bool, std::size_t> best_rank;
  for (const Trial& trial : breach.growers) {
    for (WrittenKey& written : trial.written_keys()) {
      if (!trial.is_of_wasm(written.key) ||
          !breach.larger.uses_any({trial.kind_of(storage_key_of(written.ledger_key))}))
        continue;
      const bool adds_to_entry =
          written.has_grown() || (written.is_new() && written.key.kind == KeyKind::instance_value);
      const std::size_t entry_size =
          std::ranges::find(trial.outcome.changes, written.ledger_key, &EntryChange::key)
              ->entry.size();
      const std::tuple rank{adds_to_entry ? entry_size : 0, has_name(written.key) || adds_to_entry,
                            written.is_new() && !adds_to_entry, written.after.size()};
      if (best && rank <= best_rank) continue;
      best = {&trial, std::move(written)};
      best_rank = rank;
    }
  }
  return best;
}

class LinesOfCall {
 public:
  LinesOfCall(const Trial& trial, const Seed& seed, SymbolFinder& symbols)
      : call_(
            Profiler({.thorough = false}, &symbols)
                .profile({.invocation = trial.invocation, .names = seed.state().contract_names()})),
        profile_(profile_of(call_)) {}

  [[nodiscard]] GrowingLine writer_of(const StorageKey& key) const {
    const CallTree& tree = profile_.tree;
    const std::vector<NodeId> charged = charged_lines(tree);
    for (std::size_t index = 0; index < tree.nodes().size(); ++index) {
      const Frame& frame = tree[tree.nodes()[index].frame];
      if (frame.key == key && frame.writes()) return described(tree[charged[index]].at);
    }
    return {};
  }

  // The line whose own cost has risen the most since that call.
  [[nodiscard]] GrowingLine steepest_since(const LinesOfCall& smaller, const Metric& metric) const {
    std::map<std::string, std::int64_t> rises;
    std::map<std::string, SourceLine> lines;
    for (const LineCost& line : line_costs(profile_, metric)) {
      rises[profile_.label(line.at)] += static_cast<std::int64_t>(line.own());
      lines[profile_.label(line.at)] = line.at;
    }
    for (const LineCost& line : line_costs(smaller.profile_, metric))
      rises[smaller.profile_.label(line.at)] -= static_cast<std::int64_t>(line.own());
    rises.erase("");
    const auto steepest =
        std::ranges::max_element(rises, {}, [](const auto& it) { return it.second; });
    if (steepest == rises.end() || steepest->second <= 0) return {};
    return described(lines.at(steepest->first));
  }

 private:
  [[nodiscard]] GrowingLine described(SourceLine at) const {
    if (at.line == 0) return {};
    const SourceFile& file = profile_.tree[at.file];
    const auto table = call_.symbols().find(file.wasm);
    const bool is_here = table != call_.symbols().end() && table->second.workspace_is_ours;
    return {profile_.label(at), is_here ? Path(table->second.workspace) / file.path : Path(),
            at.line};
  }

  ProfiledCall call_;
  Profile profile_;
};

std::string key_text(const GrownKey& grown, const Seed& seed) {
  const SearchTerms& terms = seed.terms;
  const StorageKey& key = grown.written.key;
  const auto owner =
      terms.subjects.find(executable_at(grown.writer->invocation, key.contract).wasm_hash);
  // The pattern of a key that starts with no symbol would say nothing.
  return describe_key(has_name(key) ? key_pattern(key) : key) + " of " +
         (owner != terms.subjects.end() ? owner->second : seed.label_of(key.contract));
}

}  // namespace

Breach breach_of(const Site& site, const Victim& victim, Resource limit) {
  const Trial& passed = victim.step().trial;
  Breach breach{.site = site,
                .calls = victim.calls(),
                .smaller = victim.smaller.value_or(passed),
                .larger = victim.larger.value_or(victim.smaller.value_or(passed))};
  breach.finding = {.fails = passed.function,
                    .limit = limit,
                    .allowed = gauge_of(passed.allowed(), limit),
                    .wait = victim.wait(),
                    .moves_funds = passed.moves_funds(),
                    .is_view = breach.larger.is_view(),
                    .curve = curve_of(victim.readings, limit)};
  return breach;
}

std::vector<GrowthPoint> curve_of(std::span<const Reading> readings, Resource limit) {
  constexpr std::size_t most_points = 24;
  std::vector<GrowthPoint> curve;
  const std::size_t stride = (readings.size() / most_points) + 1;
  for (std::size_t i = 0; i < readings.size(); ++i) {
    const auto& [count, used, fee] = readings[i];
    if (i % stride == 0 || i + 1 == readings.size())
      curve.push_back({count, gauge_of(used, limit), fee});
  }
  return curve;
}

GrowthFinding explained(Breach breach, SymbolFinder& symbols) {
  const Seed& seed = *breach.site.seed;
  GrowthFinding& finding = breach.finding;
  const std::optional<GrownKey> grown = grown_key(breach);
  if (grown) finding.key = key_text(*grown, seed);
  if (finding.limit != Resource::entry_bytes || !grown) {
    const Metric& metric =
        finding.limit == Resource::memory ? cost_metric_named("memory") : cpu_metric();
    finding.line = LinesOfCall(breach.larger, seed, symbols)
                       .steepest_since(LinesOfCall(breach.smaller, seed, symbols), metric);
  }
  if (grown && finding.line.label.empty())
    finding.line = LinesOfCall(*grown->writer, seed, symbols).writer_of(grown->written.key);
  ScenarioCall& last = breach.calls.back();
  last.name = last.function;
  last.expect_error = std::make_optional<Json>(false);
  last.save.clear();
  std::erase_if(breach.calls, [](const ScenarioCall& call) { return call.repeat == 0; });
  finding.story = seed.story_with(breach.site.index, breach.calls);
  return std::move(finding);
}

}  // namespace soroprof
