#include "monitor/store/stored_call.h"

#include <algorithm>

#include "base/crypto.h"
#include "base/text.h"
#include "engine/host/call_summary.h"
#include "engine/host/describe.h"
#include "engine/host/executable.h"
#include "engine/host/xdr.h"
#include "monitor/store/packing.h"

namespace soroprof {

void packed_fields(auto& io, Figures& it) { io(it.cpu, it.memory); }
void packed_fields(auto& io, Price& it) { io(it.constant, it.linear); }
void packed_fields(auto& io, Limit& it) { io(it.name, it.label, it.allowed, it.basis); }
void packed_fields(auto& io, FeePart& it) { io(it.name); }
void packed_fields(auto& io, ResourceFee& it) { io(it.basis, it.parts); }

namespace {

constexpr std::size_t longest_result = 120;
constexpr std::size_t most_keys_named = 8;

void wording_fields(auto& io, Profile& profile) {
  RunInfo& run = profile.run;
  io(run.name, run.call, run.network, run.protocol, run.status, run.fidelity, run.cause,
     run.missing, run.guessed, run.cut_short, run.default_settings, run.notes, profile.bill.limits,
     profile.bill.fee);
}

// The wording says how many there are.
void number_fields(auto& io, Profile& profile) {
  io(profile.run.result, profile.run.cost, profile.run.limit, profile.run.chain);
  for (Limit& limit : profile.bill.limits) io(limit.used, limit.declared);
  if (!profile.bill.fee) return;
  ResourceFee& fee = *profile.bill.fee;
  io(fee.non_refundable, fee.refundable, fee.rent);
  for (FeePart& part : fee.parts) io(part.stroops);
}

void shorten(std::vector<std::string>& keys) {
  if (keys.size() <= most_keys_named) return;
  const std::size_t more = keys.size() - most_keys_named;
  keys.resize(most_keys_named);
  keys.push_back(grouped(more) + " more");
}

EntryPoint entry_point_of(const Trace& trace) {
  const CallSummary call = summarize_call(trace.invocation.value().function);
  const std::string& network = trace.profile.run.network;
  if (call.kind == "invoke_contract") return {network, call.contract, printable(call.function)};
  return {network, "", call.kind == "upload_contract_wasm" ? "upload Wasm" : "create contract"};
}

// With no tree, the footprint says which contracts it could reach.
std::map<std::string, std::string> code_of(const Trace& trace, bool replayed) {
  std::map<std::string, std::string> code;
  for (const Frame& frame : trace.profile.tree.frames()) {
    if (frame.kind == FrameKind::contract) code.emplace(frame.contract, frame.wasm);
  }
  if (replayed) return code;
  for (const FootprintEntry& entry : trace.invocation.value().footprint) {
    if (!xdr::is_instance(entry.key)) continue;
    code.emplace(describe_key(entry.key).contract,
                 to_hex(executable_of(trace.invocation.value(), entry.key).wasm_hash));
  }
  return code;
}

CallSeries series_of(const Trace& trace, const std::string& release) {
  const RunInfo& run = trace.profile.run;
  const std::string result = trace.chain ? trace.chain->result : "";
  const bool incomplete = run.fidelity == Fidelity::incomplete;
  // stellar-core can refuse a call before the host runs, and then there is nothing to draw.
  const bool replayed = !incomplete && run.cost.cpu > 0;
  return {.entry = entry_point_of(trace),
          .release = release,
          .status = run.status,
          .out_of_resources = run.status == Status::over_budget ||
                              result == "ResourceLimitExceeded" ||
                              result == "InsufficientRefundableFee",
          .measured = run.cost.cpu > 0,
          .replayed = replayed,
          .protocol = run.protocol,
          .prices = id_of(pack(trace.invocation.value().settings.cpu_prices)),
          .code = code_of(trace, replayed)};
}

void add_figures(StoredCall& call, const Trace& trace) {
  const Invocation& invocation = trace.invocation.value();
  const Profile& profile = trace.profile;
  CallFigures& figures = call.figures;
  figures.ledger = profile.run.ledger;
  figures.argument_bytes = invocation.function.size();
  for (const FootprintEntry& entry : invocation.footprint) {
    if (call.series.replayed && !xdr::is_code(entry.key)) figures.state_bytes += entry.entry.size();
  }
  // Of a call on a network, a sum must hold only what was charged.
  if (profile.bill.fee && !trace.chain) figures.fee = profile.bill.fee->total();
  if (trace.chain && trace.chain->fee) {
    figures.fee =
        static_cast<std::uint64_t>(trace.chain->fee->non_refundable + trace.chain->fee->refundable);
  }
  for (std::size_t i = 0; i < watched_limits.size(); ++i) {
    const auto limit =
        std::ranges::find(profile.bill.limits, watched_limits.at(i).name, &Limit::name);
    if (limit == profile.bill.limits.end()) continue;
    figures.used.at(i) = limit->used;
    call.series.allowed.at(i) = limit->allowed.value_or(0);
  }
  figures.used[0] = profile.run.cost.cpu;
}

// A local call has no transaction, so it is known by all that went into it.
Bytes hash_of(const Trace& trace) {
  if (auto hash = from_hex(trace.profile.run.transaction); hash && hash->size() == hash_size)
    return std::move(*hash);
  const Invocation& call = trace.invocation.value();
  Packer all;
  all(call.function, call.auth, call.ledger.protocol, call.ledger.sequence, call.ledger.close_time,
      call.settings.cpu_prices);
  for (const FootprintEntry& entry : call.footprint) all(entry.key, entry.entry, entry.live_until);
  return sha256(all.bytes);
}

}  // namespace

StoredId fingerprint_of(const Invocation& invocation) {
  return id_of(invocation.ledger.network_id + invocation.seed);
}

StoredCall stored_call(Trace trace, const std::string& release) {
  RunInfo& run = trace.profile.run;
  StoredCall call{.hash = hash_of(trace),
                  .fingerprint = fingerprint_of(trace.invocation.value()),
                  .close_time = run.close_time,
                  .series = series_of(trace, release)};
  add_figures(call, trace);
  if (call.series.replayed) call.tree = std::make_shared<PackedTree>(pack_tree(trace.profile));

  if (!run.transaction.empty()) run.name.clear();
  if (run.transaction.empty() && run.name.empty()) run.name = run.call;
  run.result = clipped(run.result, longest_result);
  shorten(run.missing);
  shorten(run.guessed);
  Packer wording;
  wording_fields(wording, trace.profile);
  call.wording = std::move(wording.bytes);
  Packer numbers;
  number_fields(numbers, trace.profile);
  call.numbers = std::move(numbers.bytes);

  trace.profile = {};
  call.trace = std::make_shared<Trace>(std::move(trace));
  return call;
}

Profile unpack_report(ByteView wording, ByteView numbers) {
  Profile profile;
  Unpacker words(wording);
  wording_fields(words, profile);
  Unpacker figures(numbers);
  number_fields(figures, profile);
  return profile;
}

}  // namespace soroprof
