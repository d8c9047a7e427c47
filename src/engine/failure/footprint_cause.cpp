// A key that the transaction did not declare, or declared only for reading.
#include <fmt/core.h>

#include <set>

#include "base/first_where.h"
#include "base/text.h"
#include "engine/failure/failed_call.h"
#include "engine/host/keys.h"
#include "model/rate.h"
#include "stellar/describe.h"

namespace soroprof {
namespace {

// A transaction seldom waits longer than this many ledgers between its simulation and its ledger.
constexpr std::uint32_t longest_wait = 256;

bool is_data(const StorageKey& key) {
  return key.kind == KeyKind::persistent || key.kind == KeyKind::temporary;
}

// The key that the host's message names. It does not say which storage a data key is in, so that
// has the kind `other`. Nor does it give a trustline's asset, so that has only a label.
StorageKey key_in(const HostMessage& message, const FailedCall& call) {
  const auto says = [&](const char* kind) { return message.says(kind); };
  const Value& first = message.values.at(0);
  if (says("contract code")) return StorageKey::code_of(to_hex(first.bytes));
  const std::string address = first.address().text();
  if (says("trustline")) return {KeyKind::trustline, "", "", "trustline " + abbreviated(address)};
  if (says("account")) return storage_key_of(xdr::account_key(address));
  if (says("contract instance")) return StorageKey::instance_of(address);
  if (says("nonce") || message.values.size() < 2)
    return {KeyKind::nonce, address, "", says("nonce") ? "nonce" : "a key"};
  StorageKey key{KeyKind::other, address, xdr::encode(message.values[1])};
  if (const std::optional<Failure>& failure = call.failure) {
    const StorageKey& used = call.profile.tree.frame_of(failure->position.node).key;
    if (used.id == key.id && used.contract == address) return used;
  }
  return key;
}

bool may_be(const StorageKey& declared, const StorageKey& key) {
  if (key.kind == KeyKind::other) return declared.contract == key.contract && declared.id == key.id;
  return declared == key;
}

// One part of a value. A list comes after its items, and holds only their number.
struct KeyPart {
  ValueKind kind;
  std::size_t length;
  Bytes bytes;
};

std::vector<KeyPart> parts_of(ByteView id) {
  std::vector<KeyPart> parts;
  const auto whole = xdr::decode<Value>(id);
  for_each_part(whole, [&](const Value& part) {
    parts.push_back({part.kind, part.items.size() + part.entries.size(), part.bytes});
  });
  return parts;
}

// How many parts of two keys differ, if they have one shape and most of their parts are the same.
std::optional<std::size_t> distance(const StorageKey& key, const StorageKey& other) {
  std::size_t differing = (key.contract != other.contract ? 1U : 0U) +
                          (key.kind != KeyKind::other && key.kind != other.kind ? 1U : 0U);
  if (key.id == other.id) return differing;
  const std::vector<KeyPart> ours = parts_of(key.id);
  const std::vector<KeyPart> theirs = parts_of(other.id);
  if (ours.size() != theirs.size() || key.contract != other.contract) return std::nullopt;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    if (ours[i].kind != theirs[i].kind || ours[i].length != theirs[i].length) return std::nullopt;
    if (ours[i].bytes == theirs[i].bytes) continue;
    // A symbol is an enum's variant or a field's name, and so makes it another kind of key.
    if (ours[i].kind == ValueKind::symbol) return std::nullopt;
    ++differing;
  }
  const auto leaves = static_cast<std::size_t>(std::ranges::count(ours, 0U, &KeyPart::length));
  return differing <= std::max<std::size_t>(1, leaves / 2) ? std::optional(differing)
                                                           : std::nullopt;
}

// The one declared key that is most like `key`. Keys that the call has used are left out, as they
// were not declared by mistake.
std::optional<StorageKey> nearest_to(const StorageKey& key, const FailedCall& call) {
  std::set<StorageKey> used;
  for (const Frame& frame : call.profile.tree.frames()) {
    if (frame.kind == FrameKind::host) used.insert(frame.key);
  }
  std::multimap<std::size_t, StorageKey> near;
  for (const LedgerEntry& entry : call.input.invocation.footprint) {
    const StorageKey declared = storage_key_of(entry.key);
    if (!is_data(declared) || (used.contains(declared) && declared.id != key.id)) continue;
    if (const auto parts = distance(key, declared)) near.emplace(*parts, declared);
  }
  if (near.empty() || near.count(near.begin()->first) > 1) return std::nullopt;
  return near.begin()->second;
}

// Runs the call again as it was a little earlier, and with other random numbers.
void find_mover(Cause& cause, const FailedCall& call, const HostMessage& message) {
  Invocation changed = call.input.invocation;
  changed.declared.instructions = changed.settings.cpu_limit();
  changed.seed = sha256(changed.seed);
  const Outcome reseeded = run_on_host(changed);
  const HostMessages others = host_messages(reseeded.diagnostics);
  const HostMessage* other = others.saying("outside of");
  if (reseeded.succeeded() || (other != nullptr && other->values != message.values)) {
    cause.moved_by = KeyMover::chance;
    cause.details.emplace_back("The key depends on the host's random numbers.");
    cause.remedy =
        "No simulation has the ledger's random numbers. Declare each key that it may come to, or "
        "keep the draw out of the key.";
    return;
  }
  changed.seed = call.input.invocation.seed;
  const LedgerInfo now = changed.ledger;
  const auto passes_earlier = [&](std::uint64_t in_number, std::uint64_t in_time) {
    changed.ledger.sequence = now.sequence - static_cast<std::uint32_t>(in_number);
    changed.ledger.close_time =
        now.close_time - std::min(now.close_time, in_time * seconds_per_ledger);
    return run_on_host(changed).succeeded();
  };
  const auto ledgers = first_where(std::min(longest_wait, now.sequence - 1),
                                   [&](std::uint32_t back) { return passes_earlier(back, back); });
  if (!ledgers) return;
  cause.moved_by = KeyMover::clock;
  cause.details.push_back(fmt::format(
      "That changed with the clock: on the same entries, the call passes with the ledger's {} as "
      "it "
      "was {} earlier.",
      passes_earlier(0, *ledgers) ? "time" : "number", counted(*ledgers, "ledger", "ledgers")));
  cause.remedy = fmt::format(
      "Simulate it again, and send it at once. To be safe when the clock turns, also declare {} "
      "it will need next, or make its keys from its arguments alone.",
      cause.is_read_only ? "as writable the keys that" : "the keys that");
}

void name_nearest_key(Cause& cause, const StorageKey& key, const FailedCall& call) {
  const auto nearest =
      is_data(key) || key.kind == KeyKind::other ? nearest_to(key, call) : std::nullopt;
  if (!nearest) return;
  cause.nearest_key = describe_key(*nearest);
  cause.details.push_back(
      fmt::format("It declares {}, which is nearly the same.", call.title(*nearest)));
  cause.remedy =
      "The key depends on something that changed after the simulation. Declare each key that it "
      "may come to, or make the key from the arguments alone.";
}

}  // namespace

std::optional<Cause> footprint_cause(const FailedCall& call) {
  if (call.error != footprint_error) return std::nullopt;
  Cause cause{CauseKind::outside_footprint,
              "It used a key that its footprint does not declare for that.", simulate_again};
  const HostMessage* message = call.messages.saying("outside of");
  if (message == nullptr || message->values.empty()) return cause;
  StorageKey key = key_in(*message, call);
  for (const LedgerEntry& entry : call.input.invocation.footprint) {
    if (entry.writable || !may_be(storage_key_of(entry.key), key)) continue;
    key = storage_key_of(entry.key);
    cause.is_read_only = true;
  }
  cause.contract = key.contract;
  cause.key = key.kind == KeyKind::code ? "code " + printable(key.id) : describe_key(key);
  if (cause.is_read_only) {
    cause.message =
        fmt::format("It wrote {}, which its footprint declares as read-only.", call.title(key));
  } else {
    cause.message = fmt::format("It used {}, which its footprint does not declare{}.",
                                call.title(key), key.kind == KeyKind::trustline ? " for that" : "");
    name_nearest_key(cause, key, call);
  }
  if (call.may_experiment()) find_mover(cause, call, *message);
  return cause;
}

}  // namespace soroprof
