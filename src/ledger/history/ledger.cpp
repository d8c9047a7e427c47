#include "ledger/history/ledger.h"

#include <bridge/xdr.h>

#include <algorithm>
#include <numeric>

#include "base/bridge.h"
#include "base/crypto.h"
#include "base/text.h"
#include "engine/host/ttl_operation.h"
#include "stellar/address.h"

namespace soroprof {
namespace {

Envelope envelope_of(const bridge::FlatEnvelope& flat) {
  Envelope envelope{
      .xdr = owned(flat.xdr),
      .hash = owned(flat.hash),
      .inner_hash = owned(flat.inner_hash),
      .operation = std::string(flat.operation),
      .operation_count = flat.operation_count,
      .function = owned(flat.function),
      .source = owned(flat.source),
      .auth = all_owned(flat.auth),
      .has_resources = flat.has_resources,
      .read_only = all_owned(flat.read_only),
      .read_write = all_owned(flat.read_write),
      .archived = {flat.archived.begin(), flat.archived.end()},
      .declared = {.instructions = flat.instructions,
                   .disk_read_bytes = flat.disk_read_bytes,
                   .write_bytes = flat.write_bytes,
                   .archived_entries = static_cast<std::uint32_t>(flat.archived.size()),
                   .transaction_bytes = flat.inner_size,
                   .resource_fee = flat.resource_fee}};
  if (ttl_operation_of(envelope.function) == HostFunctionKind::restore) {
    envelope.archived.resize(envelope.read_write.size());
    std::iota(envelope.archived.begin(), envelope.archived.end(), 0);
    envelope.declared.archived_entries = static_cast<std::uint32_t>(envelope.archived.size());
  }
  return envelope;
}

Changes changes_of(const rust::Vec<bridge::FlatChange>& flat) {
  return mapped(flat, [](const bridge::FlatChange& change) {
    return Change{static_cast<ChangeKind>(change.kind), owned(change.key), owned(change.entry)};
  });
}

LedgerHeader header_of(const bridge::FlatHeader& flat) {
  return {.hash = owned(flat.hash),
          .previous_hash = owned(flat.previous_hash),
          .sequence = flat.sequence,
          .protocol = flat.protocol,
          .base_reserve = flat.base_reserve,
          .close_time = flat.close_time,
          .transaction_set_hash = owned(flat.transaction_set_hash)};
}

LedgerSummary summary_of(const bridge::LedgerSummary& flat) {
  return {flat.size, header_of(flat.header), owned(flat.hashes)};
}

Bytes writes_hash(const Transaction& transaction, const Envelope& envelope) {
  std::map<Bytes, Bytes> left;
  for (const Change& change : transaction.operation_changes) {
    if (std::ranges::count(envelope.read_write, change.key) == 0) continue;
    left[change.key] = change.entry;
    if (change.kind == ChangeKind::removed) left.erase(change.key);
  }
  return hash_of_writes(left);
}

OperationResult operation_result_of(const bridge::FlatTransaction& flat) {
  return enum_named<OperationResult>(names_of(OperationResult::none),
                                     std::string(flat.operation_result));
}

Transaction transaction_of(const bridge::FlatTransaction& flat) {
  Transaction transaction{.hash = owned(flat.hash),
                          .stage = flat.stage,
                          .result = std::string(flat.result),
                          .fee_changes = changes_of(flat.fee_changes),
                          .changes_before = changes_of(flat.changes_before),
                          .operation_changes = changes_of(flat.operation_changes),
                          .changes_after = changes_of(flat.changes_after),
                          .refund_changes = changes_of(flat.refund_changes)};
  if (!flat.envelope.has_resources) return transaction;
  const Envelope& envelope = transaction.envelope.emplace(envelope_of(flat.envelope));
  ChainRecord& chain = transaction.chain;
  chain.result = operation_result_of(flat);
  // After an internal error the operation has no result of its own, though the host ran.
  if (transaction.result == name_of(OperationResult::internal_error) && envelope.is_soroban())
    chain.result = OperationResult::internal_error;
  chain.success_hash = owned(flat.success_hash);
  if (transaction.result.empty()) {
    chain.result =
        flat.success_preimage.empty() ? OperationResult::unknown_failure : OperationResult::success;
    chain.success_hash = sha256(owned(flat.success_preimage));
  }
  if (!chain.succeeded()) chain.diagnostics = all_owned(flat.diagnostics);
  if (chain.succeeded()) chain.writes_hash = writes_hash(transaction, envelope);
  chain.error = xdr::error_in(owned(flat.error));
  for (const bridge::Metric& metric : flat.metrics) {
    chain.metrics[std::string(metric.name)] = metric.value;
  }
  chain.fee_charged = flat.fee_charged;
  if (flat.has_fees) chain.fee = {flat.non_refundable_fee, flat.refundable_fee, flat.rent_fee};
  return transaction;
}

}  // namespace

std::vector<Bytes> Envelope::keys() const {
  std::vector<Bytes> all = read_only;
  append(all, read_write);
  return all;
}

bool Envelope::names(const Bytes& key) const {
  return std::ranges::count(read_only, key) > 0 || std::ranges::count(read_write, key) > 0;
}

std::string Envelope::operation_source() const { return account_text(source); }

std::set<Bytes> Envelope::offered_keys() const {
  std::set<Bytes> keys;
  for (const std::uint32_t position : archived) {
    if (position < read_write.size()) keys.insert(read_write[position]);
  }
  return keys;
}

bool LedgerSummary::holds(ByteView transaction_hash) const {
  for (std::size_t at = 0; at < hashes.size(); at += hash_size) {
    if (ByteView(hashes).substr(at, hash_size) == transaction_hash) return true;
  }
  return false;
}

std::optional<std::size_t> Ledger::position_of(ByteView transaction_hash) const {
  const auto found = std::ranges::find_if(transactions, [&](const Transaction& it) {
    return it.hash == transaction_hash ||
           (it.envelope && it.envelope->inner_hash == transaction_hash);
  });
  if (found == transactions.end()) return std::nullopt;
  return found - transactions.begin();
}

LedgerSummary summarize_ledger(ByteView bytes) {
  return summary_of(bridged([&] { return bridge::summarize_ledger(slice(bytes)); }));
}

Ledger decode_ledger(ByteView bytes, ByteView network_id) {
  const auto flat =
      bridged([&] { return bridge::flatten_ledger(slice(bytes), slice(network_id)); });
  Ledger ledger{summary_of(flat.summary)};
  ledger.fits_network = flat.fits_network;
  ledger.upgrades_protocol = flat.upgrades_protocol;
  ledger.upgrade_changes = changes_of(flat.upgrade_changes);
  ledger.evicted = all_owned(flat.evicted);
  ledger.state_size = flat.state_size;
  ledger.transactions = mapped(flat.transactions, transaction_of);
  return ledger;
}

Ledger with_only(const Ledger& ledger, const std::set<Bytes>& keys) {
  const auto is_kept = [&](const Bytes& key) { return keys.contains(key); };
  std::size_t changes_kept = 0;
  const auto kept = [&](const Changes& all) {
    Changes some;
    std::ranges::copy_if(all, std::back_inserter(some), is_kept, &Change::key);
    changes_kept += some.size();
    return some;
  };
  Ledger part{{.header = ledger.header}};
  part.upgrades_protocol = ledger.upgrades_protocol;
  part.upgrade_changes = kept(ledger.upgrade_changes);
  part.state_size = ledger.state_size;
  std::ranges::copy_if(ledger.evicted, std::back_inserter(part.evicted), is_kept);
  for (const Transaction& whole : ledger.transactions) {
    changes_kept = 0;
    Transaction transaction{.stage = whole.stage,
                            .fee_changes = kept(whole.fee_changes),
                            .changes_before = kept(whole.changes_before),
                            .operation_changes = kept(whole.operation_changes),
                            .changes_after = kept(whole.changes_after),
                            .refund_changes = kept(whole.refund_changes)};
    // The footprint decides when other transactions see a TTL that this one has extended.
    if (whole.envelope)
      transaction.envelope = {.read_only = whole.envelope->read_only,
                              .read_write = whole.envelope->read_write};
    if (changes_kept > 0 ||
        (whole.envelope && std::ranges::any_of(whole.envelope->read_write, is_kept)))
      part.transactions.push_back(std::move(transaction));
  }
  return part;
}

TransactionResult decode_result(ByteView bytes) {
  const auto flat = bridged([&] { return bridge::flatten_result(slice(bytes)); });
  return {std::string(flat.result), operation_result_of(flat), flat.fee_charged};
}

Bytes declared_envelope(ByteView envelope, std::uint32_t fee, const std::vector<Bytes>& auth,
                        ByteView data) {
  return owned(bridged([&] {
    return bridge::declare_envelope(slice(envelope), fee, slice(xdr::list_of(auth)), slice(data));
  }));
}

Envelope decode_envelope(ByteView bytes, ByteView network_id) {
  return envelope_of(
      bridged([&] { return bridge::flatten_envelope(slice(bytes), slice(network_id)); }));
}

void in_apply_order(const Ledger& ledger, const std::function<void(const Changes&)>& changes,
                    const std::function<void(std::size_t)>& operation) {
  const auto& transactions = ledger.transactions;
  for (const Transaction& transaction : transactions) changes(transaction.fee_changes);
  for (const Transaction& transaction : transactions) {
    changes(transaction.changes_before);
    if (transaction.envelope) continue;
    changes(transaction.operation_changes);
    changes(transaction.changes_after);
  }
  for (std::size_t index = 0; index < transactions.size(); ++index) {
    if (transactions[index].envelope) operation(index);
  }
  for (const Transaction& transaction : transactions) {
    if (transaction.envelope) changes(transaction.changes_after);
  }
  for (const Transaction& transaction : transactions) changes(transaction.refund_changes);
  changes(ledger.upgrade_changes);
}

void in_apply_order(const Ledger& ledger, const std::function<void(const Change&)>& change) {
  const auto each = [&](const Changes& changes) { std::ranges::for_each(changes, change); };
  in_apply_order(ledger, each,
                 [&](std::size_t index) { each(ledger.transactions[index].operation_changes); });
}

Transaction decode_transaction(const TransactionParts& parts, ByteView network_id) {
  const auto diagnostics = mapped(parts.diagnostics, [](const Bytes& event) {
    bridge::Blob blob;
    std::ranges::copy(std::span(raw(event), event.size()), std::back_inserter(blob.bytes));
    return blob;
  });
  const auto flat = bridged([&] {
    return bridge::flatten_saved(bridge::flatten_envelope(slice(parts.envelope), slice(network_id)),
                                 slice(parts.result), slice(parts.meta), slice(diagnostics));
  });
  return transaction_of(flat);
}

std::vector<EnvelopeTerms> terms_of(const Envelope& envelope) {
  return mapped(bridged([&] { return bridge::envelope_terms(slice(envelope.xdr)); }),
                [](const bridge::EnvelopeTerms& it) {
                  return EnvelopeTerms{
                      account_text(owned(it.source)),
                      it.fee,
                      all_owned(it.signatures),
                      it.sequence,
                      it.min_sequence < 0 ? std::nullopt : std::optional(it.min_sequence),
                      it.min_sequence_age,
                      it.min_sequence_gap,
                      it.min_time,
                      it.max_time,
                      it.min_ledger,
                      it.max_ledger,
                      it.has_memo,
                      it.is_muxed,
                      all_owned(it.extra_signers)};
                });
}

Error classic_transaction(const std::string& name) {
  return {name + " is a classic Stellar transaction, which runs no contract",
          "Only a contract call, an upload, a deployment, an extension or a restoration has a "
          "profile."};
}

}  // namespace soroprof
