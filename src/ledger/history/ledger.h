// A closed ledger and its transactions, with just what replaying a host call needs.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/error.h"
#include "engine/host/chain_record.h"
#include "engine/host/invocation.h"

namespace soroprof {

struct Envelope {
  Bytes xdr;
  Bytes hash;
  Bytes inner_hash;       // The same as `hash`, unless it is a fee bump.
  std::string operation;  // The first one's type, such as InvokeHostFunction.
  std::uint32_t operation_count = 0;
  Bytes function;
  Bytes source;
  std::vector<Bytes> auth;
  bool has_resources = false;  // False until it has been simulated.
  std::vector<Bytes> read_only;
  std::vector<Bytes> read_write;
  std::vector<std::uint32_t> archived;  // Positions in read_write that it offers to restore.
  Declared declared;

  [[nodiscard]] bool is_soroban() const { return !function.empty(); }
  // Its footprint, with the read-only keys first.
  [[nodiscard]] std::vector<Bytes> keys() const;
  // Whether its footprint has the key.
  [[nodiscard]] bool names(const Bytes& key) const;
  // The "G…" of `source`.
  [[nodiscard]] std::string operation_source() const;
  // The keys at the positions in `archived`, which in a restoration are all that it writes.
  [[nodiscard]] std::set<Bytes> offered_keys() const;
};

// Chooses the calls that are worth rebuilding.
using WantsCall = std::function<bool(const Envelope&)>;
inline bool every_call(const Envelope& /*envelope*/) { return true; }

// In the bridge's order.
enum class ChangeKind : std::uint8_t { state, created, updated, restored, removed };

struct Change {
  ChangeKind kind = ChangeKind::state;
  Bytes key;
  Bytes entry;
};
using Changes = std::vector<Change>;

struct Transaction {
  Bytes hash;
  std::optional<Envelope> envelope;  // Only Soroban transactions have theirs.
  std::uint32_t stage = 0;           // Its parallel stage, from 1.
  std::string result;                // For messages: TxSuccess, TxBadSeq…
  ChainRecord chain;                 // It has a result only if a Soroban operation was applied.
  Changes fee_changes;
  Changes changes_before;
  Changes operation_changes;
  Changes changes_after;
  Changes refund_changes;

  [[nodiscard]] bool was_applied() const {
    return envelope && chain.result != OperationResult::none;
  }
};

struct LedgerHeader {
  Bytes hash;
  Bytes previous_hash;
  std::uint32_t sequence = 0;
  // These two are as the ledger's own upgrades left them, after its transactions.
  std::uint32_t protocol = 0;
  std::uint32_t base_reserve = 0;
  std::uint64_t close_time = 0;
  Bytes transaction_set_hash;
};

struct LedgerRange {
  std::uint32_t first = 0;
  std::uint32_t last = 0;
};

struct LedgerSummary {
  std::size_t size = 0;
  LedgerHeader header;
  Bytes hashes;  // Of every transaction and every fee bump's inner one, end to end.

  [[nodiscard]] bool holds(ByteView transaction_hash) const;
};

struct Ledger : LedgerSummary {
  std::vector<Transaction> transactions;  // In the order in which they were applied.
  bool fits_network = true;  // False if its envelopes hash otherwise than its results say.
  bool upgrades_protocol = false;
  Changes upgrade_changes;
  std::vector<Bytes> evicted;
  std::uint64_t state_size = 0;

  // Finds a transaction by its own hash, or by the inner hash of a Soroban fee bump.
  [[nodiscard]] std::optional<std::size_t> position_of(ByteView transaction_hash) const;
};

// These throw Malformed. The first two read the LedgerCloseMeta at the start of `bytes`.
LedgerSummary summarize_ledger(ByteView bytes);
Ledger decode_ledger(ByteView bytes, ByteView network_id);
Envelope decode_envelope(ByteView bytes, ByteView network_id);

// A copy that keeps only the changes to those keys, which on mainnet saves most of its memory.
Ledger with_only(const Ledger& ledger, const std::set<Bytes>& keys);

// One transaction as a server gives it. The result may be empty. Throws Malformed.
struct TransactionParts {
  Bytes envelope;
  Bytes result;
  Bytes meta;
  std::vector<Bytes> diagnostics;
};
Transaction decode_transaction(const TransactionParts& parts, ByteView network_id);

// What a TransactionResult says by itself. Throws Malformed.
struct TransactionResult {
  std::string code;  // TxFailed, TxBadSeq…
  OperationResult operation{};
  std::int64_t fee_charged = 0;

  // Whether it ended before its call was applied.
  [[nodiscard]] bool is_refusal() const { return operation == OperationResult::none; }
};
TransactionResult decode_result(ByteView bytes);

// The same envelope with that fee, auth and SorobanTransactionData, and with no signatures.
Bytes declared_envelope(ByteView envelope, std::uint32_t fee, const std::vector<Bytes>& auth,
                        ByteView data);

// What stellar-core checks of a transaction, or of the fee bump around it, besides its call.
struct EnvelopeTerms {
  std::string source;
  std::int64_t fee = 0;
  std::vector<Bytes> signatures;  // Each a DecoratedSignature.
  std::int64_t sequence = 0;
  std::optional<std::int64_t> min_sequence;
  std::uint64_t min_sequence_age = 0;
  std::uint32_t min_sequence_gap = 0;
  // An upper bound of 0 is none.
  std::uint64_t min_time = 0;
  std::uint64_t max_time = 0;
  std::uint32_t min_ledger = 0;
  std::uint32_t max_ledger = 0;
  bool has_memo = false;
  bool is_muxed = false;
  std::vector<Bytes> extra_signers;  // Each a SignerKey.
};
// The transaction's, and then the fee bump's if there is one.
std::vector<EnvelopeTerms> terms_of(const Envelope& envelope);

// `name` is what the message calls it.
Error classic_transaction(const std::string& name);

// Visits the ledger's changes in the order in which stellar-core made them. `operation` gets the
// index of each Soroban transaction in place of the changes of its operation.
void in_apply_order(const Ledger& ledger, const std::function<void(const Changes&)>& changes,
                    const std::function<void(std::size_t)>& operation);
void in_apply_order(const Ledger& ledger, const std::function<void(const Change&)>& change);

}  // namespace soroprof
