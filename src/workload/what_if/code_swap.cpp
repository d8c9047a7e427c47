#include "workload/what_if/code_swap.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/crypto.h"
#include "base/error.h"
#include "base/shareable_path.h"
#include "base/text.h"
#include "engine/host/call_summary.h"
#include "engine/host/recording.h"
#include "ledger/sandbox/sandbox.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

constexpr std::size_t shortest_hash = 6;

// Wasm that the call can run. A deployment's or an upload's has no address yet.
struct Target {
  std::string address;
  Bytes hash;
  std::string name;  // A scenario's name for it, or else its crate.
  std::string crate;
  Bytes holder_key;
  bool everywhere = false;  // That code is meant, in every contract that runs it.

  [[nodiscard]] std::string label() const {
    const std::string code = name.empty() ? "Wasm " + to_hex(hash).substr(0, 8) : name;
    return address.empty() ? code : fmt::format("{} ({})", address, code);
  }
};

Bytes hash_held_by(const LedgerEntry& entry) {
  const bool may_hold_one = xdr::is_instance(entry.key) || xdr::is_executable_tag(entry.key);
  return may_hold_one ? xdr::wasm_hash_in(entry.entry) : "";
}

std::vector<Target> targets_in(const CallInput& input) {
  std::vector<Target> targets;
  const auto name_of = [&](const std::string& known_by) {
    const auto found = input.names.find(known_by);
    return found == input.names.end() ? "" : found->second;
  };
  const auto add = [&](const std::string& address, const Bytes& hash, const Bytes& holder_key) {
    const std::string name = name_of(address);
    const std::string crate = name_of(to_hex(hash));
    targets.push_back({address, hash, name.empty() ? crate : name, crate, holder_key});
  };
  const Invocation& invocation = input.invocation;
  for (const LedgerEntry& entry : invocation.footprint) {
    if (!xdr::is_instance(entry.key)) continue;
    const Executable executable = executable_of(invocation, entry.key);
    if (!executable.wasm_hash.empty())
      add(xdr::owner_of(entry.key), executable.wasm_hash, executable.holder_key);
  }
  for (const LedgerEntry& entry : invocation.footprint) {
    if (!xdr::is_code(entry.key)) continue;
    const Bytes hash(xdr::hash_in(entry.key));
    if (std::ranges::count(targets, hash, &Target::hash) == 0) add("", hash, "");
  }
  return targets;
}

Target choose(const std::vector<Target>& targets, const Replacement& replacement,
              const CallSummary& call) {
  const std::string& wanted = replacement.contract;
  if (targets.empty()) {
    throw Error(fmt::format("this call runs no Wasm that {} could replace", replacement.name),
                "An asset contract is built into the host.");
  }
  std::vector<std::string> labels;
  std::set<Bytes> hashes;
  for (const Target& target : targets) {
    if (!wanted.empty() && target.address == wanted) return target;
    labels.push_back(target.label());
    const bool by_hash =
        wanted.size() >= shortest_hash && to_hex(target.hash).starts_with(lowercase(wanted));
    if (wanted.empty() || by_hash || target.name == wanted || target.crate == wanted)
      hashes.insert(target.hash);
  }
  if (wanted.empty() && hashes.size() > 1) {
    for (const Target& target : targets) {
      const bool is_entered =
          call.contract.empty() ? target.hash == call.wasm_hash : target.address == call.contract;
      if (is_entered) hashes = {target.hash};
    }
  }
  if (hashes.size() == 1) {
    Target target = *std::ranges::find(targets, *hashes.begin(), &Target::hash);
    target.everywhere = true;
    if (std::ranges::count(targets, target.hash, &Target::hash) > 1) target.address.clear();
    return target;
  }
  throw Error(hashes.empty() ? fmt::format("this call runs no Wasm contract '{}'", wanted)
                             : fmt::format("{} could replace several contracts", replacement.name),
              "Name one, as --wasm CONTRACT=FILE. It runs:\n" + joined(labels, "\n"));
}

}  // namespace

CodeSwap::CodeSwap(const CallInput& input, const std::vector<Replacement>& replacements) {
  if (replacements.empty()) return;
  const Invocation& invocation = input.invocation;
  const std::uint32_t protocol = invocation.ledger.protocol;
  fresh_live_until_ = invocation.fresh_live_until();
  const std::vector<Target> targets = targets_in(input);
  for (const Replacement& replacement : replacements) {
    const Target target = choose(targets, replacement, summarize_call(invocation.function));
    Swap swap{.holder_key = target.everywhere ? "" : target.holder_key,
              .old_hash = target.hash,
              .new_hash = sha256(replacement.wasm),
              .phrase = fmt::format("with {} in place of {}", shareable_path(replacement.name),
                                    target.label())};
    const bool follows_tag = !swap.holder_key.empty() && xdr::is_executable_tag(swap.holder_key);
    if (follows_tag && std::ranges::count(targets, swap.holder_key, &Target::holder_key) > 1)
      swap.phrase += " and of the others that follow its tag";
    for (const Swap& other : swaps_) {
      if (other.old_hash != swap.old_hash || other.holder_key != swap.holder_key) continue;
      if (follows_tag && other.new_hash == swap.new_hash) continue;
      throw Error(fmt::format("two builds were given for {}", target.label()),
                  follows_tag ? "Contracts that follow one tag run the same code. Give one build."
                              : "Say which contract each is for, as --wasm CONTRACT=FILE.");
    }
    // An upload is the host's whole check of the code.
    Sandbox(invocation.ledger, invocation.settings).upload(replacement.wasm, replacement.name);
    swap.code_entry = make_code_entry(protocol, replacement.wasm);
    swaps_.push_back(std::move(swap));
  }
  // A build for one contract goes before a build for all that share its code.
  std::ranges::stable_sort(swaps_, {}, [](const Swap& swap) { return swap.holder_key.empty(); });
}

void CodeSwap::repoint(const Bytes& key, Shared<Bytes>& entry) const {
  if (swaps_.empty()) return;
  const Bytes hash = hash_held_by({key, false, entry});
  for (const Swap& swap : swaps_) {
    if (swap.old_hash != hash || (!swap.holder_key.empty() && swap.holder_key != key)) continue;
    entry = xdr::with_wasm_hash(entry, swap.new_hash);
    return;
  }
}

void CodeSwap::apply(Invocation& invocation) const {
  std::vector<LedgerEntry>& footprint = invocation.footprint;
  for (LedgerEntry& entry : footprint) repoint(entry.key, entry.entry);
  const CallSummary call = summarize_call(invocation.function);
  const auto with_key = [&](const Bytes& key) {
    return std::ranges::find(footprint, key, &LedgerEntry::key);
  };
  for (const Swap& swap : swaps_) {
    const bool is_subject = swap.holder_key.empty() && call.wasm_hash == swap.old_hash;
    const bool is_upload = is_subject && !call.wasm.empty();
    if (is_upload) {
      invocation.function = upload_function(xdr::wasm_of(swap.code_entry));
    } else if (is_subject) {
      invocation.function.replace(invocation.function.find(swap.old_hash), hash_size,
                                  swap.new_hash);
    }
    const auto old = with_key(xdr::code_key(swap.old_hash));
    if (old == footprint.end()) continue;
    // The new code has the old one's lifetime, so that the same extensions take place.
    LedgerEntry code = *old;
    code.key = xdr::code_key(swap.new_hash);
    if (is_upload && swap.new_hash != swap.old_hash) code = {code.key, true};
    if (!is_upload && code.entry.empty()) {
      code = {code.key, code.writable, swap.code_entry, fresh_live_until_, false, true};
    } else if (!is_upload && swap.new_hash != swap.old_hash) {
      code.entry = swap.code_entry;
    }
    if (const auto present = with_key(code.key); present == footprint.end()) {
      footprint.insert(old, std::move(code));
    } else if (present->entry.empty()) {
      *present = {code.key, present->writable, code.entry, code.live_until, false, code.cached};
    }
  }
  std::set<Bytes> running;
  for (const Swap& swap : swaps_) running.insert(swap.new_hash);
  for (const LedgerEntry& entry : footprint) running.insert(hash_held_by(entry));
  std::erase_if(footprint, [&](const LedgerEntry& entry) {
    return replaces(entry.key) && !running.contains(Bytes(xdr::hash_in(entry.key)));
  });
}

LedgerEntry CodeSwap::find(const Bytes& key, const FindEntry& otherwise) const {
  for (const Swap& swap : swaps_) {
    if (key == xdr::code_key(swap.new_hash))
      return LedgerEntry::at_rest(key, swap.code_entry, fresh_live_until_);
  }
  LedgerEntry seen = otherwise(key);
  repoint(key, seen.entry);
  return seen;
}

bool CodeSwap::changes_code() const {
  return std::ranges::any_of(swaps_,
                             [](const Swap& swap) { return swap.old_hash != swap.new_hash; });
}

bool CodeSwap::replaces(const Bytes& code_key) const {
  return std::ranges::any_of(
      swaps_, [&](const Swap& swap) { return xdr::code_key(swap.old_hash) == code_key; });
}

Bytes CodeSwap::new_key(const Bytes& key) const {
  for (const Swap& swap : swaps_) {
    if (xdr::code_key(swap.old_hash) == key) return xdr::code_key(swap.new_hash);
  }
  return key;
}

std::vector<std::string> CodeSwap::phrases() const { return mapped(swaps_, &Swap::phrase); }

}  // namespace soroprof
