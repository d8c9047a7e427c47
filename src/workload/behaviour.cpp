#include "workload/behaviour.h"

#include <fmt/format.h>

#include "base/crypto.h"
#include "base/text.h"
#include "engine/host/call_summary.h"
#include "engine/host/keys.h"
#include "engine/host/log_reader.h"
#include "engine/host/recording.h"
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

// Of an instance only the storage counts, and of an account only the balance: a stand-in signer
// may have been put in it.
Effect content_of(const Bytes& key, const Bytes& entry) {
  if (entry.empty()) return {"", "", "deleted"};
  Effect content{Bytes(xdr::value_of(entry))};
  content.text = unless_too_deep([&] {
    if (!xdr::has_ttl(key)) {
      const std::int64_t balance = xdr::key_type(key) == xdr::EntryType::account
                                       ? xdr::decode<xdr::AccountEntry>(entry).balance
                                       : xdr::decode<xdr::TrustlineEntry>(entry).balance;
      return content.whole = fmt::format("balance {}", balance);
    }
    const Value value = xdr::decode<xdr::DataEntry>(entry).value;
    if (!xdr::is_instance(key)) return describe_value(value);
    const Value storage{.kind = ValueKind::map, .entries = value.entries};
    content.whole = xdr::encode(storage);
    return describe_value(storage);
  });
  return content;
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
  std::set<StorageKey> keys;
  for (const LedgerEntry& entry : invocation.footprint) keys.insert(storage_key_of(entry.key));
  const Labels labels{.keys = label_keys(keys)};
  for (const EntryChange& change : outcome.changes) {
    const LedgerEntry* found = invocation.find(change.key);

    if (found == nullptr || xdr::is_code(change.key) || xdr::is_nonce(change.key)) continue;
    const StorageKey key = storage_key_of(change.key);
    const std::string subject = labels.title(key);
    if (change.new_live_until > change.old_live_until) {
      const std::string ledger = fmt::format("until ledger {}", change.new_live_until);
      writes[change.key + "t"] = {ledger, "the TTL of " + subject, ledger};
    }
    if (!change.writable) continue;
    Effect now = content_of(change.key, change.entry);
    if (now.whole != content_of(change.key, found->entry).whole)
      writes[change.key + "v"] = {std::move(now.whole), subject, std::move(now.text)};
    if (was_upgraded(*found, change)) {
      const std::string hash = executable_text(change.entry);
      writes[change.key + "w"] = {hash, "the code of " + abbreviated(key.contract), hash};
    }
  }
  return writes;
}

Bytes whole_of(const LogReader& log, Word word) {
  return is_object(word) ? Bytes(log.value(word)) : big_endian64(word);
}

std::multiset<Bytes> extensions_of(const Recording& recording) {
  std::multiset<Bytes> requests;
  for (LogReader log(recording.log); log.current().kind != StepKind::finish; log.advance()) {
    const Step& step = log.current();
    if (step.kind != StepKind::call || !log.function_name(step.number).starts_with("extend_"))
      continue;
    Bytes request(log.function_name(step.number));
    for (const Word word : step.arguments) request += whole_of(log, word);
    requests.insert(std::move(request));
  }
  return requests;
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
  for (Effects& aspect : effects) {
    for (auto& [place, effect] : std::exchange(aspect, {}))
      aspect[renamed(place)] = {renamed(effect.whole), std::move(effect.subject),
                                std::move(effect.text)};
  }
}

void Behaviour::fold_in(const Behaviour& round) {
  for (std::size_t i = 0; i < effects.size(); ++i) {
    Effect& all = effects.at(i)[""];
    for (const auto& [place, effect] : round.effects.at(i))
      all.whole += sha256(place) + sha256(effect.whole);
    all = {sha256(all.whole), "", "what those rounds did"};
  }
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
