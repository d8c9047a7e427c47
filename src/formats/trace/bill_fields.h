// The fields of a trace's bill and evidence. A field added after a release must use `maybe`.
#pragma once

#include "model/bill.h"
#include "model/evidence.h"

namespace soroprof {

inline const auto& names_of(Resource /*unused*/) { return resource_names; }
inline const auto& names_of(Basis /*unused*/) { return basis_names; }
inline const auto& names_of(FeeWaste /*unused*/) { return fee_waste_names; }

void fields(auto& io, FeePart& it) { io.row(it.name, it.stroops); }
void fields(auto& io, FeeRange& it) { io.row(it.least, it.most); }
void fields(auto& io, Payment& it) { io.row(it.total, it.inclusion, it.refund); }
void fields(auto& io, EventRecord& it) { io.row(it.position, it.stroops); }

void fields(auto& io, Limit& it) {
  io("name", it.resource, "used", it.used, "declared", it.declared, "allowed", it.allowed, "basis",
     it.basis);
}

void fields(auto& io, ResourceFee& it) {
  io("non_refundable", it.non_refundable, "refundable", it.refundable, "rent", it.rent, "basis",
     it.basis, "parts", it.parts);
  io.maybe("range", it.range);
}

// The footprint says which key it is.
void fields(auto& io, KeyRecord& it) {
  io("writable", it.writable, "unused", it.unused);
  io.maybe("ttl_assumed", it.ttl_assumed);
  io("size_before", it.size_before, "size_after", it.size_after, "live_until_before",
     it.live_until_before, "live_until_after", it.live_until_after, "read_fee", it.read_fee,
     "write_fee", it.write_fee, "rent", it.rent);
}

void fields(auto& io, Bill& it) {
  io("limits", it.limits, "fee", it.fee, "keys", it.keys, "events", it.events,
     "fee_per_10k_instructions", it.fee_per_10k_instructions, "paid_instructions",
     it.paid_instructions, "transaction_fee", it.transaction_fee, "result_fee", it.result_fee,
     "over_declared", it.over_declared);
  io.maybe("payment", it.payment);
}

void fields(auto& io, Need& it) {
  io("cpu", it.cpu, "memory", it.memory, "more_than", it.more_than, "error", it.error);
}

void fields(auto& io, Repeat& it) {
  io("function", it.function, "contract", it.contract, "calls", it.calls);
}

void fields(auto& io, ModuleUse& it) {
  io("wasm", it.wasm, "initial_pages", it.initial_pages, "blank_pages", it.blank_pages, "imports",
     it.imports, "exports", it.exports, "doc_bytes", it.doc_bytes, "doc_cpu", it.doc_cpu);
  io.maybe("spare_exports", it.spare_exports);
  io.maybe("spare_imports", it.spare_imports);
  io.maybe("spare_functions", it.spare_functions);
  io.maybe("functions", it.functions);
  io.maybe("is_from_rust", it.is_from_rust, true);
}

void fields(auto& io, StackUse& it) {
  io("wasm", it.wasm, "size", it.size, "peak", it.peak, "bound", it.bound, "suggested",
     it.suggested, "spare_pages", it.spare_pages);
}

void fields(auto& io, KeyConversion& it) {
  io("key", it.key, "has_fields", it.has_fields, "count", it.count, "cpu", it.cpu);
}

void fields(auto& io, FeeSaving& it) {
  io("kind", it.kind, "keys", it.keys, "events", it.events, "amount", it.amount, "stroops",
     it.stroops, "resources", it.resources);
  io.maybe("names", it.names);
  io.maybe("upkeep_added", it.upkeep_added);
  io.maybe("upkeep_saved", it.upkeep_saved);
}

void fields(auto& io, TopUp& it) {
  io("keys", it.keys, "threshold", it.threshold, "extend_to", it.extend_to, "rent_per_day",
     it.rent_per_day, "ttl_writes", it.ttl_writes);
}

void fields(auto& io, KeyHistory& it) {
  io("key", it.key, "never_changes", it.never_changes, "greatest_age", it.greatest_age);
}

void fields(auto& io, TransactionBytes& it) { io.row(it.function, it.auth, it.footprint); }

void fields(auto& io, InstanceUse& it) {
  io("contract", it.contract, "unused_bytes", it.unused_bytes, "unused_keys", it.unused_keys);
  io.maybe("cpu", it.cpu);
  io.maybe("stroops", it.stroops);
  io.maybe("upkeep_added", it.upkeep_added);
}

void fields(auto& io, Evidence& it) {
  io("gathered", it.gathered, "need", it.need, "repeats", it.repeats, "modules", it.modules,
     "instances", it.instances, "unused_keys_cpu", it.unused_keys_cpu, "unused_keys_stroops",
     it.unused_keys_stroops);
  io.maybe("stacks", it.stacks);
  io.maybe("key_conversions", it.key_conversions);
  io.maybe("fee_savings", it.fee_savings);
  io.maybe("transaction", it.transaction);
  io.maybe("top_ups", it.top_ups);
  io.maybe("histories", it.histories);
  io.maybe("least_temporary_ttl", it.least_temporary_ttl);
  io.maybe("rent_per_instruction", it.rent_per_instruction);
}

}  // namespace soroprof
