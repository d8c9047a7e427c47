// The fields of the trace file. A field added after a release must use `maybe`.
#pragma once

#include <tuple>

#include "engine/host/call_input.h"
#include "engine/host/chain_record.h"
#include "engine/host/invocation.h"
#include "engine/symbols/table_fields.h"
#include "formats/trace/bill_fields.h"
#include "model/profile.h"
#include "model/simulation.h"

namespace soroprof {

inline const auto& names_of(FrameKind /*unused*/) { return frame_kind_names; }
inline const auto& names_of(Category /*unused*/) { return category_names; }
inline const auto& names_of(Status /*unused*/) { return status_names; }
inline const auto& names_of(Fidelity /*unused*/) { return fidelity_names; }

inline const auto& names_of(Phase /*unused*/) { return phase_names; }
inline const auto& names_of(CauseKind /*unused*/) { return cause_kind_names; }
inline const auto& names_of(KeyMover /*unused*/) { return key_mover_names; }
inline const auto& names_of(RiskKind /*unused*/) { return risk_kind_names; }
inline const auto& names_of(KeyKind /*unused*/) { return key_kind_names; }

void fields(auto& io, LedgerEntry& entry) {
  io.bytes("key", entry.key);
  io("writable", entry.writable);
  Bytes contents = entry.entry;
  io.bytes("entry", contents);
  if (io.reading) entry.entry = std::move(contents);
  io("live_until", entry.live_until, "restored", entry.restored, "cached", entry.cached);
  io.maybe("auth_stands_in", entry.auth_stands_in);
  io.maybe("ttl_assumed", entry.ttl_assumed);
}

void fields(auto& io, LedgerInfo& ledger) {
  io("protocol", ledger.protocol, "sequence", ledger.sequence, "close_time", ledger.close_time,
     "base_reserve", ledger.base_reserve);
  io.bytes("network_id", ledger.network_id);
  io("state_size", ledger.state_size);
}

void fields(auto& io, Declared& declared) {
  io("instructions", declared.instructions, "disk_read_bytes", declared.disk_read_bytes,
     "write_bytes", declared.write_bytes, "archived_entries", declared.archived_entries,
     "transaction_bytes", declared.transaction_bytes, "resource_fee", declared.resource_fee);
}

void fields(auto& io, Invocation& invocation) {
  io.bytes("function", invocation.function);
  io.bytes("source", invocation.source);
  io.bytes("auth", invocation.auth);
  io("footprint", invocation.footprint, "declared", invocation.declared, "ledger",
     invocation.ledger);
  io.bytes("seed", invocation.seed);
  Json settings = settings_to_json(invocation.settings);
  io("settings", settings);
  if (io.reading) invocation.settings = settings_from_json(settings);
}

void fields(auto& io, Fee& fee) {
  io("non_refundable", fee.non_refundable, "refundable", fee.refundable, "rent", fee.rent);
}

void fields(auto& io, ChainRecord& chain) {
  io("result", chain.result);
  io.bytes("success_hash", chain.success_hash);
  io.bytes("writes_hash", chain.writes_hash);
  std::string error = chain.error ? chain.error->text() : "";
  io("error", error);
  if (io.reading) chain.error = HostError::parse(error);
  io("metrics", chain.metrics, "fee", chain.fee);
  Json diagnostics = mapped(chain.diagnostics, to_base64);
  io.maybe("diagnostics", diagnostics, Json::array());
  if (io.reading) chain.diagnostics = mapped(diagnostics, base64_bytes);
  io.maybe("fee_charged", chain.fee_charged);
}

struct NamedCost : Cost {};

void fields(auto& io, NamedCost& figures) { io("cpu", figures.cpu, "memory", figures.memory); }

void fields(auto& io, TrialResult& verdict) { io("failure", verdict.failure); }
void fields(auto& io, DeclaredResource& it) {
  io.row(it.name, it.measured, it.declared, it.suggested);
}

void fields(auto& io, Simulation& simulation) {
  io("change", simulation.change, "as_declared", simulation.as_declared, "within_limits",
     simulation.within_limits, "profiled_as_declared", simulation.profiled_as_declared,
     "needs_signatures", simulation.needs_signatures, "new_keys", simulation.new_keys,
     "changed_entries", simulation.changed_entries, "resources", simulation.resources);
  io.maybe("guesses_read", simulation.guesses_read);
  io.maybe("is_unsent", simulation.is_unsent);
}

void fields(auto& io, Diagnostic& it) {
  std::string text = it.text();
  io.only(text);
  if (io.reading) it = diagnostic(note::saved, text);
}

void fields(auto& io, Cause& it) {
  io("kind", it.kind, "message", it.message, "remedy", it.remedy, "details", it.details, "contract",
     it.contract, "key", it.key, "is_read_only", it.is_read_only, "nearest_key", it.nearest_key,
     "error_name", it.error_name, "error_doc", it.error_doc, "address", it.address, "argument",
     it.argument);
  io.maybe("path", it.path);
  io.maybe("moved_by", it.moved_by);
}
void fields(auto& io, LoggedLine& it) { io.row(it.contract, it.text); }
void fields(auto& io, Risk::Effect& it) {
  io("failure", it.failure, "failure_as_declared", it.failure_as_declared, "result", it.result,
     "fee", it.fee);
}
void fields(auto& io, Risk& it) {
  io("kind", it.kind, "key", it.key, "ledgers", it.ledgers, "effect", it.effect);
  io.maybe("seconds", it.seconds);
  io.maybe("address", it.address);
}

void fields(auto& io, RunInfo& run) {
  io("transaction", run.transaction, "name", run.name, "call", run.call, "network", run.network,
     "ledger", run.ledger, "protocol", run.protocol, "close_time", run.close_time, "status",
     run.status, "result", run.result);
  NamedCost cost{run.cost};
  NamedCost limit{run.limit};
  std::optional<NamedCost> chain = run.chain ? std::optional(NamedCost{*run.chain}) : std::nullopt;
  io("cost", cost, "limit", limit, "chain", chain);
  if (io.reading) std::tie(run.cost, run.limit, run.chain) = std::tie(cost, limit, chain);
  io("fidelity", run.fidelity);
  io.maybe("cause", run.cause);
  io.maybe("missing", run.missing);
  io.maybe("guessed", run.guessed);
  io.maybe("divergence", run.divergence);
  io.maybe("cut_short", run.cut_short);
  io.maybe("folded", run.folded);
  io.maybe("default_settings", run.default_settings);
  io.maybe("notes", run.notes);
  io.maybe("trial", run.simulation);
  io.maybe("failure_cause", run.failure_cause);
  io.maybe("risks", run.risks);
  io.maybe("log", run.log);
}

void fields(auto& io, StorageKey& key) {
  io("kind", key.kind, "contract", key.contract);
  io.bytes("id", key.id);
  io.maybe("text", key.text);
}

// Source files and lines are not among these, since a trace is saved before it is symbolized.
void fields(auto& io, Frame& frame) {
  io.maybe("name", frame.name);
  io.maybe("kind", frame.kind);
  io.maybe("phase", frame.phase, Phase::other);
  io.maybe("category", frame.category, Category::setup);
  io.maybe("contract", frame.contract);
  io.maybe("key", frame.key);
  io.maybe("stands_in", frame.stands_in);
  io.maybe("wasm", frame.wasm);
  io.maybe("function", frame.function);
}

void fields(auto& io, Cost& it) { io.row(it.cpu, it.memory, it.allocated); }
void fields(auto& io, TypeCost& it) { io.row(it.type, it.count, it.cost); }
void fields(auto& io, InstructionCost& it) { io.row(it.offset, it.fuel.billed, it.fuel.executed); }
void fields(auto& io, Position& it) { io.row(it.node, it.offset); }
void fields(auto& io, TimelinePoint& it) { io.row(it.cpu, it.memory, it.position); }

void fields(auto& io, HeapUse& it) { io.row(it.allocations, it.bytes); }

void fields(auto& io, Node& node) {
  io("parent", node.parent, "frame", node.frame);
  io.maybe("site", node.site, no_offset);
  io("calls", node.calls, "self", node.self);
  io.maybe("types", node.types);
  io.maybe("code", node.code);
  io.maybe("heap", node.heap);
}

void fields(auto& io, PanicBranch& it) {
  io.row(it.last, it.position, it.is_shared, it.is_ambiguous);
}

void fields(auto& io, Failure& failure) {
  std::string reason = failure.reason();
  std::string charge = failure.charge();
  io("position", failure.position, "reason", reason);
  io.maybe("charge", charge);
  io.maybe("branch", failure.branch);
  if (!io.reading) return;
  if (const auto error = HostError::parse(reason)) {
    failure.error = *error;
  } else if (reason.starts_with("trap: ")) {
    failure = {failure.position, FailureKind::trap, reason.substr(6), {}, failure.branch};
  } else {
    failure = {failure.position,
               reason == "out of CPU" ? FailureKind::out_of_cpu : FailureKind::out_of_memory,
               charge};
  }
}

void fields(auto& io, Guess& guess) {
  io.bytes("key", guess.key);
  io("assumption", guess.assumption);
  io.maybe("is_of_ttl", guess.is_of_ttl);
  io.maybe("is_confirmed", guess.is_confirmed);
  io.maybe("is_harmless", guess.is_harmless);
}

void fields(auto& io, Timeline& timeline) { io("step", timeline.step, "points", timeline.points); }

}  // namespace soroprof
