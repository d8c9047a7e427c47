// A key that the transaction did not declare, or declared only for reading.
#include <fmt/core.h>

#include <set>

#include "base/text.h"
#include "engine/failure/failed_call.h"
#include "engine/host/keys.h"
#include "stellar/describe.h"

namespace soroprof {
namespace {

bool is_data(const StorageKey& key) {
  return key.kind == KeyKind::persistent || key.kind == KeyKind::temporary;
}

// The host's message does not say which storage a data key is in, nor which asset a trustline is
// to. Those are `other`, and known by their text.
StorageKey key_in(const HostMessage& message, const FailedCall& call) {
  const auto says = [&](const char* kind) { return message.words.find(kind) != std::string::npos; };
  const Json& first = message.values.at(0);
  if (says("contract code")) return StorageKey::code_of(string_of(field(first, "bytes")));
  const std::string address = string_of(field(first, "address"));
  if (says("trustline")) return {KeyKind::trustline, "", "", "trustline " + abbreviated(address)};
  if (says("account")) return storage_key_of(xdr::account_key(address));
  if (says("contract instance")) return StorageKey::instance_of(address);
  if (says("nonce") || message.values.size() < 2)
    return {KeyKind::nonce, address, "", says("nonce") ? "nonce" : "a key"};
  StorageKey key{KeyKind::other, address, xdr::from_json("ScVal", message.values[1])};
  if (const std::optional<Failure>& failure = call.profile.failure) {
    const StorageKey& used = call.profile.tree.frame_of(failure->position.node).key;
    if (used.id == key.id && used.contract == address) return used;
  }
  return key;
}

bool may_be(const StorageKey& declared, const StorageKey& key) {
  if (key.kind == KeyKind::other) return declared.contract == key.contract && declared.id == key.id;
  return declared == key;
}

// How many parts of two keys differ, if they have one shape and most of their parts are the same.
std::optional<std::size_t> distance(const StorageKey& key, const StorageKey& other) {
  std::size_t differing = (key.contract != other.contract ? 1U : 0U) +
                          (key.kind != KeyKind::other && key.kind != other.kind ? 1U : 0U);
  if (key.id == other.id) return differing;
  const Json ours = xdr::to_json("ScVal", key.id).flatten();
  const Json theirs = xdr::to_json("ScVal", other.id).flatten();
  if (ours.size() != theirs.size() || key.contract != other.contract) return std::nullopt;
  for (const auto& [path, part] : ours.items()) {
    if (!theirs.contains(path)) return std::nullopt;
    if (theirs[path] == part) continue;
    // A symbol is an enum's variant or a field's name, and so makes it another kind of key.
    if (path.ends_with("/symbol")) return std::nullopt;
    ++differing;
  }
  return differing <= std::max<std::size_t>(1, ours.size() / 2) ? std::optional(differing)
                                                                : std::nullopt;
}

// A key that the call has used is there for its own sake, and not in place of this one.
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

}  // namespace

std::optional<Cause> footprint_cause(const FailedCall& call) {
  if (call.error != footprint_error) return std::nullopt;
  Cause cause{CauseKind::outside_footprint,
              "It used a key that its footprint does not declare for that.",
              "The state or the ledger has changed since it was simulated. Simulate it again just "
              "before sending it."};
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
    return cause;
  }
  cause.message = fmt::format("It used {}, which its footprint does not declare{}.",
                              call.title(key), key.kind == KeyKind::trustline ? " for that" : "");
  const auto nearest =
      is_data(key) || key.kind == KeyKind::other ? nearest_to(key, call) : std::nullopt;
  if (!nearest) return cause;
  cause.nearest_key = describe_key(*nearest);
  cause.details.push_back(
      fmt::format("It declares {}, which is nearly the same.", call.title(*nearest)));
  cause.remedy =
      "The key depends on something that changed after the simulation. Declare each key that it "
      "may come to, or make the key from the arguments alone.";
  return cause;
}

}  // namespace soroprof
