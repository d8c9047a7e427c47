#include "monitor/ingest/demo_traffic.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <numbers>
#include <random>

#include "base/crypto.h"
#include "base/task.h"
#include "engine/profiler/profiler.h"
#include "engine/wasm/edit.h"
#include "model/rate.h"
#include "monitor/store/call_writer.h"
#include "monitor/store/schema.h"
#include "stellar/xdr.h"
#include "workload/scenario/demo.h"
#include "workload/scenario/scenario_state.h"
#include "workload/scenario/starting_ledger.h"

namespace soroprof {
namespace {

constexpr std::uint64_t duration = 14 * seconds_in_day;
constexpr std::uint64_t upgrade_at = 4 * seconds_in_day + 9 * seconds_in_hour;
constexpr std::uint64_t growth_from = 8 * seconds_in_day;
// The last protocol on which a call pays for each byte of its code.
constexpr std::uint32_t demo_protocol = 27;
constexpr std::uint64_t first_team = 6;
constexpr std::uint64_t last_team = 30;
constexpr std::size_t calls_in_batch = 5000;

// The calls that can be made while the code and the team stay the same.
struct Repertoire {
  std::vector<StoredCall> pay;
  StoredCall pay_over_budget;
  StoredCall hire;
  std::vector<StoredCall> token;
  StoredCall overdraft;
};

// The first release carries a section that no call needs, and that each must still load.
Bytes with_documentation(const Bytes& wasm) {
  constexpr std::size_t size = 24'000;
  return wasm + wasm::custom_section("documentation", Bytes(size, ' '));
}

void set_months_served(Invocation& invocation, std::uint64_t months) {
  const Json::json_pointer served("/data/contract_data/val/map/0/val/u32");
  for (LedgerEntry& stored : invocation.footprint) {
    if (stored.entry->find("months") == Bytes::npos || xdr::is_code(stored.key)) continue;
    Json entry = xdr::to_json("LedgerEntry", stored.entry);
    entry.at(served) = months;
    stored.entry = xdr::from_json("LedgerEntry", entry);
    return;
  }
}

class Company {
 public:
  Company(bool is_first_release, std::uint64_t variants)
      : scenario_(scenario_for(is_first_release, finder_)),
        view_(snapshot_view(options_for(scenario_, {demo_protocol}))),
        state_(scenario_, view_),
        release_(is_first_release ? "v1.0.0" : "v1.1.0"),
        variants_(variants) {
    state_.deploy_contracts();
    while (team_ < first_team) hire();
  }

  // Runs each kind of call on today's team. The last is a hire, so the team then has one more.
  Repertoire repertoire() {
    Repertoire calls;
    Invocation pay = prepare("payroll", "pay", Json::object());
    for (std::uint64_t variant = 0; variant < variants_; ++variant) {
      set_months_served(pay, 6 + variant * 64 / variants_);
      calls.pay.push_back(run(pay));
    }
    pay.declared.instructions = static_cast<std::uint32_t>(calls.pay[0].figures.cpu() * 9 / 10);
    calls.pay_over_budget = run(pay);
    const auto transfer = [&](const char* to, const char* amount) {
      return run(prepare("USDC", "transfer", {{"from", "boss"}, {"to", to}, {"amount", amount}}));
    };
    if (token_.empty()) {
      token_ = {transfer("payroll", "500"), transfer("employee1", "500"),
                run(prepare("USDC", "balance", {{"id", "payroll"}}))};
      overdraft_ = transfer("payroll", "900000000000000");
    }
    calls.token = token_;
    calls.overdraft = overdraft_;
    calls.hire = hire();
    return calls;
  }

 private:
  static Scenario scenario_for(bool is_first_release, SymbolFinder& finder) {
    Scenario scenario = demo_scenario(finder);
    for (ScenarioContract& contract : scenario.contracts) {
      if (is_first_release && contract.crate) contract.code = with_documentation(contract.code);
      if (!contract.asset.empty()) contract.balances["boss"] = 1'000'000;
    }
    return scenario;
  }

  Invocation prepare(const char* contract, const char* function, Json arguments) {
    call_ = {.contract = contract, .function = function, .args = std::move(arguments)};
    return state_.prepare(call_, 1).invocation;
  }

  StoredCall run(const Invocation& invocation) {
    // made_again gives each copy its hash.
    return stored_call(profiler_.profile({.invocation = invocation,
                                          .transaction = "generated",
                                          .network = "demo",
                                          .notes = {diagnostic(note::generated_traffic)},
                                          .names = state_.contract_names()}),
                       release_);
  }

  StoredCall hire() {
    ++team_;
    const Invocation invocation = prepare("payroll", "hire",
                                          {{"who", fmt::format("employee{}", team_)},
                                           {"salary", "50000000000"},
                                           {"months", 6 + team_ * 7 % 40}});
    state_.conclude(call_, 1, run_on_host(invocation));
    return run(invocation);
  }

  SymbolFinder finder_;
  Profiler profiler_{{.thorough = false}, &finder_};
  Scenario scenario_;
  LedgerView view_;
  ScenarioState state_;
  ScenarioCall call_;
  std::string release_;
  std::uint64_t variants_;
  std::uint64_t team_ = 0;
  std::vector<StoredCall> token_;
  StoredCall overdraft_;
};

// Moves evenly spaced times towards noon, keeping their order.
std::uint64_t busier_by_day(std::uint64_t time) {
  constexpr double seconds_in_radian = seconds_in_day / (2 * std::numbers::pi);
  const auto even = static_cast<double>(time);
  return static_cast<std::uint64_t>(even +
                                    0.4 * seconds_in_radian * std::sin(even / seconds_in_radian));
}

const StoredCall& draw(const Repertoire& calls, bool is_growing, std::mt19937_64& random) {
  const std::uint64_t lot = random() % 1000;
  // While the team grows, a simulation can be out of date by the time its call runs.
  if (lot < 3 && is_growing) return calls.pay_over_budget;
  if (lot < 380) return calls.pay[random() % calls.pay.size()];
  if (lot < 440) return calls.hire;
  return lot < 455 ? calls.overdraft : calls.token[random() % calls.token.size()];
}

}  // namespace

StoredCall made_again(StoredCall call, std::uint64_t close_time, std::uint64_t serial) {
  call.hash = sha256(big_endian64(serial));
  call.close_time = close_time;
  return call;
}

void make_demo_store(const std::string& store, std::uint64_t calls) {
  const auto database = open_store(store, DatabaseAccess::write);
  if (database->number("SELECT max(id) FROM calls") != 0)
    throw Error(database->label() + " holds calls already, and the demo's must not mix with them",
                "Leave out --db, or show that store with `soroprof serve`.");
  tell("Generating two weeks of traffic for the example.");
  const auto now = static_cast<std::uint64_t>(std::time(nullptr));
  const std::uint64_t end = now / seconds_in_day * seconds_in_day;
  // A larger demo has more variants of the `pay` call.
  const std::uint64_t variants = std::clamp<std::uint64_t>(calls / 15'000, 2, 64);
  Repertoire current = Company(true, variants).repertoire();
  Company company(false, variants);
  std::uint64_t team = 0;  // Of the second release's repertoire.
  std::mt19937_64 random(calls);
  std::vector<StoredCall> batch;
  for (std::uint64_t serial = 0; serial < calls; ++serial) {
    const std::uint64_t ledgers = busier_by_day(serial * duration / calls) / seconds_per_ledger;
    const std::uint64_t elapsed = ledgers * seconds_per_ledger;
    const std::uint64_t grown = elapsed - std::min(elapsed, growth_from);
    const std::uint64_t due =
        first_team + grown * (last_team + 1 - first_team) / (duration - growth_from);
    for (; elapsed >= upgrade_at && team < due; team = std::max(team + 1, first_team))
      current = company.repertoire();
    batch.push_back(made_again(draw(current, grown > 0, random), end - duration + elapsed, serial));
    batch.back().figures.ledger += static_cast<std::uint32_t>(ledgers);
    if (batch.size() < calls_in_batch && serial + 1 < calls) continue;
    database->transaction(DatabaseAccess::write, [&] { write_calls(*database, batch); });
    batch.clear();
  }
}

}  // namespace soroprof
