#include "engine/billing/billing.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "engine/billing/limits.h"
#include "engine/billing/usage.h"
#include "engine/host/keys.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

// The rest of an envelope: a version, a source, a fee, a sequence number, empty conditions and
// memo, one operation with no source of its own, the lengths of the lists, and one signature.
constexpr std::int64_t envelope_frame_bytes = 4 + 36 + 4 + 8 + 4 + 4 + 4 + 4 + 4 + 4 + 4 + 4 + 72;
constexpr std::uint64_t ttl_entry_bytes = 48;

std::uint64_t by_kilobyte(std::uint64_t bytes, std::int64_t rate) {
  return bytes * non_negative(rate) / 1024;
}
std::optional<std::uint32_t> unless_zero(std::size_t figure) {
  return figure == 0 ? std::nullopt : std::optional(static_cast<std::uint32_t>(figure));
}

Invocation declaring_its_use(Invocation call, const Outcome& outcome) {
  call.declared.transaction_bytes =
      static_cast<std::uint32_t>(envelope_frame_bytes + size_in_envelope(call, true));
  call.declared = measured_declaration(call, outcome);
  return call;
}

class FeeCalculator {
 public:
  FeeCalculator(const Invocation& call, const Outcome& outcome, Bill& bill)
      : call_(call), outcome_(outcome), bill_(bill) {}

  // `paid` is the part of the outcome that is paid for: none of it, unless the call succeeds.
  void add_fee(const Outcome& paid) {
    const Fee fee = fee_for(call_, paid);
    const Declared& declared = call_.declared;
    const Settings& settings = call_.settings;
    // The host rounds each term by itself, so a term is the fee of a call that declares nothing
    // else.
    const auto alone = [&](const Declared& only) {
      return non_negative(fee_for(bare(only), {}).non_refundable);
    };
    const std::uint64_t nothing = alone({});
    const std::uint64_t entries_read =
        disk_read_entries(call_) * non_negative(settings.fee_per_disk_read_entry);
    const std::uint64_t entries_written =
        write_entries(call_) * non_negative(settings.fee_per_write_entry);
    bill_.transaction_fee = alone({.transaction_bytes = declared.transaction_bytes});
    bill_.fee = {
        non_negative(fee.non_refundable),
        non_negative(fee.refundable),
        non_negative(fee.rent),
        Basis::computed,
        {{"instructions", alone({.instructions = declared.instructions}) - nothing},
         {"disk reads",
          entries_read + alone({.disk_read_bytes = declared.disk_read_bytes}) - nothing},
         {"writes", entries_written + alone({.write_bytes = declared.write_bytes}) - nothing},
         {"transaction size", bill_.transaction_fee},
         {"events and result", non_negative(fee.refundable - fee.rent)},
         {"rent", non_negative(fee.rent)}}};

    bill_.fee_per_10k_instructions = non_negative(settings.fee_per_10k_instructions);
    bill_.paid_instructions = declared.instructions;
    bill_.result_fee = by_kilobyte(paid.value.size(), settings.fee_per_event_kb);
    // The replay found where each event came from, unless it was cut short.
    if (bill_.events.size() != paid.events.size()) bill_.events.assign(paid.events.size(), {});
    for (std::size_t i = 0; i < paid.events.size(); ++i)
      bill_.events[i].stroops = by_kilobyte(paid.events[i].size(), settings.fee_per_event_kb);
    add_keys(paid);
  }

 private:
  [[nodiscard]] Invocation bare(const Declared& declared) const {
    return {.declared = declared, .ledger = call_.ledger, .settings = call_.settings};
  }

  // Bytes past the declaration fail the call, and are never paid for.
  void add_keys(const Outcome& paid) {
    const Settings& settings = call_.settings;
    std::map<ByteView, const EntryChange*> changes;
    for (const EntryChange& change : outcome_.changes) changes[change.key] = &change;
    std::uint64_t reads_left = call_.declared.disk_read_bytes;
    std::uint64_t writes_left = call_.declared.write_bytes;
    const auto pay = [](std::uint64_t& left, std::uint64_t bytes, std::int64_t rate) {
      const std::uint64_t covered = std::min(left, bytes);
      left -= covered;
      return by_kilobyte(covered, rate);
    };
    for (const LedgerEntry& entry : call_.footprint) {
      const EntryChange* change = changes[entry.key];
      KeyRecord& record = bill_.keys.emplace_back(describe(entry, change));
      if (!xdr::has_ttl(entry.key) || entry.restored)
        record.read_fee = non_negative(settings.fee_per_disk_read_entry) +
                          pay(reads_left, entry.entry.size(), settings.fee_per_disk_read_kb);
      if (entry.writable)
        record.write_fee = non_negative(settings.fee_per_write_entry) +
                           pay(writes_left, change != nullptr ? change->entry.size() : 0,
                               settings.fee_per_write_kb);
      if (change != nullptr && !paid.changes.empty()) record.rent = rent_of(call_, *change);
    }
    // An earlier transaction may have restored an entry that this one offered to.
    const auto restored = static_cast<std::uint64_t>(
        std::ranges::count(call_.footprint, true, &LedgerEntry::restored));
    bill_.over_declared = {
        {"restores", excess(call_.declared.archived_entries, restored) *
                         non_negative(settings.fee_per_disk_read_entry)},
        {"instructions", bill_.stroops_for(excess(call_.declared.instructions, outcome_.cpu))},
        {"disk read bytes", by_kilobyte(reads_left, settings.fee_per_disk_read_kb)},
        {"write bytes", by_kilobyte(writes_left, settings.fee_per_write_kb)}};
  }

  [[nodiscard]] KeyRecord describe(const LedgerEntry& entry, const EntryChange* change) const {
    KeyRecord record{.key = storage_key_of(entry.key),
                     .writable = entry.writable,
                     .ttl_assumed = entry.ttl_assumed,
                     .restored = entry.restored,
                     .size_before = unless_zero(entry.entry.size())};

    if (record.size_before && !entry.restored)
      record.live_until_before = unless_zero(entry.live_until);
    if (!outcome_.succeeded()) return record;
    record.size_after = change != nullptr && entry.writable ? unless_zero(change->entry.size())
                                                            : record.size_before;
    if (record.size_after)
      record.live_until_after =
          unless_zero(std::max(entry.live_until, change != nullptr ? change->new_live_until : 0));
    return record;
  }

  const Invocation& call_;
  const Outcome& outcome_;
  Bill& bill_;
};

// The fees that the call could have, whatever the TTLs that were assumed really are. A key's rent
// falls as its TTL grows, until the call no longer extends it, and is linear on each side of that
// point. So it is greatest at the shortest TTL or at the longest, and in between it may be almost
// 0.
FeeRange range_over_ttls(const CallInput& input, const Bill& assumed) {
  const Invocation& call = input.invocation;
  std::vector<Bill> bills{assumed};
  for (const std::int64_t ttl : {std::int64_t{0}, call.settings.max_ttl - 1}) {
    Invocation other = call;
    other.declared.instructions = UINT32_MAX;
    for (LedgerEntry& entry : other.footprint) {
      if (entry.ttl_assumed)
        entry.live_until = call.ledger.sequence + static_cast<std::uint32_t>(ttl);
    }
    const Outcome outcome = run_on_host(other);
    if (!outcome.succeeded()) continue;
    other.declared = call.declared;
    if (input.envelope.empty()) other = declaring_its_use(std::move(other), outcome);
    FeeCalculator(other, outcome, bills.emplace_back()).add_fee(outcome);
  }
  FeeRange range{UINT64_MAX, 0};
  std::vector<std::uint64_t> highest_rents(call.footprint.size());
  for (const Bill& bill : bills) {
    std::uint64_t rest = bill.fee.value().total();
    for (std::size_t i = 0; i < bill.keys.size(); ++i) {
      if (!bill.keys[i].ttl_assumed) continue;
      rest -= bill.keys[i].rent;
      highest_rents[i] = std::max(highest_rents[i], bill.keys[i].rent);
    }
    range = {std::min(range.least, rest), std::max(range.most, rest)};
  }
  for (const std::uint64_t rent : highest_rents) range.most += rent;
  return range;
}

Diagnostic note_on_ttls(const Invocation& call, const std::optional<FeeRange>& range) {
  std::vector<std::string> ttls;
  for (const LedgerEntry& entry : call.footprint) {
    if (entry.ttl_assumed) add_once(ttls, grouped(excess(entry.live_until, call.ledger.sequence)));
  }
  const auto count = std::ranges::count(call.footprint, true, &LedgerEntry::ttl_assumed);
  std::string effect = range ? " The fee is the same for any TTL that has not run out." : "";
  if (range && range->least != range->most)
    effect = fmt::format(" With other TTLs the fee ranges from {} to {} stroops.",
                         grouped(range->least), grouped(range->most));
  return diagnostic(note::unknown_ttls,
                    counted(static_cast<std::uint64_t>(count), "entry", "entries"),
                    count == 1 ? "it has" : "each has", joined(ttls, " or "), effect);
}

std::optional<Payment> payment_for(const CallInput& input) {
  if (!input.is_on_chain() || !input.chain->fee) return std::nullopt;
  const std::int64_t resources = input.chain->fee->total();
  if (input.chain->fee_charged < resources) return std::nullopt;
  return Payment{non_negative(input.chain->fee_charged),
                 non_negative(input.chain->fee_charged - resources),
                 non_negative(input.invocation.declared.resource_fee - resources)};
}

}  // namespace

Invocation as_declared(const CallInput& input, const Outcome& outcome) {
  if (input.envelope.empty()) return declaring_its_use(input.invocation, outcome);
  Invocation call = input.invocation;
  // It was given the network's whole limit only so that it could get as far as its failure.
  if (input.simulation && !input.simulation->profiled_as_declared && !outcome.succeeded())
    call.declared = measured_declaration(call, outcome);
  return call;
}

// The host rounds up the bytes of all TTL entries together, so one key's are rounded down here.
std::uint64_t rent_of(const Invocation& call, const EntryChange& change) {
  if (!xdr::has_ttl(change.key)) return 0;
  Invocation without_bytes{.ledger = call.ledger, .settings = call.settings};
  without_bytes.settings.fee_per_write_kb = 0;
  const bool extended = change.new_live_until > change.old_live_until;
  return non_negative(fee_for(without_bytes, {.changes = {change}}).rent) +
         (extended ? by_kilobyte(ttl_entry_bytes, call.settings.fee_per_write_kb) : 0);
}

std::string check_local_call(const Invocation& call, const Outcome& outcome) {
  if (!outcome.succeeded()) return "";
  std::vector<std::string> excesses;
  for (const Limit& limit : limits_of(declaring_its_use(call, outcome), outcome, false)) {
    if (!limit.over_allowed()) continue;
    excesses.push_back(fmt::format("it needs {} {}, and the network allows {}", grouped(limit.used),
                                   label_of(limit.resource), grouped(*limit.allowed)));
  }
  return joined(excesses, "; ");
}

Bill bill_for(const CallInput& input, const Outcome& outcome, Status status,
              std::vector<EventRecord> events) {
  const Invocation call = as_declared(input, outcome);
  Bill bill{.limits = limits_of(call, outcome, !input.envelope.empty()),
            .payment = payment_for(input),
            .events = std::move(events)};
  // A simulation that only its envelope fails still shows what the call would pay.
  const bool is_paid = input.is_on_chain()
                           ? status == Status::success
                           : outcome.succeeded() && first_broken(bill.limits) == nullptr;
  const Outcome nothing;
  FeeCalculator(call, outcome, bill).add_fee(is_paid ? outcome : nothing);
  ResourceFee& fee = bill.fee.value();
  if (is_paid && std::ranges::any_of(call.footprint, &LedgerEntry::ttl_assumed))
    fee.range = range_over_ttls(input, bill);
  if (input.envelope.empty()) fee.basis = Basis::estimated;
  const Fee ours{static_cast<std::int64_t>(fee.non_refundable),
                 static_cast<std::int64_t>(fee.refundable), static_cast<std::int64_t>(fee.rent)};
  if (input.is_on_chain() && input.chain->fee == ours) fee.basis = Basis::charged;
  return bill;
}

Bill bill_from_chain(const CallInput& input) {
  Bill bill{.limits = limits_from_chain(input), .payment = payment_for(input)};
  if (const auto& fee = input.chain.value().fee)
    bill.fee = {non_negative(fee->non_refundable), non_negative(fee->refundable),
                non_negative(fee->rent), Basis::charged};
  return bill;
}

Diagnostics notes_on_bill(const CallInput& input, const Bill& bill) {
  Diagnostics notes;
  if (std::ranges::any_of(bill.keys, &KeyRecord::ttl_assumed))
    notes.push_back(note_on_ttls(input.invocation, bill.fee.value().range));
  if (input.is_on_chain() && input.chain->fee && bill.fee.value().basis != Basis::charged) {
    const Fee& charged = *input.chain->fee;
    notes.push_back(diagnostic(note::fee_differs, grouped(non_negative(charged.non_refundable)),
                               grouped(non_negative(charged.refundable)),
                               grouped(non_negative(charged.rent))));
  }
  return notes;
}

}  // namespace soroprof
