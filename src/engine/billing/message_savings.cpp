// Savings on what a call sends and publishes: its arguments, its auth and its events.
#include <algorithm>
#include <set>

#include "base/crypto.h"
#include "base/lists.h"
#include "engine/billing/saving_finder.h"
#include "engine/billing/usage.h"
#include "engine/host/call_summary.h"
#include "model/standards.h"
#include "stellar/describe.h"
#include "stellar/structures.h"

namespace soroprof {
namespace {

// Visits the numbers, texts and addresses in a value, but not the names of its fields.
void for_each_leaf(const Value& value, const std::function<void(const Value&)>& visit) {
  if (!value.is(ValueKind::vec) && !value.is(ValueKind::map) && !value.is(ValueKind::instance))
    return visit(value);
  for (const Value& item : value.items) for_each_leaf(item, visit);
  const bool has_names = is_struct(value);
  for (const auto& [key, held] : value.entries) {
    if (!has_names) for_each_leaf(key, visit);
    for_each_leaf(held, visit);
  }
}

// Some values, to tell whether another says anything new.
class KnownValues {
 public:
  void add(const Value& value) {
    for_each_leaf(value, [&](const Value& leaf) { leaves_.insert(leaf.bytes); });
  }

  // Flags and small numbers are often alike by chance, so those alone are no repeat.
  [[nodiscard]] bool repeats(const Value& value) const {
    bool is_known = true;
    bool is_telling = false;
    for_each_leaf(value, [&](const Value& leaf) {
      is_known = is_known && leaves_.contains(leaf.bytes);
      const std::size_t first = leaf.bytes.find_first_not_of('\0');
      is_telling = is_telling || (first != Bytes::npos && leaf.bytes.size() - first > 1);
    });
    return is_known && is_telling;
  }

 private:
  std::set<Bytes> leaves_;
};

std::optional<xdr::Function> invoked_function(const Invocation& call) {
  if (summarize_call(call.function).kind != HostFunctionKind::invoke_contract) return std::nullopt;
  return xdr::decode<xdr::Function>(call.function);
}

// By their place in the bill.
using Events = std::map<std::uint64_t, xdr::Event>;

std::string topic_of(const xdr::Event& event) {
  return !event.topics.empty() && event.topics[0].is(ValueKind::symbol) ? event.topics[0].bytes
                                                                        : "";
}

// The events of each contract and first topic, unless a standard lays them down.
std::vector<Events> own_events(const Outcome& outcome) {
  std::map<std::pair<std::string, std::string>, Events> by_topic;
  for (std::size_t i = 0; i < outcome.events.size(); ++i) {
    if (outcome.events[i].empty()) continue;
    const auto event = xdr::decode<xdr::Event>(outcome.events[i]);
    const std::string topic = topic_of(event);
    if (event.type != xdr::EventType::system && !is_standard_name(topic))
      by_topic[{event.contract.text(), topic}][i] = event;
  }
  return mapped(by_topic, [](const auto& item) { return item.second; });
}

constexpr const char* whole_data = "its data";

// The parts of an event's data that could each be left out, by name. A short list is taken for a
// tuple, and a long one goes whole or not at all.
std::vector<std::pair<std::string, Value>> fields_of(const Value& data) {
  constexpr std::size_t longest_tuple = 12;
  if (is_struct(data))
    return mapped(data.entries, [](const MapEntry& field) {
      return std::pair(describe_value(field.key), field.value);
    });
  if (!data.is(ValueKind::vec) || data.items.size() > longest_tuple) return {{whole_data, data}};
  std::size_t place = 0;
  return mapped(data.items, [&](const Value& item) {
    return std::pair("item " + std::to_string(place++), item);
  });
}

// Events of one kind have one shape, so a field can go only if it is a repeat in all of them.
// Topics stay, since they are what readers filter by.
std::vector<std::string> repeated_fields(const Events& events, const KnownValues& known) {
  std::vector<std::string> names;
  std::set<std::string> needed;
  for (const auto& [place, event] : events) {
    for (const auto& [name, value] : fields_of(event.data)) {
      add_once(names, name);
      if (!known.repeats(value)) needed.insert(name);
    }
  }
  std::erase_if(names, [&](const std::string& name) { return needed.contains(name); });
  return names;
}

void drop_fields(Value& data, const std::vector<std::string>& names) {
  const auto fields = fields_of(data);
  for (auto place = std::ssize(fields); place-- > 0;) {
    const std::string& name = std::next(fields.begin(), place)->first;
    if (std::ranges::count(names, name) == 0) continue;
    if (name == whole_data) {
      data = {};
    } else if (is_struct(data)) {
      data.entries.erase(data.entries.begin() + place);
    } else {
      data.items.erase(data.items.begin() + place);
    }
  }
}

// `size_of` may change an event, and gives the bytes that it would then have.
void price_events(SavingFinder& finder, FeeSaving saving, Events& events,
                  const std::function<std::uint64_t(xdr::Event&)>& size_of) {
  std::vector<Bytes>& published = finder.now.outcome.events;
  Events changed = events;
  std::map<std::uint64_t, std::uint64_t> sizes;
  for (auto& [place, event] : changed) {
    sizes[place] = size_of(event);
    if (sizes[place] < published[place].size()) saving.events.push_back(place);
    saving.amount += excess(published[place].size(), sizes[place]);
  }
  if (saving.amount < least_spare_bytes) return;
  finder.price(saving, [&] {
    for (const auto& [place, size] : sizes) published[place].resize(size);
  });
  events = std::move(changed);
}

void hash_repeated_arguments(xdr::AuthTree& tree, const KnownValues& sent, const CallTree& calls,
                             FeeSaving& saving) {
  for (xdr::AuthTree& below : tree.below) hash_repeated_arguments(below, sent, calls, saving);
  xdr::Function& function = tree.function;
  if (function.type != xdr::FunctionType::invoke || is_standard_name(function.name)) return;
  const std::string contract = function.contract.text();
  const bool is_own = std::ranges::any_of(calls.frames(), [&](const Frame& frame) {
    return frame.contract == contract && !frame.wasm.empty();
  });
  const Value hash = Value::of_bytes(Bytes(hash_size, '\0'));
  std::uint64_t size = 0;
  std::uint64_t repeated = 0;
  for (const Value& argument : function.arguments) {
    size += xdr::encode(argument).size();
    repeated += sent.repeats(argument) ? xdr::encode(argument).size() : 0;
  }
  if (!is_own || repeated < xdr::encode(hash).size() + least_spare_bytes) return;
  function.arguments = {hash};
  saving.amount += size - xdr::encode(hash).size();
  add_once(saving.keys, StorageKey::instance_of(contract));
  add_once(saving.names, printable(function.name));
}

}  // namespace

void shrink_events(SavingFinder& finder, const std::vector<UsedEntry>& entries) {
  std::vector<Events> groups = own_events(finder.now.outcome);
  if (groups.empty()) return;
  KnownValues known;
  if (const auto function = invoked_function(finder.now.call))
    known.add(Value::of_vec(function->arguments));
  for (const UsedEntry& entry : entries) {
    // A value that the call overwrites or deletes can no longer be read.
    if (entry.is_own && (entry.value || (entry.before && entry.writes == 0)))
      known.add(entry.value ? *entry.value : *entry.before);
  }
  // What is passed to a token is in that token's own event.
  for (const Bytes& published : finder.now.outcome.events) {
    if (published.empty()) continue;
    const auto event = xdr::decode<xdr::Event>(published);
    if (is_standard_name(topic_of(event))) known.add(event.data);
  }
  for (Events& events : groups) {
    const std::vector<std::string> names = repeated_fields(events, known);
    price_events(finder, {.kind = FeeWaste::repeating_event, .names = names}, events,
                 [&](xdr::Event& event) {
                   drop_fields(event.data, names);
                   return xdr::encode(event).size();
                 });
    price_events(finder, {FeeWaste::large_event}, events, [](const xdr::Event& event) {
      return xdr::encode(event).size() - spare_bytes(Value::of_vec(event.topics)) -
             spare_bytes(event.data);
    });
  }
}

void shrink_arguments(SavingFinder& finder) {
  PricedCall& now = finder.now;
  const std::optional<xdr::Function> invoked = invoked_function(now.call);
  if (!invoked) return;
  KnownValues sent;
  sent.add(Value::of_vec(invoked->arguments));
  FeeSaving of_auth{FeeWaste::repeating_auth};
  std::vector functions{*invoked};
  for (const Bytes& entry : now.call.auth) {
    xdr::AuthTree root = xdr::decode<xdr::AuthEntry>(entry).root;
    hash_repeated_arguments(root, sent, finder.profile.tree, of_auth);
    append(functions, root.functions());
  }
  if (of_auth.amount > 0) finder.price(of_auth, [&] { now.shrink_transaction(of_auth.amount); });
  std::uint64_t spare = 0;
  for (xdr::Function& function : functions)
    spare += field_name_bytes(Value::of_vec(std::move(function.arguments)));
  if (spare >= least_spare_bytes)
    finder.price({FeeWaste::large_transaction, {}, {}, spare},
                 [&] { now.shrink_transaction(spare); });
}

}  // namespace soroprof
