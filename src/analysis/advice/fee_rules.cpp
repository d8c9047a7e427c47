// Advice on rent, writes, events and the size of a transaction. See engine/billing/savings.h.
#include <fmt/format.h>

#include <algorithm>

#include "analysis/advice/rules.h"
#include "base/text.h"
#include "query/storage.h"

namespace soroprof {
namespace {

struct FeeWording {
  const char* title;
  const char* finding;  // {0} is the keys, and {1} the amount.
  const char* change;
  bool changes_layout = false;
};

// In the order of FeeWaste.
constexpr std::array<FeeWording, fee_waste_names.size()> fee_wordings{{
    {"A balance only passes through", "{0} is paid in and then out again, and ends as it began.",
     "Transfer straight from the payer to the receiver."},
    {"An entry is written with the value that it had",
     "{0} is the same after the call, and its write is paid for all the same.",
     "Compare first, and write only what has changed. Simulation then declares the entry as "
     "read-only."},
    {"A persistent entry could perhaps be temporary",
     "{0} is new, and pays in advance for the least time that a persistent entry lives.",
     "If it is needed only for a while, and may then be lost for good, keep it in temporary "
     "storage. Never do that with funds or rights.",
     true},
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
     "Publish tuples, with data_format = \"vec\", and a hash in place of long data. Whatever reads "
     "the events must change too."},
    {"The transaction is larger than it need be",
     "{1} bytes of it are the field names of arguments, which auth repeats.",
     "Take a tuple struct or separate arguments. The contract's clients must change too."},
    {"The signer is not the transaction's source",
     "The auth of {0} needs a signature of its own and a nonce, which is written and pays rent.",
     "Where that account can send the transaction, make it the source. A fee bump still lets "
     "another account pay."},
}};

// The nodes that cause the waste: writes, TTL extensions or events.
std::vector<NodeId> causes_of(const Findings& findings, const FeeSaving& saving) {
  const Bill& bill = findings.profile.bill;
  std::vector<NodeId> nodes;
  for (const KeyUse& use : storage_uses(findings.profile)) {
    if (std::ranges::count(saving.keys, bill.keys[use.index].key) == 0) continue;
    const bool pays_ttl =
        saving.kind == FeeWaste::long_extension || saving.kind == FeeWaste::code_rent;
    std::ranges::copy_if(use.nodes, std::back_inserter(nodes), [&](NodeId id) {
      const Frame& frame = findings.tree.frame_of(id);
      return pays_ttl ? frame.access() == StorageAccess::extend : frame.writes();
    });
  }
  if (saving.kind != FeeWaste::large_event) return nodes;
  for (const std::uint64_t event : saving.events) {
    if (event < bill.events.size()) add_once(nodes, bill.events[event].position.node);
  }
  return nodes;
}

void add_fee_advice(Findings& findings, const FeeSaving& saving) {
  const FeeWording& wording = fee_wordings.at(index_of(saving.kind));
  const auto title_of = [&](const StorageKey& key) { return findings.labels.title(key); };
  Advice advice{
      .kind = fee_waste_names.at(index_of(saving.kind)),
      .title = wording.title,
      .finding = fmt::format(fmt::runtime(wording.finding),
                             listed(mapped(saving.keys, title_of), 4), grouped(saving.amount)),
      .change = wording.change,
      .nodes = causes_of(findings, saving),
      .has_line = saving.kind != FeeWaste::code_rent,
      .changes_layout = wording.changes_layout,
      .is_measured = saving.kind == FeeWaste::signer_not_source,
      .stroops = saving.stroops,
      .resources = saving.resources};
  Removal removal;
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

}  // namespace

void advise_on_fees(Findings& findings) {
  for (const FeeSaving& saving : findings.profile.evidence.fee_savings)
    add_fee_advice(findings, saving);
}

}  // namespace soroprof
