//! What a host call needs of a `TransactionEnvelope`.

use crate::{blobs, decode, encode, ffi, Fallible};
use stellar_xdr::{
    FeeBumpTransactionInnerTx, Memo, MuxedAccount, OperationBody, Preconditions, PreconditionsV2,
    SorobanTransactionDataExt, TransactionEnvelope, TransactionExt, TransactionV1Envelope,
};

fn inner(envelope: &TransactionEnvelope) -> Option<&TransactionV1Envelope> {
    match envelope {
        TransactionEnvelope::TxV0(_) => None,
        TransactionEnvelope::Tx(inner) => Some(inner),
        TransactionEnvelope::TxFeeBump(bump) => {
            let FeeBumpTransactionInnerTx::Tx(inner) = &bump.tx.inner_tx;
            Some(inner)
        }
    }
}

pub fn is_soroban(envelope: &TransactionEnvelope) -> bool {
    inner(envelope).is_some_and(|inner| matches!(inner.tx.ext, TransactionExt::V1(_)))
}

pub fn flatten(envelope: &TransactionEnvelope, network: [u8; 32]) -> Fallible<ffi::FlatEnvelope> {
    let mut flat = ffi::FlatEnvelope {
        xdr: encode(envelope)?,
        hash: envelope.hash(network)?.into(),
        ..Default::default()
    };
    let Some(inner) = inner(envelope) else {
        return Ok(flat);
    };
    let transaction = &inner.tx;
    flat.inner_hash = inner.hash(network)?.into();
    // With the four bytes that say which kind of envelope it is.
    flat.inner_size = u32::try_from(encode(inner)?.len())? + 4;
    flat.operation_count = transaction.operations.len().try_into()?;
    if let Some(operation) = transaction.operations.first() {
        flat.operation = operation.body.name().into();
        let source = operation.source_account.as_ref();
        let source = source.unwrap_or(&transaction.source_account);
        flat.source = encode(&source.clone().account_id())?;
        match &operation.body {
            OperationBody::InvokeHostFunction(invoke) => {
                flat.function = encode(&invoke.host_function)?;
                flat.auth = blobs(&invoke.auth)?;
            }
            OperationBody::ExtendFootprintTtl(_) | OperationBody::RestoreFootprint(_) => {
                flat.function = encode(&operation.body)?;
            }
            _ => {}
        }
    }
    if let TransactionExt::V1(data) = &transaction.ext {
        flat.has_resources = true;
        flat.read_only = blobs(&data.resources.footprint.read_only)?;
        flat.read_write = blobs(&data.resources.footprint.read_write)?;
        flat.instructions = data.resources.instructions;
        flat.disk_read_bytes = data.resources.disk_read_bytes;
        flat.write_bytes = data.resources.write_bytes;
        flat.resource_fee = data.resource_fee;
        if let SorobanTransactionDataExt::V1(ext) = &data.ext {
            flat.archived = ext.archived_soroban_entries.to_vec();
        }
    }
    Ok(flat)
}

pub fn declare(
    envelope: TransactionEnvelope,
    fee: u32,
    auth: &[u8],
    data: &[u8],
) -> Fallible<Vec<u8>> {
    let TransactionEnvelope::Tx(TransactionV1Envelope { mut tx, .. }) = envelope else {
        return Err("it is not a plain transaction".into());
    };
    for operation in tx.operations.iter_mut() {
        if let OperationBody::InvokeHostFunction(invoke) = &mut operation.body {
            invoke.auth = decode(auth)?;
        }
    }
    tx.fee = fee;
    tx.ext = TransactionExt::V1(decode(data)?);
    encode(&TransactionEnvelope::Tx(TransactionV1Envelope {
        tx,
        ..Default::default()
    }))
}

pub fn terms(envelope: &TransactionEnvelope) -> Fallible<Vec<ffi::EnvelopeTerms>> {
    let inner = inner(envelope).ok_or("it is of version 0")?;
    let transaction = &inner.tx;
    let conditions = match transaction.cond.clone() {
        Preconditions::None => PreconditionsV2::default(),
        Preconditions::Time(bounds) => PreconditionsV2 {
            time_bounds: Some(bounds),
            ..Default::default()
        },
        Preconditions::V2(conditions) => conditions,
    };
    let times = conditions.time_bounds.unwrap_or_default();
    let ledgers = conditions.ledger_bounds.unwrap_or_default();
    let operations = transaction.operations.iter();
    let mut sources = operations
        .filter_map(|it| it.source_account.as_ref())
        .chain([&transaction.source_account]);
    let mut all = vec![ffi::EnvelopeTerms {
        source: encode(&transaction.source_account.clone().account_id())?,
        fee: transaction.fee.into(),
        signatures: blobs(&inner.signatures)?,
        sequence: transaction.seq_num.0,
        min_sequence: conditions.min_seq_num.map_or(-1, |it| it.0),
        min_sequence_age: conditions.min_seq_age.0,
        min_sequence_gap: conditions.min_seq_ledger_gap,
        min_time: times.min_time.0,
        max_time: times.max_time.0,
        min_ledger: ledgers.min_ledger,
        max_ledger: ledgers.max_ledger,
        has_memo: transaction.memo != Memo::None,
        is_muxed: sources.any(|it| matches!(it, MuxedAccount::MuxedEd25519(_))),
        extra_signers: blobs(&conditions.extra_signers)?,
    }];
    if let TransactionEnvelope::TxFeeBump(bump) = envelope {
        all.push(ffi::EnvelopeTerms {
            source: encode(&bump.tx.fee_source.clone().account_id())?,
            fee: bump.tx.fee,
            signatures: blobs(&bump.signatures)?,
            ..Default::default()
        });
    }
    Ok(all)
}
