#include "workload/behaviour.h"

#include <fmt/format.h>

#include <set>

#include "base/crypto.h"
#include "base/text.h"
#include "engine/host/call_summary.h"
#include "engine/host/keys.h"
#include "engine/host/log_reader.h"
#include "engine/host/recording.h"
#include "engine/host/ttl_requests.h"
#include "stellar/describe.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

Effects result_of(const ProfiledCall& profiled, const Outcome& outcome) {
  const RunInfo& run = profiled.profile.run;
  if (run.status != Status::success) {
    // Where the host succeeded and stellar-core then refused, our words for why may differ.
    return {{"", {outcome.error ? outcome.error->text() : "!", "", "fails with " + run.result}}};
  }
  const bool returns_hash =
      !summarize_call(profiled.input.value().invocation.function).wasm.empty();
  return {{"", {returns_hash ? "" : outcome.value, "", run.result}}};
}

Effects events_of(const Outcome& outcome) {
  Effects events;
  for (const Bytes& event : outcome.events) {
    const std::string text = unless_too_deep([&] {
      const auto parts = xdr::decode<xdr::Event>(event);
      return fmt::format("{} {} from {}", describe_value(Value::of_vec(parts.topics)),
                         describe_value(parts.data),
                         parts.contract.empty() ? "the host" : abbreviated(parts.contract.text()));
    });
    const std::size_t number = events.size() + 1;
    events[big_endian64(number)] = {event, fmt::format("event {}", number), text};
  }
  return events;
}

Effect stored(const Value* value) {
  if (value == nullptr) return {.text = "deleted", .kind = EffectKind::stored_value};
  return {.whole = xdr::encode(*value),
          .text = describe_value(*value),
          .kind = EffectKind::stored_value};
}

// What an entry holds, by key. An instance holds many keys, and its code is not among them. Of an
// account only the balance counts: a stand-in signer may have been put in it.
std::map<StorageKey, Effect> contents_of(const Bytes& key, const Bytes& entry) {
  const StorageKey own = storage_key_of(key);
  std::map<StorageKey, Effect> contents;
  if (entry.empty()) return contents;
  const std::string obstacle = unless_too_deep([&] {
    if (!xdr::has_ttl(key)) {
      const std::int64_t balance = xdr::key_type(key) == xdr::EntryType::account
                                       ? xdr::decode<xdr::AccountEntry>(entry).balance
                                       : xdr::decode<xdr::TrustlineEntry>(entry).balance;
      const std::string text = fmt::format("balance {}", balance);
      contents[own] = {.whole = text, .text = text};
      return std::string();
    }
    const Value value = xdr::decode<xdr::DataEntry>(entry).value;
    contents[own] =
        xdr::is_instance(key) ? Effect{.whole = "made", .text = "made"} : stored(&value);
    if (!xdr::is_instance(key)) return std::string();
    for (const auto& [name, held] : value.entries)
      contents[{KeyKind::instance_value, own.contract, xdr::encode(name)}] = stored(&held);
    return std::string();
  });
  if (!obstacle.empty())
    contents = {{own, {.whole = Bytes(xdr::value_of(entry)), .text = obstacle}}};
  return contents;
}

Bytes place_of(const StorageKey& key) {
  return static_cast<char>(key.kind) + sized(key.contract) + key.id;
}

void add_values_written(Effects& writes, const LedgerEntry& found, const EntryChange& change) {
  if (!found.entry.empty() && !change.entry.empty() &&
      xdr::value_of(found.entry) == xdr::value_of(change.entry))
    return;
  const std::map<StorageKey, Effect> before = contents_of(change.key, found.entry);
  std::map<StorageKey, Effect> after = contents_of(change.key, change.entry);
  for (const auto& [key, old] : before) after.try_emplace(key, stored(nullptr));
  for (auto& [key, now] : after) {
    if (before.contains(key) && before.at(key).whole == now.whole) continue;
    now.key = key;
    writes[place_of(key) + "v"] = std::move(now);
  }
}

// Puts the label of each effect's key after its subject.
Effects with_labels(Effects effects) {
  std::set<StorageKey> keys;
  for (const auto& [place, effect] : effects) keys.insert(effect.key);
  keys.erase(StorageKey());
  const Labels labels{.keys = label_keys(keys)};
  for (auto& [place, effect] : effects) {
    if (!effect.key.empty()) effect.subject += labels.title(effect.key);
  }
  return effects;
}

// Its Wasm's hash, or the tag that it follows.
std::string executable_text(ByteView instance) {
  const Bytes tag_key = xdr::executable_in(instance).tag_key();
  return tag_key.empty() ? to_hex(xdr::wasm_hash_in(instance)) : key_label(tag_key);
}

bool was_upgraded(const LedgerEntry& found, const EntryChange& change) {
  return xdr::is_instance(change.key) && !found.entry.empty() && !change.entry.empty() &&
         executable_text(found.entry) != executable_text(change.entry);
}

Effects writes_of(const Invocation& invocation, const Outcome& outcome) {
  Effects writes;
  for (const EntryChange& change : outcome.changes) {
    const LedgerEntry* found = invocation.find(change.key);
    if (found == nullptr || xdr::is_code(change.key) || xdr::is_nonce(change.key)) continue;
    const StorageKey key = storage_key_of(change.key);
    if (change.new_live_until > change.old_live_until) {
      const std::string ledger = fmt::format("until ledger {}", change.new_live_until);
      writes[place_of(key) + "t"] = {ledger, "the TTL of ", ledger, EffectKind::ttl, key};
    }
    if (!change.writable) continue;
    add_values_written(writes, *found, change);
    if (was_upgraded(*found, change)) {
      const std::string hash = executable_text(change.entry);
      writes[place_of(key) + "w"] = {hash, "the code of " + abbreviated(key.contract), hash};
    }
  }
  return with_labels(std::move(writes));
}

Bytes whole_of(const LogReader& log, Word word) {
  return is_object(word) ? Bytes(log.value(word)) : big_endian64(word);
}

Effects extensions_of(const Recording& recording) {
  std::map<StorageKey, std::set<std::string>> requests;
  for (const auto& [key, function, figures] : ttl_requests_in(recording))
    requests[key].insert(
        fmt::format("{}({})", function, joined(mapped(figures, describe_word), ", ")));
  Effects extensions;
  for (const auto& [key, all] : requests) {
    const std::string text = joined({all.begin(), all.end()}, " and ");
    extensions[place_of(key) + "t"] = {text, "the TTL of ", text, EffectKind::ttl, key};
  }
  return with_labels(std::move(extensions));
}

// A transaction carries the same signatures whether or not the code asks for them, so it is the
// asking that is compared. Its order means nothing.
Effects auth_of(const Recording& recording) {
  Effects demands;
  std::vector<Effect> frames{{}};
  LogReader log(recording.log);
  const auto add_values = [&](Effect& effect, const std::vector<Word>& words) {
    std::vector<std::string> texts;
    for (const Word word : words) {
      const ByteView value = log.value(word);
      effect.whole += whole_of(log, word);
      texts.push_back(value.empty() ? describe_word(word) : describe_value(value));
    }
    return joined(texts, ", ");
  };
  for (; log.current().kind != StepKind::finish; log.advance()) {
    const Step& step = log.current();
    if (step.kind == StepKind::push) {
      Effect frame{Bytes(step.contract).append(step.function)};
      frame.text =
          fmt::format("{}({})", printable(step.function), add_values(frame, step.arguments));
      frames.push_back(std::move(frame));
    }
    if (step.kind == StepKind::pop && frames.size() > 1) frames.pop_back();
    if (step.kind != StepKind::call || !log.function_name(step.number).starts_with("require_auth"))
      continue;
    Effect demand{frames.back().whole};
    demand.subject = add_values(demand, step.arguments);
    demand.text = "required in " + frames.back().text;
    Bytes place = demand.whole;
    while (demands.contains(place)) place += "+";
    demands[place] = std::move(demand);
  }
  return demands;
}

}  // namespace

void Behaviour::replace_hash(const Bytes& from, const Bytes& to) {
  const auto renamed = [&](const Bytes& bytes) {
    return replaced(replaced(bytes, from, to), to_hex(from), to_hex(to));
  };
  const auto rename_in = [&](Effects& all) {
    for (auto& [place, effect] : std::exchange(all, {})) {
      effect.whole = renamed(effect.whole);
      effect.key.id = renamed(effect.key.id);
      all[renamed(place)] = std::move(effect);
    }
  };
  std::ranges::for_each(effects, rename_in);
  rename_in(extensions);
}

void Behaviour::fold_in(const Behaviour& round) {
  for (std::size_t i = 0; i < effects.size(); ++i) {
    Effect& all = effects.at(i)[""];
    for (const auto& [place, effect] : round.effects.at(i))
      all.whole += sha256(place) + sha256(effect.whole);
    all = {sha256(all.whole), "", "what those rounds did"};
  }
  extensions.insert(round.extensions.begin(), round.extensions.end());
}

Behaviour behaviour_of(const ProfiledCall& call) {
  return behaviour_of(call, record(call.input.value().invocation, Detail::values));
}

Behaviour behaviour_of(const ProfiledCall& call, const Recording& recording) {
  const Invocation& invocation = call.input.value().invocation;
  const Outcome& outcome = recording.outcome;
  const Status status = call.profile.run.status;
  if (status != Status::success) return {status, {result_of(call, outcome)}};
  return {status,
          {result_of(call, outcome), events_of(outcome), writes_of(invocation, outcome),
           auth_of(recording)},
          extensions_of(recording)};
}

}  // namespace soroprof
