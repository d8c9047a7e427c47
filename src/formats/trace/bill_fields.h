// The fields of a trace's bill and evidence. A field added after a release must use `maybe`.
#pragma once

#include "model/bill.h"
#include "model/evidence.h"

namespace soroprof {

inline const auto& names_of(Resource /*unused*/) { return resource_names; }
inline const auto& names_of(Basis /*unused*/) { return basis_names; }

void fields(auto& io, FeePart& it) { io.row(it.name, it.stroops); }
void fields(auto& io, FeeRange& it) { io.row(it.least, it.most); }
void fields(auto& io, EventRecord& it) { io.row(it.position, it.stroops); }

void fields(auto& io, Limit& it) {
  std::string label = label_of(it.resource);
  io("name", it.resource);
  io("label", label);
  io("used", it.used);
  io("declared", it.declared);
  io("allowed", it.allowed);
  io("basis", it.basis);
}

void fields(auto& io, ResourceFee& it) {
  io("non_refundable", it.non_refundable);
  io("refundable", it.refundable);
  io("rent", it.rent);
  io("basis", it.basis);
  io("parts", it.parts);
  io.maybe("range", it.range);
}

void fields(auto& io, KeyRecord& it) {
  // The footprint says which key it is, and these are for people and programs that read the file.
  std::string wasm = it.key.kind == KeyKind::code ? it.key.id : "";
  io("key", it.key.text);
  io("contract", it.key.contract);
  io("wasm", wasm);
  io("writable", it.writable);
  io("unused", it.unused);
  io.maybe("ttl_assumed", it.ttl_assumed);
  io("size_before", it.size_before);
  io("size_after", it.size_after);
  io("live_until_before", it.live_until_before);
  io("live_until_after", it.live_until_after);
  io("read_fee", it.read_fee);
  io("write_fee", it.write_fee);
  io("rent", it.rent);
}

void fields(auto& io, Bill& it) {
  io("limits", it.limits);
  io("fee", it.fee);
  io("keys", it.keys);
  io("events", it.events);
  io("fee_per_10k_instructions", it.fee_per_10k_instructions);
  io("paid_instructions", it.paid_instructions);
  io("transaction_fee", it.transaction_fee);
  io("result_fee", it.result_fee);
  io("over_declared", it.over_declared);
}

void fields(auto& io, Need& it) {
  io("cpu", it.cpu);
  io("memory", it.memory);
  io("more_than", it.more_than);
  io("error", it.error);
}

void fields(auto& io, Repeat& it) {
  io("function", it.function);
  io("contract", it.contract);
  io("calls", it.calls);
  io("cpu", it.cpu);
}

void fields(auto& io, ModuleUse& it) {
  io("wasm", it.wasm);
  io("initial_pages", it.initial_pages);
  io("blank_pages", it.blank_pages);
  io("imports", it.imports);
  io("unused_imports", it.unused_imports);
  io("exports", it.exports);
  io("unused_exports", it.unused_exports);
  io("doc_bytes", it.doc_bytes);
  io("doc_cpu", it.doc_cpu);
}

void fields(auto& io, InstanceUse& it) {
  io("contract", it.contract);
  io("unused_bytes", it.unused_bytes);
  io("unused_keys", it.unused_keys);
}

void fields(auto& io, Evidence& it) {
  io("gathered", it.gathered);
  io("need", it.need);
  io("repeats", it.repeats);
  io("modules", it.modules);
  io("instances", it.instances);
  io("unused_keys_cpu", it.unused_keys_cpu);
  io("unused_keys_stroops", it.unused_keys_stroops);
}

}  // namespace soroprof
