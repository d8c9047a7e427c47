//! A `LedgerCloseMeta` of any version as one flat shape.

use crate::{blobs, decode, encode, envelope, ffi, limits, Fallible};
use std::collections::HashMap;
use stellar_xdr::*;

/// The fields that the versions share.
struct Parts<'a> {
    header: &'a LedgerHeaderHistoryEntry,
    phases: &'a [TransactionPhase],
    applied: Vec<Applied<'a>>,
    upgrades: &'a [UpgradeEntryMeta],
    evicted: &'a [LedgerKey],
    state_size: u64,
}

struct Applied<'a> {
    result: &'a TransactionResultPair,
    fee: &'a [LedgerEntryChange],
    meta: &'a TransactionMeta,
    refund: &'a [LedgerEntryChange],
}

fn parts(ledger: &LedgerCloseMeta) -> Parts<'_> {
    fn without_refunds(applied: &[TransactionResultMeta]) -> Vec<Applied<'_>> {
        Vec::from_iter(applied.iter().map(|it| Applied {
            result: &it.result,
            fee: &it.fee_processing,
            meta: &it.tx_apply_processing,
            refund: &[],
        }))
    }
    match ledger {
        LedgerCloseMeta::V0(ledger) => Parts {
            header: &ledger.ledger_header,
            phases: &[],
            applied: without_refunds(&ledger.tx_processing),
            upgrades: &ledger.upgrades_processing,
            evicted: &[],
            state_size: 0,
        },
        LedgerCloseMeta::V1(ledger) => Parts {
            header: &ledger.ledger_header,
            phases: phases(&ledger.tx_set),
            applied: without_refunds(&ledger.tx_processing),
            upgrades: &ledger.upgrades_processing,
            evicted: &ledger.evicted_keys,
            state_size: ledger.total_byte_size_of_live_soroban_state,
        },
        LedgerCloseMeta::V2(ledger) => Parts {
            header: &ledger.ledger_header,
            phases: phases(&ledger.tx_set),
            applied: Vec::from_iter(ledger.tx_processing.iter().map(|it| Applied {
                result: &it.result,
                fee: &it.fee_processing,
                meta: &it.tx_apply_processing,
                refund: &it.post_tx_apply_fee_processing,
            })),
            upgrades: &ledger.upgrades_processing,
            evicted: &ledger.evicted_keys,
            state_size: ledger.total_byte_size_of_live_soroban_state,
        },
    }
}

fn phases(set: &GeneralizedTransactionSet) -> &[TransactionPhase] {
    let GeneralizedTransactionSet::V1(set) = set;
    &set.phases
}

fn header(entry: &LedgerHeaderHistoryEntry) -> ffi::FlatHeader {
    let header = &entry.header;
    ffi::FlatHeader {
        hash: entry.hash.0.into(),
        previous_hash: header.previous_ledger_hash.0.into(),
        sequence: header.ledger_seq,
        protocol: header.ledger_version,
        close_time: header.scp_value.close_time.0,
        base_reserve: header.base_reserve,
        transaction_set_hash: header.scp_value.tx_set_hash.0.into(),
    }
}

fn inner_result(result: &TransactionResultPair) -> Option<&InnerTransactionResultPair> {
    match &result.result.result {
        TransactionResultResult::TxFeeBumpInnerSuccess(inner)
        | TransactionResultResult::TxFeeBumpInnerFailed(inner) => Some(inner),
        _ => None,
    }
}

/// The ledger at the start of `bytes`, and its size.
fn read(bytes: &[u8]) -> Fallible<(LedgerCloseMeta, usize)> {
    let mut reader = Limited::new(bytes, limits(bytes));
    let ledger = LedgerCloseMeta::read_xdr(&mut reader)?;
    Ok((ledger, bytes.len() - reader.inner.len()))
}

fn summary(parts: &Parts, size: usize) -> ffi::LedgerSummary {
    let mut hashes = Vec::new();
    for applied in &parts.applied {
        hashes.extend(applied.result.transaction_hash.0);
        if let Some(inner) = inner_result(applied.result) {
            hashes.extend(inner.transaction_hash.0);
        }
    }
    ffi::LedgerSummary {
        size,
        header: header(parts.header),
        hashes,
    }
}

pub fn summarize(bytes: &[u8]) -> Fallible<ffi::LedgerSummary> {
    let (ledger, size) = read(bytes)?;
    Ok(summary(&parts(&ledger), size))
}

pub fn flatten(bytes: &[u8], network: [u8; 32]) -> Fallible<ffi::FlatLedger> {
    let (ledger, size) = read(bytes)?;
    let parts = parts(&ledger);
    let mut flat = ffi::FlatLedger {
        summary: summary(&parts, size),
        evicted: blobs(parts.evicted)?,
        state_size: parts.state_size,
        ..Default::default()
    };
    let mut envelopes = HashMap::new();
    // Of the classic envelopes, one is enough to show the network.
    let mut classic = None;
    for (envelope, stage) in staged_envelopes(parts.phases) {
        if envelope::is_soroban(envelope) {
            let envelope = envelope::flatten(envelope, network)?;
            envelopes.insert(envelope.hash.clone(), (envelope, stage));
        } else if classic.is_none() {
            classic = Some(envelope.hash(network)?);
        }
    }
    for applied in &parts.applied {
        let mut transaction = transaction(applied)?;
        if let Some(found) = envelopes.remove(&transaction.hash) {
            (transaction.envelope, transaction.stage) = found;
        }
        classic = classic.filter(|hash| *hash != applied.result.transaction_hash.0);
        flat.transactions.push(transaction);
    }
    flat.fits_network = envelopes.is_empty() && classic.is_none();
    for upgrade in parts.upgrades {
        flat.upgrades_protocol |= matches!(upgrade.upgrade, LedgerUpgrade::Version(_));
        add_changes(&mut flat.upgrade_changes, &upgrade.changes)?;
    }
    Ok(flat)
}

pub fn saved(
    envelope: ffi::FlatEnvelope,
    result: &[u8],
    meta: &[u8],
    diagnostics: &[ffi::Blob],
) -> Fallible<ffi::FlatTransaction> {
    let meta = decode(meta)?;
    let TransactionMeta::V4(parts) = &meta else {
        return Err(
            "its meta is from before protocol 23, which is the oldest that has a host".into(),
        );
    };
    let mut pair = TransactionResultPair::default();
    if !result.is_empty() {
        pair.result = decode(result)?;
    }
    let mut flat = transaction(&Applied {
        result: &pair,
        fee: &[],
        meta: &meta,
        refund: &[],
    })?;
    if parts.diagnostic_events.is_empty() {
        let events: Fallible<Vec<_>> = diagnostics.iter().map(|it| decode(&it.bytes)).collect();
        add_diagnostics(&mut flat, &events?)?;
    }
    if result.is_empty() {
        flat.result.clear();
        // Only a transaction that succeeds has the meta of its operation.
        if let Some(operation) = parts.operations.first() {
            let value = parts.soroban_meta.clone().and_then(|it| it.return_value);
            flat.success_preimage = encode(&value.unwrap_or(ScVal::Void))?;
            flat.success_preimage.extend(encode(&operation.events)?);
        }
    }
    flat.hash = envelope.hash.clone();
    flat.envelope = envelope;
    Ok(flat)
}

pub fn result(bytes: &[u8]) -> Fallible<ffi::FlatTransaction> {
    let mut flat = ffi::FlatTransaction::default();
    let pair = TransactionResultPair {
        result: decode(bytes)?,
        ..Default::default()
    };
    add_result(&mut flat, &pair);
    Ok(flat)
}

fn staged_envelopes(phases: &[TransactionPhase]) -> Vec<(&TransactionEnvelope, u32)> {
    let mut found = Vec::new();
    for phase in phases {
        match phase {
            TransactionPhase::V0(components) => {
                for TxSetComponent::TxsetCompTxsMaybeDiscountedFee(component) in components.iter() {
                    found.extend(component.txs.iter().map(|envelope| (envelope, 0)));
                }
            }
            TransactionPhase::V1(parallel) => {
                for (stage, clusters) in (1..).zip(parallel.execution_stages.iter()) {
                    let envelopes = clusters.iter().flat_map(|cluster| cluster.iter());
                    found.extend(envelopes.map(|envelope| (envelope, stage)));
                }
            }
        }
    }
    found
}

fn transaction(applied: &Applied) -> Fallible<ffi::FlatTransaction> {
    let mut flat = ffi::FlatTransaction {
        hash: applied.result.transaction_hash.0.into(),
        ..Default::default()
    };
    add_result(&mut flat, applied.result);
    add_changes(&mut flat.fee_changes, applied.fee)?;
    add_changes(&mut flat.refund_changes, applied.refund)?;
    let changes = |operations: &[OperationMeta]| -> Vec<LedgerEntryChange> {
        operations
            .iter()
            .flat_map(|it| it.changes.to_vec())
            .collect()
    };
    let (before, operations, after): (&[_], _, &[_]) = match applied.meta {
        TransactionMeta::V0(operations) => (&[], changes(operations), &[]),
        TransactionMeta::V1(meta) => (&meta.tx_changes, changes(&meta.operations), &[]),
        TransactionMeta::V2(meta) => (
            &meta.tx_changes_before,
            changes(&meta.operations),
            &meta.tx_changes_after,
        ),
        TransactionMeta::V3(meta) => (
            &meta.tx_changes_before,
            changes(&meta.operations),
            &meta.tx_changes_after,
        ),
        TransactionMeta::V4(meta) => {
            add_diagnostics(&mut flat, &meta.diagnostic_events)?;
            if let Some(SorobanTransactionMetaExt::V1(fees)) =
                meta.soroban_meta.as_ref().map(|soroban| &soroban.ext)
            {
                flat.has_fees = true;
                flat.non_refundable_fee = fees.total_non_refundable_resource_fee_charged;
                flat.refundable_fee = fees.total_refundable_resource_fee_charged;
                flat.rent_fee = fees.rent_fee_charged;
            }
            for operation in meta.operations.iter() {
                add_changes(&mut flat.operation_changes, &operation.changes)?;
            }
            (&meta.tx_changes_before, Vec::new(), &meta.tx_changes_after)
        }
    };
    add_changes(&mut flat.changes_before, before)?;
    add_changes(&mut flat.operation_changes, &operations)?;
    add_changes(&mut flat.changes_after, after)?;
    Ok(flat)
}

fn add_result(flat: &mut ffi::FlatTransaction, pair: &TransactionResultPair) {
    let (name, operations) = match inner_result(pair).map(|inner| &inner.result.result) {
        Some(result) => match result {
            InnerTransactionResultResult::TxSuccess(operations)
            | InnerTransactionResultResult::TxFailed(operations) => {
                (result.name(), &operations[..])
            }
            _ => (result.name(), &[][..]),
        },
        None => match &pair.result.result {
            result @ (TransactionResultResult::TxSuccess(operations)
            | TransactionResultResult::TxFailed(operations)) => (result.name(), &operations[..]),
            result => (result.name(), &[][..]),
        },
    };
    flat.result = name.into();
    flat.fee_charged = pair.result.fee_charged;
    match operations {
        [OperationResult::OpInner(OperationResultTr::InvokeHostFunction(result))] => {
            flat.operation_result = result.name().into();
            if let InvokeHostFunctionResult::Success(hash) = result {
                flat.success_hash = hash.0.into();
            }
        }
        [OperationResult::OpInner(OperationResultTr::ExtendFootprintTtl(result))] => {
            flat.operation_result = result.name().into();
        }
        [OperationResult::OpInner(OperationResultTr::RestoreFootprint(result))] => {
            flat.operation_result = result.name().into();
        }
        _ => {}
    }
}

fn add_diagnostics(flat: &mut ffi::FlatTransaction, events: &[DiagnosticEvent]) -> Fallible<()> {
    for event in events.iter().filter(|it| !it.in_successful_contract_call) {
        let ContractEventBody::V0(body) = &event.event.body;
        let explains = matches!(&body.topics[..], [ScVal::Symbol(topic), ..] if matches!(topic.as_slice(), b"error" | b"log" | b"fn_call"));
        if explains && event.event.type_ == ContractEventType::Diagnostic {
            let bytes = encode(event)?;
            flat.diagnostics.push(ffi::Blob { bytes });
        }
    }
    // A contract can emit any topics, but only in an event that carries its id.
    for event in events.iter().filter(|it| it.event.contract_id.is_none()) {
        let ContractEventBody::V0(body) = &event.event.body;
        match (&body.topics[..], &body.data) {
            ([ScVal::Symbol(topic), ScVal::Symbol(name)], ScVal::U64(value))
                if topic.as_slice() == b"core_metrics" =>
            {
                flat.metrics.push(ffi::Metric {
                    name: name.to_utf8_string_lossy(),
                    value: *value,
                });
            }
            ([ScVal::Symbol(topic), error], _) if topic.as_slice() == b"host_fn_failed" => {
                flat.error = encode(error)?;
            }
            _ => {}
        }
    }
    Ok(())
}

/// Leaves out the kinds of entry that no host call can read, such as offers.
fn add_changes(flat: &mut Vec<ffi::FlatChange>, changes: &[LedgerEntryChange]) -> Fallible<()> {
    for change in changes {
        let (kind, key, entry) = match change {
            LedgerEntryChange::State(it) => (ffi::ChangeKind::State, it.to_key(), Some(it)),
            LedgerEntryChange::Created(it) => (ffi::ChangeKind::Created, it.to_key(), Some(it)),
            LedgerEntryChange::Updated(it) => (ffi::ChangeKind::Updated, it.to_key(), Some(it)),
            LedgerEntryChange::Restored(it) => (ffi::ChangeKind::Restored, it.to_key(), Some(it)),
            LedgerEntryChange::Removed(key) => (ffi::ChangeKind::Removed, key.clone(), None),
        };
        if !matches!(
            key,
            LedgerKey::Offer(_)
                | LedgerKey::Data(_)
                | LedgerKey::ClaimableBalance(_)
                | LedgerKey::LiquidityPool(_)
        ) {
            flat.push(ffi::FlatChange {
                kind,
                key: encode(&key)?,
                entry: entry.map(encode).transpose()?.unwrap_or_default(),
            });
        }
    }
    Ok(())
}
