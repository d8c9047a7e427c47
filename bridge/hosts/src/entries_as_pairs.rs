//! From protocol 28 the host takes one pair of entry and TTL for each footprint key.

use crate::env::{
    e2e_invoke::{
        entry_size_for_rent, invoke_host_function, InvokeHostFunctionResult, TtlLedgerEntryMeta,
    },
    xdr::{LedgerEntry, Limits, ReadXdr},
    HostError,
};
use crate::hook::{hook, Marked};
use crate::invoke::Call;
use crate::{log::Tag, Fallible};

pub fn invoke(call: Call) -> Fallible<Result<InvokeHostFunctionResult, HostError>> {
    let input = call.input;
    let mut pairs = Vec::new();
    for (index, slot) in input.slots.iter().enumerate() {
        let entry = Some(slot.entry.get()).filter(|entry| !entry.is_empty());
        let mut size = u32::try_from(slot.entry.len())?;
        if entry.is_some() && !slot.code_hash.is_empty() {
            let code = LedgerEntry::from_xdr(slot.entry.get(), Limits::len(slot.entry.len()))?;
            size = entry_size_for_rent(call.budget, &code, size)?;
        }
        let ttl = (entry.is_some() && !slot.key_hash.is_empty()).then_some(TtlLedgerEntryMeta {
            live_until_ledger: slot.live_until,
            entry_size_for_rent: size,
        });
        pairs.push((index, (entry, ttl)));
    }
    let auth = input.auth.iter().map(|it| it.get()).enumerate().collect();
    Ok(invoke_host_function(
        call.budget,
        true,
        input.function.get(),
        input.resources.get(),
        input.restored.get(),
        input.source.get(),
        Marked::new(auth, call.recorder, Tag::Auth, Tag::AuthDone),
        call.ledger,
        Marked::new(pairs, call.recorder, Tag::Entry, Tag::EntriesDone),
        input.seed.get(),
        call.diagnostics,
        call.recorder.cloned().map(hook),
        Some(call.cache),
    ))
}
