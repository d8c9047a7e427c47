#include "analysis/growth/large_arguments.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "analysis/growth/invention.h"
#include "base/lists.h"
#include "base/text.h"
#include "engine/host/keys.h"
#include "workload/arithmetic.h"

namespace soroprof {
namespace {

// No transaction holds more items or bytes than this.
constexpr std::uint64_t longest = 1 << 18;
constexpr std::size_t most_slots = 6;

bool is_inside(const Slot& part, const Slot& whole) {
  return part.at.to_string().starts_with(whole.at.to_string() + "/");
}

bool is_list(const Slot& slot) {
  return slot.kind == ValueKind::vec || slot.kind == ValueKind::map;
}

// A sum pads its number to a width, which keeps a scenario short.
std::string padding(std::uint64_t characters) {
  constexpr std::uint64_t widest = 9000;
  std::string text;
  for (; characters >= widest; characters -= widest) text += fmt::format("{{i:{}}}", widest);
  return characters == 0 ? text : text + fmt::format("{{i:{}}}", characters);
}

class LargeArgument {
 public:
  LargeArgument(const Site& site, const Slot& slot)
      : site_(site), step_(site.step()), slot_(slot), allowed_(step_.trial.allowed()) {
    for (const Slot& other : step_.slots) {
      // Lists of one length usually go together, as recipients and their amounts do.
      if (is_list(slot) && other.kind == slot.kind && other.written.size() == slot.written.size() &&
          other.at.parent_pointer() == slot.at.parent_pointer())
        lists_.emplace_back(&other, fresh_item(other));
    }
    // A longer list often pays more.
    constexpr std::uint64_t most_payments = 1000;
    funded_ = is_list(slot)
                  ? with_helpers(site, {step_.call, refunds_of(site, most_payments)}).round
                  : step_.call;
  }

  void grow(Discoveries& found) {
    std::vector<Reading> passed{{first_size(), step_.trial.used(), step_.trial.fee}};
    std::vector<Victim> victims;
    const bool drives_own_work = !is_number(slot_.kind) || try_a_larger_number(passed, victims);
    if (!drives_own_work && victims.empty()) return;
    const std::optional<Probed> failed =
        first_failure(passed, std::nullopt, is_number(slot_.kind) ? INT32_MAX : longest, allowed_,
                      [&](std::uint64_t size) { return made_with(size).second; });
    const std::uint64_t largest = passed.back().count;
    if (largest == first_size()) return;
    if (failed) {
      Trial next = failed->trial;
      if (next.limits.empty()) next = made_with(failed->count, Failures::explained).second;
      if (!next.is_refused_by_asset())
        found.bounds.push_back({BoundKind::argument, driver(), largest, next.broken_limit(),
                                next.broken_limit() ? "" : next.failure});
    }
    const auto [fullest, call] = made_with(largest);
    if (!is_number(slot_.kind) && stores_more(call)) victims = victims_that_pass();
    for (Victim& victim : victims) try_victim(victim, largest, fullest, found);
  }

  // Whether it is the first of the lists that grow together.
  [[nodiscard]] bool leads() const { return lists_.empty() || lists_.front().first == &slot_; }

 private:
  [[nodiscard]] Driver driver() const {
    return {.repeat = {step_.trial.function}, .argument = printable(slot_.name)};
  }

  [[nodiscard]] std::uint64_t first_size() const {
    if (is_number(slot_.kind)) return to_unsigned(slot_.written);
    if (is_list(slot_)) return slot_.written.size();
    return string_of(slot_.written).size() / (slot_.kind == ValueKind::bytes ? 2 : 1);
  }

  // The list with only its first item, whose addresses, names and keys follow `i`.
  [[nodiscard]] Json fresh_item(const Slot& list) const {
    Json args = step_.call.args;
    const Json::json_pointer first =
        list.kind == ValueKind::vec ? list.at / 0 : list.at / list.written.begin().key();
    for (const Slot& slot : std::views::reverse(step_.slots)) {
      const bool is_whole_item = slot.at == first;
      if (!is_whole_item && !is_inside(slot, {first})) continue;
      const bool is_quantity =
          is_number(slot.kind) && !slot.is_key && !has_word(slot.name, "id_ ids_");
      const Json fresh = is_quantity ? Json() : fresh_value(*site_.seed, slot);
      // A thousand contracts would take long to deploy.
      if (!fresh.is_null() && !string_of(fresh).starts_with("new_")) set_slot(args, slot, fresh);
    }
    const Json& items = args[list.at];
    if (list.kind == ValueKind::vec) return Json::array({items.front()});
    const auto moved = std::prev(items.end());
    return Json::object({{moved.key(), moved.value()}});
  }

  [[nodiscard]] ScenarioCall call_with(std::uint64_t size) const {
    ScenarioCall call = funded_;
    if (size == first_size()) return call;
    for (const auto& [list, item] : lists_) {
      Json& items = call.args[list->at];
      for (std::uint64_t number = items.size() + 1; number <= size; ++number) {
        const Json one = as_item(item, number);
        items.is_array() ? items.push_back(one.front()) : items.update(one);
      }
    }
    if (is_number(slot_.kind)) {
      set_slot(call.args, slot_, size);
    } else if (!is_list(slot_)) {
      const std::uint64_t more = (size - first_size()) * (slot_.kind == ValueKind::bytes ? 2 : 1);
      set_slot(call.args, slot_, string_of(slot_.written) + padding(more));
    }
    return call;
  }

  [[nodiscard]] std::pair<ScenarioState, Trial> made_with(
      std::uint64_t size, Failures failures = Failures::unexplained) const {
    std::pair<ScenarioState, Trial> made{*step_.before, {}};
    made.first.begin_round(funded_, 1);
    made.second = try_call(site_.seed->terms, made.first, call_with(size), 1, failures);
    return made;
  }

  [[nodiscard]] bool stores_more(const Trial& call) const {
    return gauge_of(call.used(), Resource::write_bytes) >
           gauge_of(step_.trial.used(), Resource::write_bytes);
  }

  static bool stores_number(const Trial& call, std::uint64_t number) {
    return std::ranges::any_of(call.written_keys(), [&](const WrittenKey& written) {
      return any_part(xdr::decode<Value>(written.after), [&](const Value& part) {
        return is_number(part.kind) && part.digits() == std::to_string(number);
      });
    });
  }

  [[nodiscard]] std::vector<Victim> victims_that_pass() const {
    // What whoever deploys a contract gives it is their own choice, as a constructor's arguments
    // are.
    if (initializes(step_.call.function)) return {};
    const auto [usual, made] = made_with(first_size());
    std::set<std::string> kinds;
    for (const EntryChange& change : made.outcome.changes) {
      if (change.writable && !xdr::is_nonce(change.key) && !xdr::owner_of(change.key).empty())
        kinds.insert(made.kind_of(storage_key_of(change.key)));
    }
    std::vector<Victim> victims;
    for (const std::size_t index : steps_to_watch(site_)) {
      Victim victim(site_, index);
      if (!victim.step().trial.uses_any(kinds)) continue;
      const Trial trial = victim.probe(usual);
      if (!trial.passes()) continue;
      victim.note(first_size(), trial);
      victims.push_back(std::move(victim));
    }
    return victims;
  }

  // Returns whether the call then does more work, and gives the victims that do.
  bool try_a_larger_number(std::vector<Reading>& passed, std::vector<Victim>& victims) const {
    constexpr std::uint64_t more = 50;
    const auto does_more = [](const Reading& usual, const Trial& trial) {
      constexpr std::uint64_t noise = 4000;
      return trial.passes() ? trial.outcome.cpu > gauge_of(usual.used, Resource::cpu) + noise
                            : trial.ran_out || trial.broken_limit();
    };
    const std::uint64_t size = first_size() + more;
    const std::pair<ScenarioState, Trial> made = made_with(size);
    const bool drives_work = does_more(passed[0], made.second);
    if (!made.second.passes()) return drives_work;
    passed.push_back({size, made.second.used(), made.second.fee});
    if (stores_more(made.second) || stores_number(made.second, size)) victims = victims_that_pass();
    std::erase_if(victims, [&](Victim& victim) {
      const Trial trial = victim.probe(made.first);
      if (trial.passes()) victim.note(size, trial);
      return !does_more(victim.readings[0], trial);
    });
    return drives_work;
  }

  void try_victim(Victim& victim, std::uint64_t largest, const ScenarioState& fullest,
                  Discoveries& found) {
    // One caller's large result does not stop a view that is only simulated.
    const Sending sending = victim.step().trial.is_view() ? Sending::simulated : Sending::sent;
    // The largest number may fail a call in some other way, as by an overflow.
    std::optional<Probed> failed;
    if (!is_number(slot_.kind)) failed = {largest, victim.probe(fullest)};
    if (failed && !failed->trial.broken_limit(sending)) return;
    if (!causer_) causer_ = causer_of(site_, step_.call);
    // What only an admin can set, and can set back, does not stop the contract for good.
    if (ScenarioState undone = fullest; !causer_->is_anyone() &&
                                        try_call(site_.seed->terms, undone, step_.call).passes() &&
                                        victim.probe(undone).passes(sending))
      return;
    failed = first_failure(
        victim.readings, failed, largest, allowed_,
        [&](std::uint64_t size) { return victim.probe(made_with(size).first); }, sending);
    if (failed) add_breach(victim, *failed, sending, found);
  }

  void add_breach(Victim& victim, const Probed& first, Sending sending, Discoveries& found) {
    const Trial cause = made_with(first.count).second;
    const std::optional<Resource> limit = first.trial.broken_limit(sending);
    if (!limit || !cause.passes()) return;
    if (const Trial last = victim.probe(made_with(first.count - 1).first); last.passes(sending))
      victim.larger = last;
    Breach& breach = found.breaches.emplace_back(breach_of(site_, victim, *limit));
    breach.calls.insert(breach.calls.begin(), call_with(first.count));
    breach.growers = {cause};
    GrowthFinding& finding = breach.finding;
    finding.driver = driver();
    finding.after = 1;
    finding.size = first.count;
    finding.seen_to_fit = first.count - 1;
    finding.is_confirmed = true;
    finding.causer = causer_.value();
    finding.cost = cause.fee + cause.rent;
  }

  const Site& site_;
  const SeedStep& step_;
  const Slot& slot_;
  Gauges allowed_;
  ScenarioCall funded_;
  std::vector<std::pair<const Slot*, Json>> lists_;  // Each with an item to add.
  std::optional<Causer> causer_;
};

bool can_grow(const Slot& slot, const std::vector<Slot>& all) {
  const bool is_in_list = std::ranges::any_of(
      all, [&](const Slot& other) { return is_list(other) && is_inside(slot, other); });
  if (is_in_list || slot.is_key) return false;
  if (is_number(slot.kind))
    return width_of(slot.kind) <= 8 && slot.written.is_number_unsigned() && slot.written < longest;
  return is_list(slot) ? !slot.written.empty()
                       : slot.kind == ValueKind::bytes || slot.kind == ValueKind::string;
}

}  // namespace

void grow_arguments(const Site& site, Discoveries& found) {
  const std::vector<Slot>& slots = site.step().slots;
  std::size_t grown = 0;
  for (const Slot& slot : slots) {
    if (!can_grow(slot, slots) || grown == most_slots) continue;
    LargeArgument argument(site, slot);
    if (!argument.leads()) continue;
    argument.grow(found);
    grown += is_number(slot.kind) ? 0 : 1;
  }
}

}  // namespace soroprof
