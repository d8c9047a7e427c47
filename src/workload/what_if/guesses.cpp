#include "workload/what_if/guesses.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "engine/host/call_summary.h"
#include "engine/host/keys.h"
#include "engine/host/ttl_operation.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

// Says which keys a call touches. The host shows no step for an account or a trustline that an
// asset reads, so the call is run without the key: the host stops at one outside the footprint.
class KeysTouched {
 public:
  explicit KeysTouched(const Invocation& invocation) : invocation_(invocation) {}

  bool has(const Bytes& key) {
    if (invocation_.find(key) == nullptr) return false;
    if (ttl_operation_of(invocation_.function)) return true;
    if (!whole_) whole_ = run_on_host(invocation_);
    Invocation without = invocation_;
    std::erase_if(without.footprint, [&](const LedgerEntry& entry) { return entry.key == key; });
    const Outcome outcome = run_on_host(without);
    return outcome.error == footprint_error || outcome.error != whole_->error;
  }

 private:
  const Invocation& invocation_;
  std::optional<Outcome> whole_;
};

// A contract cannot see a TTL, but it can see that a temporary entry has expired.
bool can_be_seen(const Guess& guess) { return !guess.is_of_ttl || xdr::is_temporary(guess.key); }

// A signature that we make has a new nonce, and a stand-in brings its own code.
bool is_made_up(const Guess& guess, const Invocation& invocation) {
  const LedgerEntry* entry = invocation.find(guess.key);
  return xdr::is_nonce(guess.key) ||
         (entry != nullptr && xdr::is_code(guess.key) && entry->exists());
}

bool is_open(const Guess& guess) { return !guess.is_confirmed && !guess.is_harmless; }

}  // namespace

void confirm_guesses(CallInput& input, const RunInfo& run) {
  if (!input.is_on_chain() || run.fidelity != Fidelity::exact || input.chain->stopped_before_host())
    return;
  KeysTouched touched(input.invocation);
  // Loading an entry has a cost, so the figures show whether it was there. They show what it held
  // only if the call went on to read it.
  for (Guess& guess : input.guessed) {
    guess.is_confirmed =
        guess.is_of_ttl || input.invocation.entry_at(guess.key).empty() || touched.has(guess.key);
  }
}

void weigh_guesses(CallInput& input) {
  KeysTouched touched(input.invocation);
  for (Guess& guess : input.guessed) {
    // The first release's traces keep only the text of a guess, and so it cannot be tried.
    guess.is_harmless =
        !guess.is_confirmed && !guess.key.empty() &&
        (!can_be_seen(guess) || is_made_up(guess, input.invocation) || !touched.has(guess.key));
    if (is_open(guess)) add_once(input.simulation.value().guesses_read, text_of(guess));
  }
}

Unknown unknown_of(const Guess& guess) {
  constexpr std::size_t start_of_address = 8;
  std::string subject = guess.assumption;
  if (!guess.key.empty()) {
    // One name serves for every user's balance, so that a project can accept them together.
    const StorageKey key = storage_key_of(guess.key);
    const std::string pattern = describe_key(key_pattern(key));
    subject = (key.contract.empty() ? "" : key.contract.substr(0, start_of_address) + "/") +
              (pattern.ends_with(')') ? pattern : describe_key(key));
  }
  return {UnknownKind::guess, subject,
          "the changed call reads an entry that no source shows: " + text_of(guess),
          "Give the entry with --state, or replay the call by its hash, from a server or from "
          "ledgers that show the entry."};
}

Unknowns unknowns_of(const ProfiledCall& call) {
  Unknowns unknowns;
  if (!call.input || call.input->alteration.empty()) return unknowns;
  for (const Guess& guess : call.input->guessed) {
    if (is_open(guess)) unknowns.add(unknown_of(guess));
  }
  for (const Diagnostic& each : call.input->notes) {
    if (each.kind != &note::not_reproduced) continue;
    unknowns.add({UnknownKind::left_out, subject_of(call.input->invocation),
                  "the call that ran here is not the chain's: " + each.arguments.at(0),
                  "Give the entries, the code and the settings of its ledger, until `soroprof "
                  "debug` says that it is exact."});
  }
  return unknowns;
}

std::string subject_of(const Invocation& invocation) {
  const CallSummary call = summarize_call(invocation.function);
  return call.kind == HostFunctionKind::invoke_contract ? printable(call.function) : call.text("");
}

}  // namespace soroprof
