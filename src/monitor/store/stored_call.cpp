#include "monitor/store/stored_call.h"

#include "base/crypto.h"
#include "base/text.h"
#include "engine/host/call_summary.h"
#include "monitor/store/packing.h"
#include "stellar/xdr.h"

namespace soroprof {

void packed_fields(auto& io, Cost& it) { io(it.cpu, it.memory); }
void packed_fields(auto& io, Price& it) { io(it.constant, it.linear); }
// The format holds a limit's resource and basis by name. Its label is stored, but not read back.
void packed_fields(auto& io, Limit& it) {
  std::array<std::string, 3> words{name_of(it.resource), label_of(it.resource), name_of(it.basis)};
  io(words[0], words[1], it.allowed, words[2]);
  it.resource = enum_named<Resource>(resource_names, words[0]);
  it.basis = enum_named<Basis>(basis_names, words[2]);
}
void packed_fields(auto& io, FeePart& it) { io(it.name); }
void packed_fields(auto& io, ResourceFee& it) {
  std::string basis = name_of(it.basis);
  io(basis, it.parts);
  it.basis = enum_named<Basis>(basis_names, basis);
}

void packed_fields(auto& io, KeyRecord& it) {
  io(it.key.kind, it.key.contract, it.key.id, it.writable, it.size_before, it.size_after,
     it.live_until_before, it.live_until_after, it.read_fee, it.write_fee, it.rent);
}

void packed_fields(auto& io, Payment& it) { io(it.total, it.inclusion, it.refund); }

void packed_fields(auto& io, Diagnostic& it) {
  std::string text = it.text();
  io(text);
  it = diagnostic(note::saved, text);
}

namespace {

constexpr std::size_t longest_result = 120;
constexpr std::size_t most_keys_named = 8;

void wording_fields(auto& io, RawProfile& profile) {
  RunInfo& run = profile.run;
  io(run.name, run.call, run.network, run.protocol, run.status, run.fidelity, run.cause,
     run.missing, run.guessed, run.cut_short, run.default_settings, run.notes, profile.bill.limits,
     profile.bill.fee);
}

// The wording must have been read first, because it says how many limits and fee parts there are.
void number_fields(auto& io, RawProfile& profile) {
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

EntryPoint entry_point_of(const RawProfile& profile) {
  const CallTarget& target = profile.target.value();
  return {profile.run.network, target.contract,
          target.contract.empty() ? target.text("") : printable(target.function)};
}

// The Wasm of each contract that the call reached. If it was not replayed, that is not known, so
// every contract in its footprint is counted.
std::map<std::string, std::string> code_of(const ProfiledCall& profiled, bool replayed) {
  std::map<std::string, std::string> code;
  for (const Frame& frame : profiled.profile.tree.frames()) {
    if (frame.kind == FrameKind::contract) code.emplace(frame.contract, frame.wasm);
  }
  if (replayed) return code;
  for (const LedgerEntry& entry : profiled.input.value().invocation.footprint) {
    if (!xdr::is_instance(entry.key)) continue;
    code.emplace(xdr::owner_of(entry.key),
                 to_hex(executable_of(profiled.input.value().invocation, entry.key).wasm_hash));
  }
  return code;
}

CallSeries series_of(const ProfiledCall& profiled, const std::string& release) {
  const RunInfo& run = profiled.profile.run;
  const auto result = profiled.input->chain ? profiled.input->chain->result : OperationResult::none;
  const bool incomplete = run.fidelity == Fidelity::incomplete;
  // stellar-core can refuse a call before the host runs, and then there is nothing to draw.
  const bool replayed = !incomplete && run.cost.cpu > 0;
  return {.entry = entry_point_of(profiled.profile),
          .release = release,
          .status = run.status,
          .out_of_resources = run.status == Status::over_budget ||
                              result == OperationResult::resource_limit_exceeded ||
                              result == OperationResult::insufficient_refundable_fee,
          .measured = run.cost.cpu > 0,
          .replayed = replayed,
          .protocol = run.protocol,
          .prices = id_of(pack(*profiled.input.value().invocation.settings.cpu_prices)),
          .code = code_of(profiled, replayed)};
}

void add_figures(StoredCall& call, const ProfiledCall& profiled) {
  const Invocation& invocation = profiled.input.value().invocation;
  const RawProfile& profile = profiled.profile;
  CallFigures& figures = call.figures;
  figures.ledger = profile.run.ledger;
  figures.argument_bytes = invocation.function.size();
  for (const LedgerEntry& entry : invocation.footprint) {
    if (call.series.replayed && !xdr::is_code(entry.key)) figures.state_bytes += entry.entry.size();
  }
  // For a call on a network, the sums hold only the fee that was charged, never our estimate.
  const auto& chain = profiled.input->chain;
  if (!chain && profile.bill.fee) figures.fee = profile.bill.fee->total();
  if (chain && chain->fee) figures.fee = static_cast<std::uint64_t>(chain->fee->total());
  for (std::size_t i = 0; i < watched_limits.size(); ++i) {
    const Limit* limit = profile.bill.limit(watched_limits.at(i));
    if (limit == nullptr) continue;
    figures.used.at(i) = limit->used;
    call.series.allowed.at(i) = limit->allowed.value_or(0);
  }
  figures.used[0] = profile.run.cost.cpu;
}

// A local call has no transaction hash, so it is identified by a hash of its inputs.
Bytes hash_of(const ProfiledCall& profiled) {
  if (auto hash = from_hex(profiled.profile.run.transaction); hash && hash->size() == hash_size)
    return std::move(*hash);
  const Invocation& call = profiled.input.value().invocation;
  Packer all;
  all(call.function, call.auth, call.ledger.protocol, call.ledger.sequence, call.ledger.close_time,
      *call.settings.cpu_prices);
  for (const LedgerEntry& entry : call.footprint) all(entry.key, *entry.entry, entry.live_until);
  return sha256(all.bytes);
}

}  // namespace

StoredId fingerprint_of(const Invocation& invocation) {
  return id_of(invocation.ledger.network_id + invocation.seed);
}

StoredCall stored_call(ProfiledCall profiled, const std::string& release) {
  RunInfo& run = profiled.profile.run;
  StoredCall call{.hash = hash_of(profiled),
                  .fingerprint = fingerprint_of(profiled.input.value().invocation),
                  .close_time = run.close_time,
                  .is_exact = run.fidelity == Fidelity::exact,
                  .series = series_of(profiled, release)};
  add_figures(call, profiled);
  if (call.series.replayed) call.tree = std::make_shared<PackedTree>(pack_tree(profiled.profile));

  if (!run.transaction.empty()) run.name.clear();
  if (run.transaction.empty() && run.name.empty()) run.name = run.call;
  run.result = clipped(run.result, longest_result);
  shorten(run.missing);
  shorten(run.guessed);
  Packer wording;
  wording_fields(wording, profiled.profile);
  call.wording = std::move(wording.bytes);
  Packer numbers;
  number_fields(numbers, profiled.profile);
  // A TTL operation has no tree, so its rent by key is stored with its numbers.
  Bill& bill = profiled.profile.bill;
  if (!profiled.profile.is_ttl_operation()) bill.keys.clear();
  if (!bill.keys.empty() || bill.payment) numbers(bill.keys);
  if (bill.payment) numbers(*bill.payment);
  call.numbers = std::move(numbers.bytes);

  call.input = std::make_shared<CallInput>(std::move(*profiled.input));
  return call;
}

RawProfile unpack_report(ByteView wording, ByteView numbers) {
  RawProfile profile;
  Unpacker words(wording);
  wording_fields(words, profile);
  Unpacker figures(numbers);
  number_fields(figures, profile);
  if (!figures.done()) figures(profile.bill.keys);
  if (!figures.done()) figures(profile.bill.payment.emplace());
  return profile;
}

}  // namespace soroprof
