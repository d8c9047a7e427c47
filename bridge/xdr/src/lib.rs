//! Stellar XDR as plain structs and as JSON. The newest XDR reads that of every older protocol.

mod envelope;
mod json;
mod ledger;
mod spec;

use soroprof_common::Fallible;
use std::panic::{catch_unwind, AssertUnwindSafe};
use stellar_xdr::{LedgerEntry, LedgerEntryData, Limited, Limits, ReadXdr, WriteXdr};

#[cxx::bridge(namespace = "soroprof::bridge")]
mod ffi {
    struct Blob {
        bytes: Vec<u8>,
    }

    enum ChangeKind {
        State,
        Created,
        Updated,
        Restored,
        Removed,
    }

    struct FlatChange {
        kind: ChangeKind,
        key: Vec<u8>,
        /// Empty when removed.
        entry: Vec<u8>,
    }

    #[derive(Default)]
    struct FlatEnvelope {
        xdr: Vec<u8>,
        hash: Vec<u8>,
        /// The same as `hash`, unless this is a fee bump.
        inner_hash: Vec<u8>,
        inner_size: u32,
        /// The type of the first operation, such as `InvokeHostFunction`.
        operation: String,
        operation_count: u32,
        /// A `HostFunction`, or the `OperationBody` that extends or restores entries.
        function: Vec<u8>,
        source: Vec<u8>,
        auth: Vec<Blob>,
        has_resources: bool,
        read_only: Vec<Blob>,
        read_write: Vec<Blob>,
        archived: Vec<u32>,
        instructions: u32,
        disk_read_bytes: u32,
        write_bytes: u32,
        resource_fee: i64,
    }

    /// What stellar-core checks of a transaction, or of the fee bump around it, besides its call.
    #[derive(Default)]
    struct EnvelopeTerms {
        /// An `AccountId`.
        source: Vec<u8>,
        fee: i64,
        /// Each a `DecoratedSignature`.
        signatures: Vec<Blob>,
        sequence: i64,
        /// -1 if there is none.
        min_sequence: i64,
        min_sequence_age: u64,
        min_sequence_gap: u32,
        min_time: u64,
        max_time: u64,
        min_ledger: u32,
        max_ledger: u32,
        has_memo: bool,
        is_muxed: bool,
        /// Each a `SignerKey`.
        extra_signers: Vec<Blob>,
    }

    struct Metric {
        name: String,
        value: u64,
    }

    #[derive(Default)]
    struct FlatTransaction {
        hash: Vec<u8>,
        /// Empty unless the transaction is a Soroban one whose envelope was found.
        envelope: FlatEnvelope,
        /// The parallel stage, from 1; 0 in a sequential phase.
        stage: u32,
        /// The names of the transaction's result code, and of its Soroban operation's if it ran.
        result: String,
        operation_result: String,
        success_hash: Vec<u8>,
        /// The error of the `host_fn_failed` diagnostic event, as an `ScVal`.
        error: Vec<u8>,
        /// The host's `error`, `log` and `fn_call` events, each a `DiagnosticEvent`.
        diagnostics: Vec<Blob>,
        /// What `success_hash` is the hash of, for a transaction that was saved with no result.
        success_preimage: Vec<u8>,
        metrics: Vec<Metric>,
        /// Net of the refund. It is 0 for a transaction that was saved with no result.
        fee_charged: i64,
        has_fees: bool,
        non_refundable_fee: i64,
        refundable_fee: i64,
        rent_fee: i64,
        fee_changes: Vec<FlatChange>,
        changes_before: Vec<FlatChange>,
        operation_changes: Vec<FlatChange>,
        changes_after: Vec<FlatChange>,
        refund_changes: Vec<FlatChange>,
    }

    #[derive(Default)]
    struct FlatHeader {
        hash: Vec<u8>,
        previous_hash: Vec<u8>,
        sequence: u32,
        protocol: u32,
        close_time: u64,
        base_reserve: u32,
        transaction_set_hash: Vec<u8>,
    }

    #[derive(Default)]
    struct FlatLedger {
        summary: LedgerSummary,
        transactions: Vec<FlatTransaction>,
        /// Whether its envelopes have, on the given network, the hashes that its results name.
        fits_network: bool,
        upgrades_protocol: bool,
        upgrade_changes: Vec<FlatChange>,
        evicted: Vec<Blob>,
        state_size: u64,
    }

    #[derive(Default)]
    struct LedgerSummary {
        /// How many bytes the ledger takes.
        size: usize,
        header: FlatHeader,
        /// Every transaction's hash, and each fee bump's inner hash, end to end.
        hashes: Vec<u8>,
    }

    extern "Rust" {
        /// These two read the `LedgerCloseMeta` at the start of `bytes`.
        fn summarize_ledger(bytes: &[u8]) -> Result<LedgerSummary>;
        fn flatten_ledger(bytes: &[u8], network_id: &[u8]) -> Result<FlatLedger>;
        fn flatten_envelope(bytes: &[u8], network_id: &[u8]) -> Result<FlatEnvelope>;
        /// The transaction's, and then the fee bump's if there is one.
        fn envelope_terms(bytes: &[u8]) -> Result<Vec<EnvelopeTerms>>;
        /// A `TransactionResult`, which may be empty, a `TransactionMeta`, and `DiagnosticEvent`s.
        fn flatten_saved(
            envelope: FlatEnvelope,
            result: &[u8],
            meta: &[u8],
            diagnostics: &[Blob],
        ) -> Result<FlatTransaction>;
        /// It has only what a `TransactionResult` says.
        fn flatten_result(bytes: &[u8]) -> Result<FlatTransaction>;
        /// The envelope with that fee, that list of auth entries and that
        /// `SorobanTransactionData`, and with no signatures.
        fn declare_envelope(bytes: &[u8], fee: u32, auth: &[u8], data: &[u8]) -> Result<Vec<u8>>;
        fn entry_key(entry: &[u8]) -> Result<Vec<u8>>;
        /// The Wasm of a code entry.
        fn entry_code(entry: &[u8]) -> Result<Vec<u8>>;
        fn xdr_to_json(kind: &str, bytes: &[u8]) -> Result<String>;
        fn json_to_xdr(kind: &str, text: &str) -> Result<Vec<u8>>;
        /// The entries of a `contractspecv0` section, as a JSON array.
        fn spec_to_json(section: &[u8]) -> Result<String>;
        /// The `ScVal` that stellar-cli makes of `text`, for an `ScSpecTypeDef` given as JSON.
        /// `types` is a JSON array of the spec entries that it may refer to.
        fn parse_argument(types: &str, kind: &str, text: &str) -> Result<Vec<u8>>;
        /// The module with the spec entries that its code never uses left out, as stellar-cli does.
        fn shake_spec(wasm: &[u8], spec: &[u8], meta: &[u8]) -> Result<Vec<u8>>;
        /// An `ScVal` as stellar-cli prints it.
        fn print_result(types: &str, kind: &str, value: &[u8]) -> Result<String>;
    }
}

/// Deeper than the host lets a value be, and shallow enough for the stack.
const MAX_DEPTH: u32 = 1000;

fn limits(bytes: &[u8]) -> Limits {
    Limits {
        depth: MAX_DEPTH,
        len: bytes.len(),
    }
}

fn decode<T: ReadXdr>(bytes: &[u8]) -> Fallible<T> {
    Ok(T::from_xdr(bytes, limits(bytes))?)
}

fn encode(value: &impl WriteXdr) -> Fallible<Vec<u8>> {
    // Room for most keys and entries.
    let mut writer = Limited::new(Vec::with_capacity(256), Limits::none());
    value.write_xdr(&mut writer)?;
    Ok(writer.inner)
}

fn blobs<T: WriteXdr>(values: &[T]) -> Fallible<Vec<ffi::Blob>> {
    let blob = |value| encode(value).map(|bytes| ffi::Blob { bytes });
    values.iter().map(blob).collect()
}

fn guarded<T>(work: impl FnOnce() -> Fallible<T>) -> Fallible<T> {
    // The caller reports the failure in its own words, so the panic's message is not printed.
    static SILENCE: std::sync::Once = std::sync::Once::new();
    SILENCE.call_once(|| std::panic::set_hook(Box::new(|_| {})));
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err("not a supported value".into()))
}

fn summarize_ledger(bytes: &[u8]) -> Fallible<ffi::LedgerSummary> {
    guarded(|| ledger::summarize(bytes))
}

fn flatten_ledger(bytes: &[u8], network_id: &[u8]) -> Fallible<ffi::FlatLedger> {
    guarded(|| ledger::flatten(bytes, network_id.try_into()?))
}

fn flatten_envelope(bytes: &[u8], network_id: &[u8]) -> Fallible<ffi::FlatEnvelope> {
    guarded(|| envelope::flatten(&decode(bytes)?, network_id.try_into()?))
}

fn envelope_terms(bytes: &[u8]) -> Fallible<Vec<ffi::EnvelopeTerms>> {
    guarded(|| envelope::terms(&decode(bytes)?))
}

fn flatten_saved(
    envelope: ffi::FlatEnvelope,
    result: &[u8],
    meta: &[u8],
    diagnostics: &[ffi::Blob],
) -> Fallible<ffi::FlatTransaction> {
    guarded(|| ledger::saved(envelope, result, meta, diagnostics))
}

fn flatten_result(bytes: &[u8]) -> Fallible<ffi::FlatTransaction> {
    guarded(|| ledger::result(bytes))
}

fn declare_envelope(bytes: &[u8], fee: u32, auth: &[u8], data: &[u8]) -> Fallible<Vec<u8>> {
    guarded(|| envelope::declare(decode(bytes)?, fee, auth, data))
}

fn entry_key(entry: &[u8]) -> Fallible<Vec<u8>> {
    guarded(|| encode(&decode::<LedgerEntry>(entry)?.to_key()))
}

fn entry_code(entry: &[u8]) -> Fallible<Vec<u8>> {
    guarded(|| match decode::<LedgerEntry>(entry)?.data {
        LedgerEntryData::ContractCode(entry) => Ok(entry.code.into()),
        _ => Err("not a code entry".into()),
    })
}

fn xdr_to_json(kind: &str, bytes: &[u8]) -> Fallible<String> {
    guarded(|| json::from_xdr(kind, bytes))
}

fn json_to_xdr(kind: &str, text: &str) -> Fallible<Vec<u8>> {
    guarded(|| json::to_xdr(kind, text))
}

fn spec_to_json(section: &[u8]) -> Fallible<String> {
    guarded(|| spec::to_json(section))
}

fn parse_argument(types: &str, kind: &str, text: &str) -> Fallible<Vec<u8>> {
    guarded(|| spec::parse_argument(types, kind, text))
}

fn shake_spec(wasm: &[u8], spec: &[u8], meta: &[u8]) -> Fallible<Vec<u8>> {
    guarded(|| spec::shake(wasm, spec, meta))
}

fn print_result(types: &str, kind: &str, value: &[u8]) -> Fallible<String> {
    guarded(|| spec::print_result(types, kind, value))
}
