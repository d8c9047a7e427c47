// Advice on rent, writes, events and the size of a transaction. See engine/billing/savings.h.
#include <fmt/format.h>

#include <algorithm>

#include "analysis/advice/rules.h"
#include "base/text.h"

namespace soroprof {
namespace {

struct FeeWording {
  const char* title;
  const char* finding;  // {0} is the keys, {1} the amount, and {2} the names.
  const char* change;
  bool changes_layout = false;
  const char* gives_up = "";  // If it is more than the layout.
};

// In the order of FeeWaste.
constexpr std::array<FeeWording, fee_waste_names.size()> fee_wordings{{
    {"A balance only passes through", "{0} is paid in and then out again, and ends as it began.",
     "Transfer straight from the payer to the receiver.", false,
     "One of the token's events. A signer who is the payer also sees another receiver."},
    {"An entry is written with the value that it had",
     "{0} is the same after the call, and its write is paid for all the same.",
     "Compare first, and write only what has changed. Simulation then declares the entry as "
     "read-only."},
    {"A persistent entry could perhaps be temporary",
     "{0} is new, and pays in advance for the least time that a persistent entry lives.",
     "If it is needed only for a while, and may then be lost for good, keep it in temporary "
     "storage. Never do that with funds or rights.",
     true, "The entry, once it has expired, and the layout of storage."},
    {"Entries that change together are kept apart",
     "{0} are all written, and each entry has a fee of its own.",
     "If they are mostly used together, keep them as one tuple under one key.", true},
    {"A value is larger than it need be", "{0} holds {1} bytes of field names or of long data.",
     "Store a tuple struct, which has no field names. Of data that the contract never reads, store "
     "only a hash.",
     true},
    {"A key is larger than it need be",
     "The key of {0} has {1} bytes of field names or of long data, in its entry and in each "
     "footprint.",
     "Use a tuple, a number or a hash as the key.", true},
    {"Rent is paid for a key's name",
     "{1} bytes of the key of {0} are only its name and the vector that holds it.",
     "Use the bare address as the key. Only one kind of entry in a contract can have that, so "
     "choose the most numerous.",
     true},
    {"Rent is paid for code that never runs",
     "{0} holds {1} bytes of doc comments and debug sections, and this call pays its rent.",
     "Build with strip = \"symbols\", and write // in place of /// on the contract's functions and "
     "types. `soroprof optimize --goal size` looks for more."},
    {"A TTL is extended far ahead",
     "{0} is extended to {1} ledgers from now, and this call pays for all of them.",
     "Extend it to 30 days, which is 518,400 ledgers. That shares the rent among more callers, and "
     "ends it sooner for an entry that falls out of use."},
    {"An event is larger than it need be",
     "{1} bytes of the events from here are field names or long data.",
     "Publish tuples, with data_format = \"vec\", and a hash in place of long data.", false,
     "The event's shape, so whatever reads it must change too."},
    {"The transaction is larger than it need be",
     "{1} bytes of it are the field names of arguments, which auth repeats.",
     "Take a tuple struct or separate arguments.", false,
     "The function's signature, so its clients must change too."},
    {"The signer is not the transaction's source",
     "The auth of {0} needs a signature of its own and a nonce, which is written and pays rent.",
     "Where that account can send the transaction, make it the source. A fee bump still lets "
     "another account pay."},
    {"Entries differ only by an index",
     "{0} differ only by a number. This call writes {1} of them, and each has a fee of its own.",
     "Keep them as one Vec under one key. That pays if calls mostly use many of them, and if this "
     "call uses about as many as there are.",
     true},
    {"Stored values never change",
     "No call of the workload changes {0}, and each key is paid for in the footprint.",
     "Make them constants, or work them out. If they must stay stored, keep them in the instance, "
     "which every call loads anyway.",
     true, "The layout of storage. A constant can change only with the code."},
    {"A large entry is written for a small change",
     "This call writes all of {0}, and leaves {1} bytes of it as they were{2}.",
     "Keep what stays the same in persistent entries of its own, and a long list or map in pages "
     "of about 1 KB.",
     true,
     "The layout of storage, so a deployed contract must migrate its data. Each new entry has a "
     "TTL of its own to extend."},
    {},  // The advice on a temporary entry's TTL has words of its own.
    {"The arguments are sent again in the auth",
     "The auth entry repeats the arguments{2}, and a hash of them would take {1} fewer bytes.",
     "Call require_auth_for_args with one argument, the sha256 of the XDR of them all.", false,
     "What a signer sees. A wallet, or an account's own policy, gets a hash in place of the "
     "arguments."},
    {"An event repeats what is stored or passed",
     "{1} bytes of the events from here are also in the arguments, in storage or in a token's "
     "event{2}.",
     "Leave those out, and publish only the key or the id that finds them.", false,
     "The event's shape. Whatever reads it must get the rest from the transaction or from "
     "storage."},
}};

std::vector<NodeId> auth_calls_of(const Findings& findings, const FeeSaving& saving) {
  return findings.nodes_where([&](NodeId id, const Frame& frame) {
    const Frame& call = findings.tree.frame_of(findings.contract_of(id));
    return frame.kind == FrameKind::host && frame.name.starts_with("require_auth") &&
           std::ranges::count(saving.keys, call.contract, &StorageKey::contract) > 0 &&
           std::ranges::count(saving.names, call.name) > 0;
  });
}

// The nodes that cause the waste: writes, reads, TTL extensions, events or calls for auth.
std::vector<NodeId> causes_of(const Findings& findings, const FeeSaving& saving) {
  using enum StorageAccess;
  std::vector<NodeId> nodes;
  switch (saving.kind) {
    case FeeWaste::long_extension:
    case FeeWaste::code_rent: return findings.accesses_to(saving.keys, {extend});
    case FeeWaste::constant_entries: return findings.accesses_to(saving.keys, {has, get});
    case FeeWaste::repeating_auth: return auth_calls_of(findings, saving);
    case FeeWaste::large_event:
    case FeeWaste::repeating_event:
      for (const std::uint64_t event : saving.events) {
        if (event < findings.profile.bill.events.size())
          add_once(nodes, findings.profile.bill.events[event].position.node);
      }
      return nodes;
    default: return findings.accesses_to(saving.keys, {put, del});
  }
}

// The host's work on keys that leave the footprint. `share` of each one's goes.
Removal without_keys(const Findings& findings, const std::vector<StorageKey>& keys, double share) {
  using enum StorageAccess;
  Removal removal =
      findings.without_host_calls(findings.accesses_to(keys, {has, get, put, extend}), share);
  for (const NodeId id : findings.nodes_where([&](NodeId, const Frame& frame) {
         return frame.phase == Phase::load_entry && std::ranges::count(keys, frame.key) > 0;
       }))
    removal[id] = share;
  return removal;
}

bool extends_what_was_there(const Bill& bill, const FeeSaving& saving) {
  return saving.kind == FeeWaste::long_extension &&
         std::ranges::any_of(bill.keys, [&](const KeyRecord& record) {
           return record.key == saving.keys.at(0) && record.size_before;
         });
}

std::int64_t code_growth_for(const FeeSaving& saving) {
  switch (saving.kind) {
    case FeeWaste::large_value: return 20;
    case FeeWaste::unchanged_write: return 60;
    case FeeWaste::repeating_auth: return 120;
    // Fields only move, but a list that has none needs code for its pages.
    case FeeWaste::large_rewrite: return saving.names.empty() ? 310 : 40;
    default: return 0;
  }
}

void add_fee_advice(Findings& findings, const FeeSaving& saving) {
  const FeeWording& wording = fee_wordings.at(index_of(saving.kind));
  const char* before_names = saving.kind == FeeWaste::repeating_auth ? " of " : ": ";
  Advice advice{
      .kind = fee_waste_names.at(index_of(saving.kind)),
      .title = wording.title,
      .finding = fmt::format(fmt::runtime(wording.finding), findings.keys_phrase(saving.keys),
                             grouped(saving.amount),
                             saving.names.empty() ? "" : before_names + listed(saving.names, 6)),
      .change = wording.change,
      .nodes = causes_of(findings, saving),
      .has_line = saving.kind != FeeWaste::code_rent,
      .changes_layout = wording.changes_layout,
      .is_measured = saving.kind == FeeWaste::signer_not_source,
      .spans_lines = saving.kind == FeeWaste::constant_entries,
      .gives_up = wording.gives_up,
      .stroops = saving.stroops,
      .resources = saving.resources,
      .defers = extends_what_was_there(findings.profile.bill, saving),
      .code_growth = code_growth_for(saving),
      .rent_per_year = static_cast<std::int64_t>(saving.upkeep_added - saving.upkeep_saved)};
  Removal removal;
  if (saving.kind == FeeWaste::indexed_entries)
    removal = without_keys(findings, saving.keys, 1 - ratio(1, saving.keys.size()));
  if (saving.kind == FeeWaste::constant_entries) removal = without_keys(findings, saving.keys, 1);
  if (saving.kind == FeeWaste::passing_balance && !advice.nodes.empty()) {
    const NodeId transfer = findings.contract_of(advice.nodes[0]);
    const NodeId call = findings.tree[transfer].parent;
    if (call == NodeId::root) return;  // The token itself was called, and no contract is at fault.
    removal = findings.without_host_calls({call}, ratio(1, findings.tree[transfer].calls));
    advice.nodes.insert(advice.nodes.begin(), call);
    advice.at = findings.line_of({call});
  }
  if (saving.kind == FeeWaste::large_transaction || saving.kind == FeeWaste::signer_not_source) {
    advice.nodes = findings.nodes_where(
        [](NodeId, const Frame& frame) { return frame.phase == Phase::transaction_fee; });
    if (const auto& parts = findings.profile.evidence.transaction)
      advice.finding +=
          fmt::format(" The call takes {} bytes, its auth {} and its footprint {}.",
                      grouped(parts->function), grouped(parts->auth), grouped(parts->footprint));
  }
  findings.add(std::move(advice), removal);
}

void add_to(FeeSaving& sum, const FeeSaving& more) {
  sum.kind = more.kind;
  append(sum.keys, more.keys);
  sum.stroops += more.stroops;
  for (const auto& [resource, amount] : more.resources) sum.resources[resource] += amount;
  sum.upkeep_added += more.upkeep_added;
  sum.upkeep_saved += more.upkeep_saved;
}

}  // namespace

void advise_on_fees(Findings& findings) {
  const Evidence& evidence = findings.profile.evidence;
  std::map<std::string, FeeSaving> constants;  // By contract.
  for (const FeeSaving& saving : evidence.fee_savings) {
    if (saving.kind == FeeWaste::temporary_ttl) {
      advise_on_temporary_ttl(findings, saving);
    } else if (saving.kind != FeeWaste::constant_entries) {
      add_fee_advice(findings, saving);
    } else if (std::ranges::any_of(evidence.histories, [&](const KeyHistory& history) {
                 return history.key == saving.keys.at(0) && history.never_changes;
               })) {
      add_to(constants[saving.keys[0].contract], saving);
    }
  }
  for (const auto& [contract, saving] : constants) add_fee_advice(findings, saving);
}

}  // namespace soroprof
