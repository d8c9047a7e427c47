#include "analysis/growth/exploration.h"

#include <algorithm>

#include "analysis/growth/invention.h"
#include "base/lists.h"
#include "base/text.h"
#include "workload/obstacle.h"

namespace soroprof {
namespace {

// A guess that uses up its whole budget is slow, so a function gets only so many of those.
constexpr unsigned most_run_outs = 3;

// Functions are tried in this order. Those of the last two could stop the others, or only read.
enum class Turn : std::uint8_t { initialize, configure, create, use, undo, read };

Turn turn_of(const std::string& function) {
  const std::string verb = function.substr(0, function.find('_'));
  if (initializes(function)) return Turn::initialize;
  if (has_word(verb, "get is_ has_ list view query read balance total")) return Turn::read;
  if (has_word(function,
               "pause freeze stop kill halt disable deactivate upgrade wasm renounce remove revoke "
               "cancel close delete burn withdraw unregister unstake terminate shutdown emergency "
               "migrate block blacklist clawback ownership reset refund clear finali"))
    return Turn::undo;
  if (has_word(verb, "set config add grant whitelist allow register unpause enable"))
    return Turn::configure;
  return has_word(verb, "create mint open new start deploy fund") ? Turn::create : Turn::use;
}

// Accounts have lumens from the start, so the token that is named first needs no minting.
void add_tokens(Scenario& scenario, const Cast& cast) {
  const ScenarioContract subject = scenario.contracts.front();
  Json balances = Json::object();
  for (const std::string& holder : {subject.name, cast.admin, cast.users[0], cast.users[1]})
    balances[holder] = "100_000_000_000_000";
  const bool takes_allowances = subject.code.find("transfer_from") != Bytes::npos;
  for (const std::string& token : cast.tokens) {
    const bool is_native = token == cast.tokens.front();
    scenario.contracts.push_back({.name = token,
                                  .origin = subject.origin,
                                  .asset = is_native ? "native" : uppercase(token.substr(0, 3)),
                                  .balances = balances});
    const Json amount = "1_000_000_000_000";
    if (!is_native)
      scenario.calls.insert(scenario.calls.begin(),
                            {.contract = token,
                             .function = "mint",
                             .args = {{"to", cast.users[0]}, {"amount", amount}},
                             .source = "issuer"});
    if (takes_allowances)
      scenario.calls.insert(scenario.calls.begin(),
                            {.contract = token,
                             .function = "approve",
                             .args = {{"from", cast.users[0]},
                                      {"spender", subject.name},
                                      {"amount", amount},
                                      {"expiration_ledger", "{$sequence + 1_000_000}"}},
                             .source = cast.users[0]});
  }
}

// The admin is whoever a constructor or an initializer is given first.
void add_people(const Seed& seed, Cast& cast) {
  ScenarioState state = seed.state();
  const std::vector<ScenarioContract>& contracts = seed.story.scenario.contracts;
  std::vector<std::string> admins;
  std::vector<std::string> users;
  const auto add = [&](const Json& given, bool is_admin) {
    obstacle_to([&] {
      if (is_account_address(state.address_named(string_of(given))))
        add_once(is_admin ? admins : users, string_of(given));
    });
  };
  for (const ScenarioContract& contract : contracts) {
    for (const auto& [name, given] : contract.constructor.items()) {
      if (has_word(name, "admin owner") && !to_text(given).starts_with("\"$")) add(given, true);
    }
  }
  for (const SeedStep& step : seed.steps) {
    for (const Slot& slot : step.slots) {
      if (slot.kind == ValueKind::address && step.trial.is_subject)
        add(slot.written, initializes(step.call.function));
    }
  }
  if (!admins.empty()) cast.admin = admins.front();
  std::erase(users, cast.admin);
  if (!users.empty()) cast.users.front() = users.front();
}

class Explorer {
 public:
  Explorer(Seed& seed, const std::string& subject, const std::string& contract)
      : seed_(seed),
        subject_(subject),
        contract_(contract),
        state_(seed.state()),
        spec_(state_.spec_of(contract)) {
    cast_.ledger = state_.sandbox().ledger().info;
    for (const ScenarioContract& other : seed.story.scenario.contracts) {
      if (other.is_series()) continue;
      if (!other.asset.empty() || has_word(other.name, "token")) cast_.tokens.push_back(other.name);
      if (!other.code.empty() && (cast_.wasm_hash.empty() || !other.deploy))
        cast_.wasm_hash = "$" + other.name + ".hash";
    }
    add_people(seed, cast_);
    for (const SeedStep& step : seed.steps) learn_from(step);
  }

  void explore() {
    std::multimap<Turn, const SpecFunction*> left;
    for (const SpecFunction& function : spec_.functions()) {
      if (!function.name.starts_with("__") && !made_.contains(name_of(function)))
        left.emplace(turn_of(function.name), &function);
    }
    // A call that fails may pass once another has been made.
    constexpr unsigned most_passes = 3;
    for (unsigned pass = 0, kept = 1; pass < most_passes && kept > 0; ++pass) {
      kept = static_cast<unsigned>(std::erase_if(left, [&](const auto& it) {
        return it.first < Turn::undo && try_function(*it.second, it.first, pass);
      }));
    }
    for (const auto& [turn, function] : left) {
      if (turn < Turn::undo || !try_function(*function, turn, 0)) explain(*function);
    }
  }

 private:
  [[nodiscard]] std::string name_of(const SpecFunction& function) const {
    return subject_ + "::" + printable(function.name);
  }

  void learn_from(const SeedStep& step) {
    if (!step.was_made() || !step.trial.is_subject) return;
    made_.insert(step.trial.function);
    if (!step.is_kept || !step.writes()) return;
    append(cast_.known, step.slots);
    if (step.result) cast_.results.push_back(*step.result);
  }

  [[nodiscard]] ScenarioCall invented(const SpecFunction& function, unsigned attempt) const {
    InventedCall guess = invent_call(spec_, function, cast_, seed_.terms.seed, attempt);
    return {.contract = contract_,
            .function = function.name,
            .args = std::move(guess.args),
            .source = std::move(guess.source)};
  }

  // Each pass tries the two likeliest guesses again, and then new ones.
  bool try_function(const SpecFunction& function, Turn turn, unsigned pass) {
    const unsigned strays = turn == Turn::initialize ? 40 : 10;
    std::set<std::string> tried;
    for (unsigned i = 0; i < 2 + strays && run_outs_[function.name] < most_run_outs; ++i) {
      const ScenarioCall call = invented(function, i < 2 ? i : i + (pass * strays));
      if (!tried.insert(to_text(call.args)).second) continue;
      const Trial trial = seed_.add_invented(call, turn < Turn::undo, Failures::unexplained);
      run_outs_[function.name] += trial.ran_out ? 1 : 0;
      if (!trial.passes()) continue;
      learn_from(seed_.steps.back());
      return true;
    }
    return false;
  }

  void explain(const SpecFunction& function) {
    std::string reason = "it runs out of CPU or memory";
    if (run_outs_[function.name] == 0) {
      const Trial trial = seed_.add_invented(invented(function, 0), false, Failures::explained);
      if (trial.passes()) return;
      reason = trial.failure;
    }
    seed_.failures.emplace(name_of(function), "with guessed arguments " + reason);
  }

  Seed& seed_;
  const std::string& subject_;
  const std::string& contract_;
  ScenarioState state_;
  const ContractSpec& spec_;
  Cast cast_;
  std::set<std::string> made_;
  std::map<std::string, unsigned> run_outs_;  // By function.
};

}  // namespace

std::unique_ptr<Seed> deploy_bare_contract(const SearchTerms& terms, const Story& bare) {
  constexpr unsigned attempts = 40;
  Story story = bare;
  story.scenario.mocks_auth = true;
  story.notes.emplace_back("Its tokens and its arguments were made up, from the contract's spec.");
  story.scenario.contracts.front().origin = {story.name};
  const ScenarioContract subject = story.scenario.contracts.front();
  Cast cast{.tokens = {"lumen_token", "usd_token", "eur_token"},
            .wasm_hash = "$" + subject.name + ".hash",
            .ledger = bare.view.ledger};
  std::erase(cast.tokens, subject.name);
  add_tokens(story.scenario, cast);
  const ContractSpec spec(subject.code);
  std::set<std::string> tried;
  std::optional<Error> first;
  for (unsigned attempt = 0; attempt < attempts; ++attempt) {
    Json& arguments = story.scenario.contracts.front().constructor;
    arguments = invent_call(spec, spec.constructor(), cast, terms.seed, attempt).args;
    for (const auto& [name, given] : subject.constructor.items())
      arguments[replaced(name, "-", "_")] = given;
    if (!tried.insert(to_text(arguments)).second) continue;
    terms.check_time();
    std::unique_ptr<Seed> seed;
    const auto error = refusal_of([&] { seed = std::make_unique<Seed>(terms, story); });
    if (!error) return seed;
    if (!first) first = error;
  }
  throw Error(first.value());
}

std::map<std::string, std::string> subjects_in(const Seed& seed) {
  std::map<std::string, std::string> contracts;
  for (const SeedStep& step : seed.steps) {
    if (step.was_made() && step.trial.is_subject)
      contracts.emplace(step.trial.function.substr(0, step.trial.function.rfind("::")),
                        step.call.contract);
  }
  ScenarioState state = seed.state();
  for (const ScenarioContract& contract : seed.story.scenario.contracts) {
    if (!contract.deploy || contract.is_series()) continue;
    obstacle_to([&] {
      const Bytes hash = state.sandbox().wasm_hash_at(state.address_named(contract.name));
      if (seed.terms.subjects.contains(hash))
        contracts.emplace(seed.terms.subjects.at(hash), contract.name);
    });
  }
  return contracts;
}

void explore(Seed& seed, const std::string& subject, const std::string& contract) {
  Explorer(seed, subject, contract).explore();
}

}  // namespace soroprof
