//! What a host call needs of a `TransactionEnvelope`.

use crate::{blobs, encode, ffi, Fallible};
use stellar_xdr::{
    FeeBumpTransactionInnerTx, OperationBody, SorobanTransactionDataExt, TransactionEnvelope,
    TransactionExt, TransactionV1Envelope,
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
        if let OperationBody::InvokeHostFunction(invoke) = &operation.body {
            flat.function = encode(&invoke.host_function)?;
            flat.auth = blobs(&invoke.auth)?;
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
