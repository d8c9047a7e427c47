#include "analysis/growth/recipes.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "analysis/growth/invention.h"
#include "base/lists.h"
#include "base/text.h"

namespace soroprof {
namespace {

constexpr std::size_t most_helpers = 6;
// A long list has a slot for each item, and its first few say as much as all of them.
constexpr std::size_t most_single_slots = 8;

bool is_amount(const Slot& slot) { return is_number(slot.kind) && width_of(slot.kind) > 8; }

std::string plain_text(const Json& value) {
  return value.is_string() ? string_of(value) : to_text(value);
}

Json renamed(const Json& value, const std::string& old, const std::string& name) {
  if (value == old) return name;
  if (!value.is_structured()) return value;
  if (value.is_array())
    return mapped(value, [&](const Json& item) { return renamed(item, old, name); });
  Json made = Json::object();
  for (const auto& [key, item] : value.items()) made[key] = renamed(item, old, name);
  return made;
}

// A value of the site's that is new in each round, wherever the story has it.
struct Renewal {
  Slot old;
  Json fresh;

  // Small numbers are equal by chance, so a number must also have the same name.
  [[nodiscard]] bool matches(const Slot& slot) const {
    return slot.kind == old.kind && slot.written == old.written &&
           (!is_number(slot.kind) || slot.name == old.name);
  }
};

// Empty if the step has none of those values.
std::optional<ScenarioCall> renewed(const SeedStep& step, const std::vector<Renewal>& renewals) {
  ScenarioCall call = step.call;
  bool has_any = false;
  for (const Slot& slot : std::views::reverse(step.slots)) {
    const auto found =
        std::ranges::find_if(renewals, [&](const Renewal& it) { return it.matches(slot); });
    if (found == renewals.end()) continue;
    set_slot(call.args, slot, found->fresh);
    has_any = true;
  }
  for (const auto& [old, fresh] : renewals) {
    for (std::string* name : {&call.contract, &call.source}) {
      if (old.kind != ValueKind::address || old.written != *name) continue;
      *name = string_of(fresh);
      has_any = true;
    }
  }
  return has_any ? std::optional(call) : std::nullopt;
}

class RecipeBook {
 public:
  explicit RecipeBook(const Site& site) : site_(site), step_(site.step()) {
    for (const Slot& slot : step_.slots) {
      const auto is_it = [&](const Renewal& known) { return known.matches(slot); };
      if (std::ranges::any_of(renewals_, is_it) || slot.written == step_.call.contract) continue;
      const auto users = std::ranges::count_if(renewals_, is_of_user);
      const Json fresh = fresh_value(
          *site.seed, slot, users == 0 ? "newcomer{i}" : fmt::format("guest{}_{{i}}", users));
      if (!fresh.is_null()) renewals_.push_back({slot, fresh});
    }
  }

  std::vector<Recipe> all() && {
    if (step_.written.repeat > 1) recipes_.push_back({step_.written});
    recipes_.push_back({step_.call});
    const auto those = [&](const auto& is_wanted) {
      std::vector<Renewal> chosen;
      std::ranges::copy_if(renewals_, std::back_inserter(chosen), is_wanted);
      return chosen;
    };
    const auto is_id = [](const Renewal& it) {
      return it.old.kind != ValueKind::address && !is_number(it.old.kind);
    };
    std::vector<Renewal> singles = those([&](const Renewal& it) { return !is_amount(it.old); });
    singles.resize(std::min(singles.size(), most_single_slots));
    for (const Renewal& one : singles) add({one});
    add(those(is_id));
    add(those([](const Renewal& it) { return it.old.kind != ValueKind::address; }));
    add(those([&](const Renewal& it) { return is_id(it) || is_of_user(it); }));
    add(renewals_);
    add_sequences();
    return std::move(recipes_);
  }

 private:
  static bool is_of_user(const Renewal& renewal) {
    return renewal.old.kind == ValueKind::address && !string_of(renewal.fresh).starts_with("new_");
  }

  // The last earlier call to each function, in the story's order.
  [[nodiscard]] std::vector<const SeedStep*> earlier_steps(const auto& is_wanted) const {
    std::vector<const SeedStep*> found;
    std::set<std::pair<std::string, std::string>> functions;
    for (std::size_t index = site_.index; index > 0 && found.size() < most_helpers; --index) {
      const SeedStep& step = site_.seed->steps[index - 1];
      if (step.is_kept && step.writes() && is_wanted(step) &&
          functions.emplace(step.call.contract, step.call.function).second)
        found.insert(found.begin(), &step);
    }
    return found;
  }

  void add(const std::vector<Renewal>& renewals) {
    const std::optional<ScenarioCall> round = renewed(step_, renewals);
    if (!round || !tried_.insert(to_text(round->args)).second) return;
    Recipe recipe{*round};
    for (const Renewal& renewal : renewals) {
      add_once(recipe.fresh, printable(renewal.old.name));
      recipe.has_new_users = recipe.has_new_users || is_of_user(renewal);
      recipe.has_new_numbers = recipe.has_new_numbers || is_number(renewal.old.kind);
    }
    for (const ScenarioCall& refund : refunds_of(site_)) {
      const Slot payer{Json::json_pointer("/to"), "to", ValueKind::address, refund.args["to"]};
      if (auto call = renewed({.call = refund, .slots = {payer}}, renewals))
        recipe.helpers.push_back(std::move(*call));
    }
    const auto has_any = [&](const SeedStep& step) { return renewed(step, renewals).has_value(); };
    for (const SeedStep* step : earlier_steps(has_any))
      recipe.helpers.push_back(renewed(*step, renewals).value());
    recipes_.push_back(std::move(recipe));
  }

  // The step after the one or two that it follows, or after the one whose result it takes.
  void add_sequences() {
    const auto feeds = [&](const SeedStep& step) {
      return step.trial.is_subject && step.result &&
             std::ranges::count(step_.slots, step.result->written, &Slot::written) > 0;
    };
    if (const auto feeders = earlier_steps(feeds); !feeders.empty()) {
      const SeedStep& feeder = *feeders.back();
      Recipe& recipe = recipes_.emplace_back(Recipe{step_.call});
      recipe.round.before = {feeder.call};
      recipe.round.before[0].save = "made";
      const Slot& slot =
          *std::ranges::find(step_.slots, feeder.result.value().written, &Slot::written);
      if (!slot.is_key) set_slot(recipe.round.args, slot, "$made");
    }
    const std::vector<const SeedStep*> earlier = earlier_steps([&](const SeedStep& step) {
      return step.trial.is_subject && step.call.function != step_.call.function &&
             !initializes(step.call.function);
    });
    for (std::size_t count = 1; count <= std::min<std::size_t>(earlier.size(), 2); ++count) {
      Recipe& recipe = recipes_.emplace_back(Recipe{step_.call});
      recipe.round.before = mapped(std::span(earlier).last(count), &SeedStep::call);
      for (ScenarioCall& call : recipe.round.before) call.advance = {};
    }
  }

  const Site& site_;
  const SeedStep& step_;
  std::vector<Renewal> renewals_;
  std::vector<Recipe> recipes_;
  std::set<std::string> tried_;
};

}  // namespace

// A fresh value is as long as the old one where it can be, since the count that fits depends on it.
Json fresh_value(const Seed& seed, const Slot& slot, const std::string& new_user) {
  const std::string old = plain_text(slot.written);
  if (is_number(slot.kind)) {
    const auto number = parse_unsigned(old);
    if (!number) return {};
    return *number == 0 ? "{i - 1}" : fmt::format("{{{} + i}}", *number - 1);
  }
  if (slot.kind == ValueKind::address) {
    if (std::string series = seed.series_of(old); !series.empty()) return series;
    ScenarioState state = seed.state();
    const std::string address = state.address_named(old);
    const bool is_contract = is_contract_address(address) &&
                             state.sandbox().ledger().find(xdr::instance_key(address)).exists();
    return is_contract ? Json() : Json(new_user);
  }
  const bool is_bytes = slot.kind == ValueKind::bytes || slot.kind == ValueKind::bytes_n;
  if (!is_bytes && slot.kind != ValueKind::string && slot.kind != ValueKind::symbol) return {};
  const std::size_t digits = is_bytes ? 6 : 4;
  if (slot.kind == ValueKind::bytes_n && old.size() < digits)
    return fmt::format("{{i:0{}x}}", old.size());
  std::size_t kept = old.size() - std::min(old.size(), digits);
  while (kept > 0 && (static_cast<unsigned char>(old[kept]) & 0xC0) == 0x80) --kept;
  // The first digit is one that no count has, so no round meets a value that the story gave.
  return fmt::format("{}{{i + {}:x}}", old.substr(0, kept), is_bytes ? 0xa00000 : 0xa000);
}

// Nobody can mint lumens, but each new account has some to give.
std::vector<ScenarioCall> refunds_of(const Site& site, std::uint64_t times) {
  constexpr std::uint64_t most_refund = INT64_MAX / 1000;
  const SeedStep& step = site.step();
  const ScenarioState& state = site.seed->state();
  const Address lumens = xdr::ContractOrigin{}.address_on(step.trial.invocation.ledger.network_id);
  std::map<std::pair<Address, Address>, std::uint64_t> paid;  // By token and payer.
  for (const Bytes& encoded : step.trial.outcome.events) {
    const auto [token, type, topics, data] = xdr::decode<xdr::Event>(encoded);
    if (topics.size() > 1 && (topics[0].is_symbol("transfer") || topics[0].is_symbol("burn")) &&
        topics[1].is(ValueKind::address) && data.is(ValueKind::i128))
      paid[{token, topics[1].address()}] += parse_unsigned(data.digits()).value_or(0);
  }
  return mapped(paid, [&](const auto& payment) {
    const auto& [token, payer] = payment.first;
    ScenarioCall call{
        .contract = state.name_of(token.text()),
        .function = token == lumens ? "transfer" : "mint",
        .args = {
            {"to", state.name_of(payer.text())},
            {"amount", std::to_string(std::min(payment.second, most_refund / times) * times)}}};
    if (token == lumens) call.args["from"] = call.source = "sponsor{i}";
    return call;
  });
}

std::vector<Recipe> recipes_for(const Site& site) { return RecipeBook(site).all(); }

Recipe with_clock(const Site& site, Recipe recipe, Advance advance) {
  recipe.round.advance = advance;
  const LedgerInfo& ledger = site.step().trial.invocation.ledger;
  for (const Slot& slot : site.step().slots) {
    const bool is_ledger = width_of(slot.kind) == 4 || has_word(slot.name, "ledger");
    const std::uint64_t now = is_ledger ? ledger.sequence : ledger.close_time;
    if (!slot.written.is_number_unsigned() || slot.is_key || to_unsigned(slot.written) < now ||
        !has_word(slot.name, "deadline expir until end_ time_ timestamp start unlock") ||
        !recipe.round.args.contains(slot.at))
      continue;
    set_slot(recipe.round.args, slot,
             fmt::format("{{${} + {}}}", is_ledger ? "sequence" : "timestamp",
                         to_unsigned(slot.written) - now));
  }
  return recipe;
}

std::vector<Recipe> thriftier(const Site& site, const Recipe& recipe) {
  std::vector<Recipe> others;
  Recipe least = recipe;
  for (const Slot& slot : site.step().slots) {
    if (is_amount(slot) && !slot.is_key && least.round.args.contains(slot.at) &&
        least.round.args[slot.at] == slot.written && slot.written != 0 &&
        !has_word(slot.name, "max"))
      set_slot(least.round.args, slot, slot.written.is_string() ? Json("1") : Json(1));
  }
  if (least.round.args != recipe.round.args) others.push_back(least);
  Recipe funded = recipe;
  funded.helpers = refunds_of(site);
  for (std::size_t index = 0; index < site.index; ++index) {
    const SeedStep& step = site.seed->steps[index];
    if (step.is_kept && only_funds(step.call) && step.call.function != "transfer")
      funded.helpers.push_back(step.call);
  }
  funded = with_helpers(site, std::move(funded));
  if (funded.round.before.size() > recipe.round.before.size()) others.push_back(std::move(funded));
  return others;
}

Recipe with_helpers(const Site& site, Recipe recipe) {
  ScenarioState state = *site.step().before;
  for (const std::uint64_t round : {1U, 2U}) {
    std::erase_if(recipe.helpers, [&](ScenarioCall& helper) {
      helper.advance = {};
      return !try_call(site.seed->terms, state, helper, round).passes();
    });
  }
  append(recipe.helpers, recipe.round.before);
  recipe.round.before = std::exchange(recipe.helpers, {});
  return recipe;
}

ScenarioCall with_address(ScenarioCall call, const std::string& old, const std::string& name) {
  call.args = renamed(call.args, old, name);
  if (call.source == old) call.source = name;
  for (ScenarioCall& earlier : call.before) earlier = with_address(earlier, old, name);
  return call;
}

}  // namespace soroprof
